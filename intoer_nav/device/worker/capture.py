"""Recording a route hands-free. Each change is committed at once, and answered aloud."""

import math
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from intoer_nav.device.agenda import Utterance
from intoer_nav.device.messages import KeepName
from intoer_nav.device.prompts import Prompts, place_name, route_name
from intoer_nav.device.storage import next_route_file
from intoer_nav.errors import RouteError
from intoer_nav.frame import Frame
from intoer_nav.guidance.settings import Settings
from intoer_nav.guidance.wording import Wording
from intoer_nav.joining.review import review
from intoer_nav.recording.recorder import Recorder
from intoer_nav.routes.crowding import crowded_stretches
from intoer_nav.routes.marks import Hazard, Mark, Turn
from intoer_nav.routes.proposals import open_proposals
from intoer_nav.routes.route import Route
from intoer_nav.routes.store.reader import RouteReader, read_route
from intoer_nav.routes.store.writer import RouteWriter, new_route
from intoer_nav.vision.features import Models


class Capture:
    """Methods raise RouteError, and DiskFull above all."""

    def __init__(self, folder: Path, models: Models, settings: Settings) -> None:
        self._prompts, self._wording = Prompts(settings.language), Wording(settings)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise RouteError(f"Cannot create {folder}: {error.strerror}.") from error
        number, self.path = next_route_file(folder)
        name = self._prompts.words("device.record.route_name", number=number)
        self._closing = ExitStack()
        self.writer = self._closing.enter_context(new_route(self.path, name))
        self._recorder, self._models = Recorder(self.writer, models), models
        self._name = route_name(self.writer.route())
        self.route_id = self._name.route_id
        self._prompts.route_files = {self.route_id: self.path}
        self._first_index: int | None = None
        self._frame = self._pinned = 0
        self._wants_keyframe = False
        self._undo: list[Mark] = []  # as each was after its change

    def close(self) -> None:
        self._closing.close()

    def add(self, frame: Frame) -> None:
        if self._first_index is None:
            self._first_index = frame.index
        self._frame = frame.index - self._first_index
        marked, self._wants_keyframe = self._wants_keyframe, False
        self._recorder.add(Frame(self._frame, frame.time_s, lambda: frame.view), marked=marked)

    def started(self) -> Utterance:
        return self._prompts.say("device.record.started", route=self._name)

    def pin(self) -> None:
        self._pinned, self._wants_keyframe = self._frame, True

    def mark(self, what: Turn | Hazard | None) -> tuple[Mark, Utterance]:
        mark = Mark(self._pinned)
        if isinstance(what, Turn):
            mark = replace(mark, turn=what)
        elif isinstance(what, Hazard):
            mark = replace(mark, hazard=what)
        else:
            number = 1 + sum(bool(other.name) for other in self._undo)
            mark = replace(mark, name=self._prompts.words("unnamed", number=number))
        self._undo.append(mark := self.writer.save_mark(mark))
        return mark, self._tell("device.record.marked", mark)

    def end_hazard(self) -> Utterance:
        """Makes a stretch of the last hazard, such as a crossing, up to the pinned spot."""
        mark = next((mark for mark in reversed(self._undo) if mark.hazard), None)
        if mark is None or mark.end_frame is not None or self._pinned <= mark.frame:
            return self._prompts.say("device.record.no_hazard")
        self._undo.append(self.writer.save_mark(replace(mark, end_frame=self._pinned)))
        return self._tell("device.record.hazard_ended", mark)

    def undo(self) -> Utterance:
        if not self._undo:
            return self._prompts.say("device.record.nothing_to_undo")
        mark = self._undo.pop()
        if mark.end_frame is not None:
            self.writer.save_mark(replace(mark, end_frame=None))
            return self._tell("device.record.end_removed", mark)
        said = self._tell("device.record.removed", mark)  # while its recorded name is still there
        self.writer.remove_mark(mark.id)
        return said

    def keep_name(self, name: KeepName) -> Utterance:
        self.writer.set_clip(name.mark_id, name.wav)
        named = [place_name(self.route_id, m) for m in self._undo if m.id == name.mark_id]
        return self._prompts.say("device.record.named", name=named[0] if named else self._name)

    def describe(self) -> list[Utterance]:
        return [self.started(), self._summary(self.writer.route())]

    def finish(self) -> list[Utterance]:
        """Raises SourceError if no picture could be used."""
        route = self._recorder.finish()
        said = [self._prompts.say("device.record.saved", route=self._name), self._summary(route)]
        return [replace(one, expires_s=math.inf) for one in said]  # the reload may take long

    def weaknesses(self) -> list[Utterance]:
        """Once it is closed."""
        counts = {
            "device.record.weak": len(review(self.path, self._models).weak_stretches),
            "device.record.crowded": len(crowded_stretches(read_route(self.path))),
        }
        return [self._prompts.say(key, number=count) for key, count in counts.items() if count]

    def proposals(self) -> dict[int, str]:
        """Once it is closed."""
        with RouteReader(self.path) as reader:
            route, proposals = reader.route(), open_proposals(reader)
        return {
            one.id: self._wording.say(
                f"device.record.proposal_{'down' if one.goes_down else 'up'}",
                what=self._prompts.words(f"hazard.{one.hazard}"),
                length=self._length(route.metres_between(0, one.frame), route.walking_s(one.frame)),
            ).text
            for one in proposals
        }

    def _tell(self, key: str, mark: Mark) -> Utterance:
        if mark.name:
            return self._prompts.say(key, what=place_name(self.route_id, mark))
        what = f"turn.{mark.turn}" if mark.turn else f"hazard.{mark.hazard}"
        return self._prompts.say(key, what=self._prompts.words(what))

    def _length(self, metres: float | None, seconds: float) -> str:
        if metres:
            return self._wording.distance(metres).text
        if seconds < 100:
            return self._prompts.words("device.record.seconds", number=round(seconds))
        return self._prompts.words("device.record.minutes", number=round(seconds / 60))

    def _summary(self, route: Route) -> Utterance:
        return self._prompts.say(
            "device.record.summary",
            length=self._length(route.length_m, route.duration_s),
            places=sum(bool(mark.name) for mark in route.marks),
            turns=sum(bool(mark.turn) for mark in route.marks),
            hazards=sum(bool(mark.hazard) for mark in route.marks),
        )


def link_back(outward: Path, way_back: Path) -> None:
    """Each becomes the other's way back."""
    with RouteWriter(outward) as first, RouteWriter(way_back) as second:
        first.link_return(second.route().id)
        second.link_return(first.route().id)
