"""RGB-D odometry: the camera's path, in unbroken segments."""

from dataclasses import dataclass

import numpy as np

from intoer_nav.frame import View
from intoer_nav.vision.anchor import Anchor
from intoer_nav.vision.pose import MIN_INLIERS, Fit, difference, rigid, turn_of

LONGEST_GAP_S = 1.2  # so long as the last anchor is recognised again, a gap is no break
STEADY_TURN_S = 0.2  # a turn is not assumed to go on for longer
LARGEST_SPEED_CHANGE_M_S = 2.5
STOOD_WITHIN_M = 0.5
RENEW_BELOW_SHARE = 0.5  # of the anchor's corners
RENEW_AFTER_M, RENEW_AFTER_DEG = 0.2, 12.0


@dataclass(frozen=True, eq=False)
class Pose:
    segment: int  # goes up at each break; how two segments lie to each other is unknown
    time_s: float
    origin_t_camera: np.ndarray


class Odometry:
    """Frames are measured against one anchor until it has receded, so standing adds no drift."""

    def __init__(self) -> None:
        self._anchor: Anchor | None = None
        self._origin_t_anchor = np.eye(4)
        self._last = Pose(-1, -np.inf, np.eye(4))
        self._velocity = np.zeros((2, 3))  # turn and shift a second, in camera axes
        self.is_running = False  # it has measured a step, and has not broken off since

    def update(self, view: View, time_s: float) -> Pose | None:
        """None where this frame's pose could not be measured."""
        camera, elapsed_s = view.intrinsics, time_s - self._last.time_s
        frame = Anchor(view, camera) if camera and view.depth_m is not None else None
        if self._anchor and frame and (fit := self._measure(self._anchor, frame, elapsed_s)):
            self.is_running = True
            return self._advance(self._anchor, frame, fit, time_s)
        if elapsed_s <= LONGEST_GAP_S:
            return None
        self.is_running, self._anchor = False, None
        return self._restart(frame, time_s) if frame and _is_fit(frame) else None

    def _measure(self, anchor: Anchor, frame: Anchor, elapsed_s: float) -> Fit | None:
        last = np.linalg.solve(self._origin_t_anchor, self._last.origin_t_camera)
        if elapsed_s > 2 * LONGEST_GAP_S:  # after a pause, a match from farther may be a look-alike
            return anchor.locate(frame, last, STOOD_WITHIN_M)
        turn, shift = self._velocity
        onward = rigid(turn * min(elapsed_s, STEADY_TURN_S), shift * min(elapsed_s, LONGEST_GAP_S))
        return anchor.locate(frame, last @ onward, 0.1 + LARGEST_SPEED_CHANGE_M_S * elapsed_s)

    def _advance(self, anchor: Anchor, frame: Anchor, fit: Fit, time_s: float) -> Pose:
        pose = Pose(self._last.segment, time_s, self._origin_t_anchor @ fit.world_t_camera)
        step = np.linalg.solve(self._last.origin_t_camera, pose.origin_t_camera)
        elapsed_s = max(time_s - self._last.time_s, 0.01)
        self._velocity = np.array([turn_of(step), step[:3, 3]]) / elapsed_s
        moved_m, turned_deg = difference(np.eye(4), fit.world_t_camera)
        fading = fit.inliers.sum() < RENEW_BELOW_SHARE * len(anchor.landmarks)
        if (fading or moved_m > RENEW_AFTER_M or turned_deg > RENEW_AFTER_DEG) and _is_fit(frame):
            self._anchor, self._origin_t_anchor = frame, pose.origin_t_camera
        self._last = pose
        return pose

    def _restart(self, frame: Anchor, time_s: float) -> Pose:
        self._anchor, self._origin_t_anchor = frame, self._last.origin_t_camera
        self._velocity = np.zeros((2, 3))
        self._last = Pose(self._last.segment + 1, time_s, self._origin_t_anchor)
        return self._last


def _is_fit(frame: Anchor) -> bool:
    return bool(frame.landmarks.measured.sum() >= MIN_INLIERS)
