"""A grid of streets, and routes through it that overlap."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from intoer_nav.simulation.course import Course
from intoer_nav.simulation.world import World

STREETS = 3  # each way
BLOCK_M = (20.0, 30.0)
APPROACH_M = 14.0  # from a door to the first corner, and from the last to a route's end

Corner = tuple[int, int]  # east and north, counted from 0; one beyond the grid is a dead end
DOOR, ELSEWHERE = (0, -1), ((-1, 0), (1, -1), (-1, 1))


class Neighbourhood:
    """Every route heads north and east. Half start at one door, and the rest elsewhere."""

    def __init__(self, seed: int, width_m: float, routes: int = 6) -> None:
        rng = np.random.default_rng([seed, 5])
        self._east_m, self._north_m = (
            np.cumsum([0, APPROACH_M, *rng.uniform(*BLOCK_M, STREETS - 1), APPROACH_M])
            for _ in range(2)
        )
        streets = [self.course([(n, -1), (n, STREETS)]) for n in range(STREETS)]
        streets += [self.course([(-1, n), (STREETS, n)]) for n in range(STREETS)]
        self.world = World(streets[0], seed, others=streets[1:], width_m=width_m)
        self.ways: list[list[Corner]] = []
        while (count := len(self.ways)) < routes:
            way = _wander(DOOR if count < routes // 2 else ELSEWHERE[count % len(ELSEWHERE)], rng)
            meets = any(set(pairwise(way)) & set(pairwise(other)) for other in self.ways)
            if (meets or not count) and way not in self.ways:
                self.ways.append(way)

    def xy(self, corner: Corner) -> np.ndarray:
        return np.array([self._east_m[corner[0] + 1], self._north_m[corner[1] + 1]])

    def course(self, corners: Sequence[Corner]) -> Course:
        return _through(np.array([self.xy(corner) for corner in corners]))

    def ways_on(self, way: list[Corner]) -> Iterator[list[Corner]]:
        """Each way to a route's end that begins so, and passes each corner as some route does."""
        passes = {tuple(w[n : n + 3]) for w in self.ways for n in range(len(w) - 2)}
        onward = sorted(after for *street, after in passes if street == way[-2:])
        yield from [way] * (not onward)
        for corner in onward:
            yield from self.ways_on([*way, corner])


def _wander(start: Corner, rng: np.random.Generator) -> list[Corner]:
    way = [start, (max(start[0], 0), max(start[1], 0))]
    while max(way[-1]) < STREETS:
        east = int(rng.integers(2))
        way.append((way[-1][0] + east, way[-1][1] + 1 - east))
    return way


def _through(points: np.ndarray) -> Course:
    steps = [(90.0 * bool(east_m), east_m + north_m) for east_m, north_m in np.diff(points, axis=0)]
    legs = [(deg, sum(m for _, m in leg)) for deg, leg in groupby(steps, lambda step: step[0])]
    headings_deg, legs_m = zip(*legs)
    return Course(legs_m, np.diff(headings_deg).tolist(), (), tuple(points[0]), headings_deg[0])
