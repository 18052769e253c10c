"""The camera's process. It offers the newest frame, and sends a picture only when asked for it."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Protocol

from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.frame import Frame, View
from intoer_nav.sources.source import Source

RETRY_S = 1.0
KEEP_ALIVE_S = 0.5
AFTER_RESET_S = 3.0  # for the camera to come back on the USB bus
LONGEST_LAG_S = 0.3


class Feed(Protocol):
    """Where frames come from. It is pickled, and opened in the camera's process."""

    @property
    def live(self) -> bool: ...

    def open(self) -> Source: ...

    def reset(self) -> None:
        """Called before opening again after a failure."""


@dataclass(frozen=True)
class Recording:
    path: Path
    fps: float | None = None
    live = False

    def open(self) -> Source:
        from intoer_nav.sources.opening import open_source

        return open_source(self.path, self.fps)

    def reset(self) -> None:
        pass


@dataclass(frozen=True)
class LiveCamera:
    device: Path | None = None  # a plain USB camera, in place of the best one attached
    live = True

    def open(self) -> Source:
        from intoer_nav.sources.camera import open_camera
        from intoer_nav.sources.webcam import Webcam

        return Webcam(self.device) if self.device else open_camera()

    def reset(self) -> None:
        from intoer_nav.sources.opening import realsense_module

        with suppress(SourceError):
            if not self.device and realsense_module().attached_cameras():
                realsense_module().reset_cameras()
                time.sleep(AFTER_RESET_S)


@dataclass(frozen=True)
class NextFrame:
    not_before_s: float


@dataclass(frozen=True)
class ItsPicture:
    """Asks for the picture of the frame just offered."""


@dataclass(frozen=True)
class Offer:
    index: int
    time_s: float  # monotonic


@dataclass(frozen=True)
class Waiting:
    trouble: str | None = None  # why there is no camera; None between a recording's frames


@dataclass(frozen=True)
class Stopped:
    trouble: str | None = None  # None at the end of a recording


def run_feed(feed: Feed, reset: bool, playing_since_s: float | None, link: Connection) -> None:
    """A recording that has been playing since before a restart goes on from where it is by now."""
    if reset:
        feed.reset()
    try:
        source = _opened(feed, link)
        link.poll(None)
        _offer(iter(source) if feed.live else _in_real_time(source, playing_since_s, link), link)
        link.send(Stopped("The camera stopped sending." if feed.live else None))
    except SourceError as error:
        link.send(Stopped(str(error)))
    # Closing a failed camera can hang, and ending the process frees it as well.


def _opened(feed: Feed, link: Connection) -> Source:
    while True:
        try:
            return feed.open()
        except SourceError as error:
            if not feed.live:
                raise
            link.send(Waiting(str(error)))
            time.sleep(RETRY_S)


def _offer(frames: Iterator[Frame], link: Connection) -> None:
    wanted, previous_s = None, None
    for frame in frames:
        # A frame stays the newest for a while. After that, one that nobody wants is dropped.
        fresh_for_s = min(0.0 if previous_s is None else (frame.time_s - previous_s) / 2, 1.0)
        previous_s = frame.time_s
        if wanted is None and link.poll(fresh_for_s):
            wanted = link.recv()
        if wanted and frame.time_s >= wanted.not_before_s:
            link.send(Offer(frame.index, frame.time_s))
            if isinstance(wanted := link.recv(), ItsPicture):
                link.send(_picture(frame))
                wanted = None


def _picture(frame: Frame) -> View | UnreadableFrame:
    try:
        return frame.view
    except UnreadableFrame as error:
        return error


def _in_real_time(source: Source, since_s: float | None, link: Connection) -> Iterator[Frame]:
    offset_s, resumed_s = None, time.monotonic()
    for frame in source:
        if offset_s is None:
            offset_s = (since_s or time.monotonic()) - frame.time_s
        if since_s and frame.time_s + offset_s < resumed_s:
            continue
        # A recording that cannot be decoded fast enough slows down, rather than going stale.
        offset_s = max(offset_s, time.monotonic() - LONGEST_LAG_S - frame.time_s)
        while (wait_s := frame.time_s + offset_s - time.monotonic()) > KEEP_ALIVE_S:
            time.sleep(KEEP_ALIVE_S)
            link.send(Waiting())
        time.sleep(max(wait_s, 0))
        yield Frame(frame.index, frame.time_s + offset_s, frame.load)
