"""Choosing the ground among the planes of one depth image, by RANSAC."""

from collections.abc import Callable

import numpy as np

from intoer_nav.frame import DepthImage
from intoer_nav.lane.mount import WORN_HEIGHT_M
from intoer_nav.lane.rays import grid_of
from intoer_nav.odometry import planes as geometry
from intoer_nav.odometry.planes import FLAT_WITHIN, normals_and_distances_m

SPACING_RAD, TRIALS = 0.045, 64
DEPTH_M = (0.2, 6.0)
FULL_WEIGHT_WITHIN_M = 1.5  # the ground that counts is the nearest, whatever lies beyond a kerb
LEAST_POINTS = 8
HEIGHT_WITHIN_M = 0.25  # of the wearing height: the gait, a ramp ahead, a kerb just passed
LEVEL_WITHIN_DEG = 8.0  # the start of a ramp
GRAVITY_WITHIN_DEG = 14.0  # a steep street, and the IMU's lag
BENEATH = 1.3  # times a plane's distance: what is so far beneath it is not past a kerb


class PlaneSearch:
    def __init__(self, depth: DepthImage, last: np.ndarray, rng: np.random.Generator) -> None:
        grid = grid_of(depth, SPACING_RAD)
        depth_m, (trios, solvers) = grid.depths_m(depth), grid.trios
        known = (depth_m > DEPTH_M[0]) & (depth_m < DEPTH_M[1])
        inverse, first = 1 / np.where(known, depth_m, np.inf), rng.integers(len(trios) - TRIALS)
        drawn = slice(first, first + TRIALS)
        trials = (solvers[drawn] @ inverse[trios[drawn], None])[..., 0]
        self._trials = np.concatenate([trials, last[None]], dtype=np.float32)
        self._rays, self._inverse = grid.rays.T[known], inverse[known]
        self._known = known.reshape(grid.shape)
        self._weights = np.minimum(self._inverse * FULL_WEIGHT_WITHIN_M, 1) ** 2

    def near(self, worn_m: float, *downs: np.ndarray) -> np.ndarray | None:
        """The ground at the wearing height, level by any of these."""

        def prior(planes: np.ndarray) -> np.ndarray:
            normals, height_m = normals_and_distances_m(planes)
            fit = np.maximum(1 - ((height_m - worn_m) / HEIGHT_WITHIN_M) ** 2, 0)
            return fit * _within(normals, np.transpose(downs), LEVEL_WITHIN_DEG).any(axis=1)

        return self._best(prior)

    def lowest(self, gravity: np.ndarray | None) -> np.ndarray | None:
        """With no height to go by: a level plane with little beneath it, unlike a table."""

        def prior(planes: np.ndarray) -> np.ndarray:
            normals, height_m = normals_and_distances_m(planes)
            beneath = (planes @ self._rays.T > BENEATH * self._inverse).sum(axis=1)
            likeness = geometry.likeness_to_ground(planes) ** 2 / (1 + beneath / LEAST_POINTS)
            likeness *= np.minimum(height_m / WORN_HEIGHT_M[0], 1) ** 2
            if gravity is None:
                return likeness
            return likeness * _within(normals, gravity, GRAVITY_WITHIN_DEG)

        return self._best(prior)

    def _best(self, prior: Callable[[np.ndarray], np.ndarray]) -> np.ndarray | None:
        rays, inverse, priors = self._rays, self._inverse, prior(self._trials)
        if not priors.any():
            return None
        trials = self._trials[priors > 0]
        closeness = np.maximum(1 - ((trials @ rays.T - inverse) / FLAT_WITHIN) ** 2, 0)
        plane = trials[np.argmax(closeness @ self._weights * priors[priors > 0])]
        for _ in range(2):
            on_it = np.abs(rays @ plane - inverse) < FLAT_WITHIN
            plane = geometry.fitted_plane(rays[on_it], inverse[on_it])
        return plane if self._is_surface(on_it) and prior(plane[None])[0] else None

    def _is_surface(self, on_it: np.ndarray) -> bool:
        """Any plane cuts the walls, but only in thin lines."""
        cells = self._known.copy()
        cells[self._known] = on_it
        return bool(np.count_nonzero(cells[1:] & cells[:-1]) >= LEAST_POINTS)


def _within(normals: np.ndarray, direction: np.ndarray, limit_deg: float) -> np.ndarray:
    return normals @ direction > np.cos(np.radians(limit_deg))
