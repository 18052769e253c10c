"""A live RealSense camera. Importing this needs pyrealsense2."""

import itertools
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import pyrealsense2 as rs

from intoer_nav.errors import SourceError
from intoer_nav.frame import Frame
from intoer_nav.sources.realsense_views import ViewMaker
from intoer_nav.sources.source import STALLED_AFTER_S, Source
from intoer_nav.sources.uptime import Uptime

FIRST_FRAME_WITHIN_S = 4.0
POLL_MS = 250
EXPOSURE_SETTLES_S = 0.8


@dataclass(frozen=True)
class Mode:
    colour_px: tuple[int, int]
    depth_px: tuple[int, int]
    fps: int


# Best first. The widest colour view is 16:9; the later modes are those that USB 2 can carry.
MODES = (
    Mode((640, 360), (480, 270), 30),
    Mode((640, 480), (640, 480), 30),
    Mode((640, 480), (480, 270), 15),
    Mode((424, 240), (480, 270), 15),
    Mode((424, 240), (480, 270), 6),
)


@dataclass(frozen=True)
class Attached:
    name: str
    usb: str  # such as "3.2"; empty where the camera does not say


def attached_cameras() -> list[Attached]:
    def says(device: rs.device, what: rs.camera_info) -> str:
        return device.get_info(what) if device.supports(what) else ""

    try:
        return [
            Attached(says(one, rs.camera_info.name), says(one, rs.camera_info.usb_type_descriptor))
            for one in rs.context().query_devices()
        ]
    except RuntimeError as error:
        raise SourceError(f"The RealSense camera cannot be reached: {_cause(error)}.") from error


def reset_cameras() -> None:
    """Like unplugging them and plugging them in again."""
    with suppress(RuntimeError):
        for device in rs.context().query_devices():
            device.hardware_reset()


class RealSenseCamera(Source):
    live = True

    def __init__(self) -> None:
        # Starting without a camera would hold the whole interpreter for 15 seconds.
        if not (cameras := attached_cameras()):
            raise SourceError("No RealSense camera is attached.")
        self._colour_number: int | None = None
        cause = "it offers no mode with colour and depth"
        with_imu = True
        for mode in MODES:
            for imu in (True, False) if with_imu else (False,):
                try:
                    if self._started(mode, imu):
                        size = "{} by {} pixels".format(*mode.colour_px)
                        self.description = f"{cameras[0].name} ({size}, {mode.fps} a second)"
                        return
                except RuntimeError as error:
                    cause, with_imu = _cause(error), False  # a failing IMU stops every stream
                    self.close()
        raise SourceError(f"The RealSense camera does not start: {cause}.")

    def __iter__(self) -> Iterator[Frame]:
        views = ViewMaker()
        try:
            for index in itertools.count():
                # The pipeline keeps one frameset, so a slow reader always gets the newest.
                frameset = self._next_with_new_colour()
                if motion := frameset.first_or_default(rs.stream.accel):
                    views.feel(motion)
                load = views.lazily(frameset.get_color_frame(), frameset.get_depth_frame())
                yield Frame(index, time.monotonic(), load)
        except RuntimeError as error:
            raise SourceError(f"The RealSense camera has stopped: {_cause(error)}.") from error

    def close(self) -> None:
        with suppress(RuntimeError):
            self._pipeline.stop()

    def _next_with_new_colour(self) -> rs.composite_frame:
        """The pipeline repeats the last colour frame when only the depth has moved on."""
        waited_s = Uptime()
        while waited_s() < STALLED_AFTER_S:
            came, frameset = self._pipeline.try_wait_for_frames(POLL_MS)
            colour = came and frameset.get_color_frame()
            if colour and colour.frame_number != self._colour_number:
                self._colour_number = colour.frame_number
                return frameset
        raise RuntimeError("it sends no colour")

    def _started(self, mode: Mode, imu: bool) -> bool:
        self._pipeline, config = rs.pipeline(), rs.config()
        config.enable_stream(rs.stream.color, *mode.colour_px, rs.format.bgr8, mode.fps)
        config.enable_stream(rs.stream.depth, *mode.depth_px, rs.format.z16, mode.fps)
        if imu:
            config.enable_stream(rs.stream.accel)
        if not config.can_resolve(rs.pipeline_wrapper(self._pipeline)):
            return False
        self._pipeline.start(config)
        self._pipeline.wait_for_frames(int(1000 * FIRST_FRAME_WITHIN_S))
        time.sleep(EXPOSURE_SETTLES_S)
        return True


def _cause(error: Exception) -> str:
    return " ".join(str(error).split()).rstrip(".")
