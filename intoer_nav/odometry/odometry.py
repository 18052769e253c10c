"""RGB-D odometry: the camera's path, in unbroken segments."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from intoer_nav.frame import View
from intoer_nav.odometry.anchor import Anchor
from intoer_nav.odometry.landmarks import Landmarks
from intoer_nav.odometry.pose import MIN_INLIERS, Fit, difference, rigid, turn_of

LONGEST_GAP_S = 1.5  # so long as an anchor is recognised again, a gap is no break
STEADY_TURN_S = 0.2  # a turn is not assumed to go on for longer
LARGEST_SPEED_CHANGE_M_S = 2.5
STOOD_WITHIN_M = 0.5
RENEW_BELOW_SHARE = 0.5  # of the anchor's corners
RENEW_AFTER_M, RENEW_AFTER_DEG = 0.2, 12.0
WITHOUT_DEPTH_M = 4.0  # parallax alone keeps the scale for no farther


@dataclass(frozen=True, eq=False)
class Pose:
    segment: int  # goes up at each break; how two segments lie to each other is unknown
    time_s: float
    origin_t_camera: np.ndarray


class Odometry:
    """Frames are measured against one anchor until it has receded, so standing adds no drift."""

    def __init__(self) -> None:
        # The newest first. It may be blurred or blocked, so those before it stand by.
        self._anchors: deque[tuple[Anchor, np.ndarray]] = deque(maxlen=3)
        self._last = Pose(-1, -np.inf, np.eye(4))
        self._velocity = np.zeros((2, 3))  # turn and shift a second, in camera axes
        self._without_depth_m = 0.0
        self.is_running = False  # it has measured a step, and has not broken off since

    def update(self, view: View, time_s: float) -> Pose | None:
        """None where this frame's pose could not be measured."""
        camera, elapsed_s = view.intrinsics, time_s - self._last.time_s
        measurable = view.depth_m is not None or self._anchors  # an anchor's own depth will do
        frame = Anchor(view, camera, self._velocity[1, 2]) if camera and measurable else None
        if frame and self._anchors:
            expected, within_m = self._expected(elapsed_s)
            for anchor, origin_t_anchor in self._anchors:
                if fit := anchor.locate(
                    frame, np.linalg.solve(origin_t_anchor, expected), within_m
                ):
                    self._advance(origin_t_anchor @ fit.world_t_camera, time_s)
                    self._renew(anchor, frame, fit)
                    return self._last
        if elapsed_s <= LONGEST_GAP_S:
            return None
        self.is_running = False
        self._anchors.clear()
        return self._restart(frame, time_s) if frame and _has_depth(frame.sensed) else None

    def _expected(self, elapsed_s: float) -> tuple[np.ndarray, float]:
        """A pose, and how far from it the camera could be."""
        if elapsed_s > 2 * LONGEST_GAP_S:  # after a pause, a match from farther may be a look-alike
            return self._last.origin_t_camera, STOOD_WITHIN_M
        turn, shift = self._velocity
        onward = rigid(turn * min(elapsed_s, STEADY_TURN_S), shift * elapsed_s)
        return self._last.origin_t_camera @ onward, 0.1 + LARGEST_SPEED_CHANGE_M_S * elapsed_s

    def _advance(self, origin_t_camera: np.ndarray, time_s: float) -> None:
        step = np.linalg.solve(self._last.origin_t_camera, origin_t_camera)
        elapsed_s = max(time_s - self._last.time_s, 0.01)
        self._velocity = np.array([turn_of(step), step[:3, 3]]) / elapsed_s
        self._last, self.is_running = Pose(self._last.segment, time_s, origin_t_camera), True

    def _renew(self, anchor: Anchor, frame: Anchor, fit: Fit) -> None:
        moved_m, turned_deg = difference(np.eye(4), fit.world_t_camera)
        fading = len(fit.inliers) < RENEW_BELOW_SHARE * len(anchor.landmarks)
        if fading or moved_m > RENEW_AFTER_M or turned_deg > RENEW_AFTER_DEG:
            self._without_depth_m = (
                0 if _has_depth(frame.sensed) else self._without_depth_m + moved_m
            )
            if self._without_depth_m < WITHOUT_DEPTH_M:
                frame.inherit(fit)
            if _has_depth(frame.landmarks):
                self._anchors.appendleft((frame, self._last.origin_t_camera))

    def _restart(self, frame: Anchor, time_s: float) -> Pose:
        self._last = Pose(self._last.segment + 1, time_s, self._last.origin_t_camera)
        self._anchors.append((frame, self._last.origin_t_camera))
        self._velocity, self._without_depth_m = np.zeros((2, 3)), 0.0
        return self._last


def _has_depth(landmarks: Landmarks) -> bool:
    return bool(landmarks.measured.sum() >= MIN_INLIERS)
