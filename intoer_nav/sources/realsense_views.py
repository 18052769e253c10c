"""From RealSense frames to a View: colour, depth as the colour camera sees it, and gravity."""

import math
from collections.abc import Callable
from dataclasses import astuple
from functools import partial

import cv2
import numpy as np
import pyrealsense2 as rs

from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.frame import DepthImage, Intrinsics, View
from intoer_nav.sources.registration import ENOUGH_FOCAL_PX, Registration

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
        self._registration: Registration | None = None
        self._started = False
        self._up: np.ndarray | None = None  # in the IMU's axes, and as strong as gravity
        self._motion: rs.frame | None = None

    def feel(self, motion: rs.frame) -> None:
        """Takes an accelerometer reading, which at rest points up."""
        reading = motion.as_motion_frame().get_motion_data()
        up = np.array([reading.x, reading.y, reading.z])
        if not np.isfinite(up).all():
            return
        if self._motion is not None and self._up is not None:
            elapsed_s = abs(motion.timestamp - self._motion.timestamp) / 1000
            up += (self._up - up) * math.exp(-elapsed_s / GRAVITY_SMOOTHING_S)
        self._up, self._motion = up, motion

    def lazily(self, colour: rs.frame, depth: rs.frame | None) -> Callable[[], View]:
        """Copying and aligning wait until somebody looks at the frame."""
        # The streams start a little apart, while the wearer still stands; later a lag is a fault.
        if depth and self._started and abs(depth_lead_ms(depth, colour)) > MAX_DEPTH_LAG_MS:
            depth = None
        self._started = True
        return partial(self._view, colour.as_video_frame(), depth, self._up)

    def _view(self, colour: rs.video_frame, depth: rs.frame | None, up: np.ndarray | None) -> View:
        try:
            lens = _lens(colour)
            depth_m = self._depth_m(depth.as_depth_frame(), colour) if depth and lens else None
            wide = _whole(depth.as_depth_frame()) if depth and lens else None
            return View(_bgr(colour), depth_m, lens, self._down(up, colour), wide)
        except (RuntimeError, ValueError, cv2.error) as error:
            raise UnreadableFrame(f"Camera frame {colour.frame_number} is damaged.") from error

    def _depth_m(self, depth: rs.depth_frame, colour: rs.video_frame) -> np.ndarray:
        if self._registration is None:
            depth_lens, colour_lens = _lens(depth), _lens(colour)
            colour_t_depth = _pose(depth, colour)
            if not (depth_lens and colour_lens) or colour_t_depth is None:
                raise SourceError("The depth cannot be matched to the colour: it is uncalibrated.")
            sizes = [(frame.width, frame.height) for frame in (depth, colour)]
            self._registration = Registration(
                depth_lens, sizes[0], colour_lens, sizes[1], colour_t_depth
            )
        return self._registration(np.asarray(depth.get_data()), depth.get_units())

    def _down(self, up: np.ndarray | None, colour: rs.frame) -> np.ndarray | None:
        if up is None or np.linalg.norm(up) < 1 or (pose := _pose(self._motion, colour)) is None:
            return None
        return pose[:3, :3] @ -up / np.linalg.norm(up)


def depth_lead_ms(depth: rs.frame, colour: rs.frame) -> float:
    """How much later the depth was taken. On different clocks, only their arrival can pair them."""
    same_clock = depth.frame_timestamp_domain == colour.frame_timestamp_domain
    return depth.timestamp - colour.timestamp if same_clock else 0.0


def _whole(depth: rs.depth_frame) -> DepthImage | None:
    """The depth camera sees well above and below the colour picture, as the lane needs."""
    if (lens := _lens(depth)) is None:
        return None
    stride = max(1, int(lens.fx // ENOUGH_FOCAL_PX))
    counts = np.asarray(depth.get_data())[::stride, ::stride]
    thinned = Intrinsics(*(value / stride for value in astuple(lens)))
    return DepthImage(counts * np.float32(depth.get_units()), thinned)


def _lens(frame: rs.frame) -> Intrinsics | None:
    lens = frame.profile.as_video_stream_profile().intrinsics
    return Intrinsics(lens.fx, lens.fy, lens.ppx, lens.ppy) if min(lens.fx, lens.fy) > 0 else None


def _pose(frame: rs.frame, colour: rs.frame) -> np.ndarray | None:
    """From the axes of the sensor that made `frame` to the colour camera's."""
    try:
        extrinsics = frame.profile.get_extrinsics_to(colour.profile)
    except RuntimeError:
        return None
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = np.reshape(extrinsics.rotation, (3, 3)).T, extrinsics.translation
    return pose


def _bgr(colour: rs.video_frame) -> np.ndarray:
    """Always a copy: a view of the library's memory stalls the stream."""
    pixels = np.asarray(colour.get_data()).view(np.uint8).reshape(colour.height, colour.width, -1)
    if (layout := colour.profile.format()) == rs.format.bgr8:
        return pixels.copy()
    if layout not in TO_BGR:
        raise SourceError(f"Colour recorded as {layout.name} cannot be read. Record it as RGB8.")
    return cv2.cvtColor(pixels, TO_BGR[layout])
