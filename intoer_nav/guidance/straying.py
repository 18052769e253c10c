"""Going the wrong way, and being far from the path."""

import math
from collections.abc import Iterator

from intoer_nav.guidance.itinerary import Fix
from intoer_nav.guidance.kinds import Kind, Message
from intoer_nav.guidance.progress import FACING_BACK_DEG, Progress
from intoer_nav.guidance.wording import Wording
from intoer_nav.tracking.position import Metric

FACING_ON_DEG = 60
FACING_BACK_FOR_S = 2.9  # a glance over the shoulder is shorter
OFF_ROUTE_M = 6.0
OFF_ROUTE_EVERY_S = 10.0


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
        if heading_deg < FACING_BACK_DEG or fix.at_corner:
            self._facing_back_since_s = math.inf
        else:
            self._facing_back_since_s = min(self._facing_back_since_s, fix.time_s)
        if backward or fix.time_s - self._facing_back_since_s >= FACING_BACK_FOR_S:
            if not (self._said_wrong_way or fix.on_silent_stretch):
                self._said_wrong_way, self._progress.directed_s = True, fix.time_s
                yield Message(Kind.WRONG_WAY, self._words.tell("hedged.wrong_way"))
        elif heading_deg < FACING_ON_DEG and (metric or fix.confirmed):
            self._said_wrong_way = False
            if metric and abs(metric.offset_m) >= OFF_ROUTE_M:
                yield from self._off_route(fix, metric)

    def _off_route(self, fix: Fix, metric: Metric) -> Iterator[Message]:
        due = fix.time_s - self._said_off_route_s >= OFF_ROUTE_EVERY_S
        if due and not (fix.on_silent_stretch or self._progress.is_responding(fix)):
            self._said_off_route_s = self._progress.directed_s = fix.time_s
            side = self._words.side(-metric.offset_m)
            yield Message(Kind.OFF_ROUTE, self._words.tell("hedged.off_route", side=side))
