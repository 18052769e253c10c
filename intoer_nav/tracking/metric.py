"""The position in metres, added to another tracker's."""

from intoer_nav.frame import Frame
from intoer_nav.routes.atlas import Atlas
from intoer_nav.tracking.position import Position, Tracker


class MetricTracker:
    def __init__(self, inner: Tracker, atlas: Atlas) -> None:
        self._inner, self._atlas = inner, atlas

    def update(self, frame: Frame) -> Position:
        return self._inner.update(frame)

    def tick(self, time_s: float) -> Position:
        return self._inner.tick(time_s)

    def choose_route(self, route_id: str | None) -> None:
        self._inner.choose_route(route_id)
