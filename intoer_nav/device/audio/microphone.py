"""Listening for one short phrase, which silence ends."""

import os
import select
import subprocess
import threading

import numpy as np

from intoer_nav.speech.samples import RATE_HZ, from_pcm, seconds, silence

BLOCK_S = 0.02
BLOCK = round(BLOCK_S * RATE_HZ)
STARTS_WITHIN_S, LONGEST_S, ENDS_AFTER_S = 4.0, 7.0, 0.9
SHORTEST_S, MARGIN_S = 0.12, 0.12
OVER_NOISE, QUIETEST = 3.0, 0.004
PEAK = 0.8  # as loud as the synthetic voice
DEAD_AFTER_S = 3.0


def listen(source: str, enough: threading.Event) -> np.ndarray:
    """The phrase, or nothing. Raises OSError without parec."""
    form = ["--raw", "--format=s16le", f"--rate={RATE_HZ}", "--channels=1", "--latency-msec=50"]
    command, data = ["parec", f"--device={source}", *form], b""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL) as recorder:
        assert recorder.stdout
        while not enough.is_set() and not is_over(from_pcm(data)):
            alive = select.select([recorder.stdout], [], [], DEAD_AFTER_S)[0]
            if not alive or not (more := os.read(recorder.stdout.fileno(), 1 << 16)):
                break
            data += more
        recorder.kill()
    return phrase_in(from_pcm(data))


def is_over(heard: np.ndarray) -> bool:
    if not len(voiced := _voiced(heard)):
        return seconds(heard) > STARTS_WITHIN_S
    return seconds(heard) > min(LONGEST_S, voiced[-1] * BLOCK_S + ENDS_AFTER_S)


def phrase_in(heard: np.ndarray) -> np.ndarray:
    if not len(voiced := _voiced(heard)):
        return silence(0)
    margin = round(MARGIN_S / BLOCK_S)
    phrase = heard[max(voiced[0] - margin, 0) * BLOCK : (voiced[-1] + margin + 1) * BLOCK]
    phrase = phrase - phrase.mean()
    return phrase * (PEAK / np.abs(phrase).max())


def _voiced(heard: np.ndarray) -> np.ndarray:
    """The blocks that stand out from the street's noise; none if they are only a click."""
    levels = heard[: len(heard) // BLOCK * BLOCK].reshape(-1, BLOCK).std(axis=1)
    # A microphone that is still waking gives zeros, which say nothing about the noise.
    awake = np.trim_zeros(levels, "f")
    noise = np.percentile(awake, 10) if len(awake) else 0
    voiced = np.flatnonzero(levels > max(OVER_NOISE * noise, QUIETEST))
    return voiced if len(voiced) * BLOCK_S >= SHORTEST_S else voiced[:0]
