"""Which way is down: from the IMU where there is one, or else from the ground in view."""

import numpy as np

from intoer_nav.frame import View
from intoer_nav.odometry.landmarks import depth_at, directions_of, rays_of
from intoer_nav.odometry.planes import FLAT_WITHIN, fitted_plane, likeness_to_ground
from intoer_nav.vision.features import unit_length

SAMPLES, TRIALS = 600, 60
LEAST_SHARE = 0.08  # of the picture


def down_in(view: View) -> np.ndarray | None:
    """A unit vector in camera axes; None where neither the IMU nor the depth shows it."""
    if view.down is not None or view.intrinsics is None:
        return view.down
    rng = np.random.default_rng(0)
    pixels = rng.uniform(0, view.image.shape[1::-1], (SAMPLES, 2))
    directions = directions_of(pixels, view.intrinsics)
    depth_m = depth_at(view, directions)[:, 0]
    rays, inverse_depth = rays_of(directions[depth_m > 0]), 1 / depth_m[depth_m > 0]
    if len(rays) < LEAST_SHARE * SAMPLES:
        return None
    trios = rng.integers(len(rays), size=(TRIALS, 3))
    planes = (np.linalg.pinv(rays[trios]) @ inverse_depth[trios, None])[..., 0]
    on_plane = np.abs(planes @ rays.T - inverse_depth) < FLAT_WITHIN
    best = on_plane[np.argmax(on_plane.sum(axis=1) * likeness_to_ground(planes))]
    if best.sum() < LEAST_SHARE * SAMPLES:
        return None
    plane = fitted_plane(rays[best], inverse_depth[best])
    return unit_length(plane) if likeness_to_ground(plane) else None
