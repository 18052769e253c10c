"""Calling turns, and saying so when one seems to have been missed."""

from collections.abc import Iterator

from intoer_nav.guidance import table
from intoer_nav.guidance.gaps import HERE, Reach
from intoer_nav.guidance.itinerary import Fix
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.mark_cues import MarkCues
from intoer_nav.guidance.progress import FACING_BACK_DEG, WAVER_S, Progress
from intoer_nav.guidance.spent import Topic
from intoer_nav.guidance.steering import Steering, is_steerable
from intoer_nav.guidance.wording import turn_deg
from intoer_nav.network.waypoints import Waypoint
from intoer_nav.routes.marks import Turn

MISSED = table.Rule("missed", Kind.MISSED_TURN, table.CALL, Reach(-6, -1), "hedged.missed_turn")
MISSED_OFFSET_M, MISSED_HEADING_DEG = 2.0, 30
MISSED_UNSEEN_S = 4.9
WAIT_FOR_METRES_S, WAIT_AT_TURN_S = 1.9, 0.7


class Turns:
    def __init__(self, marks: MarkCues, progress: Progress, steering: Steering | None) -> None:
        self._marks, self._words, self._progress = marks, marks.words, progress
        self._steering = steering
        self._offset_at_call_m: float | None = None

    def called(self, fix: Fix | None) -> None:
        self._offset_at_call_m = fix.metric.offset_m if fix and fix.metric else None
        if self._steering:
            self._steering.turn_called()

    def cues(self, fix: Fix, last: Fix) -> Iterator[Cue]:
        """`last` is confirmed. Left and right mean nothing to somebody walking backwards."""
        unseen_s = fix.time_s - last.time_s
        for mark in (mark for mark in fix.marks if mark.turn and not self._progress.backward):
            called = Topic(table.TURN_CALL.name, mark) in self._marks.spent
            if fix.confirmed or fix.gap(mark.along_s).metres is not None:
                yield from self._call(fix, mark)
                missed = self._went_straight_on(fix, mark, called=called)
            else:
                if unseen_s >= WAVER_S and last.along_s < mark.along_s and not called:
                    yield from self._marks.cue(table.TURN_NEAR, fix, mark, self._words.turn(mark))
                # Whoever took the turn would be seeing the route again by now.
                at_turn = last.gap(mark.along_s).within(table.CALL, table.CALL)
                missed = called and at_turn and unseen_s >= MISSED_UNSEEN_S
            if missed and not (fix.on_silent_stretch or (fix.at_fork and fix.confirmed)):
                yield from self._missed(fix, mark)

    def _call(self, fix: Fix, mark: Waypoint) -> Iterator[Cue]:
        gap, heading_deg = fix.gap(mark.along_s), fix.metric.heading_deg if fix.metric else 0.0
        if abs(heading_deg) > FACING_BACK_DEG and mark.turn is not Turn.AROUND:
            return
        if self._progress.is_coarse(
            fix, WAIT_FOR_METRES_S if gap.ahead_by(HERE) else WAIT_AT_TURN_S
        ):
            return
        if not (fix.confirmed and self._progress.watched_up_to(mark.along_s)):
            rule = table.TURN_FIRST_SEEN
        else:
            facing_across = -heading_deg / turn_deg(mark) > 1 / 3
            rule = table.TURN_FROM_INSIDE if facing_across else table.TURN_CALL
        what = (self._steering if fix.confirmed and self._steering else self._words).turn(mark)
        deadline_s = fix.time_s + gap.seconds / max(fix.position.pace, 1e-3)
        yield from self._marks.cue(rule, fix, mark, what, deadline_s=deadline_s)

    def _missed(self, fix: Fix, mark: Waypoint) -> Iterator[Cue]:
        topic, words = Topic(MISSED.name, mark, hedged=True), self._words
        if topic not in self._marks.spent:
            self._marks.spent.watch(topic, MISSED, fix.time_s)
            went = words.tell("hedged.route_went", side=words.side(turn_deg(mark)))
            phrase = words.joined(
                words.tell(MISSED.words), None if mark.turn is Turn.AROUND else went
            )
            yield Cue.of(MISSED.kind, phrase, key=topic, place=mark.name)

    def _went_straight_on(self, fix: Fix, mark: Waypoint, *, called: bool) -> bool:
        """Well further outside the corner than at its call, and still facing away."""
        if not fix.metric or mark.turn is Turn.AROUND or self._progress.is_responding(fix):
            return False
        outwards, outside_m = -1 if turn_deg(mark) > 0 else 1, MISSED_OFFSET_M
        if called and self._offset_at_call_m is not None:
            if self._steering and not fix.at_corner and is_steerable(fix):
                return False  # steering says how far to turn, which is of more use
            outside_m += max(0.0, self._offset_at_call_m * outwards)
        gap = fix.gap(mark.along_s)
        return (
            fix.metric.offset_m * outwards > outside_m
            and fix.metric.heading_deg * outwards > MISSED_HEADING_DEG
            and gap.seconds_until(MISSED.lead) <= 0 <= gap.seconds_until(MISSED.deadline)
        )
