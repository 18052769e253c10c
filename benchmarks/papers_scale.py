"""CPU time and peak memory of `evaluate` and `adapt` as a route and its walk grow tenfold."""

import subprocess
import sys
from pathlib import Path

import cv2

from benchmarks.papers_bench import Bench, Tables, markdown
from intoer_nav.sources.simulated import Conditions, Course, Walk, World

LENGTHS = (200, 2000)
LEG_M = 30


def scale(bench: Bench) -> Tables:
    costs: dict[str, list[str]] = {"evaluate": [], "adapt": []}
    for frames in LENGTHS:
        legs = round(1.2 * frames / LEG_M)
        world = World(Course([LEG_M] * legs, [60 * (-1) ** turn for turn in range(legs - 1)]))
        first = _saved(Walk(world, Conditions(depth=False), fps=1), bench.work / f"first{frames}")
        dusk = Conditions(seed=2, light=0.6, shadows=0.3, depth=False)
        second = _saved(Walk(world, dusk, fps=1, offset_m=0.5), bench.work / f"second{frames}")
        route = first.with_suffix(".route")
        _cost("record", route, "--from", first)
        costs["evaluate"] += _cost("evaluate", route, "--from", second, "--html", f"{route}.html")
        costs["adapt"] += _cost("adapt", route, "--from", second, "--appearance", "dusk")
    headings = [f"{what}, {n:,} frames" for n in LENGTHS for what in ("CPU seconds", "Peak MB")]
    yield "scale", markdown(["Command", *headings], [[name, *row] for name, row in costs.items()])


def _saved(walk: Walk, folder: Path) -> Path:
    folder.mkdir()
    for frame in walk:
        cv2.imwrite(str(folder / f"{frame.index}.jpg"), frame.view.image)
    return folder


def _cost(*arguments: object) -> list[str]:
    """By GNU time, as a child's own count of memory would include this process's."""
    command = ["time", "-f", "%U %S %M", sys.executable, "-m", "intoer_nav", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    user_s, system_s, peak_kb = map(float, done.stderr.split()[-3:])
    return [f"{user_s + system_s:.0f}", f"{peak_kb / 1024:.0f}"]
