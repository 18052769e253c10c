"""A RealSense camera, and its recordings. Importing this needs pyrealsense2."""

import itertools
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pyrealsense2 as rs

from intoer_nav.errors import SourceError
from intoer_nav.frame import Frame
from intoer_nav.sources.realsense_views import ViewMaker
from intoer_nav.sources.source import STALLED_AFTER_S, Source

FIRST_FRAME_WITHIN_S = 4.0
PLAYBACK_POLL_MS = 100
PLAYBACK_STALLED_AFTER_S = 15.0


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


class _Stream(Source):
    _pipeline: rs.pipeline

    def close(self) -> None:
        with suppress(RuntimeError):
            self._pipeline.stop()

    def _frames(self, timed: Iterator[tuple[rs.composite_frame, float]]) -> Iterator[Frame]:
        views, index, seen = ViewMaker(), 0, None
        try:
            for frameset, time_s in timed:
                colour = frameset.get_color_frame()
                # The pipeline repeats the last colour frame when only another stream has moved on.
                if colour and (colour.frame_number, colour.timestamp) != seen:
                    seen = colour.frame_number, colour.timestamp
                    yield Frame(index, time_s, views.lazily(frameset, time_s))
                    index += 1
        except RuntimeError as error:
            raise SourceError(f"{self.description} failed: {_cause(error)}.") from error


class RealSenseCamera(_Stream):
    live = True

    def __init__(self) -> None:
        # Starting without a camera would hold the whole interpreter for 15 seconds.
        if not (cameras := attached_cameras()):
            raise SourceError("No RealSense camera is attached.")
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
        # The pipeline keeps one frameset, so a slow reader always gets the newest.
        wait = self._pipeline.wait_for_frames
        return self._frames(
            (wait(int(1000 * STALLED_AFTER_S)), time.monotonic()) for _ in itertools.count()
        )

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
        return True


class RealSenseRecording(_Stream):
    def __init__(self, path: Path) -> None:
        self.description = str(path)
        self._pipeline, self._config = rs.pipeline(), rs.config()
        try:
            self._config.enable_device_from_file(str(path), repeat_playback=False)
            profile = self._config.resolve(rs.pipeline_wrapper(self._pipeline))
            self._playback = profile.get_device().as_playback()
            self._playback.set_real_time(False)
        except (RuntimeError, UnicodeError) as error:
            raise SourceError(f"{path} is not a RealSense recording, or it is damaged.") from error
        if not any(one.stream_type() == rs.stream.color for one in profile.get_streams()):
            raise SourceError(f"{path} has no colour stream.")

    def __iter__(self) -> Iterator[Frame]:
        return self._frames(self._timed())

    def _timed(self) -> Iterator[tuple[rs.composite_frame, float]]:
        self._pipeline.start(self._config)
        time_s, last_stamp_ms = 0.0, None
        while frameset := self._next():
            stamp_ms = (frameset.get_color_frame() or frameset).timestamp
            if last_stamp_ms is not None and stamp_ms != last_stamp_ms:
                gap_s = (stamp_ms - last_stamp_ms) / 1000
                time_s += gap_s if 0 < gap_s < 3600 else 1 / 30  # the camera's clock may jump
            last_stamp_ms = stamp_ms
            yield frameset, time_s
        if last_stamp_ms is None:
            raise SourceError(f"{self.description} holds no frames.")

    def _next(self) -> rs.composite_frame | None:
        """The end of the file looks like a timeout, but for the status."""
        for _ in range(int(1000 * PLAYBACK_STALLED_AFTER_S / PLAYBACK_POLL_MS)):
            ended = self._playback.current_status() == rs.playback_status.stopped
            arrived, frameset = self._pipeline.try_wait_for_frames(PLAYBACK_POLL_MS)
            if arrived:
                return frameset
            if ended:
                return None
        raise SourceError(f"{self.description} is damaged: it stops before its end.")


def _cause(error: Exception) -> str:
    return " ".join(str(error).split()).rstrip(".")
