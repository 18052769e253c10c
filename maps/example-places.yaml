# Places along a recorded walk, for: intoer-nav record ROUTE --from WALK --places THIS_FILE
# Say where with a frame (counted from 0) or with a time (minutes:seconds).

- frame: 15
  name: library door

- time: "0:40"
  name: fountain
  note: rail on the right

# With depth, turns are found by themselves. Mark one to add or correct it.
- time: "1:05"
  turn: left            # left, right, slight left, slight right or around

- time: "1:30"
  end_time: "1:42"      # a hazard may last
  hazard: crossing      # steps, kerb, crossing, platform or lift
  name: Mill Road

- frame: 190
  name: "Room #12"      # quotes around a name with a colon, a comma or a #
