"""Where on a drawing each frame of a route lies: seen from above, or else along a line of time."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from intoer_nav.routes.route import Route

WIDTH, TALLEST, MARGIN = 900, 700, 55
SMALLEST_SPAN_M = 1.0


class Plan:
    def __init__(self, route: Route, poses: dict[int, np.ndarray]) -> None:
        keyframes = route.keyframes
        placed = (keyframes.segment >= 0) & np.isin(keyframes.id, list(poses))
        self.measured = bool(placed.sum() > 1)
        if self.measured:
            self._frames, self._segments = keyframes.frame[placed], keyframes.segment[placed]
            points = np.array([poses[key][:2, 3] for key in keyframes.id[placed]]) * (1, -1)
        else:
            self._frames, self._segments = keyframes.frame, np.zeros(len(keyframes), int)
            points = np.column_stack([keyframes.time_s, np.zeros(len(keyframes))])
        span = np.ptp(points, axis=0)
        room = np.array([WIDTH, TALLEST]) - 2 * MARGIN
        self._units_per_m = float((room / np.maximum(span, SMALLEST_SPAN_M)).min())
        self.width, self.height = WIDTH, round(span[1] * self._units_per_m + 2 * MARGIN)
        centred = points - points.min(axis=0) - span / 2
        self._points = centred * self._units_per_m + (self.width / 2, self.height / 2)

    def spot(self, frame: float) -> tuple[float, float]:
        x, y = (round(float(np.interp(frame, self._frames, axis)), 1) for axis in self._points.T)
        return x, y

    def line(self, first_frame: int, last_frame: int) -> str:
        """The points of an SVG polyline."""
        between = self._frames[(self._frames > first_frame) & (self._frames < last_frame)]
        return " ".join("{},{}".format(*self.spot(f)) for f in (first_frame, *between, last_frame))

    def lines(self) -> Iterator[tuple[str, str]]:
        """Each measured part as a "path", and each break between two of them as a "gap"."""
        parts = np.split(self._frames, np.flatnonzero(np.diff(self._segments)) + 1)
        for part in parts:
            yield "path", self.line(part[0], part[-1])
        for before, after in pairwise(parts):
            yield "gap", self.line(before[-1], after[0])

    def scale_bar(self) -> tuple[str, float]:
        """A round number of metres, and its length on the drawing."""
        about_m = WIDTH / 4 / self._units_per_m
        decade = 10 ** np.floor(np.log10(about_m))
        metres = max(step * decade for step in (1, 2, 5) if step == 1 or step * decade <= about_m)
        return f"{metres:g}", round(metres * self._units_per_m, 1)
