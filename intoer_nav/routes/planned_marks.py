"""Marks written down in advance, and saving each as the recording reaches it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from intoer_nav.routes.marks import Mark
from intoer_nav.routes.store.writer import RouteWriter

# A video that a player calls 30 seconds long has its last frame a little before that.
PAST_THE_END_S = 0.5


@dataclass(frozen=True)
class Moment:
    """A point of a recording, given by frame or else by time from its start."""

    frame: int | None = None
    time_s: float = 0.0

    def reached_by(self, frame: int, time_s: float) -> bool:
        return time_s >= self.time_s - 1e-6 if self.frame is None else frame >= self.frame

    def __str__(self) -> str:
        return f"time {clock(self.time_s)}" if self.frame is None else f"frame {self.frame}"


@dataclass(frozen=True)
class PlannedMark:
    mark: Mark  # its frames are filled in as they are reached
    start: Moment
    end: Moment | None = None

    @property
    def label(self) -> str:
        what = self.mark.name or self.mark.hazard or self.mark.turn or self.mark.note
        return f'"{what}" at {self.start}' + (f" to {self.end}" if self.end else "")

    def fits(self, last_frame: int, last_time_s: float) -> bool:
        moments = filter(None, (self.start, self.end))
        return all(one.reached_by(last_frame, last_time_s + PAST_THE_END_S) for one in moments)


class MarkPlacer:
    def __init__(self, writer: RouteWriter, planned: Iterable[PlannedMark]) -> None:
        self._writer = writer
        self.waiting = list(planned)
        self._unended: dict[Mark, Moment] = {}

    def reach(self, frame: int, time_s: float) -> bool:
        """Saves what is due, and tells whether a mark starts at this frame."""
        due = [plan for plan in self.waiting if plan.start.reached_by(frame, time_s)]
        for plan in due:
            self.waiting.remove(plan)
            mark = self._writer.save_mark(replace(plan.mark, frame=frame))
            if plan.end:
                self._unended[mark] = plan.end
        for mark, end in list(self._unended.items()):
            if end.reached_by(frame, time_s):
                self._end(mark, frame)
        return bool(due)

    def finish(self, last_frame: int, last_time_s: float) -> None:
        self.reach(last_frame, last_time_s + PAST_THE_END_S)
        for mark in list(self._unended):
            self._end(mark, last_frame)

    def _end(self, mark: Mark, frame: int) -> None:
        self._writer.save_mark(replace(mark, end_frame=frame))
        del self._unended[mark]


def clock(time_s: float) -> str:
    """65 seconds as 1:05."""
    return "{}:{:02}".format(*divmod(round(time_s), 60))
