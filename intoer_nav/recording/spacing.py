"""Choosing keyframes by distance and turning, within a budget of bytes for each metre."""

import numpy as np

from intoer_nav.frame import View
from intoer_nav.odometry.odometry import Pose
from intoer_nav.odometry.pose import difference

SPACING_SHARE = 0.25  # of the distance to the scene: near things change sooner
CLOSEST_M, USUAL_M = 0.2, 1.0
USUAL_TURN_DEG = 18.0
BYTES_A_METRE = 68_000
RESERVE_BYTES = 10_000_000  # for corners and cramped rooms
OVERDRAWN_BYTES = 1_000_000  # each such debt adds the usual spacing again
WIDEST = 2.5  # times the usual: beyond it keyframes would no longer overlap


class Spacing:
    def __init__(self) -> None:
        self._last: Pose | None = None
        self._spacing_m, self._turn_deg = USUAL_M, USUAL_TURN_DEG
        self._credit_bytes = float(RESERVE_BYTES)

    def is_due(self, pose: Pose) -> bool:
        if self._last is None or self._last.segment != pose.segment:
            return True
        moved_m, turned_deg = difference(self._last.origin_t_camera, pose.origin_t_camera)
        return moved_m >= self._spacing_m or turned_deg >= self._turn_deg

    def keep(self, pose: Pose, view: View, size_bytes: int) -> None:
        if self._last:
            moved_m = difference(self._last.origin_t_camera, pose.origin_t_camera)[0]
            self._credit_bytes = min(RESERVE_BYTES, self._credit_bytes + BYTES_A_METRE * moved_m)
        self._credit_bytes -= size_bytes
        self._last = pose
        widening = float(np.clip(1 - self._credit_bytes / OVERDRAWN_BYTES, 1, WIDEST))
        self._turn_deg, self._spacing_m = widening * USUAL_TURN_DEG, widening * USUAL_M
        if self._credit_bytes > 0 and view.depth_m is not None:
            sample_m = view.depth_m[::8, ::8]
            scene_m = np.median(np.where(sample_m > 0, sample_m, np.inf))
            self._spacing_m = float(np.clip(SPACING_SHARE * scene_m, CLOSEST_M, USUAL_M))
