"""Saying once that the position is lost, and once that it is found."""

import math
from collections.abc import Iterator

from intoer_nav.guidance.hazards import Hazards
from intoer_nav.guidance.itinerary import Fix, Reach
from intoer_nav.guidance.kinds import Kind, Message
from intoer_nav.guidance.progress import Progress
from intoer_nav.guidance.wording import Phrase, Wording, is_place
from intoer_nav.routes.route import Route
from intoer_nav.tracking.position import Doubt, Position, State

LOST_AFTER_S = 1.9  # since the last confirmed position
UNCERTAIN_AFTER_S = 11.9
UNRECOGNISED_AFTER_S = 9.9
FOUND_AFTER_S = 1.9  # of confirmed positions
STILL_AT = Reach(3, 3)


class LossAndRecovery:
    def __init__(self, words: Wording, progress: Progress, hazards: Hazards) -> None:
        self._words, self._progress, self._hazards = words, progress, hazards
        self._route: Route | None = None  # that the wearer was last told they are on
        self._said_lost = False
        self._searching_since_s = self._confirmed_since_s = math.inf

    def confirmed(self, fix: Fix, *, busy: bool) -> Iterator[Message]:
        """A recovery waits to see that it lasts, unless other guidance already relies on it."""
        words = self._words
        self._confirmed_since_s = min(self._confirmed_since_s, fix.time_s)
        lasts = self._progress.settled and fix.time_s - self._confirmed_since_s >= FOUND_AFTER_S
        if self._route is None:
            yield Message(Kind.LOCATED, self._located(fix))
        elif self._said_lost and (busy or lasts):
            route = None if self._route is fix.route else self._located(fix)
            where = None if busy else words.sentence(whereabouts(words, fix))
            yield Message(Kind.FOUND, words.joined(words.tell("position.found"), route or where))
        elif self._route is not fix.route and (busy or lasts):
            yield Message(Kind.LOCATED, self._located(fix))
        else:
            return
        self._route, self._said_lost = fix.route, False

    def unconfirmed(self, position: Position, *, can_see: bool) -> Iterator[Message]:
        last, lost = self._progress.last, position.state is State.LOST
        if lost:
            self._confirmed_since_s = math.inf
        if self._said_lost:
            return
        if last is None:
            since_s = min(self._searching_since_s, position.time_s) if can_see else math.inf
            self._searching_since_s = since_s
            if position.time_s - since_s >= UNRECOGNISED_AFTER_S:
                self._said_lost = True
                yield Message(Kind.UNRECOGNISED, self._unrecognised(position))
            return
        wait_s = LOST_AFTER_S if lost else UNCERTAIN_AFTER_S
        if position.time_s - last.time_s >= wait_s:
            self._said_lost, self._confirmed_since_s = True, math.inf
            urgent = bool(self._hazards.when_lost(last))
            yield Message(Kind.LOST, self.doubt(position, last), urgent=urgent)

    def doubt(self, position: Position, last: Fix) -> Phrase:
        words = self._words
        return words.joined(
            words.tell("position.lost" if position.state is State.LOST else "position.uncertain"),
            *self._hazards.when_lost(last),
            words.tell("position.last_confirmed", where=whereabouts(words, last)),
        )

    def _unrecognised(self, position: Position) -> Phrase:
        """Somebody who waits for a first fix is told what would bring one."""
        words = self._words
        if position.rival not in (None, position.route):
            why = "position.several_fit"
        elif position.doubt is Doubt.UNPROVEN:
            why = "position.walk_to_settle"
        else:
            return words.tell("position.unrecognised")
        return words.joined(words.tell("position.uncertain"), words.tell(why))

    def _located(self, fix: Fix) -> Phrase:
        return self._words.tell("position.located", route=self._words.route(fix.route))


def whereabouts(words: Wording, fix: Fix) -> Phrase:
    """By the last place reached, or else the first to come, or else the route."""
    places = [mark for mark in fix.route.marks if is_place(mark)]
    if not places:
        return words.say("position.on", route=words.route(fix.route))
    nearest = min(places, key=lambda mark: abs(mark.frame - fix.frame))
    if fix.gap(nearest.frame).within(STILL_AT, Reach(1, 1)):
        return words.say("position.at", place=words.place(fix.route, nearest))
    if behind := [mark for mark in places if mark.frame <= fix.frame]:
        return words.say("position.after", place=words.place(fix.route, behind[-1]))
    return words.say("position.before", place=words.place(fix.route, places[0]))
