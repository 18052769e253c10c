"""The walker heads for the end of the route, unless they chose one of its places."""

from collections.abc import Callable, Iterator

from intoer_nav.guidance import table
from intoer_nav.guidance.announcement import Phrase
from intoer_nav.guidance.itinerary import Fix, Itinerary
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.mark_cues import MarkCues
from intoer_nav.guidance.progress import WAVER_S, Progress
from intoer_nav.guidance.spent import Topic
from intoer_nav.guidance.wording import is_place
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.route import Route

APPROACH = table.LAST_PLACE.lead


class Destination:
    def __init__(
        self, marks: MarkCues, progress: Progress, way_back: Callable[[Route], Route | None]
    ) -> None:
        self.chosen: tuple[str, int] | None = None  # the ids of a route and of its mark
        self._marks, self._words = marks, marks.words
        self._progress, self._way_back = progress, way_back
        self._approaching: str | None = None  # the route whose end the walker is walking up to

    def on(self, itinerary: Itinerary) -> Mark:
        route = itinerary.route
        marks = route.marks if self.chosen else ()
        return next((mark for mark in marks if (route.id, mark.id) == self.chosen), itinerary.end)

    def cues(self, fix: Fix, last: Fix) -> Iterator[Cue]:
        """`last` is confirmed."""
        goal, end = self.on(fix.itinerary), fix.itinerary.end
        if fix.confirmed:
            self._follow_approach(fix, goal)
        elif fix.time_s - last.time_s < WAVER_S or last.frame >= goal.frame:
            return
        if goal is not end:
            gap = fix.gap(goal.frame)
            if gap.seconds_until(table.PASSED) >= 0 or self._progress.walked_up_to(goal.frame):
                yield from self._arrival(table.ARRIVAL, fix, goal, goal)
        elif self._approaching == fix.route.id:
            places = [mark for mark in fix.marks if is_place(mark)]
            named = places and not fix.gap(places[-1].frame).behind_by(APPROACH)
            rule = table.END if fix.route.finished else table.RECORDING_END
            yield from self._arrival(rule, fix, end, places[-1] if named else None)

    def _follow_approach(self, fix: Fix, goal: Mark) -> None:
        """A loop's start looks like its end, so being there is not enough."""
        near_end = not fix.gap(fix.itinerary.end.frame).ahead_by(APPROACH)
        if not near_end:
            self._approaching = fix.route.id
        elif self._progress.previous is None and not self._progress.resumed:
            self._approaching = None
        arrived = Topic(table.ARRIVAL.name, fix.route.id, goal) in self._marks.spent
        if arrived and goal is not fix.itinerary.end:
            self.chosen, self._approaching = None, None if near_end else self._approaching

    def _arrival(self, rule: table.Rule, fix: Fix, goal: Mark, named: Mark | None) -> Iterator[Cue]:
        words, route = self._words, fix.route
        what = words.end(route) if goal is fix.itinerary.end else words.place(route, goal)
        for cue in self._marks.cue(rule, fix, goal, what):
            if cue.kind is not Kind.ARRIVED:
                pass
            elif goal is named and fix.gap(goal.frame).seconds_until(table.JUST_PASSED) < 0:
                cue.phrase = words.tell("answer.destination_behind", place=what)
            else:
                cue.phrase = self._with_outlook(cue.phrase, fix, goal)
                if named:  # its name has just been heard, or is said now
                    arrived = words.tell("mark.arrived_at", what=words.place(route, named))
                    cue.sequel, cue.follows = cue.phrase, (route.id, named)
                    cue.phrase = self._with_outlook(arrived, fix, goal)
            yield cue

    def _with_outlook(self, arrived: Phrase, fix: Fix, goal: Mark) -> Phrase:
        words, at_end = self._words, goal is fix.itinerary.end
        return words.joined(
            arrived,
            words.tell("mark.route_ends", route=words.route(fix.route)) if at_end else None,
            words.tell("mark.way_back") if self._way_back(fix.route) else None,
        )
