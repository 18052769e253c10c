"""The wordless sounds."""

import numpy as np

from intoer_nav.speech.samples import RATE_HZ


def _notes(*pitches_hz: float, each_s: float, level: float) -> np.ndarray:
    time_s = np.arange(round(each_s * RATE_HZ)) / RATE_HZ
    fade = np.minimum(np.minimum(time_s, each_s - time_s) / 0.008, 1)
    notes = [np.sin(2 * np.pi * pitch_hz * time_s) * fade for pitch_hz in pitches_hz]
    return (level * np.concatenate(notes)).astype(np.float32)


# Bone conduction carries little below 500 Hz.
READY = _notes(660, 880, 1320, each_s=0.12, level=0.35)
SHUTDOWN = _notes(1320, 880, 660, each_s=0.16, level=0.35)
TICK = _notes(1800, each_s=0.02, level=0.08)
SPEAK_NOW = _notes(1000, each_s=0.15, level=0.3)
ALARM = _notes(*[1500, 1100, 0] * 3, each_s=0.15, level=0.6)
STEER = _notes(740, each_s=0.07, level=0.25)
