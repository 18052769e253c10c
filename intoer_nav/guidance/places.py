"""Places and their notes, and advance notice of places, turns and the end."""

from collections.abc import Iterator

from intoer_nav.guidance import table
from intoer_nav.guidance.announcement import Phrase, Rank
from intoer_nav.guidance.itinerary import NEARBY_S, Ending, Fix
from intoer_nav.guidance.kinds import Cue
from intoer_nav.guidance.mark_cues import MarkCues
from intoer_nav.guidance.progress import Progress
from intoer_nav.guidance.settings import Verbosity
from intoer_nav.guidance.wording import is_place
from intoer_nav.network.places import AT_END_S
from intoer_nav.network.waypoints import Waypoint


class Places:
    def __init__(self, marks: MarkCues, progress: Progress, verbosity: Verbosity) -> None:
        self._marks, self._words, self._progress = marks, marks.words, progress
        self._brief = verbosity is Verbosity.BRIEF
        self._passed_forwards: set[Waypoint] = set()

    def cues(self, fix: Fix) -> Iterator[Cue]:
        """The fix is confirmed."""
        backward = self._progress.backward
        for mark in fix.marks:
            if is_place(mark):
                yield from self._name(fix, mark)
            # "On the right" holds only going forwards.
            if mark.note and not (mark.hazard or self._brief or backward):
                seen = not fix.gap(mark.along_s).behind_by(table.AT_END)
                if seen or self._progress.walked_up_to(mark.along_s):
                    yield from self._marks.cue(table.PLACE_NOTE, fix, mark, Phrase(mark.note))
        if not (backward or fix.on_silent_stretch):
            yield from self._notices(fix)

    def _name(self, fix: Fix, mark: Waypoint) -> Iterator[Cue]:
        gap, rule = fix.gap(mark.along_s), table.PLACE
        if self._progress.backward:
            gap = gap.reversed()
            if mark in self._passed_forwards:  # those just heard are not recited
                return
        elif not fix.gap(fix.itinerary.end.along_s).ahead_by(table.AT_END):
            rule = table.LAST_PLACE
        if gap.within(table.AT_END, table.AT) and not self._progress.backward:
            self._passed_forwards.add(mark)
        if gap.seconds_until(table.PASSED) < 0:
            if self._progress.backward or not self._progress.walked_up_to(mark.along_s):
                return
            rule = table.PLACE_PASSED
        elif gap.seconds_until(table.JUST_PASSED) < 0:
            rule = rule._replace(words="mark.just_passed")
        name = self._words.place(mark)
        # The next route starts at the place where the last one ended.
        if mark.along_s <= AT_END_S and self._marks.spent.was_named(
            name.text, fix.time_s - NEARBY_S
        ):
            return
        yield from self._marks.cue(rule, fix, mark, name, gap, place=name.text)

    def _notices(self, fix: Fix) -> Iterator[Cue]:
        words, end, nearest = self._words, fix.itinerary.end, True
        destination = fix.itinerary.destination
        for mark in (*fix.marks, *[end] * (fix.itinerary.ending is Ending.ROUTE)):
            if not (mark.turn or is_place(mark) or mark is end):
                continue
            if not fix.gap(mark.along_s).ahead_by(table.CALL):
                continue
            if mark.turn:
                what = words.at_landmark(words.turn(mark), mark)
                yield from self._marks.cue(table.TURN_NOTICE, fix, mark, what, rank=Rank.NOTICE)
            elif nearest and not mark.hazard and (mark == destination or not self._brief):
                what = words.end(fix.itinerary) if mark is end else words.place(mark)
                yield from self._marks.cue(table.PLACE_NOTICE, fix, mark, what)
            # Whatever lies beyond a turn waits until that turn is called, lest they be confused.
            if mark.turn or mark == destination:
                return
            nearest = False
