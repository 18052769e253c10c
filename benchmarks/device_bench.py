"""What the device's benchmarks share: a scratch home, a private sound server, and a route."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tests.support.sound import PrivatePulse, private_pulse
from tests.support.wearable import Wearable, record_campus, short_walk

FPS = 30


@contextmanager
def scratch() -> Iterator[tuple[Path, PrivatePulse]]:
    with TemporaryDirectory() as folder, private_pulse() as pulse:
        os.environ.update(pulse.environment, XDG_CONFIG_HOME=folder, XDG_STATE_HOME=folder)
        pulse.start()
        yield Path(folder), pulse


@contextmanager
def bench(speed: float = 1, **settings: Any) -> Iterator[tuple[Wearable, PrivatePulse]]:
    """A service, not yet started, whose camera walks its route again and again."""
    with scratch() as (folder, pulse):
        wearable = Wearable(folder, "on laps", **settings)
        camera = replace(wearable.camera, fps=FPS, speed=speed, since_s=time.monotonic())
        wearable.plan = replace(wearable.plan, feed=camera)
        record_campus(wearable.routes / "campus.route", short_walk(light=0.8))
        yield wearable, pulse


def cpu_s(pid: int | str) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_mb(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6
