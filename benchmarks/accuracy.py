"""Variations on the accuracy cases, scored by the script that comes with the real walks.

python -m benchmarks.accuracy ../shared/tools
"""

import importlib
import sys
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

# The share of the width and of the height that the walking camera sees.
CROPS = {"4:3": (0.75, 1), "1.33x": (0.75, 0.75), "1.67x": (0.6, 0.6)}


def cropped(shares: tuple[float, float], image: np.ndarray) -> np.ndarray:
    x, y = (int(side * (1 - share) / 2) for side, share in zip(image.shape[1::-1], shares))
    return image[y : len(image) - y, x : image.shape[1] - x]


def variations(scorer: Any) -> dict[str, Any]:
    usual, cases = scorer.public_cases(), {}
    for name in ("day", "night", "night-across", "corridor"):
        case = usual[name]
        route, walk = case.routes["route"], [step.image for step in case.walk]
        swapped = scorer.along(route, range(len(route)))
        cases[f"{name}, swapped"] = replace(case, routes={"route": walk}, walk=swapped)
    night = usual["night"]
    cases["night, rolled 30"] = replace(night, walk=[scorer.rolled(s, 30) for s in night.walk])
    for name in ("day", "night"):
        for camera, shares in CROPS.items():
            walk = [replace(step, edit=partial(cropped, shares)) for step in usual[name].walk]
            cases[f"{name}, {camera}"] = replace(usual[name], walk=walk)
    for name in ("day", "night"):
        case = usual[name]
        cases[f"{name}, twice the pace"] = replace(case, walk=case.walk[::2], places=0)
    route, walk = usual["day"].routes["route"], usual["day"].walk
    slow = [replace(step, frame=round(step.frame / 3)) for step in walk]
    cases["day, a third of the pace"] = replace(
        usual["day"], routes={"route": route[::3]}, walk=slow, tolerance=2
    )
    for name, left_at, goes_on in (("night-across", 85, 168), ("snow", 28, 90)):
        case = usual[name]
        away = scorer.elsewhere([step.image for step in case.walk[goes_on:][:10]])
        known = {"route": case.routes["route"][: left_at + 32]}
        cases[f"{name}, leaving"] = scorer.Case(known, scorer.joined(case.walk[:left_at], away))
    halls = {path.name: scorer.images(path) for path in sorted((scorer.DATA / "tower").iterdir())}
    later = {name: frames[1:] for name, frames in halls.items()}
    return cases | {"floors, other frames": scorer.look_alike_cases(later, next(iter(halls)))[0]}


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    accept = importlib.import_module("accept")
    accept.check(variations(accept))
