"""Lanes built around courses, as flat textured surfaces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from intoer_nav.simulation import textures
from intoer_nav.simulation.course import Course, direction
from intoer_nav.simulation.furniture import Block

WALL_HEIGHT_M = 3.6
PANEL_M = 4.0
RUN_ON_M = 7.0  # each leg goes on past its end, so that a turn can be missed
RUN_UP_M = 2.5


class Material(Enum):
    WALL = auto()
    GROUND = auto()
    CLOTH = auto()
    BLANK = auto()


@dataclass(frozen=True, eq=False)
class Surface:
    """A parallelogram, visible from the side on which `across` points right and `down` down."""

    corner: np.ndarray
    across: np.ndarray
    down: np.ndarray
    material: Material
    number: int  # with the world's seed, it decides the texture


@dataclass(frozen=True, eq=False)
class Lane:
    """One leg of a course. Its own coordinates are metres ahead of and right of its start."""

    course: Course
    leg: int
    half_width_m: float

    @property
    def axes(self) -> np.ndarray:
        heading_deg = self.course.headings_deg[self.leg]
        return np.array([direction(heading_deg), direction(heading_deg + 90)])

    @property
    def bounds(self) -> np.ndarray:
        end_m = self.course.legs_m[self.leg] + RUN_ON_M
        return np.array([[-RUN_UP_M, -self.half_width_m], [end_m, self.half_width_m]])

    def local(self, xy: np.ndarray) -> np.ndarray:
        return (xy - self.course.corners_xy[self.leg]) @ self.axes.T

    def along_m(self, ahead_m: float) -> float:
        return self.course.corners_m[self.leg] + np.clip(ahead_m, 0, self.course.legs_m[self.leg])

    def ground(self, ahead_m: float, right_m: float) -> np.ndarray:
        xy = self.course.corners_xy[self.leg] + np.array([ahead_m, right_m]) @ self.axes
        return np.append(xy, self.course.height_at(self.along_m(ahead_m)))

    def holds(self, xy: np.ndarray, margin_m: float) -> np.ndarray:
        local, (low, high) = self.local(xy), self.bounds
        return ((local > low + margin_m) & (local < high - margin_m)).all(axis=-1)

    def panels_m(self) -> Iterator[tuple[float, float]]:
        first, last = self.bounds[:, 0]
        knots = self.course.profile_m[0, 1:] - self.course.corners_m[self.leg]
        own = knots[(knots > 0) & (knots < self.course.legs_m[self.leg])]
        for start, end in pairwise([first, *own, last]):
            yield from pairwise(np.linspace(start, end, int(np.ceil((end - start) / PANEL_M)) + 1))


class World:
    """Lanes along `course` and any `others`, open to each other wherever they meet.

    Worlds with one `seed` and different `signs` look alike, as two floors of a building do.
    `blank_m` lists stretches of `course` whose walls and ground have no texture at all.
    """

    def __init__(
        self,
        course: Course,
        seed: int = 0,
        *,
        others: Sequence[Course] = (),
        signs: int = 0,
        blank_m: Sequence[tuple[float, float]] = (),
        width_m: float = 4.5,
        blocks: Sequence[Block] = (),
    ) -> None:
        self.course, self.seed, self._signs, self._blank_m = course, seed, signs, blank_m
        self._lanes = [
            Lane(way, leg, width_m / 2)
            for way in (course, *others)
            for leg in range(len(way.legs_m))
        ]
        self.surfaces: list[Surface] = []
        for number, lane in enumerate(self._lanes):
            self._build(lane, number)
        for block in blocks:
            for face in block.faces(course):
                self._add(*face, Material.CLOTH)

    def ground_height_m(self, xy: np.ndarray) -> float:
        return self.course.height_at(self.course.locate(xy)[0])

    def is_walkable(self, xy: np.ndarray) -> bool:
        return any(lane.holds(xy, 0.35) for lane in self._lanes)

    def texture(self, surface: Surface) -> np.ndarray:
        size_m = (float(np.linalg.norm(surface.across)), float(np.linalg.norm(surface.down)))
        rng = np.random.default_rng([self.seed, surface.number])
        match surface.material:
            case Material.WALL:
                sign_rng = np.random.default_rng([self.seed, surface.number, 1 + self._signs])
                return textures.house_front(size_m, rng, sign_rng)
            case Material.GROUND:
                return textures.paving(size_m, rng)
            case Material.CLOTH:
                return textures.cloth(size_m, rng)
        return textures.blank(size_m)

    def _build(self, lane: Lane, number: int) -> None:
        (first, left), (last, right) = lane.bounds
        # Where lanes overlap, the earlier one's ground lies a hair higher and so is the one seen.
        sunk = np.array([0, 0, -2e-4 * number])
        for near, far in lane.panels_m():
            along_m = lane.along_m((near + far) / 2)
            bare = lane.course is self.course and any(a <= along_m <= b for a, b in self._blank_m)
            near_left, far_left = lane.ground(near, left), lane.ground(far, left)
            near_right, far_right = lane.ground(near, right), lane.ground(far, right)
            ground = Material.BLANK if bare else Material.GROUND
            self._add(far_left + sunk, far_right - far_left, near_left - far_left, ground)
            wall = Material.BLANK if bare else Material.WALL
            self._add_wall(number, near_left, far_left, wall)
            self._add_wall(number, far_right, near_right, wall)
        self._add_wall(number, lane.ground(last, left), lane.ground(last, right), Material.WALL)
        self._add_wall(number, lane.ground(first, right), lane.ground(first, left), Material.WALL)

    def _add_wall(self, own: int, left: np.ndarray, right: np.ndarray, material: Material) -> None:
        """Leaves out what stands in another lane, or on a wall that an earlier lane has built."""
        feet = np.linspace(left, right, 81)
        middles = (feet[1:, :2] + feet[:-1, :2]) / 2
        standing = np.ones(len(middles), bool)
        for number, lane in enumerate(self._lanes):
            if number != own:
                standing &= ~lane.holds(middles, -0.01 if number < own else 0.01)
        up = np.array([0, 0, WALL_HEIGHT_M])
        for start, end in np.flatnonzero(np.diff(standing, prepend=0, append=0)).reshape(-1, 2):
            self._add(feet[start] + up, feet[end] - feet[start], -up, material)

    def _add(
        self, corner: np.ndarray, across: np.ndarray, down: np.ndarray, material: Material
    ) -> None:
        self.surfaces.append(Surface(corner, across, down, material, len(self.surfaces)))
