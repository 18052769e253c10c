"""The whole service's share of one core: python -m benchmarks.device_cpu

`navigate` plays a RealSense recording of a simulated walk in real time, in the camera's usual
mode, and speaks on a private PulseAudio. The walker walks, stands still, then covers the lens.
librealsense's own threads unpack the file, which a live camera does not need, so their share is
given apart. What they cost with a live camera is not known. It needs 1 GB of scratch space.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.device_bench import FPS, cpu_s, resident_mb, scratch
from intoer_nav.frame import Frame
from intoer_nav.guidance.settings import Settings
from intoer_nav.navigator import Navigator
from intoer_nav.network.atlas import Atlas
from intoer_nav.simulation import Conditions, Course, Walk, World
from intoer_nav.sources.opening import open_source
from intoer_nav.sources.realsense import MODES
from intoer_nav.speech.timer import Timer
from intoer_nav.vision.loading import load_models
from tests.support.realsense import write_db3
from tests.support.wearable import descendants, record_campus

PHASES = ("Walking", "Standing still", "Lens covered")
PHASE_S, SETTLING_S = 20, 7
WORLD, MODE = World(Course([15, 15], [90]), seed=3), MODES[0]


def frames() -> Iterator[Frame]:
    count, random = PHASE_S * FPS, np.random.default_rng(0)
    along_m = np.minimum(np.arange(len(PHASES) * count + 4 * FPS), count) * 1.2 / FPS
    conditions = Conditions(seed=2, light=0.8, size_px=MODE.colour_px)
    for frame in Walk(WORLD, conditions, fps=FPS, offset_m=0.3, along_m=along_m):
        view = frame.view
        depth_m = cv2.resize(view.depth_m, MODE.depth_px, interpolation=cv2.INTER_NEAREST_EXACT)
        view = replace(view, depth_m=depth_m)
        if frame.index >= 2 * count:
            noise = random.integers(8, 12, view.image.shape, np.uint8)
            view = replace(view, image=noise, depth_m=0 * depth_m)
        yield Frame.of(frame.index, frame.time_s, view)


def localised_a_second(route: Path, recording: Path) -> np.ndarray:
    """By the same core on the same frames, as the service keeps no count."""
    counts = np.zeros(len(PHASES) + 1)
    with Atlas.open([route], load_models()) as atlas, open_source(recording) as source:
        navigator = Navigator(atlas, Settings(), Timer(Settings()))
        for frame in source:
            phase, into_s = divmod(frame.time_s, PHASE_S)
            if navigator.handle(frame).position.sighting and into_s >= SETTLING_S:
                counts[int(phase)] += 1
    return counts / (PHASE_S - SETTLING_S)


def used_s(pids: dict[str, int]) -> np.ndarray:
    """By each process, and last by the camera's threads other than its main one."""
    used, camera = {role: cpu_s(pid) for role, pid in pids.items()}, pids["camera"]
    whole, used["camera"] = used["camera"], cpu_s(f"{camera}/task/{camera}")
    return np.array([*used.values(), whole - used["camera"]])


def main() -> None:
    with scratch() as (folder, pulse):
        pulse.plug_in("headset")
        route = record_campus(
            folder / "campus.route", Walk(WORLD, Conditions(size_px=MODE.colour_px), fps=10)
        )
        recording = write_db3(folder / "walk.db3", frames(), FPS, baseline_m=0.015)
        rates = localised_a_second(route, recording)
        words = ["navigate", "--map", str(route), "--from", str(recording)]
        command = [sys.executable, "-m", "intoer_nav", *words]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as service:
            assert service.stdout
            service.stdout.readline()
            start_s, pids = time.monotonic(), {"service": service.pid} | descendants(service.pid)
            for number, phase in enumerate(PHASES):
                used = []
                for into_s in (SETTLING_S, PHASE_S):
                    time.sleep(start_s + number * PHASE_S + into_s - 1 - time.monotonic())
                    used.append(used_s(pids))
                *own, unpacking = (used[1] - used[0]) / (PHASE_S - SETTLING_S)
                parts = ", ".join(f"{role} {share:.1%}" for role, share in zip(pids, own))
                print(
                    f"{phase}: {sum(own):.1%} of a core ({parts}), and {unpacking:.1%} to unpack"
                    f" the recording; localising {rates[number]:.1f} frames a second,"
                    f" in {sum(map(resident_mb, pids.values())):.0f} MB."
                )
            service.communicate()


if __name__ == "__main__":
    main()
