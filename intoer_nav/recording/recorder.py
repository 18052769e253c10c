"""Recording a route: frames in, keyframes committed as they come."""

import logging
import math
from dataclasses import dataclass

from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.frame import Frame, View
from intoer_nav.odometry.odometry import Odometry, Pose
from intoer_nav.recording.selection import BlurGate, ViewChange
from intoer_nav.recording.spacing import Spacing
from intoer_nav.recording.step_proposals import StepProposals
from intoer_nav.recording.survey import Survey
from intoer_nav.recording.turn_marks import TurnMarks
from intoer_nav.routes.route import Route
from intoer_nav.routes.store.derived import add_view, load_points
from intoer_nav.routes.store.reader import RECORDING
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.vision.features import Models
from intoer_nav.vision.fixtures import Fixtures
from intoer_nav.vision.picture import Picture

log = logging.getLogger(__name__)

LOOK_EVERY_S = 0.19
MEASURE_EVERY_S = 0.06  # while odometry is running
COMMIT_EVERY_S = 1.0


@dataclass(frozen=True, eq=False)
class Look:
    index: int
    time_s: float
    view: View
    pose: Pose | None


class Recorder:
    """Marks are saved through the writer, at the index of the frame they belong to.

    With `every_frame`, each readable frame becomes a keyframe.
    """

    def __init__(self, writer: RouteWriter, models: Models, *, every_frame: bool = False) -> None:
        self._writer, self._models, self._every_frame = writer, models, every_frame
        self._blur, self._change, self._spacing = BlurGate(), ViewChange(models), Spacing()
        self._odometry, self._survey, self._fixtures = Odometry(), Survey(writer), Fixtures()
        self._turns = TurnMarks(writer, self._survey)
        self._steps = StepProposals(writer)
        self._start_s: float | None = None
        self._looked_s = self._kept_s = self._committed_s = -math.inf
        self._progress = (0, 0.0)
        self._wanted = False  # a mark is waiting for its keyframe
        self._spare: Look | None = None  # the newest usable frame, unless it was kept

    def add(self, frame: Frame, *, marked: bool = False) -> None:
        """`marked` asks for a keyframe here, because a mark is tied to this frame."""
        if self._start_s is None:
            self._start_s = frame.time_s
        time_s = frame.time_s - self._start_s
        self._progress = (frame.index, time_s)
        self._wanted |= marked
        every_s = MEASURE_EVERY_S if self._odometry.is_running else LOOK_EVERY_S
        if marked or self._every_frame or time_s - self._looked_s >= every_s:
            try:
                self._consider(frame.index, time_s, frame.view)
                self._steps.add(frame)
            except UnreadableFrame as error:
                log.warning("%s Skipping it.", error)
        if time_s - self._committed_s >= COMMIT_EVERY_S:
            self._commit_progress()

    def finish(self) -> Route:
        if self._spare:
            self._keep(self._spare)
        if self._kept_s == -math.inf:
            raise SourceError("The source gave no usable frame, so no route was recorded.")
        with self._writer.transaction():
            self._turns.update(whole=True)
            self._writer.set_progress(*self._progress, finished=True)
        return self._writer.route()

    def _consider(self, index: int, time_s: float, view: View) -> None:
        self._looked_s, was_running = time_s, self._odometry.is_running
        look = Look(index, time_s, view, self._odometry.update(view, time_s))
        if was_running and not self._odometry.is_running and self._spare:
            self._keep(self._spare)  # the last of what was measured before the break
        if self._every_frame:
            self._keep(look)
        elif look.pose or not self._odometry.is_running:  # else it may yet find its anchor again
            self._spare = look
            if self._is_worth_keeping(look):
                self._keep(look)

    def _is_worth_keeping(self, look: Look) -> bool:
        picture, waited_s = Picture.of(look.view.image), look.time_s - self._kept_s
        if self._blur.is_blurred(picture, waited_s):
            return False
        if self._wanted:
            return True
        if look.pose:
            return self._spacing.is_due(look.pose)
        return self._change.has_moved_on(self._fixtures.masked(look.time_s, picture), waited_s)

    def _keep(self, look: Look) -> None:
        self._spare = None  # first, so that a write that fails is not tried again at the finish
        before_bytes = self._writer.path.stat().st_size
        with self._writer.transaction():
            keyframe = add_view(
                self._writer, self._models, RECORDING, look.index, look.time_s, look.view
            )
            if look.pose:
                self._survey.place(keyframe, look.index, look.pose, look.view)
                self._turns.update()
            self._commit_progress()
        if look.pose:
            size_bytes = self._writer.path.stat().st_size - before_bytes
            self._spacing.keep(look.pose, look.view, size_bytes)
        self._change.keep(load_points(self._writer, self._models, keyframe))
        self._kept_s, self._wanted = look.time_s, False

    def _commit_progress(self) -> None:
        self._writer.set_progress(*self._progress)
        self._committed_s = self._progress[1]
