"""The ground seen from above: for each spot of its plane, what the ray through that spot met.

Along such rays the far side of an edge is a sudden jump in height, however little of it shows,
while a ramp or a glossy floor only sinks slowly.
"""

import cv2
import numpy as np

from intoer_nav.frame import DepthImage
from intoer_nav.lane.things import HALF_WIDTH_M, Side

STRIP_M = 0.05
AHEAD_M = np.arange(0.3, 5.5, STRIP_M, dtype=np.float32)
ASIDE_M = np.linspace(-3 * HALF_WIDTH_M, 3 * HALF_WIDTH_M, 25, dtype=np.float32)
LANE, BESIDE = slice(8, 17), {Side.LEFT: slice(0, 8), Side.RIGHT: slice(17, 25)}
LEAST_KNOWN = 3  # of the lane's nine rays in a strip
LEVEL_WITHIN_M, PATCH_M = 0.07, 0.8


class Surface:
    def __init__(self, depth: DepthImage, axes: np.ndarray, height_m: float) -> None:
        spots = (depth.intrinsics.matrix @ axes.T).astype(np.float32)
        u, v, plane_m = (
            spots[:, 0, None, None] * ASIDE_M
            + (spots[:, 1, None] * AHEAD_M + spots[:, 2, None] * height_m)[..., None]
        )
        plane_m = np.maximum(plane_m, 1e-3)
        u, v, (rows, columns) = u / plane_m, v / plane_m, depth.depth_m.shape
        met_m = cv2.remap(depth.depth_m, u, v, cv2.INTER_NEAREST)
        self.height_m = height_m
        self.rise_m = np.where(met_m > 0, height_m * (1 - met_m / plane_m), np.nan)
        middle = len(ASIDE_M) // 2
        u, v = u[:, middle], v[:, middle]
        in_view = (u >= 0) & (u < columns) & (v >= 0) & (v < rows)
        self.nearest_m = float(AHEAD_M[in_view.argmax()]) if in_view.any() else np.inf

    def profile(self) -> tuple[np.ndarray, np.ndarray]:
        """The lane's strips that have depth: how far ahead each is, and its rise."""
        ordered = np.sort(self.rise_m[:, LANE], axis=1)
        known = np.count_nonzero(np.isfinite(ordered), axis=1)
        strips = np.flatnonzero(known >= LEAST_KNOWN)
        if not len(strips):
            return AHEAD_M[:0], AHEAD_M[:0]
        medians = ordered[strips, known[strips] // 2]
        return AHEAD_M[strips], cv2.medianBlur(medians[:, None], 5)[:, 0]

    def patch(self, columns: slice, start_m: float) -> np.ndarray:
        """The rises over a pace or so, from that distance or from where the ground shows."""
        start = int(np.searchsorted(AHEAD_M, max(start_m, self.nearest_m)))
        return self.rise_m[start : start + round(PATCH_M / STRIP_M), columns]


def columns_at(right_m: float) -> slice:
    """About as wide as a pair of legs."""
    middle = round((right_m - ASIDE_M[0]) / (ASIDE_M[1] - ASIDE_M[0]))
    return slice(middle - 2, middle + 3)


def level_share(patch: np.ndarray) -> float:
    """How much of it was seen to be ground."""
    return np.count_nonzero(np.abs(patch) < 1.5 * LEVEL_WITHIN_M) / max(patch.size, 1)
