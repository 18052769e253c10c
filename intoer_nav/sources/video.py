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
        os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = f"format_whitelist;{CONTAINERS}"
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        self.description = str(path)
        self._capture = capture = cv2.VideoCapture(
            os.fsencode(path.absolute()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1]
        )
        if not capture.isOpened():
            raise SourceError(f"{path} is not a video that can be read, or it is cut short.")
        size = (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)
        if problem := size_problem(path, *(int(capture.get(side)) for side in size)):
            raise SourceError(problem)
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        count, fps = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS)
        self._usual_gap_s = 1 / fps if fps > 0 else 1 / 30
        if count > 0:
            self.frame_count, self.duration_s = int(count), count * self._usual_gap_s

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
        missing_s = (self.duration_s or 0) - time_s
        if index < (self.frame_count or 0) - 1 and missing_s > MISSING_WORTH_A_WARNING_S:
            log.warning("%s is cut short: it ends %.0f seconds early.", self.description, missing_s)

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
