"""From a RealSense frameset to a View: colour, depth as the colour camera sees it, and gravity."""

import math
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
import pyrealsense2 as rs

from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.frame import Intrinsics, View

TO_BGR = {
    rs.format.rgb8: cv2.COLOR_RGB2BGR,
    rs.format.rgba8: cv2.COLOR_RGBA2BGR,
    rs.format.bgra8: cv2.COLOR_BGRA2BGR,
    rs.format.yuyv: cv2.COLOR_YUV2BGR_YUYV,
    rs.format.uyvy: cv2.COLOR_YUV2BGR_UYVY,
    rs.format.y8: cv2.COLOR_GRAY2BGR,
}
MAX_DEPTH_LAG_MS = 50
GRAVITY_SMOOTHING_S = 0.5  # about a stride, over which the walker's own accelerations cancel


class ViewMaker:
    def __init__(self) -> None:
        self._align = rs.align(rs.stream.color)
        self._up: np.ndarray | None = None
        self._up_s = 0.0

    def lazily(self, frameset: rs.composite_frame, time_s: float) -> Callable[[], View]:
        """Aligning depth is the costly part, so it waits until somebody looks at the frame."""
        return partial(self._view, frameset, self._down(frameset, time_s))

    def _view(self, frameset: rs.composite_frame, down: np.ndarray | None) -> View:
        colour = frameset.get_color_frame()
        try:
            lens = colour.profile.as_video_stream_profile().intrinsics
            intrinsics = Intrinsics(lens.fx, lens.fy, lens.ppx, lens.ppy)
            if not lens.fx > 0:
                return View(_bgr(colour), down=down)
            return View(_bgr(colour), self._depth_m(frameset), intrinsics, down)
        except (RuntimeError, ValueError, cv2.error) as error:
            raise UnreadableFrame(f"Camera frame {colour.frame_number} is damaged.") from error

    def _depth_m(self, frameset: rs.composite_frame) -> np.ndarray | None:
        colour, depth = frameset.get_color_frame(), frameset.get_depth_frame()
        if not depth:
            return None
        same_clock = depth.frame_timestamp_domain == colour.frame_timestamp_domain
        if same_clock and abs(depth.timestamp - colour.timestamp) > MAX_DEPTH_LAG_MS:
            return None
        aligned = self._align.process(frameset).get_depth_frame()
        return np.asarray(aligned.get_data()) * np.float32(depth.get_units())

    def _down(self, frameset: rs.composite_frame, time_s: float) -> np.ndarray | None:
        if not (motion := frameset.first_or_default(rs.stream.accel)):
            return None
        reading = motion.as_motion_frame().get_motion_data()  # at rest, it points up
        turn = motion.profile.get_extrinsics_to(frameset.get_color_frame().profile).rotation
        up = np.array([reading.x, reading.y, reading.z]) @ np.reshape(turn, (3, 3))
        if not np.isfinite(up).all():
            return None
        if self._up is not None:
            kept = math.exp((self._up_s - time_s) / GRAVITY_SMOOTHING_S)
            up = kept * self._up + (1 - kept) * up
        self._up, self._up_s = up, time_s
        length = np.linalg.norm(up)
        return -up / length if length > 1 else None


def _bgr(colour: rs.video_frame) -> np.ndarray:
    """Always a copy: a view of the library's memory stalls the stream."""
    pixels = np.asarray(colour.get_data()).view(np.uint8).reshape(colour.height, colour.width, -1)
    if (layout := colour.profile.format()) == rs.format.bgr8:
        return pixels.copy()
    if layout not in TO_BGR:
        raise SourceError(f"Colour recorded as {layout.name} cannot be read. Record it as RGB8.")
    return cv2.cvtColor(pixels, TO_BGR[layout])
