"""Redrawing a depth image as the colour camera beside it would have seen it."""

import numpy as np

from intoer_nav.frame import Intrinsics

ENOUGH_FOCAL_PX = 190  # a depth sample every 0.3 degrees
DENSITY = 0.9  # fewer cells than samples, so that none is left empty by rounding


class Registration:
    """Works at about the depth camera's own resolution, which is far cheaper than the colour's."""

    def __init__(
        self,
        depth: Intrinsics,
        depth_size: tuple[int, int],
        colour: Intrinsics,
        colour_size: tuple[int, int],
        colour_t_depth: np.ndarray,
    ) -> None:
        same_lens = np.allclose(
            depth.scaled(colour_size[0] / depth_size[0]).matrix, colour.matrix, atol=0.05
        )
        self._already_aligned = same_lens and np.allclose(colour_t_depth, np.eye(4))
        self._stride = stride = max(1, int(depth.fx // ENOUGH_FOCAL_PX))
        scale = min(1.0, DENSITY * depth.fx / stride / colour.fx)
        self._width, self._height = (max(1, round(side * scale)) for side in colour_size)
        stretch = np.diag([self._width / colour_size[0], self._height / colour_size[1], 1])
        # Measured from the image's corner, a coordinate's whole part is its cell.
        to_cells = stretch @ np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]]) @ colour.matrix
        rows, columns = np.mgrid[: depth_size[1] : stride, : depth_size[0] : stride].reshape(2, -1)
        rays = np.linalg.inv(depth.matrix) @ np.stack([columns, rows, np.ones_like(rows)])
        self._rays = (to_cells @ colour_t_depth[:3, :3] @ rays).astype(np.float32)
        self._offset = (to_cells @ colour_t_depth[:3, 3:]).astype(np.float32)

    def __call__(self, counts: np.ndarray, units_m: float) -> np.ndarray:
        """Metres, 0 where unknown. Of two surfaces in one cell, the nearer hides the other."""
        if self._already_aligned:
            return counts * np.float32(units_m)
        depth_m = counts[:: self._stride, :: self._stride].ravel() * np.float32(units_m)
        x, y, z = self._rays * depth_m + self._offset
        seen = (depth_m > 0) & (x >= 0) & (x < self._width * z) & (y >= 0) & (y < self._height * z)
        z = z[seen]
        columns = np.minimum((x[seen] / z).astype(np.int32), self._width - 1)
        rows = np.minimum((y[seen] / z).astype(np.int32), self._height - 1)
        nearest_m = np.full(self._width * self._height, np.inf, np.float32)
        np.minimum.at(nearest_m, rows * self._width + columns, z)
        nearest_m[np.isinf(nearest_m)] = 0
        return nearest_m.reshape(self._height, self._width)
