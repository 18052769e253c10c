"""Memory over 100,000 camera frames with faults: python -m benchmarks.device_soak [--speed N]

At speed 1 that is 56 minutes at 30 frames a second. A higher speed lets the same frames come up to
that much sooner. The localiser is killed only during the warm-up, as a restart would hide a leak.
"""

import argparse
import itertools
import os
import signal
import time
from collections import Counter

from benchmarks.device_bench import bench, cpu_s, resident_mb
from intoer_nav.guidance.catalogue import load_catalogue
from tests.support.wearable import NEXT, PREVIOUS, SELECT, BenchCamera, descendants

WARM_UP = 0.2
FRAMES_A_KEY, FRAMES_A_FAULT = 600, 240
FAULTS = ("covered", "unplugged", "dark", "headset", "frozen", "hung", "standing")


def processes() -> dict[str, int]:
    return {"service": os.getpid()} | descendants(os.getpid())


def let_pass(camera: BenchCamera, frames: int) -> None:
    due = camera.count("frames") + frames
    while camera.count("frames") < due:
        time.sleep(0.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed", type=float, default=1)
    parser.add_argument("--frames", type=int, default=100_000)
    options = parser.parse_args()
    with bench(options.speed) as (wearable, pulse):
        sink, camera = pulse.plug_in("headset"), wearable.camera
        with wearable:
            os.kill(processes()["localiser"], signal.SIGKILL)
            wearable.hears("Guidance is working again.")
            localiser, warm = processes()["localiser"], None
            for fault in itertools.cycle(FAULTS):
                camera.set("on laps")
                for code in (SELECT, PREVIOUS, NEXT, PREVIOUS, SELECT):
                    let_pass(camera, FRAMES_A_KEY)
                    wearable.press(code)
                frames = camera.count("frames")
                if frames >= WARM_UP * options.frames and len(running := processes()) == 3:
                    memory = {role: resident_mb(pid) for role, pid in running.items()}
                    warm = warm or memory
                    if frames >= options.frames:
                        break
                if fault == "headset":
                    sink.unplug()
                    time.sleep(1)
                    sink = pulse.plug_in("headset")
                else:
                    camera.set(fault)
                    time.sleep(0.3)
                    let_pass(camera, 0 if fault in ("unplugged", "hung") else FRAMES_A_FAULT)
            pictures = camera.count("pictures")
            restarted, used_s = running["localiser"] != localiser, cpu_s(running["localiser"])
    print(f"{frames} frames, of which {pictures} were looked at.")
    print(f"The localiser used {used_s:.0f} s, and {'WAS' if restarted else 'was not'} restarted.")
    assert warm
    for role, before, after in [
        *((role, warm[role], memory[role]) for role in memory),
        ("all", sum(warm.values()), sum(memory.values())),
    ]:
        print(f"Memory, {role}: {before:.1f} MB to {after:.1f} MB, {after / before - 1:+.1%}.")
    templates, counts = load_catalogue("en").templates, Counter(wearable.said)
    for key, text in templates.items():
        if key.startswith(("fault.", "recovered.", "device.headset")) and counts[text]:
            print(f"Said {counts[text]} times: {text}")


if __name__ == "__main__":
    main()
