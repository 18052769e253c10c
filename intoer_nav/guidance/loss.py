"""Saying once that the position is lost, and once that it is found."""

import math
from collections.abc import Iterator

from intoer_nav.guidance.announcement import Announcement, Phrase, Priority, Rank
from intoer_nav.guidance.facing import known_ground, way_ahead
from intoer_nav.guidance.gaps import HERE, Reach
from intoer_nav.guidance.itinerary import Fix
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.progress import SETTLED_AFTER_S, Progress
from intoer_nav.guidance.schedule import Heard
from intoer_nav.guidance.wording import Wording, is_place
from intoer_nav.network.waypoints import Waypoint
from intoer_nav.tracking.position import Position, State

UNCERTAIN_AFTER_S = 11.9  # since the last confirmed position
UNRECOGNISED_AFTER_S = 9.9
GUESS_AFTER_S = 2.9  # somebody who walks is found sooner, and need not hear it
STILL_AT = Reach(3, 3)
TOLD = "told"  # the key of what the wearer was last told: found, or lost


class LossAndRecovery:
    def __init__(self, words: Wording, progress: Progress, heard: Heard) -> None:
        self._words, self._progress, self._heard = words, progress, heard
        self._told_route = self._offered_route = ""  # ids
        self._searching_since_s = self._confirmed_since_s = self._guessed_since_s = math.inf
        self._told: Announcement | None = None
        for key in (TOLD, Kind.MAYBE_LOCATED):
            heard.pop(key, None)

    def confirmed(self, fix: Fix, *, busy: bool) -> Iterator[Cue]:
        """A recovery waits to see that it lasts, unless other guidance already relies on it."""
        words, lost = self._words, self._was_told_lost()
        self._guessed_since_s = math.inf
        self._confirmed_since_s = min(self._confirmed_since_s, fix.time_s)
        lasts = self._progress.settled and fix.time_s - self._confirmed_since_s >= SETTLED_AFTER_S
        if lasts:
            self._heard.pop(Kind.MAYBE_LOCATED, None)
        if (self._told_route == fix.itinerary.id and not lost) or (
            self._told_route and not (busy or lasts)
        ):
            return
        self._offered_route = fix.itinerary.id
        located = words.tell("position.located", route=words.route(fix.route))
        facing = None if self._progress.is_responding(fix) else way_ahead(words, fix)
        if lost and self._told_route:
            where = None if busy else words.sentence(whereabouts(words, fix))
            found = (
                words.tell("position.found"),
                where if self._told_route == fix.itinerary.id else located,
            )
            yield Cue.of(Kind.FOUND, words.joined(*found, facing), key=TOLD)
        else:
            yield Cue.of(Kind.LOCATED, words.joined(located, facing), key=TOLD)

    def unconfirmed(
        self, position: Position, guess: Fix | None, *, can_see: bool, expected: bool
    ) -> Iterator[Cue]:
        """`guess` is the place that probably fits, if it does not follow on from the last one.

        A loss is `expected` where the walker is changing routes, and is given more time.
        """
        last, time_s, told_lost = self._progress.last, position.time_s, self._was_told_lost()
        if position.state is State.LOST or told_lost:
            self._confirmed_since_s = math.inf
        self._guessed_since_s = min(self._guessed_since_s, time_s) if guess else math.inf
        guessed = Kind.MAYBE_LOCATED in self._heard
        if (
            guess
            and not guessed
            and time_s - self._guessed_since_s >= GUESS_AFTER_S
            and (told_lost or not last)
        ):
            yield Cue.of(Kind.MAYBE_LOCATED, looks_like(self._words, guess), key=Kind.MAYBE_LOCATED)
        if told_lost:
            return
        if last is None:
            searching = can_see and not guess
            self._searching_since_s = (
                min(self._searching_since_s, time_s) if searching else math.inf
            )
            if time_s - self._searching_since_s >= UNRECOGNISED_AFTER_S:
                yield Cue.of(Kind.UNRECOGNISED, self._unrecognised(position), key=TOLD)
        elif time_s - last.time_s >= (
            SETTLED_AFTER_S if position.state is State.LOST and not expected else UNCERTAIN_AFTER_S
        ):
            urgent = (
                {"priority": Priority.URGENT, "rank": Rank.FAULT} if self._hazards(last) else {}
            )
            yield Cue.of(Kind.LOST, self.doubt(position, last), key=TOLD, **urgent)

    def doubt(self, position: Position, last: Fix) -> Phrase:
        words = self._words
        return words.joined(
            words.tell("position.lost" if position.state is State.LOST else "position.uncertain"),
            *self._hazards(last),
            words.tell("position.last_confirmed", where=whereabouts(words, last)),
            known_ground(words, position),
        )

    def _was_told_lost(self) -> bool:
        told = self._heard.get(TOLD)
        if told is None:
            self._told_route = ""
        elif told.kind in (Kind.LOCATED, Kind.FOUND):
            self._told_route = self._offered_route if told is not self._told else self._told_route
        self._told = told
        return told is not None and told.kind in (Kind.LOST, Kind.UNRECOGNISED)

    def _hazards(self, last: Fix) -> list[Phrase]:
        """The hazard that the walker was at, and those they were heading for, nearest first."""
        way = -1 if self._progress.backward else 1
        ahead = [
            self._words.tell(f"hazard_was_ahead.{mark.hazard}")
            for mark in last.hazards[::way]
            if last.gap_to_stretch(mark).divided(way).ahead_by(HERE) and mark not in last.at_hazards
        ]
        return list(
            dict.fromkeys([*at_hazards(self._words, last, "position.was_at_hazard"), *ahead])
        )

    def _unrecognised(self, position: Position) -> Phrase:
        words = self._words
        if position.rival in (None, position.route):
            return words.tell("position.unrecognised")
        return words.joined(words.tell("position.uncertain"), words.tell("position.several_fit"))


def at_hazards(words: Wording, fix: Fix, key: str) -> list[Phrase]:
    """Well past the start of a crossing whose end is not marked, the walker may be off it."""
    return [
        words.tell(
            "position.maybe_on_hazard" if fix.gap(mark.end_s).behind_by(STILL_AT) else key,
            hazard=words.hazard(mark),
        )
        for mark in fix.at_hazards
    ]


def looks_like(words: Wording, fix: Fix) -> Phrase:
    if place := _place_at(fix, STILL_AT):
        return words.tell("position.looks_like_place", place=words.place(place))
    return words.tell("position.looks_like", route=words.route(fix.route))


def whereabouts(words: Wording, fix: Fix) -> Phrase:
    """By the last place reached, or else the first to come, or else the route."""
    places = [mark for mark in fix.itinerary.marks if is_place(mark)]
    if not places:
        return words.say("position.on", route=words.route(fix.route))
    if place := _place_at(fix, Reach(1, 1)):
        return words.say("position.at", place=words.place(place))
    if behind := [mark for mark in places if mark.along_s <= fix.along_s]:
        return words.say("position.after", place=words.place(behind[-1]))
    return words.say("position.before", place=words.place(places[0]))


def _place_at(fix: Fix, ahead: Reach) -> Waypoint | None:
    near = [m for m in fix.marks if is_place(m) and fix.gap(m.along_s).within(STILL_AT, ahead)]
    return min(near, key=lambda mark: abs(mark.along_s - fix.along_s), default=None)
