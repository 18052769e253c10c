"""Comparing a frame's points with a place on a route."""

import math
from dataclasses import dataclass

import numpy as np

from intoer_nav.network.atlas import Atlas
from intoer_nav.tracking.observation import Features
from intoer_nav.tracking.position import Match
from intoer_nav.vision.coherence import MIN_PAIRS
from intoer_nav.vision.features import Points
from intoer_nav.vision.geometry import Correspondence, Geometry, candidate_pairs

ZOOM_PENALTY = 0.6  # distant scenery matches from far away, but at another size
STRONG_SHARE = 0.2  # of the points, as inliers
SHARPNESS = 4
SPREAD = 1.5


@dataclass(frozen=True, eq=False)
class Verification:
    match: Match  # with the keyframe that fits best, after RANSAC
    beside: tuple[Match, ...]  # with the keyframes around it, before RANSAC
    axis_s: float  # where the walker is if the match is true
    spread_s: float
    fit: float  # the pairs, discounted for a change of size
    features: Features
    is_plain: bool  # so strong, where it was expected, that less was checked

    @property
    def is_matched(self) -> bool:
        return self.match.pairs.inliers >= MIN_PAIRS


class Verifier:
    """For one frame's points."""

    def __init__(self, atlas: Atlas, geometry: Geometry, points: Points) -> None:
        self._atlas, self._geometry, self._points = atlas, geometry, points
        self._pairs: dict[int, Correspondence] = {}

    def verify(self, entry: int, expected_s: float | None = None) -> Verification:
        """Against this keyframe or a neighbour, whichever fits best.

        `expected_s` is where a confirmed walker should be. A strong match there needs less work.
        """
        atlas, plain = self._atlas, False
        beside = atlas.beside(entry) if self.fit(entry) else []
        if expected_s is not None and self.fit(entry) >= STRONG_SHARE * 1.5 * len(self._points):
            plain, beside = (
                True,
                sorted(beside, key=lambda e: abs(atlas.axis_s[e] - expected_s))[:1],
            )
        entry = max([entry, *beside], key=self.fit)
        pairs = self._pairs[entry].verified(self._geometry)
        near = [other for other in atlas.beside(entry) if other in self._pairs]
        places_s = atlas.axis_s[[entry, *near]]
        weights = np.array([self.fit(other) + 1 for other in (entry, *near)]) ** SHARPNESS
        weights /= weights.sum()
        # Few pairs, neighbours that fit as well and sparse keyframes place the walker less exactly.
        spread_s = SPREAD - weights[0] + MIN_PAIRS / max(pairs.inliers, MIN_PAIRS)
        spread_s *= np.abs(places_s - places_s[0]).max(initial=1) ** 0.5
        decoy = None if plain else self._paired(atlas.decoy(entry))
        matches = sorted((Match(e, self._pairs[e]) for e in near), key=lambda m: -m.pairs.inliers)
        return Verification(
            Match(entry, pairs),
            tuple(matches),
            float(weights @ places_s),
            float(spread_s),
            self.fit(entry),
            Features.of(pairs, decoy),
            plain,
        )

    def _paired(self, entry: int) -> Correspondence:
        if entry not in self._pairs:
            self._pairs[entry] = candidate_pairs(self._points, self._atlas.points(entry))
        return self._pairs[entry]

    def fit(self, entry: int) -> float:
        pairs = self._paired(entry)
        return pairs.inliers * math.exp(-ZOOM_PENALTY * abs(pairs.unexpected_log_zoom))
