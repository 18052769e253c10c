"""Verifying a frame against keyframes, and what each match says about where it was taken."""

import math
from dataclasses import dataclass
from functools import lru_cache

from intoer_nav.routes.atlas import Atlas
from intoer_nav.tracking.position import Match
from intoer_nav.vision.features import Points
from intoer_nav.vision.geometry import Geometry, correspond

VERIFIED_INLIERS = 11
SAME_PLACE_S = 4.5
FURTHEST_LEAD_S = 3.0
ZOOM_NOISE = 0.02


@dataclass(frozen=True, eq=False)
class Fix:
    match: Match
    axis_s: float  # where the walker is if the match is true
    spread_s: float

    @property
    def inliers(self) -> int:
        return self.match.pairs.inliers

    @property
    def is_verified(self) -> bool:
        return self.inliers >= VERIFIED_INLIERS

    def is_near(self, axis_s: float) -> bool:
        return abs(self.axis_s - axis_s) <= SAME_PLACE_S


class Verifier:
    def __init__(self, atlas: Atlas, geometry: Geometry) -> None:
        self._atlas, self._geometry = atlas, geometry
        self._zoom_per_s = lru_cache(512)(self._measure_zoom_per_s)

    def fix(self, points: Points, entry: int) -> Fix:
        """Distant scenery matches from far away, so the zoom says how far off the keyframe is."""
        match = Match(entry, correspond(points, self._atlas.points(entry), self._geometry))
        keyframe_s = float(self._atlas.axis_s[entry])
        if match.pairs.inliers < VERIFIED_INLIERS:
            return Fix(match, keyframe_s, math.inf)
        rate = self._zoom_per_s(entry)
        # Least squares, with a prior that the walker is within about a second of the keyframe.
        lead_s = match.pairs.log_zoom * rate / (rate**2 + ZOOM_NOISE**2)
        lead_s = max(-FURTHEST_LEAD_S, min(FURTHEST_LEAD_S, lead_s))
        spread_s = 0.5 + 0.3 * abs(lead_s) + ZOOM_NOISE / math.hypot(rate, ZOOM_NOISE)
        return Fix(match, keyframe_s + lead_s, spread_s)

    def _measure_zoom_per_s(self, entry: int) -> float:
        """How fast the scene grew while this keyframe was recorded."""
        atlas, other = self._atlas, self._atlas.neighbour(entry)
        if other is None:
            return 0.0
        apart_s = float(atlas.axis_s[other] - atlas.axis_s[entry])
        pairs = correspond(atlas.points(other), atlas.points(entry), None)
        return max(0.0, pairs.log_zoom / apart_s) if pairs.inliers >= VERIFIED_INLIERS else 0.0
