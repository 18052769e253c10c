"""The walks that the observation model is fitted on, and where each frame truly is."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import cv2
import numpy as np


@dataclass(frozen=True, eq=False)
class Revisit:
    site: str
    route: tuple[Path, ...]
    walk: Sequence[Path]
    # For each frame of the walk, the route's frame or None if unknown. None at a look-alike.
    truth: Sequence[int | None] | None
    relit: bool = False
    is_loop: bool = False

    def is_known(self, index: int) -> bool:
        return self.truth is None or self.truth[index] is not None

    def error(self, index: int, map_frame: float) -> float:
        if self.truth is None or (true := self.truth[index]) is None:
            return np.inf
        apart = abs(map_frame - true)
        return min(apart, len(self.route) - apart) if self.is_loop else apart

    def image(self, index: int) -> np.ndarray:
        image = cv2.imread(str(self.walk[index]))
        return _relit(image, np.random.default_rng(index)) if self.relit else image


def revisits(data: Path) -> Iterator[Revisit]:
    left, right, night = (
        _images(data / "gardens_point" / name) for name in ("day_left", "day_right", "night_right")
    )
    for route, walk in ((right, left), (right, night), (left, night)):
        yield Revisit("campus", route, walk, range(len(walk)))
    for site, folder in (("pavement", data / "lip6"), ("city", data / "city")):
        with (folder / "lap2_truth.csv").open() as file:
            rows = list(csv.DictReader(file))
        truth = [int(row["reference"]) if row.get("sure", "1") == "1" else None for row in rows]
        yield Revisit(
            site,
            _images(folder / "lap1"),
            _images(folder / "lap2"),
            truth,
            is_loop=site == "pavement",
        )
    for site, names in (("park", ("leaf", "snow")), ("corridor", ("ref", "query"))):
        for route, walk in permutations(_images(data / site / name) for name in names):
            yield Revisit(site, route, walk, range(len(walk)))
    for side in ("left", "right"):
        yield from _hallways(side, [_images(p) for p in sorted(data.glob(f"tower/*_{side}"))])


def _hallways(side: str, floors: list[tuple[Path, ...]]) -> Iterator[Revisit]:
    """Each was walked once, so its odd frames stand in for a second visit.

    Both those and the other floors come in both lights, so that light tells nothing.
    """
    site = f"{side} hallways"
    for number, hall in enumerate(floors):
        for relit in (False, True):
            yield Revisit(site, hall[::2], hall[1::2], range(len(hall) // 2), relit)
        for other in floors[:number] + floors[number + 1 :]:
            yield Revisit(site, hall, other, None)
        yield Revisit(site, hall, floors[number - 1], None, relit=True)


def _images(folder: Path) -> tuple[Path, ...]:
    return tuple(sorted(path for path in folder.iterdir() if path.suffix in (".jpg", ".png")))


def _relit(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    light = np.linspace(rng.uniform(0.5, 1), rng.uniform(0.5, 1), image.shape[1])[:, None]
    soft = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.5, 1.5)) / 255
    lit = 255 * light * soft ** rng.uniform(0.7, 1.5) + rng.normal(0, 4, image.shape)
    return lit.clip(0, 255).astype(np.uint8)
