"""Sound in and out: samples, tones, the sound server, the headset and the microphone."""
