"""How the walker has been moving: the last confirmed fix, jumps, and which way they go."""

import math

from intoer_nav.guidance.itinerary import Fix, Reach
from intoer_nav.routes.marks import Mark

JITTER_S = 3.0  # of walking: an estimate may step this far either way
BRISK = 1.5  # times the recorded pace
BROKEN_AFTER_S = 9.0  # without a confirmed position
SETTLED_AFTER_S = 1.9
RESPONSE_S = 2.9  # to hear a direction, act on it, and show the result over a stride
ASTRAY_M, FACING_BACK_DEG = 3.0, 135
WAVER_S = 0.9  # a shorter doubt is not worth words
PACE_MEMORY_S = 6.0
GREATEST_PACE_RATIO = 2.2  # more, and a warning would fall due beyond where it re-arms
TURNED_BACK = Reach(3, 6)
TURNED_FORWARD = Reach(1, 2.5)


class Progress:
    def __init__(self) -> None:
        self.last: Fix | None = None  # confirmed
        self.previous: Fix | None = None  # confirmed, and walked on from; None after a jump
        self.resumed = False  # this fix ends a long spell without any
        self.backward = False
        self.directed_s = -math.inf  # when the walker was last told to change direction
        self._steady_since_s, self._measured_s = math.inf, -math.inf
        self._furthest_frame = 0.0  # in the direction of travel
        self._pace = 1.0  # as a multiple of the recorded one

    def follow(self, fix: Fix) -> None:
        if fix.confirmed:
            last, self.last = self.last, fix
            self.resumed = last is None or fix.time_s - last.time_s > BROKEN_AFTER_S
            self.previous = last if last and not self.resumed and _walkable(last, fix) else None
            if self.previous is None:
                self.backward, self._furthest_frame = False, fix.frame
                self._steady_since_s = fix.time_s
            else:
                self._follow_pace(self.previous, fix)
        if fix.metric:
            self._measured_s = fix.time_s
        if _shows_direction(fix):
            self._follow_direction(fix)

    @property
    def settled(self) -> bool:
        """The last fix is no stray: the position has moved steadily for a while."""
        return self.last is not None and self.last.time_s - self._steady_since_s >= SETTLED_AFTER_S

    @property
    def pace_ratio(self) -> float:
        """How much sooner than recorded things are reached, where that is more than jitter."""
        return min(self._pace, GREATEST_PACE_RATIO) if self._pace > BRISK else 1.0

    def is_responding(self, fix: Fix) -> bool:
        """A second direction given now would be added to the first, and overshoot."""
        return fix.time_s - self.directed_s < RESPONSE_S

    def is_coarse(self, fix: Fix, wait_s: float) -> bool:
        """Metres have dropped out for a moment, and a better fix is worth waiting for."""
        return fix.metric is None and fix.time_s - self._measured_s < wait_s

    def just_crossed(self, frame: float) -> bool:
        previous, last = self.previous, self.last
        return previous is not None and last is not None and previous.frame < frame <= last.frame

    def _follow_pace(self, before: Fix, fix: Fix) -> None:
        elapsed_s, walked_s = fix.time_s - before.time_s, fix.walking_s - before.walking_s
        self._pace += (walked_s - self._pace * elapsed_s) / (PACE_MEMORY_S + abs(elapsed_s))

    def _follow_direction(self, fix: Fix) -> None:
        lost_ground = (self._furthest_frame - fix.frame) * (-1 if self.backward else 1)
        if lost_ground <= 0:
            self._furthest_frame = fix.frame
            return
        gap = fix.gap(self._furthest_frame)
        if gap.behind_by(TURNED_FORWARD) if self.backward else gap.ahead_by(TURNED_BACK):
            self.backward, self._furthest_frame = not self.backward, fix.frame


class Latch:
    """Lets a mark be spoken of once a pass. It re-arms only well beyond where it triggers."""

    def __init__(self, radius: Reach, rest_s: float = 0.0) -> None:
        self._radius, self._rest_s = radius, rest_s
        self._spent: dict[tuple[str, Mark], float] = {}

    def is_spent(self, fix: Fix, mark: Mark) -> bool:
        return (fix.route.id, mark) in self._spent

    def fire(self, fix: Fix, mark: Mark) -> bool:
        """True if this is the first time in the pass."""
        if self.is_spent(fix, mark):
            return False
        self._spent[fix.route.id, mark] = fix.time_s
        return True

    def rearm(self, fix: Fix) -> None:
        for (route_id, mark), said_s in list(self._spent.items()):
            if fix.time_s - said_s >= self._rest_s and (
                route_id != fix.route.id
                or not fix.gap_to_stretch(mark).within(self._radius, self._radius)
            ):
                del self._spent[route_id, mark]

    def clear(self) -> None:
        self._spent.clear()


def rearm_warnings(progress: Progress, fix: Fix, *latches: Latch) -> None:
    """Turns and hazards are also said afresh after a loss: the walker may have been anywhere."""
    for latch in latches:
        if progress.resumed:
            latch.clear()
        elif progress.settled:
            latch.rearm(fix)


def _shows_direction(fix: Fix) -> bool:
    """Far to the side of a bend, the distance along the route can fall as one walks on."""
    if fix.metric is None:
        return fix.confirmed
    return abs(fix.metric.offset_m) < ASTRAY_M or abs(fix.metric.heading_deg) > FACING_BACK_DEG


def _walkable(before: Fix, after: Fix) -> bool:
    reach_s = JITTER_S + BRISK * (after.time_s - before.time_s)
    return (
        before.itinerary is after.itinerary and abs(after.walking_s - before.walking_s) <= reach_s
    )
