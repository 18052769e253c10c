"""How the walker has been moving: the last confirmed fix, jumps, and which way they go."""

import math

from intoer_nav.guidance.gaps import Reach
from intoer_nav.guidance.itinerary import Fix

JITTER_S = 3.0  # of walking: an estimate may step this far either way
BROKEN_AFTER_S = 9.0  # without a confirmed position
SETTLED_AFTER_S = 1.9
RESPONSE_S = 2.9  # after hearing a direction, to act on it and show the result over a stride
ASTRAY_M, FACING_BACK_DEG = 3.0, 135
WAVER_S = 0.9  # a shorter doubt is not worth words
WATCHED_S = 1.5
TURNED_BACK = Reach(3, 6)
TURNED_FORWARD = Reach(1, 2.5)


class Progress:
    def __init__(self) -> None:
        self.last: Fix | None = None  # confirmed
        self.previous: Fix | None = None  # confirmed, and walked on from; None after a jump
        self.resumed = False  # this fix ends a long spell without any
        self.backward = False
        self.directed_s = -math.inf  # when the last direction will have been heard
        self._steady_since_s, self._measured_s = math.inf, -math.inf
        self._furthest_s = 0.0  # in the direction of travel
        self._first_s = self._watched_s = math.inf

    def follow(self, fix: Fix) -> None:
        if fix.confirmed:
            last, self.last = self.last, fix
            self.resumed = last is None or fix.time_s - last.time_s > BROKEN_AFTER_S
            self.previous = last if last and not self.resumed and _walkable(last, fix) else None
            if self.previous is None:
                self.backward, self._furthest_s = False, fix.along_s
                self._steady_since_s = fix.time_s
                self._first_s = math.inf
            if (
                not last
                or last.itinerary.id != fix.itinerary.id
                or fix.time_s - last.time_s >= WATCHED_S
            ):
                self._watched_s = math.inf
            self._first_s = min(self._first_s, fix.along_s)
            self._watched_s = min(self._watched_s, fix.along_s)
        if fix.metric:
            self._measured_s = fix.time_s
        if _shows_direction(fix):
            self._follow_direction(fix)

    @property
    def settled(self) -> bool:
        """The last fix is no stray: the position has moved steadily for a while."""
        return self.last is not None and self.last.time_s - self._steady_since_s >= SETTLED_AFTER_S

    def is_responding(self, fix: Fix) -> bool:
        """A second direction given now would be added to the first, and overshoot."""
        return fix.time_s - self.directed_s < RESPONSE_S

    def is_coarse(self, fix: Fix, wait_s: float) -> bool:
        """Metres have dropped out for a moment, and a better fix is worth waiting for."""
        return fix.metric is None and fix.time_s - self._measured_s < wait_s

    def walked_up_to(self, along_s: float) -> bool:
        """The walker has been followed from before this spot, with no jump since."""
        return self._first_s < along_s

    def watched_up_to(self, along_s: float) -> bool:
        """They were before it and have been in sight since, so they cannot have turned unseen."""
        return self._watched_s < along_s

    def _follow_direction(self, fix: Fix) -> None:
        lost_ground = (self._furthest_s - fix.along_s) * (-1 if self.backward else 1)
        if lost_ground <= 0:
            self._furthest_s = fix.along_s
            return
        gap = fix.gap(self._furthest_s)
        if gap.behind_by(TURNED_FORWARD) if self.backward else gap.ahead_by(TURNED_BACK):
            self.backward, self._furthest_s = not self.backward, fix.along_s


def _shows_direction(fix: Fix) -> bool:
    """Far to the side of a bend, the distance along the route can fall as one walks on."""
    if fix.metric is None:
        return fix.confirmed
    return abs(fix.metric.offset_m) < ASTRAY_M or abs(fix.metric.heading_deg) > FACING_BACK_DEG


def _walkable(before: Fix, after: Fix) -> bool:
    reach_s = JITTER_S + 1.5 * max(1, after.position.pace) * (after.time_s - before.time_s)
    return (
        before.itinerary.id == after.itinerary.id and abs(after.along_s - before.along_s) <= reach_s
    )
