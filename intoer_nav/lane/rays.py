"""A depth image thinned to an even spacing, so that no rule depends on its size."""

from functools import cached_property, lru_cache

import numpy as np

from intoer_nav.frame import DepthImage, Intrinsics

TRIOS = 1024
TRIO_SPAN_RAD = (0.14, 0.27)  # down and across: points near each other are likely to share a plane
TRIOS_BELOW = 0.4  # of the image's height


class RayGrid:
    """Columns are twice as far apart as rows: the ground and what hangs over it are wide."""

    def __init__(self, lens: Intrinsics, shape: tuple[int, int], spacing_rad: float) -> None:
        strides = [max(1, round(focal_px * spacing_rad)) for focal_px in (lens.fy, 2 * lens.fx)]
        self.spacing_rad = np.divide(strides, (lens.fy, lens.fx))
        self._kept = tuple(slice(min(s, side) // 2, None, s) for s, side in zip(strides, shape))
        v, u = np.indices(shape)[:, *self._kept]
        self.shape = u.shape
        rays = (u - lens.cx) / lens.fx, (v - lens.cy) / lens.fy, np.ones(u.shape)
        self.rays = np.array(rays, np.float32).reshape(3, -1)

    def depths_m(self, depth: DepthImage) -> np.ndarray:
        return depth.depth_m[self._kept].ravel()

    @cached_property
    def trios(self) -> tuple[np.ndarray, np.ndarray]:
        """Random trios of rays, and for each the matrix from inverse depths to a plane."""
        rng, shape = np.random.default_rng(0), np.array(self.shape)
        middles = rng.uniform((shape[0] * TRIOS_BELOW, 0), shape, (TRIOS, 1, 2))
        cells = middles + rng.uniform(-1, 1, (TRIOS, 3, 2)) * TRIO_SPAN_RAD / self.spacing_rad
        trios = np.minimum(np.abs(cells).astype(int), shape - 1) @ (shape[1], 1)
        return trios, np.linalg.pinv(self.rays.T[trios])


def grid_of(depth: DepthImage, spacing_rad: float) -> RayGrid:
    return _cached(depth.intrinsics, depth.depth_m.shape, spacing_rad)


_cached = lru_cache(8)(RayGrid)
