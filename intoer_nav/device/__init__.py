"""The wearable service: camera, speech, audio, buttons and supervision."""
