"""Places and their notes, and advance notice of places, turns and the end."""

from collections.abc import Iterator

from intoer_nav.guidance import table
from intoer_nav.guidance.announcement import Phrase, Rank
from intoer_nav.guidance.itinerary import Fix
from intoer_nav.guidance.kinds import Cue
from intoer_nav.guidance.mark_cues import MarkCues
from intoer_nav.guidance.progress import Progress
from intoer_nav.guidance.settings import Verbosity
from intoer_nav.guidance.wording import is_place
from intoer_nav.routes.marks import Mark


class Places:
    def __init__(self, marks: MarkCues, progress: Progress, verbosity: Verbosity) -> None:
        self._marks, self._words, self._progress = marks, marks.words, progress
        self._brief = verbosity is Verbosity.BRIEF
        self._passed_forwards: set[tuple[str, int]] = set()

    def cues(self, fix: Fix, destination: Mark) -> Iterator[Cue]:
        """The fix is confirmed."""
        backward = self._progress.backward
        for mark in fix.marks:
            if is_place(mark):
                yield from self._name(fix, mark)
            # "On the right" holds only going forwards.
            if mark.note and not (mark.hazard or self._brief or backward):
                seen = not fix.gap(mark.frame).behind_by(table.AT_END)
                if seen or self._progress.walked_up_to(mark.frame):
                    yield from self._marks.cue(table.PLACE_NOTE, fix, mark, Phrase(mark.note))
        if not (backward or fix.on_silent_stretch):
            yield from self._notices(fix, destination)

    def _name(self, fix: Fix, mark: Mark) -> Iterator[Cue]:
        gap, rule, key = fix.gap(mark.frame), table.PLACE, (fix.route.id, mark.id)
        if self._progress.backward:
            gap = gap.reversed()
            if key in self._passed_forwards:  # those just heard are not recited
                return
        elif not fix.gap(fix.itinerary.end.frame).ahead_by(table.AT_END):
            rule = table.LAST_PLACE
        if gap.within(table.AT_END, table.AT) and not self._progress.backward:
            self._passed_forwards.add(key)
        if gap.seconds_until(table.PASSED) < 0:
            if self._progress.backward or not self._progress.walked_up_to(mark.frame):
                return
            rule = table.PLACE_PASSED
        elif gap.seconds_until(table.JUST_PASSED) < 0:
            rule = rule._replace(words="mark.just_passed")
        name = self._words.place(fix.route, mark)
        yield from self._marks.cue(rule, fix, mark, name, gap, place=name.text)

    def _notices(self, fix: Fix, destination: Mark) -> Iterator[Cue]:
        words, end, nearest = self._words, fix.itinerary.end, True
        for mark in (*fix.marks, end):
            if not (mark.turn or is_place(mark) or mark is end):
                continue
            if not fix.gap(mark.frame).ahead_by(table.CALL):
                continue
            if mark.turn:
                what = words.at_landmark(words.turn(mark), fix.route, mark)
                yield from self._marks.cue(table.TURN_NOTICE, fix, mark, what, rank=Rank.NOTICE)
            elif nearest and not mark.hazard and (mark == destination or not self._brief):
                what = words.end(fix.route) if mark is end else words.place(fix.route, mark)
                yield from self._marks.cue(table.PLACE_NOTICE, fix, mark, what)
            # Whatever lies beyond a turn waits until that turn is called, lest they be confused.
            if mark.turn or mark == destination:
                return
            nearest = False
