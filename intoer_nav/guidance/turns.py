"""Calling turns, and saying so when one seems to have been missed."""

import math
from collections.abc import Iterator

from intoer_nav.guidance.itinerary import HERE, Fix, Reach
from intoer_nav.guidance.kinds import Kind, Message
from intoer_nav.guidance.progress import FACING_BACK_DEG, WAVER_S, Latch, Progress, rearm_warnings
from intoer_nav.guidance.steering import Steering, is_steerable
from intoer_nav.guidance.wording import Wording, turn_deg
from intoer_nav.routes.marks import Mark, Turn

CALL = Reach(0.7, 1.0)  # the words take the rest of the way
# Past this the walker has turned already, and would turn twice.
LATEST = Reach(1.0, 2.0)
LATEST_ON_FIRST_SIGHT = Reach(0.3, 0.5)
LATEST_INSIDE = Reach(5, 2.0)
HEDGED_ABOVE_M = 1.5  # of uncertainty
NEAR = Reach(0.7, 3.0)
MISSED_WITHIN = Reach(6, 1.0)
MISSED_OFFSET_M = 2.0
MISSED_HEADING_DEG = 30
MISSED_UNSEEN_S = 4.9
WATCHED_S = 1.5  # in a longer gap between fixes the walker may have turned
WAIT_FOR_METRES_S, WAIT_AT_TURN_S = 1.9, 0.7
REARM = Reach(4, 7)


class Turns:
    def __init__(self, words: Wording, progress: Progress, steering: Steering | None) -> None:
        self._words, self._progress = words, progress
        self._word_call, self._steered = steering.turn if steering else words.turn, bool(steering)
        self._called, self._hinted, self._missed = Latch(REARM), Latch(REARM), Latch(Reach(7, 7))
        self._before: Fix | None = None
        self._watched_s = -math.inf
        self._last_call: Fix | None = None

    def confirmed(self, fix: Fix) -> Iterator[Message]:
        rearm_warnings(self._progress, fix, self._called, self._hinted, self._missed)
        if fix.time_s - self._watched_s >= WATCHED_S:
            self._before = None
        self._watched_s = fix.time_s
        at_turn = any(fix.gap(mark.frame).within(LATEST, HERE) for mark in self._turns(fix))
        if self._progress.is_coarse(fix, WAIT_AT_TURN_S if at_turn else WAIT_FOR_METRES_S):
            return
        before, self._before = self._before, fix
        for mark in self._turns(fix):
            if _is_due(fix, before, mark) and self._call(fix, mark):
                yield self._turn_now(fix, mark)
            elif self._went_straight_on(fix, mark):
                yield from self._missed_turn(fix, mark)

    def coasting(self, fix: Fix, last: Fix) -> Iterator[Message]:
        unseen_s = fix.time_s - last.time_s
        for mark in self._turns(fix):
            gap = fix.gap(mark.frame)
            if gap.metres is not None:
                if gap.within(LATEST_ON_FIRST_SIGHT, CALL) and self._call(fix, mark):
                    yield self._turn_now(fix, mark)
                elif self._went_straight_on(fix, mark):
                    yield from self._missed_turn(fix, mark)
            elif self._called.is_spent(fix, mark):
                # Whoever took the turn would be seeing the route again by now.
                if unseen_s >= MISSED_UNSEEN_S and last.gap(mark.frame).within(CALL, CALL):
                    yield from self._missed_turn(fix, mark)
            elif (
                unseen_s >= WAVER_S
                and last.frame < mark.frame
                and not gap.ahead_by(NEAR)
                and self._hinted.fire(fix, mark)
            ):
                yield self._hedged(Kind.NEAR_TURN, "hedged.turn_near", mark)

    def _turns(self, fix: Fix) -> list[Mark]:
        """Left and right mean nothing to somebody who walks the route backwards."""
        return [] if self._progress.backward else [mark for mark in fix.marks if mark.turn]

    def _turn_now(self, fix: Fix, mark: Mark) -> Message:
        if fix.confirmed and fix.uncertainty_m <= HEDGED_ABOVE_M:
            return Message(Kind.TURN, self._words.sentence(self._word_call(mark)), mark.name)
        return self._hedged(Kind.MAYBE_TURN, "hedged.turn_here", mark)

    def _hedged(self, kind: Kind, key: str, mark: Mark) -> Message:
        return Message(kind, self._words.tell(key, turn=self._words.turn(mark)), mark.name)

    def _missed_turn(self, fix: Fix, mark: Mark) -> Iterator[Message]:
        if not fix.on_silent_stretch and self._missed.fire(fix, mark):
            words, self._progress.directed_s = self._words, fix.time_s
            went = words.tell("hedged.route_went", side=words.side(turn_deg(mark)))
            missed = words.tell("hedged.missed_turn")
            phrase = missed if mark.turn is Turn.AROUND else words.joined(missed, went)
            yield Message(Kind.MISSED_TURN, phrase, mark.name)

    def _call(self, fix: Fix, mark: Mark) -> bool:
        due = self._called.fire(fix, mark)
        if due:
            self._last_call, self._progress.directed_s = fix, fix.time_s
        return due

    def _went_straight_on(self, fix: Fix, mark: Mark) -> bool:
        """Well further outside the corner than at its call, and still facing away."""
        if not fix.metric or mark.turn is Turn.AROUND or self._progress.is_responding(fix):
            return False
        outwards, outside_m = -1 if turn_deg(mark) > 0 else 1, MISSED_OFFSET_M
        call = self._last_call
        if call and call.metric and self._called.is_spent(fix, mark):
            if self._steered and not fix.at_corner and is_steerable(fix):
                return False  # steering says how far to turn, which is of more use
            outside_m += max(0.0, call.metric.offset_m * outwards)
        return (
            fix.metric.offset_m * outwards > outside_m
            and fix.metric.heading_deg * outwards > MISSED_HEADING_DEG
            and fix.gap(mark.frame).within(MISSED_WITHIN, CALL)
        )


def _is_due(fix: Fix, before: Fix | None, mark: Mark) -> bool:
    if (
        fix.metric
        and abs(fix.metric.heading_deg) > FACING_BACK_DEG
        and mark.turn is not Turn.AROUND
    ):
        return False
    gap = fix.gap(mark.frame)
    if not (before and before.itinerary is fix.itinerary and before.frame < mark.frame):
        return gap.within(LATEST_ON_FIRST_SIGHT, CALL)
    # Far inside a corner, one meets the next leg well past its start, and still facing across it.
    facing_across = fix.metric and -fix.metric.heading_deg / turn_deg(mark) > 1 / 3
    return gap.within(LATEST_INSIDE if facing_across else LATEST, CALL)
