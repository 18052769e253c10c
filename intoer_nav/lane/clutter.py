"""What stands or hangs above the ground, as areas of surface in a grid seen from above."""

import math

import cv2
import numpy as np

from intoer_nav.frame import DepthImage
from intoer_nav.lane.rays import grid_of
from intoer_nav.lane.steps import Stretch
from intoer_nav.lane.things import HALF_WIDTH_M, HEADROOM_M, SEARCHED_M, Side

SPACING_RAD = 0.009  # 3 cm at the lane's far end
NEAREST_DEPTH_M, FAR_M = 0.2, 100.0
CELL_M = 0.1
ROWS, COLUMNS = round(SEARCHED_M / CELL_M) + 5, round(6 * HALF_WIDTH_M / CELL_M)
LANE, BESIDE = slice(6, 12), {Side.LEFT: slice(0, 6), Side.RIGHT: slice(12, 18)}
CANE_REACHES_M, CHEST_M = 0.8, 1.25  # heights, which part the three layers of the grid
LOWEST_M, LOWEST_PER_M = 0.08, 0.04  # above the ground, whose noise grows with distance
LEAST_AREA_M2, LEAST_SUPPORT_M2 = 0.008, 0.004
BODY_CELLS = (5, 3)  # a person's trunk is this near to their legs: before them, and beside


class Clutter:
    def __init__(
        self, depth: DepthImage, axes: np.ndarray, height_m: float, way: Stretch, doubt_m: float
    ) -> None:
        """`doubt_m` is by how much the ground may be misjudged."""
        grid = grid_of(depth, SPACING_RAD)
        depth_m = np.minimum(grid.depths_m(depth), FAR_M)
        right, ahead, down = axes @ grid.rays * depth_m
        near = (depth_m > NEAREST_DEPTH_M) & (ahead > 0) & (ahead < ROWS * CELL_M)
        near &= (np.abs(right) < 3 * HALF_WIDTH_M) & (down < height_m - LOWEST_M)
        chosen = np.flatnonzero(near)
        rows = np.minimum((ahead[chosen] / CELL_M).astype(int), ROWS - 1)
        columns = np.minimum((right[chosen] / CELL_M + COLUMNS / 2).astype(int), COLUMNS - 1)
        above_m = height_m - down[chosen] - _ground_m(way)[rows]
        lowest_m = LOWEST_M + doubt_m + LOWEST_PER_M * CELL_M * rows
        counts = (above_m > lowest_m) & (above_m < HEADROOM_M - doubt_m)
        layers = (above_m > CANE_REACHES_M).astype(int) + (above_m > CHEST_M)
        areas_m2 = depth_m[chosen] ** 2 * math.prod(grid.spacing_rad.tolist()) * counts
        cells = (layers * ROWS + rows) * COLUMNS + columns
        sums_m2 = np.bincount(cells, areas_m2, 3 * ROWS * COLUMNS).astype(np.float32)
        self._low, self._trunk, self._head = sums_m2.reshape(3, ROWS, COLUMNS)
        self.everything = self._low + self._trunk + self._head

    def hanging(self) -> tuple[np.ndarray, np.ndarray]:
        """The cells at trunk and at head height that a cane would meet nothing below or before."""
        before, beside = BODY_CELLS
        low = cv2.boxFilter(self._low, -1, (2 * beside + 1, 3), None, (-1, -1), False, 0)
        met = np.maximum.accumulate(low > LEAST_SUPPORT_M2, axis=0)
        unmet = ~met[np.minimum(np.arange(ROWS) + before - 1, ROWS - 1)]
        return self._trunk * unmet, self._head * unmet

    def is_empty(self, side: Side, until_m: float) -> bool:
        return self.everything[: round(until_m / CELL_M), BESIDE[side]].sum() < LEAST_AREA_M2


def nearest_in_lane(cells: np.ndarray) -> tuple[float, float] | None:
    """How far ahead and how far to the right the first sizeable thing is."""
    lane = cells[:, LANE]
    by_row = lane.sum(axis=1)
    sizeable = np.convolve(by_row, np.ones(3), "valid") >= LEAST_AREA_M2
    if not sizeable.any():
        return None
    start = int(sizeable.argmax())
    row = start + int(np.argmax(by_row[start:] >= LEAST_AREA_M2 / 3))
    across = lane[row : row + 3].sum(axis=0)
    middle = float(across @ np.arange(len(across)) / across.sum())
    return (row + 0.5) * CELL_M, (middle + 0.5) * CELL_M - HALF_WIDTH_M


def _ground_m(way: Stretch) -> np.ndarray:
    """Its rise at each row. Beyond stairs or a drop it is not known, and nothing counts."""
    ahead_m = (np.arange(ROWS) + 0.5) * CELL_M
    rise_m = np.interp(ahead_m, way.ahead_m, way.rise_m) if len(way.ahead_m) else 0 * ahead_m
    if way.step:
        beyond = ahead_m > way.step.distance_m - 2 * CELL_M * (way.step.rise_m > 0)
        rise_m[beyond] += np.inf if way.step.is_deep else way.step.rise_m
    return rise_m
