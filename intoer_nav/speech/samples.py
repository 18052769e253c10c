"""Sound as mono float32 samples at one rate, and its WAV form."""

import io
import wave
from collections.abc import Iterable
from typing import IO

import numpy as np

RATE_HZ = 22050  # espeak-ng's own
FULL_SCALE = 32767


def silence(duration_s: float) -> np.ndarray:
    return np.zeros(round(duration_s * RATE_HZ), np.float32)


def seconds(samples: np.ndarray) -> float:
    return len(samples) / RATE_HZ


def to_pcm(samples: np.ndarray) -> bytes:
    return (samples.clip(-1, 1) * FULL_SCALE).astype("<i2").tobytes()


def from_pcm(data: bytes) -> np.ndarray:
    return np.frombuffer(data, "<i2", len(data) // 2) / np.float32(FULL_SCALE)


def stream_wav(file: IO[bytes], parts: Iterable[np.ndarray]) -> None:
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        for part in parts:
            wav.writeframesraw(to_pcm(part))


def to_wav(samples: np.ndarray) -> bytes:
    file = io.BytesIO()
    stream_wav(file, [samples])
    return file.getvalue()


def from_wav(data: bytes, longest_s: float) -> np.ndarray:
    """Empty unless `data` is a WAV file like those that `to_wav` makes."""
    try:
        with wave.open(io.BytesIO(data)) as wav:
            if wav.getparams()[:3] == (1, 2, RATE_HZ):
                return from_pcm(wav.readframes(round(longest_s * RATE_HZ)))
    except (wave.Error, EOFError, RuntimeError):
        pass
    return silence(0)
