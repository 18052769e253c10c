"""Calling turns, and saying so when one seems to have been missed."""

from collections.abc import Iterator

from intoer_nav.guidance.course import Fix, Reach
from intoer_nav.guidance.kinds import Kind, Message
from intoer_nav.guidance.progress import WAVER_S, Latch, Progress, rearm_warnings
from intoer_nav.guidance.wording import Wording, turn_deg
from intoer_nav.routes.marks import Mark, Turn

CALL = Reach(0.7, 1.0)  # the words take the rest of the way
# Past this the walker has turned already, and would turn twice.
LATEST = Reach(1.0, 2.0)
LATEST_ON_FIRST_SIGHT = Reach(0.3, 0.5)
NEAR = Reach(0.7, 3.0)
MISSED_WITHIN = Reach(6, 1.0)
MISSED_OFFSET_M = 2.0
MISSED_UNSEEN_S = 4.9
WATCHED_S = 1.5  # in a longer gap between fixes the walker may have turned
REARM = Reach(4, 7)


class Turns:
    def __init__(self, words: Wording, progress: Progress) -> None:
        self._words, self._progress = words, progress
        self._called, self._hinted, self._missed = Latch(REARM), Latch(REARM), Latch(Reach(7, 7))

    def confirmed(self, fix: Fix) -> Iterator[Message]:
        rearm_warnings(self._progress, fix, self._called, self._hinted, self._missed)
        previous = self._progress.previous
        watched = previous if previous and fix.time_s - previous.time_s < WATCHED_S else None
        for mark in self._turns(fix):
            approached = watched and watched.frame < mark.frame
            latest = LATEST if approached else LATEST_ON_FIRST_SIGHT
            if fix.gap(mark.frame).within(latest, CALL) and self._called.fire(fix, mark):
                yield Message(Kind.TURN, self._words.sentence(self._words.turn(mark)), mark.name)
            elif _went_straight_on(fix, mark):
                yield from self._missed_turn(fix, mark)

    def coasting(self, fix: Fix, last: Fix) -> Iterator[Message]:
        unseen_s = fix.time_s - last.time_s
        for mark in self._turns(fix):
            gap = fix.gap(mark.frame)
            if gap.metres is not None:
                if gap.within(LATEST_ON_FIRST_SIGHT, CALL) and self._called.fire(fix, mark):
                    yield self._hedged(Kind.MAYBE_TURN, "hedged.turn_here", mark)
                elif _went_straight_on(fix, mark):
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

    def _hedged(self, kind: Kind, key: str, mark: Mark) -> Message:
        return Message(kind, self._words.tell(key, turn=self._words.turn(mark)), mark.name)

    def _missed_turn(self, fix: Fix, mark: Mark) -> Iterator[Message]:
        if not fix.on_silent_stretch and self._missed.fire(fix, mark):
            words = self._words
            went = words.tell("hedged.route_went", side=words.side(turn_deg(mark)))
            missed = words.tell("hedged.missed_turn")
            phrase = missed if mark.turn is Turn.AROUND else words.joined(missed, went)
            yield Message(Kind.MISSED_TURN, phrase, mark.name)


def _went_straight_on(fix: Fix, mark: Mark) -> bool:
    """Well outside the corner, and still facing away from the new direction."""
    if fix.metric is None or mark.turn is Turn.AROUND:
        return False
    degrees = turn_deg(mark)
    outwards = -1 if degrees > 0 else 1
    return (
        fix.metric.offset_m * outwards > MISSED_OFFSET_M
        and fix.metric.heading_deg * outwards > abs(degrees) / 3
        and fix.gap(mark.frame).within(MISSED_WITHIN, CALL)
    )
