"""Planes in a depth image.

A plane is held as its unit normal, pointing away from the camera, over its distance in metres.
On it, inverse depth is simply the ray times that vector.
"""

import numpy as np

FLAT_WITHIN = 0.012  # in inverse depth, 1/m
LENS_HEIGHT_M = (0.25, 2.2)
STEEPEST_VIEW_DEG = 65.0
DAMPING = 1e-9 * np.eye(3)  # for points in a line


def fitted_plane(rays: np.ndarray, inverse_depth: np.ndarray) -> np.ndarray:
    rays = rays.astype(float)
    return np.linalg.solve(rays.T @ rays + DAMPING, inverse_depth @ rays)


def normals_and_distances_m(planes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    distance_m = 1 / (np.sqrt((planes * planes).sum(axis=-1)) + 1e-9)
    return planes * distance_m[..., None], distance_m


def likeness_to_ground(planes: np.ndarray) -> np.ndarray:
    """Walls are planes too, so one nearer to the picture's own down is preferred."""
    normals, height_m = normals_and_distances_m(planes)
    upright, (lowest_m, highest_m) = normals[..., 1], LENS_HEIGHT_M
    possible = (height_m > lowest_m) & (height_m < highest_m)
    return upright**2 * (possible & (upright > np.cos(np.radians(STEEPEST_VIEW_DEG))))
