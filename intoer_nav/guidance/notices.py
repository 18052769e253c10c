"""Advance notice of places, turns and the end; and reassurance in between."""

from collections.abc import Iterator

from intoer_nav.guidance.itinerary import Fix, Gap, Reach
from intoer_nav.guidance.kinds import Kind, Message
from intoer_nav.guidance.progress import Latch, Progress
from intoer_nav.guidance.settings import Verbosity
from intoer_nav.guidance.turns import CALL
from intoer_nav.guidance.wording import Phrase, Wording, is_place
from intoer_nav.routes.marks import Mark

NOTICE_M = 6.0
NOTICE = Reach(NOTICE_M + 0.4, 5.5)
TOO_LATE = Reach(2.5, 2.5)
TOO_LATE_FOR_TURN = Reach(1.5, 2.0)
REARM_NOTICE = Reach(9, 12)
REASSURE_EVERY = Reach(10, 10)


class Notices:
    def __init__(self, words: Wording, progress: Progress, verbosity: Verbosity) -> None:
        self._words, self._progress, self._verbosity = words, progress, verbosity
        self._latch = Latch(REARM_NOTICE)
        self._spoke_at_frame = 0.0

    def confirmed(self, fix: Fix, destination: Mark, *, busy: bool) -> Iterator[Message]:
        """`busy` tells that something else is being said, which is reassurance enough."""
        if self._progress.settled:
            self._latch.rearm(fix)
        silent = self._progress.backward or fix.on_silent_stretch
        notices = [] if silent else list(self._ahead(fix, destination))
        yield from notices
        if busy or silent or notices or self._progress.previous is None:
            self._spoke_at_frame = fix.frame
        elif self._verbosity is Verbosity.DETAILED and self._is_due_reassurance(fix):
            self._spoke_at_frame = fix.frame
            yield Message(Kind.REASSURANCE, self._words.tell("steer.reassure"))

    def _ahead(self, fix: Fix, destination: Mark) -> Iterator[Message]:
        nearest = True
        for mark in (*fix.marks, fix.itinerary.end):
            if not (mark.turn or is_place(mark) or mark is fix.itinerary.end):
                continue
            gap = fix.gap(mark.frame)
            if not gap.ahead_by(CALL):
                continue
            if gap.ahead_by(NOTICE):
                return
            wanted = mark is destination or self._verbosity is not Verbosity.BRIEF
            if mark.turn:
                due = gap.ahead_by(TOO_LATE_FOR_TURN)
            else:  # a hazard's own notice names its place
                due = nearest and wanted and not mark.hazard and gap.ahead_by(TOO_LATE)
            if due and self._latch.fire(fix, mark):
                yield Message(Kind.AHEAD, self._notice(fix, mark, gap), mark.name)
            # Whatever lies beyond a turn waits until that turn is called, lest they be confused.
            if mark.turn or mark is destination:
                return
            nearest = False

    def _notice(self, fix: Fix, mark: Mark, gap: Gap) -> Phrase:
        words = self._words
        if mark is fix.itinerary.end:
            what = words.say("mark.end")
        elif mark.turn:
            what = words.at_landmark(words.turn(mark), fix.route, mark)
        else:
            what = words.place(fix.route, mark)
        return in_distance(words, fix, gap, what) or words.tell("mark.soon", what=what)

    def _is_due_reassurance(self, fix: Fix) -> bool:
        on_path = fix.metric is None or abs(fix.metric.offset_m) < 1.5
        return on_path and fix.gap(self._spoke_at_frame).behind_by(REASSURE_EVERY)


def in_distance(words: Wording, fix: Fix, gap: Gap, what: Phrase) -> Phrase | None:
    """None where the distance was not measured."""
    if gap.metres is None:
        return None
    # One stride either way is all the same, so the words don't depend on the frame rate.
    metres = NOTICE_M if abs(gap.metres - NOTICE_M) <= 1 else gap.metres
    distance = words.distance(metres, fix.uncertainty_m)
    return words.tell("mark.in_distance", distance=distance, what=what)
