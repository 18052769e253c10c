"""From a key, or a failure of the localiser, to sound: python -m benchmarks.device_delay

The real service localises a simulated walk at 30 frames a second, and plays on a private
PulseAudio. Each delay ends when a listener on a null sink has the sound. Bluetooth adds its own.
"""

import os
import random
import signal
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.device_bench import bench
from intoer_nav.speech.samples import RATE_HZ
from tests.support.sound import Sink, wait_for
from tests.support.wearable import NEXT, PREVIOUS, SELECT, descendants

PRESSES, FAILURES = 25, 3
AUDIBLE, QUIET_S = 0.003, 0.6


def delay_ms(sink: Sink, act: Callable[[], None]) -> float:
    def is_quiet() -> bool:
        recent = sink.played(max(sink.samples_so_far() - round(QUIET_S * RATE_HZ), 0))
        return bool(np.abs(recent).max() < AUDIBLE)

    while True:
        wait_for(is_quiet)
        time.sleep(random.uniform(0, 0.2))  # any moment of a frame's work
        if is_quiet():
            break
    start, start_s = sink.samples_so_far(), time.monotonic()
    act()
    while not (np.abs(sink.played(start)) > AUDIBLE).any():
        time.sleep(0.002)
    return 1000 * (time.monotonic() - start_s)


def report(name: str, delays_ms: list[float]) -> None:
    median, high, worst = np.percentile(delays_ms, [50, 95, 100])
    print(
        f"{name}: median {median:.0f} ms, 95% within {high:.0f} ms, worst {worst:.0f} ms,"
        f" of {len(delays_ms)}."
    )


def main() -> None:
    with bench(tick=False) as (wearable, pulse):
        sink = pulse.plug_in("headset")
        with wearable:
            wearable.choose("Mute")  # so that the only sounds are answers
            wearable.hears("Muted.")
            press = partial(wearable.press, SELECT)
            report("Where am I", [delay_ms(sink, press) for _ in range(PRESSES)])
            keys = [NEXT, *[NEXT, PREVIOUS] * (PRESSES // 2)]
            report("Menu", [delay_ms(sink, partial(wearable.press, key)) for key in keys])
            wearable.hears("Menu closed.")
            for name, failure in (("hangs", signal.SIGSTOP), ("dies", signal.SIGKILL)):
                delays_ms = []
                for _ in range(FAILURES):
                    fail = partial(os.kill, descendants(os.getpid())["localiser"], failure)
                    delays_ms.append(delay_ms(sink, fail))
                    wearable.hears("Guidance is working again.")
                report(f"Localiser {name}", delays_ms)


if __name__ == "__main__":
    main()
