"""Points in space, each as a ray from the camera that saw it and a depth that may be unknown.

Depth is held as its inverse, in 1/m. A stereo camera's noise is even in that, and a point beyond
the camera's range is simply one of small and vague inverse depth.
Directions in a camera are complex numbers: x + iy on the plane z = 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from intoer_nav.frame import Intrinsics, View

SENSOR_SD = 0.006
UNKNOWN_INVERSE_DEPTH, UNKNOWN_SD = 0.12, 0.2
MEASURED_WITHIN = 0.15  # of its inverse depth: a point known so well gives a pose its scale
NEIGHBOURS_PX = np.array([(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)])


@dataclass(frozen=True, eq=False)
class Landmarks:
    origins: np.ndarray  # [n, 3]
    rays: np.ndarray  # [n, 3]; a point is at origin + ray / inverse_depth
    inverse_depth: np.ndarray
    inverse_depth_sd: np.ndarray

    @staticmethod
    def seen(view: View, directions: np.ndarray, world_t_camera: np.ndarray) -> "Landmarks":
        rays = rays_of(directions) @ world_t_camera[:3, :3].T
        origins = np.broadcast_to(world_t_camera[:3, 3], rays.shape)
        return Landmarks(origins, rays, *_inverse_depth(view, directions))

    @staticmethod
    def joined(parts: Sequence["Landmarks"]) -> "Landmarks":
        return Landmarks(*map(np.concatenate, zip(*(vars(part).values() for part in parts))))

    def __len__(self) -> int:
        return len(self.rays)

    def __getitem__(self, chosen: np.ndarray) -> "Landmarks":
        return Landmarks(*(array[chosen] for array in vars(self).values()))

    @property
    def measured(self) -> np.ndarray:
        return self.inverse_depth_sd < MEASURED_WITHIN * self.inverse_depth

    @property
    def xyz(self) -> np.ndarray:
        return self.origins + self.rays / self.inverse_depth[:, None]

    def project(
        self, camera_t_world: np.ndarray, inverse_depth: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Directions in another camera, how they move with inverse depth, and that depth from it.

        A point behind the camera is put far outside any picture.
        """
        rotation = camera_t_world[:3, :3].T
        baseline = self.origins @ rotation + camera_t_world[:3, 3]
        x, y, z = (self.rays @ rotation + baseline * inverse_depth[:, None]).T
        z = np.maximum(z, 1e-3)
        directions = (x + 1j * y) / z
        parallax = (baseline[:, 0] + 1j * baseline[:, 1] - directions * baseline[:, 2]) / z
        return directions, parallax, inverse_depth / z

    def triangulated(
        self, which: np.ndarray, seen: np.ndarray, noise: float, world_t_camera: np.ndarray
    ) -> "Landmarks":
        """Better depths for some points, from where a camera of known pose has seen them."""
        some, camera_t_world = self[which], np.linalg.inv(world_t_camera)
        inverse_depth, prior_variance = some.inverse_depth, some.inverse_depth_sd**2
        for _ in range(3):
            directions, parallax, _ = some.project(camera_t_world, inverse_depth)
            miss = seen - directions + parallax * (inverse_depth - some.inverse_depth)
            variance = 1 / (1 / prior_variance + np.abs(parallax / noise) ** 2)
            inverse_depth = some.inverse_depth + variance * (miss * parallax.conj()).real / noise**2
        left = np.abs(seen - some.project(camera_t_world, inverse_depth)[0]) / noise
        fits = (left**2 + (inverse_depth - some.inverse_depth) ** 2 / prior_variance < 6) & (
            inverse_depth > 0
        )
        better = replace(
            self,
            inverse_depth=self.inverse_depth.copy(),
            inverse_depth_sd=self.inverse_depth_sd.copy(),
        )
        better.inverse_depth[which[fits]] = inverse_depth[fits]
        better.inverse_depth_sd[which[fits]] = np.sqrt(variance[fits])
        return better


def directions_of(pixels: np.ndarray, camera: Intrinsics) -> np.ndarray:
    x, y = pixels.astype(float).T
    return (x - camera.cx) / camera.fx + 1j * (y - camera.cy) / camera.fy


def pixels_of(directions: np.ndarray, camera: Intrinsics) -> np.ndarray:
    x, y = directions.real * camera.fx + camera.cx, directions.imag * camera.fy + camera.cy
    return np.column_stack([x, y]).astype(np.float32)


def rays_of(directions: np.ndarray) -> np.ndarray:
    return np.column_stack([directions.real, directions.imag, np.ones(len(directions))])


def depth_at(view: View, directions: np.ndarray) -> np.ndarray:
    """Metres in each direction and at its four neighbours, [n, 5]; 0 where unknown."""
    if view.depth_m is None or view.intrinsics is None:
        return np.zeros((len(directions), len(NEIGHBOURS_PX)))
    size = np.array(view.depth_m.shape[::-1])
    pixels = (pixels_of(directions, view.intrinsics) + 0.5) * size / view.image.shape[1::-1]
    around = pixels[:, None] + NEIGHBOURS_PX * max(1, size.max() // 200)
    x, y = np.moveaxis(around.clip(0, size - 1).astype(int), 2, 0)
    return np.nan_to_num(view.depth_m[y, x], posinf=0)


def _inverse_depth(view: View, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    depth_m = depth_at(view, directions)
    known = depth_m > 0
    inverse_depth = known / np.maximum(depth_m, 1e-3)
    # Corners often lie on an outline, where the depth may belong to either side.
    step = (np.abs(inverse_depth - inverse_depth[:, :1]) * known).max(axis=1)
    return (
        np.where(known[:, 0], inverse_depth[:, 0], UNKNOWN_INVERSE_DEPTH),
        np.where(known[:, 0], np.hypot(SENSOR_SD, step / 2), UNKNOWN_SD),
    )
