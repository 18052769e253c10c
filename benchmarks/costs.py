"""The CPU time and peak memory of one run of the command."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import cv2

from intoer_nav.simulation import Course, Walk, World

LEG_M = 30


@dataclass(frozen=True)
class Cost:
    cpu_s: float
    peak_mb: float


def cost_of(*arguments: object) -> Cost:
    """By GNU time, as a child's own count of memory would include this process's."""
    command = ["time", "-f", "%U %S %M", sys.executable, "-m", "intoer_nav", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    user_s, system_s, peak_kb = map(float, done.stderr.split()[-3:])
    return Cost(user_s + system_s, peak_kb / 1024)


def zigzag(frames: int) -> World:
    """A simulated way that takes about this many seconds to walk."""
    legs = round(1.2 * frames / LEG_M)
    return World(Course([LEG_M] * legs, [60 * (-1) ** turn for turn in range(legs - 1)]))


def saved(walk: Walk, folder: Path) -> Path:
    folder.mkdir()
    for frame in walk:
        cv2.imwrite(str(folder / f"{frame.index}.jpg"), frame.view.image)
    return folder
