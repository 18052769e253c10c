"""Passers-by, who walk the course in either direction and step aside for the wearer."""

import numpy as np
from numpy.random import Generator

from intoer_nav.simulation.world import Material, Surface, World

# Left edge, top, width and height in metres: two legs, a body and a head.
PARTS_M = ((-0.2, 0.85, 0.17, 0.85), (0.03, 0.85, 0.17, 0.85), (-0.27, 1.5, 0.54, 0.65))
HEAD_M = (-0.1, 1.75, 0.2, 0.25)
ELBOW_ROOM_M = 0.7
FIRST_NUMBER = 1_000_000


class Crowd:
    def __init__(self, world: World, per_100_m: float, rng: Generator) -> None:
        self._course = world.course
        count = round(per_100_m * world.course.length_m / 100)
        self._start_m = rng.uniform(0, world.course.length_m, count)
        self._speed_m_s = rng.uniform(0.7, 1.7, count) * rng.choice([-1, -1, 1], count)
        self._aside_xy = rng.uniform(-1.2, 1.2, (count, 2))
        self._people = [
            [
                Surface(
                    np.zeros(3),
                    np.zeros(3),
                    np.zeros(3),
                    Material.CLOTH,
                    FIRST_NUMBER + 4 * person + part,
                )
                for part in range(4)
            ]
            for person in range(count)
        ]

    def surfaces(self, time_s: float, wearer_xy: np.ndarray) -> list[Surface]:
        """Flat figures that face the wearer. Each keeps its surfaces, and so its clothes."""
        along_m = (self._start_m + self._speed_m_s * time_s) % self._course.length_m
        for parts, at_m, aside in zip(self._people, along_m, self._aside_xy):
            away = self._course.xy_at(at_m) + aside - wearer_xy
            apart_m = np.linalg.norm(away) + 1e-9
            xy = wearer_xy + away * max(1, ELBOW_ROOM_M / apart_m)
            feet = np.append(xy, self._course.height_at(at_m))
            right, up = np.array([away[1], -away[0], 0]) / apart_m, np.array([0, 0, 1.0])
            for part, (left, top, width, height) in zip(parts, (*PARTS_M, HEAD_M)):
                part.corner[:] = feet + left * right + top * up
                part.across[:], part.down[:] = width * right, -height * up
        return [part for parts in self._people for part in parts]
