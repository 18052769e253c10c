"""Places, their notes, and arrival."""

from collections.abc import Callable, Iterator

from intoer_nav.guidance.itinerary import HERE, Fix, Itinerary, Reach
from intoer_nav.guidance.kinds import Kind, Message
from intoer_nav.guidance.progress import WAVER_S, Latch, Progress
from intoer_nav.guidance.settings import Verbosity
from intoer_nav.guidance.wording import Phrase, Wording, is_place
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.route import Route

AT = Reach(0.7, 0.75)
JUST_PASSED = Reach(1.5, 1.5)
LATEST = Reach(3, 2.5)
STILL_NEAR = Reach(3, 3.3)  # for "just passed", after a moment's doubt
AT_END = Reach(1, 2)  # an estimate seldom quite reaches the last keyframe
APPROACH = Reach(2, 3)
REARM = Reach(5, 4)
REST_S = 20.0


class Places:
    def __init__(self, words: Wording, progress: Progress, verbosity: Verbosity) -> None:
        self._words, self._progress, self._verbosity = words, progress, verbosity
        self._latch = Latch(REARM, REST_S)
        self._ever_said: set[tuple[str, Mark]] = set()

    def confirmed(self, fix: Fix) -> Iterator[Message]:
        if self._progress.settled:
            self._latch.rearm(fix)
        for mark in fix.marks:
            # A walker stops on hearing of the arrival, so the last place must come no later.
            is_last = mark.frame >= fix.itinerary.end.frame
            crossed = self._progress.just_crossed(mark.frame)
            behind, ahead = STILL_NEAR if crossed else LATEST, AT_END if is_last else AT
            reached = fix.gap(mark.frame).within(behind, ahead)
            if (reached or crossed) and self._is_news(fix, mark):
                yield from self._reached(fix, mark) if reached else self._passed(fix, mark)

    def _is_news(self, fix: Fix, mark: Mark) -> bool:
        key = fix.route.id, mark
        # Going backwards, wait until level with the place, and don't recite those just heard.
        if self._progress.backward and (
            key in self._ever_said or fix.gap(mark.frame).behind_by(AT)
        ):
            return False
        self._ever_said.add(key)
        return self._latch.fire(fix, mark)

    def _reached(self, fix: Fix, mark: Mark) -> Iterator[Message]:
        words = self._words
        if is_place(mark):
            place = words.place(fix.route, mark)
            late = fix.gap(mark.frame).behind_by(JUST_PASSED)
            phrase = words.tell("mark.just_passed", place=place) if late else words.sentence(place)
            yield Message(Kind.AT_PLACE, phrase, place.text)
        # A hazard's note goes with its warning, and "on the right" holds only going forwards.
        wanted = self._verbosity is not Verbosity.BRIEF and not self._progress.backward
        if mark.note and wanted and not mark.hazard:
            yield Message(Kind.NOTE, words.sentence(Phrase(mark.note)), mark.name)

    def _passed(self, fix: Fix, mark: Mark) -> Iterator[Message]:
        if is_place(mark):
            place = self._words.place(fix.route, mark)
            yield Message(Kind.PASSED, self._words.tell("mark.passed", place=place), place.text)


class Arrival:
    """The walker heads for the end of the route, unless they chose one of its places."""

    def __init__(
        self, words: Wording, progress: Progress, way_back: Callable[[Route], Route | None]
    ) -> None:
        self._words, self._progress, self._way_back = words, progress, way_back
        self.chosen: tuple[Route, Mark] | None = None
        self._latch, self._hinted = Latch(REARM, REST_S), Latch(REARM, REST_S)
        self._approaching: Route | None = None

    def destination(self, itinerary: Itinerary) -> Mark:
        return (
            self.chosen[1] if self.chosen and self.chosen[0] is itinerary.route else itinerary.end
        )

    def confirmed(self, fix: Fix) -> Iterator[Message]:
        if self._progress.settled:
            self._latch.rearm(fix)
            self._hinted.rearm(fix)
        goal, end = self.destination(fix.itinerary), fix.itinerary.end
        if goal is not end and (
            fix.gap(goal.frame).within(LATEST, AT) or self._progress.just_crossed(goal.frame)
        ):
            self.chosen = None
            if fix.gap(goal.frame).behind_by(JUST_PASSED):
                place = self._words.place(fix.route, goal)
                phrase = self._words.tell("answer.destination_behind", place=place)
            else:
                phrase = self._words.tell("mark.arrived")
            if fix.gap(end.frame).within(HERE, APPROACH):
                self._latch.fire(fix, end)
            yield self._arrived(fix, phrase, goal.name)
        elif self._has_walked_to_end(fix) and self._latch.fire(fix, end):
            route = self._words.route(fix.route)
            yield self._arrived(fix, self._words.tell("mark.arrived_at_end", route=route), None)

    def coasting(self, fix: Fix, last: Fix) -> Iterator[Message]:
        goal, words = self.destination(fix.itinerary), self._words
        if (
            fix.time_s - last.time_s >= WAVER_S
            and self._approaching is fix.route
            and last.frame < goal.frame
            and fix.gap(goal.frame).within(LATEST, AT_END)
            and not self._latch.is_spent(fix, goal)
            and self._hinted.fire(fix, goal)
        ):
            what = (
                words.say("mark.end") if goal is fix.itinerary.end else words.place(fix.route, goal)
            )
            yield Message(Kind.MAYBE_ARRIVED, words.tell("hedged.arrived", what=what), goal.name)

    def _has_walked_to_end(self, fix: Fix) -> bool:
        """A loop's start looks like its end, so being there is not enough."""
        end = fix.itinerary.end.frame
        if fix.gap(end).ahead_by(APPROACH):
            self._approaching = fix.route
        elif self._progress.previous is None and not self._progress.resumed:
            self._approaching = None
        return self._approaching is fix.route and not fix.gap(end).ahead_by(AT_END)

    def _arrived(self, fix: Fix, phrase: Phrase, place: str | None) -> Message:
        way_back = self._words.tell("mark.way_back") if self._way_back(fix.route) else None
        return Message(Kind.ARRIVED, self._words.joined(phrase, way_back), place)
