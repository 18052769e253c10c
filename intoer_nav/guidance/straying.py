"""Going the wrong way, and being far from the path."""

import math
from collections.abc import Iterator

from intoer_nav.guidance.itinerary import Fix
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.progress import FACING_BACK_DEG, Progress
from intoer_nav.guidance.schedule import Heard
from intoer_nav.guidance.wording import Wording
from intoer_nav.tracking.position import Metric

FACING_ON_DEG = 60
FACING_BACK_FOR_S = 2.9  # a glance over the shoulder is shorter
OFF_ROUTE_M = 6.0
OFF_ROUTE_EVERY_S = 10.0


class Straying:
    """Hedged, so it may also speak from dead reckoning."""

    def __init__(self, words: Wording, progress: Progress, heard: Heard) -> None:
        self._words, self._progress, self._heard = words, progress, heard
        self._facing_back_since_s = math.inf

    def follow(self, fix: Fix) -> Iterator[Cue]:
        metric, backward = fix.metric, self._progress.backward
        heading_deg = abs(metric.heading_deg) if metric else 0.0
        if heading_deg < FACING_BACK_DEG or fix.at_corner:
            self._facing_back_since_s = math.inf
        else:
            self._facing_back_since_s = min(self._facing_back_since_s, fix.time_s)
        if backward or fix.time_s - self._facing_back_since_s >= FACING_BACK_FOR_S:
            if not (Kind.WRONG_WAY in self._heard or fix.on_silent_stretch):
                yield Cue.of(
                    Kind.WRONG_WAY, self._words.tell("hedged.wrong_way"), key=Kind.WRONG_WAY
                )
        elif heading_deg < FACING_ON_DEG and (metric or fix.confirmed):
            self._heard.pop(Kind.WRONG_WAY, None)
            if metric and abs(metric.offset_m) >= OFF_ROUTE_M:
                yield from self._off_route(fix, metric)

    def _off_route(self, fix: Fix, metric: Metric) -> Iterator[Cue]:
        before = self._heard.get(Kind.OFF_ROUTE)
        due = before is None or fix.time_s - before.start_s >= OFF_ROUTE_EVERY_S
        if due and not (fix.on_silent_stretch or self._progress.is_responding(fix)):
            side = self._words.side(-metric.offset_m)
            yield Cue.of(
                Kind.OFF_ROUTE, self._words.tell("hedged.off_route", side=side), key=Kind.OFF_ROUTE
            )
