"""A video file, as a phone saves it: perhaps on its side, perhaps at a varying rate."""

import logging
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2

from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.frame import Frame, View
from intoer_nav.sources.images import size_problem
from intoer_nav.sources.source import Source

log = logging.getLogger(__name__)

# Left to itself FFmpeg also plays text files, and playlists that name other files.
CONTAINERS = "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg"
GIVE_UP_AFTER_FAILURES = 100
MISSING_WORTH_A_WARNING_S = 1.0


class Video(Source):
    def __init__(self, path: Path) -> None:
        self.description = str(path)
        self._capture = capture = _opened(path, cv2.CAP_PROP_N_THREADS, 1)
        size = (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)
        if problem := size_problem(path, *(int(capture.get(side)) for side in size)):
            raise SourceError(problem)
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        fps = capture.get(cv2.CAP_PROP_FPS)
        self._usual_gap_s = 1 / fps if fps > 0 else 1 / 30
        self.frame_count, latest_s = _extent(path)
        self.duration_s = latest_s or self.frame_count * self._usual_gap_s
        promised = capture.get(cv2.CAP_PROP_FRAME_COUNT)
        missing_s = promised * self._usual_gap_s - self.duration_s
        if self.frame_count < promised and missing_s > MISSING_WORTH_A_WARNING_S:
            log.warning("%s is cut short: it ends %.0f seconds early.", path, missing_s)

    def __iter__(self) -> Iterator[Frame]:
        index, time_s = 0, -self._usual_gap_s
        while (failures := self._grab()) is not None:
            for _ in range(failures):
                yield Frame(index, max(time_s, 0), partial(self._damaged, index))
                index += 1
            stamped_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            time_s = stamped_s if stamped_s > time_s else time_s + self._usual_gap_s
            yield Frame(index, time_s, partial(self._view, index))
            index += 1
        if not index:
            raise SourceError(f"{self.description} holds no frame that can be read.")

    def close(self) -> None:
        self._capture.release()

    def _grab(self) -> int | None:
        """How many frames failed before the next good one. A failure and the end look alike."""
        attempts = range(GIVE_UP_AFTER_FAILURES)
        return next((failures for failures in attempts if self._capture.grab()), None)

    def _view(self, index: int) -> View:
        # Conversion to BGR and turning upright happen only here, so skipped frames avoid them.
        retrieved, image = self._capture.retrieve()
        return View(image) if retrieved else self._damaged(index)

    def _damaged(self, index: int) -> View:
        raise UnreadableFrame(f"Frame {index} of {self.description} is damaged.")


def _opened(path: Path, *settings: int) -> cv2.VideoCapture:
    os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = f"format_whitelist;{CONTAINERS}"
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    capture = cv2.VideoCapture(os.fsencode(path.absolute()), cv2.CAP_FFMPEG, settings)
    if not capture.isOpened():
        raise SourceError(f"{path} is not a video that can be read, or it is cut short.")
    return capture


def _extent(path: Path) -> tuple[int, float]:
    """The frames and the latest time, from undecoded packets. At a varying rate, headers err."""
    packets, count, latest_ms = _opened(path, cv2.CAP_PROP_FORMAT, -1), 0, 0.0
    while packets.grab():
        count, latest_ms = count + 1, max(latest_ms, packets.get(cv2.CAP_PROP_POS_MSEC))
    packets.release()
    return count, latest_ms / 1000
