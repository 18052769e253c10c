"""Steering a veering walker back to the recorded path.

It goes by the ground covered, because the camera's direction is not the body's.
"""

import math
from collections import deque
from collections.abc import Iterator

from intoer_nav.guidance.announcement import Phrase
from intoer_nav.guidance.itinerary import CORNER, Fix
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.progress import Progress
from intoer_nav.guidance.wording import Wording, turn_deg
from intoer_nav.network.waypoints import Waypoint
from intoer_nav.routes.marks import Turn
from intoer_nav.routes.route import Route
from intoer_nav.tracking.position import Metric

VEERING_M = 1.5
FORESIGHT_M = 2.5  # walked while a direction is said and acted on
TRAIL_FIXES = 120
ON_PATH_M = 0.6
ROUGHEST_M = 0.8  # of uncertainty, to steer by dead reckoning
STRIDE_M = 1.0  # the direction of travel is taken over this much ground
HOMING_M = 6.0  # aim to rejoin the path this far ahead
NEGLIGIBLE_DEG = 8
ASKEW_DEG = 15
FACING_OUT_DEG = 15
BEARING_DEG = 15  # what "bear" is taken to bring
TURN_ABOVE_DEG = 35  # "bear" would not be enough
LEAST_TURN_DEG, GREATEST_TURN_DEG = 30, 134


def is_steerable(fix: Fix) -> bool:
    return fix.confirmed or fix.uncertainty_m <= ROUGHEST_M


def homing_deg(metric: Metric) -> float:
    """The way back to the path, to the right of the route's direction."""
    return -math.degrees(math.atan2(metric.offset_m, HOMING_M))


class Steering:
    def __init__(self, words: Wording, progress: Progress) -> None:
        self._words, self._progress = words, progress
        self._travel_deg = 0.0  # to the right of the route, as measured or as last asked for
        self._trail = deque[Metric](maxlen=TRAIL_FIXES)  # since the last direction
        self._measured_on: Route | None = None
        self._veered_to = 0.0  # 1 right, -1 left, 0 on the path
        self._if_heard = 0.0, 0.0  # what these two become with the advice now on offer

    def follow(self, fix: Fix) -> Iterator[Cue]:
        """Hedged where the fix is not confirmed. Advice is made afresh until it has been begun."""
        metric, progress = fix.metric, self._progress
        if metric is None or not is_steerable(fix):
            self._travel_deg = 0
            return
        arriving = fix.gap(fix.itinerary.destination.along_s).within(CORNER, CORNER)
        suspended = progress.backward or not progress.previous or fix.on_silent_stretch or arriving
        if suspended:
            self._travel_deg = 0
        if suspended or fix.at_corner:
            self._trail.clear()
            self._veered_to = 0
            return
        if fix.position.route is not self._measured_on:
            self._trail.clear()
            self._measured_on = fix.position.route
        travel_deg = self._stride_deg(metric)
        if travel_deg is None or progress.is_responding(fix):
            return
        self._travel_deg = travel_deg
        if phrase := self._advice(metric, travel_deg, sure=fix.confirmed):
            kind = Kind.STEER if fix.confirmed else Kind.MAYBE_STEER
            yield Cue.of(kind, phrase, key=Kind.STEER, needs_confirmed=fix.confirmed)

    def advised(self) -> None:
        self._travel_deg, self._veered_to = self._if_heard
        self._trail.clear()

    def turn(self, mark: Waypoint) -> Phrase:
        """The turn as large as this walker needs it, arriving askew. Its side never changes."""
        marked_deg, travel_deg = turn_deg(mark), self._travel_deg
        if mark.turn is Turn.AROUND or abs(travel_deg) < ASKEW_DEG:
            return self._words.turn(mark)
        side = math.copysign(1, marked_deg)
        needed_deg = side * (marked_deg - travel_deg)
        return self._words.turn_by(side * min(max(needed_deg, LEAST_TURN_DEG), GREATEST_TURN_DEG))

    def turn_called(self) -> None:
        self._travel_deg = 0.0

    def _advice(self, metric: Metric, travel_deg: float, *, sure: bool) -> Phrase | None:
        words, side = self._words, math.copysign(1, metric.offset_m)
        if self._veered_to and metric.offset_m * self._veered_to < ON_PATH_M:
            self._if_heard = 0, 0
            back = words.tell("steer.back" if sure else "hedged.back")
            return words.joined(back, self._correction(-travel_deg, "straighten"))
        outwards_m = FORESIGHT_M * max(0.0, math.sin(math.radians(travel_deg * side)))
        aside_m = abs(metric.offset_m) - metric.uncertainty_m / 2
        if aside_m <= ON_PATH_M or aside_m + outwards_m <= VEERING_M:
            return None
        degrees = homing_deg(metric) - travel_deg
        if degrees * side > -NEGLIGIBLE_DEG:  # already on the way back
            return None
        gentle = abs(degrees) <= TURN_ABOVE_DEG
        self._if_heard = travel_deg - side * BEARING_DEG if gentle else homing_deg(metric), side
        correction = self._correction(degrees, "bear")
        if sure and gentle:
            return correction
        return words.joined(words.tell("steer.off" if sure else "hedged.drifting"), correction)

    def _correction(self, degrees: float, gently: str) -> Phrase | None:
        if abs(degrees) > TURN_ABOVE_DEG:
            return self._words.sentence(self._words.turn_by(degrees))
        if abs(degrees) >= NEGLIGIBLE_DEG:
            return self._words.tell(f"steer.{gently}", side=self._words.side(degrees))
        return None

    def _stride_deg(self, metric: Metric) -> float | None:
        """To the right of the route, over the last stride. Standing still makes none."""

        def is_a_stride(one: Metric) -> bool:
            return (
                math.dist((one.offset_m, one.distance_m), (metric.offset_m, metric.distance_m))
                >= STRIDE_M
            )

        start = next(filter(is_a_stride, reversed(self._trail)), None)
        self._trail.append(metric)
        if start is None:
            return None
        across_m, along_m = metric.offset_m - start.offset_m, metric.distance_m - start.distance_m
        degrees = math.degrees(math.atan2(across_m, along_m))
        if abs(degrees) > 100:
            return None
        # A wall holds to the route's direction somebody who keeps heading into it.
        side = math.copysign(1, metric.offset_m)
        facing_out_deg = min(start.heading_deg * side, metric.heading_deg * side)
        along_wall = abs(metric.offset_m) > VEERING_M and abs(degrees) < ASKEW_DEG
        return (
            side * facing_out_deg
            if along_wall and FACING_OUT_DEG < facing_out_deg < 60
            else degrees
        )
