# The wearable's settings. docs/configuration.md and docs/device-setup.md list them all.
language: en
speech_rate_wpm: 180
volume_percent: 80
verbosity: normal
units: metres
tick: true

# To speak only on one sound output, give part of its name.
# output: OpenRun
