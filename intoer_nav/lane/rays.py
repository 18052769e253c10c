"""A depth image thinned to an even spacing, so that no rule depends on its size."""

from functools import cached_property, lru_cache

import numpy as np

from intoer_nav.frame import DepthImage, Intrinsics

TRIOS = 1024
TRIO_SPAN_RAD = (0.14, 0.27)  # down and across: points near each other are likely to share a plane
TRIOS_BELOW = 0.4  # of the image's height


class RayGrid:
    def __init__(self, lens: Intrinsics, shape: tuple[int, int], spacing_rad: float) -> None:
        stride = max(1, round(lens.fx * spacing_rad))
        self.spacing_rad, self._kept = (
            stride / lens.fx,
            slice(min(stride, *shape) // 2, None, stride),
        )
        u, v = np.meshgrid(np.arange(shape[1])[self._kept], np.arange(shape[0])[self._kept])
        self._shape = np.array(u.shape)
        rays = (u - lens.cx) / lens.fx, (v - lens.cy) / lens.fy, np.ones(u.shape)
        self.rays = np.array(rays, np.float32).reshape(3, -1)

    def depths_m(self, depth: DepthImage) -> np.ndarray:
        return depth.depth_m[self._kept, self._kept].ravel()

    @cached_property
    def trios(self) -> tuple[np.ndarray, np.ndarray]:
        """Random trios of rays, and for each the matrix from inverse depths to a plane."""
        rng, shape = np.random.default_rng(0), self._shape
        middles = rng.uniform((shape[0] * TRIOS_BELOW, 0), shape, (TRIOS, 1, 2))
        cells = middles + rng.uniform(-1, 1, (TRIOS, 3, 2)) * TRIO_SPAN_RAD / self.spacing_rad
        trios = np.minimum(np.abs(cells).astype(int), shape - 1) @ (shape[1], 1)
        return trios, np.linalg.pinv(self.rays.T[trios])


def grid_of(depth: DepthImage, spacing_rad: float) -> RayGrid:
    return _cached(depth.intrinsics, depth.depth_m.shape, spacing_rad)


_cached = lru_cache(8)(RayGrid)
