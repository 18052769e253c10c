"""How the camera moved between two looks, from a few corners in a very small picture.

Only the last fifth of a second matters, so this needs none of odometry's care against drift, and
costs a fraction of it.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from intoer_nav.frame import View
from intoer_nav.odometry.landmarks import directions_of

WIDTH_PX, CORNERS, LEAST_CORNERS = 144, 48, 10
DEPTH_M = (0.5, 10.0)
AGREES_WITHIN_PX, LEAST_SHARE = 0.8, 0.4
SWAY_DEG = 4.0  # from look to look
TRACKING = {
    "winSize": (8, 8),
    "maxLevel": 3,
    "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03),
    "flags": cv2.OPTFLOW_USE_INITIAL_FLOW,
}
TRIOS = np.random.default_rng(0).random((24, 3))
DAMPING = 1e-6 * np.eye(6)


class Motion(NamedTuple):
    """It takes points from the last view's axes to this one's."""

    rotation: np.ndarray
    translation: np.ndarray


class _Corners(NamedTuple):
    grey: np.ndarray
    pixels: np.ndarray
    inverse_depth: np.ndarray


class Flow:
    def __init__(self) -> None:
        self._before: _Corners | None = None
        self._yaw_rad = 0.0  # a turn that has begun is expected to go on

    def update(self, view: View) -> Motion | None:
        grey, before = _small_grey(view.image), self._before
        self._before = None if view.depth_m is None else _corners(grey, view.depth_m)
        if before is None or view.intrinsics is None or before.grey.shape != grey.shape:
            return None
        lens = view.intrinsics.scaled(grey.shape[1] / view.image.shape[1])
        expected = before.pixels + np.array([lens.fx * self._yaw_rad, 0], np.float32)
        pixels, found, _ = cv2.calcOpticalFlowPyrLK(
            before.grey, grey, before.pixels, expected, **TRACKING
        )
        found = found[:, 0] > 0
        old, new = (directions_of(each[found], lens) for each in (before.pixels, pixels))
        # The equations hold for small turns, so the expected one is taken out first.
        cos, sin = math.cos(self._yaw_rad), math.sin(self._yaw_rad)
        turned = (cos * old.real + sin + 1j * old.imag) / (cos - sin * old.real)
        motion = _motion(turned, new, before.inverse_depth[found], AGREES_WITHIN_PX / lens.fx)
        if motion is None:
            self._yaw_rad = 0.0
            return None
        rotation = motion.rotation @ np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
        yaw_rad = math.atan2(rotation[0, 2], rotation[2, 2])
        self._yaw_rad = yaw_rad if abs(yaw_rad) > math.radians(SWAY_DEG) else 0.0
        return Motion(rotation, motion.translation)


def _small_grey(image: np.ndarray) -> np.ndarray:
    size = 2 * WIDTH_PX, max(2, round(2 * WIDTH_PX * len(image) / image.shape[1]))
    return cv2.pyrDown(cv2.resize(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), size))


def _corners(grey: np.ndarray, depth_m: np.ndarray) -> _Corners | None:
    """They need not be exact, so half the size will do."""
    half = cv2.pyrDown(grey)
    depth_m = cv2.resize(depth_m, half.shape[::-1], interpolation=cv2.INTER_NEAREST)
    pixels = cv2.goodFeaturesToTrack(half, CORNERS, 0.005, 3, mask=cv2.inRange(depth_m, *DEPTH_M))
    if pixels is None:
        return None
    columns, rows = pixels[:, 0].T.astype(int)
    return _Corners(grey, 2 * pixels[:, 0], 1 / depth_m[rows, columns])


def _motion(
    old: np.ndarray, new: np.ndarray, inverse_depth: np.ndarray, within: float
) -> Motion | None:
    """That which most corners agree on, as passers-by move otherwise."""
    if len(old) < LEAST_CORNERS:
        return None
    x, y, w = old.real, old.imag, inverse_depth
    # How each corner moves with a turn about each axis, and then with a shift along each.
    slopes = np.stack([-1j - new * y, 1 + new * x, 1j * old, w, 1j * w, -new * w], axis=1)
    moved = new - old

    def solved(chosen: np.ndarray) -> np.ndarray:
        some = slopes[chosen]
        across = some.conj().swapaxes(-1, -2)
        sums = (across @ some).real + DAMPING, (across @ moved[chosen][..., None]).real
        return np.linalg.solve(*sums)[..., 0]

    trials = solved((TRIOS * len(old)).astype(int))
    motion = trials[np.minimum(np.abs(trials @ slopes.T - moved), 2 * within).sum(axis=1).argmin()]
    for limit in (2 * within, within):
        agree = np.flatnonzero(np.abs(slopes @ motion - moved) < limit)
        if len(agree) < max(LEAST_CORNERS, LEAST_SHARE * len(old)):
            return None
        motion = solved(agree)
    return Motion(cv2.Rodrigues(motion[:3])[0], motion[3:])
