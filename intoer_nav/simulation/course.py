"""The centre line of a way through the world: straight legs, turns, ramps and steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

SHORTEST_LEG_M = 9.0
LEVEL_NEAR_TURNS_M = 4.5
STEEPEST_RAMP = 1 / 12
RISER_RUN_M = 0.01  # a step is a very steep ramp
CLEARANCE_M = 11.0  # between legs of a seeded course that do not meet


def direction(heading_deg: float) -> np.ndarray:
    return np.array([np.sin(np.radians(heading_deg)), np.cos(np.radians(heading_deg))])


@dataclass(frozen=True)
class Course:
    """`turns_deg[i]`, right positive, leads from leg i to the next. It starts northwards."""

    legs_m: Sequence[float]
    turns_deg: Sequence[float] = ()
    rises_m: Sequence[float] = ()  # a ramp in the middle of each leg; level where left out
    start_xy: tuple[float, float] = (0.0, 0.0)
    start_deg: float = 0.0
    steps_m: Sequence[tuple[float, float]] = ()  # how far along each is, and its rise; not at turns

    @staticmethod
    def seeded(seed: int) -> "Course":
        """50 to 200 m with 3 to 8 turns of 45 to 110 degrees, and ramps. It never meets itself."""
        rng = np.random.default_rng(seed)
        count = int(rng.integers(3, 9))
        least_m = SHORTEST_LEG_M * (count + 1)
        spare_m = rng.uniform(max(50, least_m), 200) - least_m
        while True:
            legs_m = SHORTEST_LEG_M + spare_m * rng.dirichlet(np.full(count + 1, 2.0))
            turns_deg = rng.choice([45, 60, 90, 90, 90, 110], count) * rng.choice([-1, 1], count)
            slopes = rng.uniform(-1, 1, count + 1) * STEEPEST_RAMP * (rng.random(count + 1) < 0.4)
            rises_m = slopes * (legs_m - 2 * LEVEL_NEAR_TURNS_M)
            course = Course(legs_m.tolist(), turns_deg.tolist(), rises_m.tolist())
            if course._keeps_clear_of_itself():
                return course

    @property
    def length_m(self) -> float:
        return float(self.corners_m[-1])

    @property
    def turns_m(self) -> np.ndarray:
        return self.corners_m[1:-1]

    @cached_property
    def corners_m(self) -> np.ndarray:
        """How far along the start, each turn and the end are."""
        return np.cumsum([0.0, *self.legs_m])

    @cached_property
    def headings_deg(self) -> np.ndarray:
        return np.cumsum([self.start_deg, *self.turns_deg])

    @cached_property
    def corners_xy(self) -> np.ndarray:
        legs = [m * direction(deg) for m, deg in zip(self.legs_m, self.headings_deg, strict=True)]
        return np.cumsum([self.start_xy, *legs], axis=0)

    @cached_property
    def profile_m(self) -> np.ndarray:
        """Two rows: distances along the course at which the slope changes, and heights there."""
        knots = [(0.0, 0.0)]
        for start_m, end_m, rise_m in zip(self.corners_m, self.corners_m[1:], self.rises_m):
            if rise_m:
                level_m = knots[-1][1]
                knots += [(start_m + LEVEL_NEAR_TURNS_M, level_m)]
                knots += [(end_m - LEVEL_NEAR_TURNS_M, level_m + rise_m)]
        ramps = np.array(knots).T
        edges_m = [at_m + run_m for at_m, _ in self.steps_m for run_m in (0, RISER_RUN_M)]
        along_m = np.union1d(ramps[0], edges_m)
        stepped_m = sum(rise_m * (along_m > at_m) for at_m, rise_m in self.steps_m)
        return np.array([along_m, np.interp(along_m, ramps[0], ramps[1]) + stepped_m])

    def height_at(self, along_m: float) -> float:
        return float(np.interp(along_m, self.profile_m[0], self.profile_m[1]))

    def xy_at(self, along_m: float) -> np.ndarray:
        """Before the start and past the end, the line runs straight on."""
        leg = int(np.searchsorted(self.turns_m, along_m))
        beyond_m = along_m - self.corners_m[leg]
        return self.corners_xy[leg] + beyond_m * direction(self.headings_deg[leg])

    def locate(self, xy: np.ndarray) -> tuple[float, float]:
        """The distance along the course of its nearest point, and how far to its right `xy` is."""
        ahead = np.diff(self.corners_xy, axis=0) / np.array(self.legs_m)[:, None]
        relative = xy - self.corners_xy[:-1]
        into_m = np.clip((relative * ahead).sum(axis=1), 0, self.legs_m)
        aside = relative - into_m[:, None] * ahead
        leg = int(np.linalg.norm(aside, axis=1).argmin())
        right = direction(self.headings_deg[leg] + 90)
        return float(self.corners_m[leg] + into_m[leg]), float(aside[leg] @ right)

    def _keeps_clear_of_itself(self) -> bool:
        along_m = np.arange(0, self.length_m, 2.0)
        xy = np.array([self.xy_at(m) for m in along_m])
        apart_m = np.linalg.norm(xy[:, None] - xy, axis=2)
        return bool((apart_m[np.abs(along_m[:, None] - along_m) > 24] > CLEARANCE_M).all())
