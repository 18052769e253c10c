"""Which way is down: from the IMU where there is one, or else from the ground in view."""

import numpy as np

from intoer_nav.frame import View
from intoer_nav.odometry.landmarks import depth_at, directions_of, rays_of
from intoer_nav.vision.features import unit_length

SAMPLES, TRIALS = 600, 60
LEAST_SHARE = 0.08  # of the picture
LENS_HEIGHT_M = (0.25, 2.2)
FLAT_WITHIN = 0.012  # in inverse depth, 1/m
STEEPEST_VIEW_DEG = 65.0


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
    # On a plane, inverse depth is the ray times the plane's normal over its distance.
    trios = rng.integers(len(rays), size=(TRIALS, 3))
    planes = (np.linalg.pinv(rays[trios]) @ inverse_depth[trios, None])[..., 0]
    on_plane = np.abs(planes @ rays.T - inverse_depth) < FLAT_WITHIN
    best = on_plane[np.argmax(on_plane.sum(axis=1) * _likeness_to_ground(planes))]
    if best.sum() < LEAST_SHARE * SAMPLES:
        return None
    plane = np.linalg.lstsq(rays[best], inverse_depth[best])[0]
    return unit_length(plane) if _likeness_to_ground(plane) else None


def _likeness_to_ground(planes: np.ndarray) -> np.ndarray:
    """Walls are planes too, so one nearer to the picture's own down is preferred."""
    height_m, upright = 1 / (np.linalg.norm(planes, axis=-1) + 1e-9), unit_length(planes)[..., 1]
    lowest_m, highest_m = LENS_HEIGHT_M
    possible = (height_m > lowest_m) & (height_m < highest_m)
    return upright**2 * (possible & (upright > np.cos(np.radians(STEEPEST_VIEW_DEG))))
