-- For WirePlumber 0.4; 51-intoer-nav.conf does the same for 0.5.

-- Nobody logs in to the wearable, so Bluetooth must not wait for a seat.
bluez_monitor.properties["with-logind"] = false

-- A headset that is allowed to sleep loses the first words.
table.insert(bluez_monitor.rules, {
  matches = { { { "node.name", "matches", "bluez_output.*" } } },
  apply_properties = { ["session.suspend-timeout-seconds"] = 0 },
})
