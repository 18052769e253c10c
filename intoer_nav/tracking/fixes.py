"""Verifying a frame against a stretch of keyframes, to find where along it the frame was taken."""

import math
from dataclasses import dataclass

from intoer_nav.network.atlas import Atlas
from intoer_nav.tracking.position import Match
from intoer_nav.vision.features import Points
from intoer_nav.vision.geometry import Correspondence, Geometry, candidate_pairs

VERIFIED_INLIERS = 11
LONGEST_CLIMB = 3  # keyframes
ZOOM_PENALTY = 0.6  # distant scenery matches from far away, but at another size
SHARPNESS = 4


@dataclass(frozen=True, eq=False)
class Verification:
    match: Match  # with the keyframe that fits best, after RANSAC
    beside: tuple[Match, ...]  # with the keyframes around it, before RANSAC
    axis_s: float  # where the walker is if the match is true
    spread_s: float

    @property
    def inliers(self) -> int:
        return self.match.pairs.inliers

    @property
    def strength(self) -> float:
        """The inliers that the usual number of points would have given."""
        return self.inliers / self.match.pairs.query.effort**0.8

    @property
    def is_verified(self) -> bool:
        return self.inliers >= VERIFIED_INLIERS and _fit(self.match.pairs) >= VERIFIED_INLIERS - 2


def _fit(pairs: Correspondence) -> float:
    return pairs.inliers * math.exp(-ZOOM_PENALTY * abs(pairs.unexpected_log_zoom))


class Verifier:
    """For one frame's points."""

    def __init__(self, atlas: Atlas, geometry: Geometry, points: Points) -> None:
        self._atlas, self._geometry, self._points = atlas, geometry, points
        self._pairs: dict[int, Correspondence] = {}

    def fit(self, entry: int) -> float:
        if entry not in self._pairs:
            self._pairs[entry] = candidate_pairs(self._points, self._atlas.points(entry))
        return _fit(self._pairs[entry])

    def climb(self, entry: int) -> int:
        """Moves along the route for as long as the next keyframe fits better."""
        for _ in range(LONGEST_CLIMB):
            best = max([entry, *self._atlas.beside(entry)], key=self.fit)
            if best == entry:
                break
            entry = best
        return entry

    def fix(self, entry: int) -> Verification:
        self.fit(entry)
        match = Match(entry, self._pairs[entry].verified(self._geometry))
        axis_s = self._atlas.axis_s
        near = [other for other in self._atlas.beside(entry) if other in self._pairs]
        weights = {other: self.fit(other) ** SHARPNESS + 1e-9 for other in (entry, *near)}
        mean_s = sum(w * float(axis_s[other]) for other, w in weights.items()) / sum(
            weights.values()
        )
        # Few pairs, or neighbours that fit as well, place the walker less exactly.
        flatness = min(1.0, 1 - weights[entry] / sum(weights.values()) + 0.3 * (2 - len(near)))
        spread_s = 0.5 + flatness + 12 / max(match.pairs.inliers, 8)
        beside = sorted((Match(e, self._pairs[e]) for e in near), key=lambda m: -m.pairs.inliers)
        return Verification(match, tuple(beside), mean_s, spread_s)
