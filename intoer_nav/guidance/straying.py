"""Going the wrong way, leaving the path, and the optional steering back to it."""

import math
from collections.abc import Iterator

from intoer_nav.guidance.course import Fix, Reach
from intoer_nav.guidance.kinds import Kind, Message
from intoer_nav.guidance.progress import Progress
from intoer_nav.guidance.wording import Wording
from intoer_nav.tracking.position import Metric

FACING_BACK_DEG = 135
FACING_ON_DEG = 60
FACING_BACK_FOR_S = 2.9  # a glance over the shoulder is shorter
OFF_ROUTE_M = 6.0
OFF_ROUTE_EVERY_S = 10.0
CORNER = Reach(2, 2)  # heading and offset swing here
VEERING_M = 1.5
ON_PATH_M = 0.5
STEER_EVERY_S = 2.9
STRIDE_M = 1.0  # the direction of travel is taken over this much ground
CONVERGING_DEG = 8


class Straying:
    """Hedged, so it may also speak from dead reckoning."""

    def __init__(self, words: Wording, progress: Progress) -> None:
        self._words, self._progress = words, progress
        self._facing_back_since_s = math.inf
        self._said_wrong_way = False
        self._said_off_route_s = -math.inf

    def follow(self, fix: Fix) -> Iterator[Message]:
        metric, backward = fix.metric, self._progress.backward
        heading_deg = abs(metric.heading_deg) if metric else 0.0
        if heading_deg < FACING_BACK_DEG or _at_corner(fix):
            self._facing_back_since_s = math.inf
        else:
            self._facing_back_since_s = min(self._facing_back_since_s, fix.time_s)
        if backward or fix.time_s - self._facing_back_since_s >= FACING_BACK_FOR_S:
            if not (self._said_wrong_way or fix.on_silent_stretch):
                self._said_wrong_way = True
                yield Message(Kind.WRONG_WAY, self._words.tell("hedged.wrong_way"))
        elif heading_deg < FACING_ON_DEG and (metric or fix.confirmed):
            self._said_wrong_way = False
            if metric and abs(metric.offset_m) >= OFF_ROUTE_M:
                yield from self._off_route(fix, metric)

    def _off_route(self, fix: Fix, metric: Metric) -> Iterator[Message]:
        if fix.time_s - self._said_off_route_s >= OFF_ROUTE_EVERY_S and not fix.on_silent_stretch:
            self._said_off_route_s = fix.time_s
            side = self._words.side(-metric.offset_m)
            yield Message(Kind.OFF_ROUTE, self._words.tell("hedged.off_route", side=side))


class Steering:
    """Goes by the ground covered, because the camera's direction is not the body's."""

    def __init__(self, words: Wording, progress: Progress) -> None:
        self._words, self._progress = words, progress
        self._stride_start: Metric | None = None
        self._travel_deg = 0.0  # to the right of the route's direction
        self._steered_s = -math.inf
        self._veered = False

    def confirmed(self, fix: Fix) -> Iterator[Message]:
        metric, progress = fix.metric, self._progress
        if metric is None:
            return
        if progress.backward or not progress.previous or fix.on_silent_stretch or _at_corner(fix):
            self._stride_start, self._travel_deg, self._veered = None, 0.0, False
            return
        if not self._has_made_stride(metric):
            return
        outwards_deg = self._travel_deg * math.copysign(1, metric.offset_m)
        if abs(metric.offset_m) - metric.uncertainty_m / 2 > VEERING_M:
            if outwards_deg > -CONVERGING_DEG and fix.time_s - self._steered_s >= STEER_EVERY_S:
                self._steered_s, self._veered = fix.time_s, True
                side = self._words.side(-metric.offset_m)
                yield Message(Kind.STEER, self._words.tell("steer.bear", side=side))
        elif self._veered and (abs(metric.offset_m) < ON_PATH_M):
            self._veered = False
            key = "steer.straighten" if abs(self._travel_deg) > CONVERGING_DEG else "steer.back"
            side = self._words.side(-self._travel_deg)
            yield Message(Kind.STEER, self._words.tell(key, side=side))

    def _has_made_stride(self, metric: Metric) -> bool:
        """Somebody who stands still is not steered."""
        start = self._stride_start = self._stride_start or metric
        across_m, along_m = metric.offset_m - start.offset_m, metric.distance_m - start.distance_m
        if math.hypot(across_m, along_m) < STRIDE_M:
            return False
        self._stride_start, self._travel_deg = metric, math.degrees(math.atan2(across_m, along_m))
        return abs(self._travel_deg) < 90


def _at_corner(fix: Fix) -> bool:
    return any(mark.turn and fix.gap(mark.frame).within(CORNER, CORNER) for mark in fix.marks)
