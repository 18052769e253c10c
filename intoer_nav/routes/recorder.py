"""Recording a route: frames in, keyframes committed as they come."""

import logging
import math

from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.frame import Frame
from intoer_nav.routes.derived import add_view, load_points
from intoer_nav.routes.reader import RECORDING
from intoer_nav.routes.route import Route
from intoer_nav.routes.selection import BlurGate, ViewChange
from intoer_nav.routes.writer import RouteWriter
from intoer_nav.vision.features import Models
from intoer_nav.vision.picture import Picture

log = logging.getLogger(__name__)

LOOK_EVERY_S = 0.19
COMMIT_EVERY_S = 1.0


class Recorder:
    """Marks are saved through the writer, at the index of the frame they belong to."""

    def __init__(self, writer: RouteWriter, models: Models) -> None:
        self._writer, self._models = writer, models
        self._blur, self._change = BlurGate(), ViewChange(models)
        self._start_s: float | None = None
        self._looked_s = self._kept_s = self._committed_s = -math.inf
        self._progress = (0, 0.0)

    def add(self, frame: Frame, *, marked: bool = False) -> None:
        """`marked` asks for a keyframe here, because a mark is tied to this frame."""
        if self._start_s is None:
            self._start_s = frame.time_s
        time_s = frame.time_s - self._start_s
        self._progress = (frame.index, time_s)
        if marked or time_s - self._looked_s >= LOOK_EVERY_S:
            try:
                self._consider(frame, time_s, marked)
            except UnreadableFrame as error:
                log.warning("%s Skipping it.", error)
        if time_s - self._committed_s >= COMMIT_EVERY_S:
            self._commit_progress()

    def finish(self) -> Route:
        if self._kept_s == -math.inf:
            raise SourceError("The source gave no usable frame, so no route was recorded.")
        self._writer.set_progress(*self._progress, finished=True)
        return self._writer.route()

    def _consider(self, frame: Frame, time_s: float, marked: bool) -> None:
        picture, waited_s = Picture.of(frame.view.image), time_s - self._kept_s
        self._looked_s = time_s
        if self._blur.is_blurred(picture, waited_s):
            return
        if marked or self._change.has_moved_on(picture, waited_s):
            with self._writer.transaction():
                keyframe = add_view(
                    self._writer, self._models, RECORDING, frame.index, time_s, frame.view
                )
                self._commit_progress()
            self._change.keep(load_points(self._writer, self._models, keyframe))
            self._kept_s = time_s

    def _commit_progress(self) -> None:
        self._writer.set_progress(*self._progress)
        self._committed_s = self._progress[1]
