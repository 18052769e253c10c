"""One frame's search: retrieve, verify the keyframes worth verifying, and update the belief."""

import math
from dataclasses import dataclass

import numpy as np

from intoer_nav.network.atlas import Atlas
from intoer_nav.tracking.belief import Belief, bell
from intoer_nav.tracking.chance import Chance
from intoer_nav.tracking.fixes import VERIFIED_INLIERS, Verification, Verifier
from intoer_nav.tracking.motion import Motion
from intoer_nav.tracking.position import Sighting
from intoer_nav.tracking.trust import weight_of
from intoer_nav.vision.descriptor import with_pitches
from intoer_nav.vision.features import Points
from intoer_nav.vision.geometry import Geometry

SHORTLIST = 10
JUMP_CHANCE_PER_S = 4e-4
APPEARANCE_WEIGHT = 0.9  # log odds for each standard deviation of similarity, each second
CLEAR_INLIERS = 35
MOST_RIVALS = 4
OPENING_S = 5.0
APART_S, SAME_PLACE_S = 3.0, 4.5


@dataclass(frozen=True, eq=False)
class SearchResult:
    sighting: Sighting
    axis_s: float
    belief: float  # the share of it that lies near `axis_s`
    here: Verification | None  # the verified fix that agrees with `axis_s`
    rivals: tuple[Verification, ...]  # verified fixes elsewhere, best first

    @property
    def rival(self) -> Verification | None:
        return self.rivals[0] if self.rivals else None


class Search:
    def __init__(self, atlas: Atlas, geometry: Geometry) -> None:
        self._atlas, self._geometry = atlas, geometry
        self._belief = Belief()
        from_start_s = atlas.axis_s - atlas.start_s[atlas.route_number]
        self._openings = np.flatnonzero(from_start_s <= OPENING_S)
        self._chance = Chance()
        self._only_route: int | None = None
        self.hint_s: float | None = None  # where odometry expects the next frame

    def limit_to(self, route: int | None) -> None:
        self._only_route = route
        if route is not None:
            self._belief.keep(self._atlas.route_at(self._belief.axis_s) == route)

    def run(
        self, descriptor: np.ndarray, points: Points, elapsed_s: float, motion: Motion, sure: bool
    ) -> SearchResult:
        atlas, belief = self._atlas, self._belief
        belief.walk(elapsed_s, motion.likely_pace)
        hint_s, self.hint_s = self.hint_s, None
        if hint_s is not None and self._only_route in (None, atlas.route_at(np.array(hint_s))):
            belief.admit(np.array([hint_s]), 1.0)

        # A frame counts for the time since the last, and for less if the view has not changed.
        weight_s = min(elapsed_s, 1.0) * max(motion.novelty, 0.3)
        queries = with_pitches(descriptor)
        shortlist = atlas.shortlist(queries, SHORTLIST, self._only_route)
        candidates = shortlist if sure else np.append(self._likeliest_opening(queries), shortlist)
        belief.admit(atlas.axis_s[candidates], JUMP_CHANCE_PER_S * weight_s)
        belief.keep(atlas.route_at(belief.axis_s) >= 0)
        entries = atlas.around(belief.axis_s)
        standing_out = atlas.standard_scores(queries, entries)
        scores = np.interp(belief.axis_s, atlas.axis_s[entries], standing_out)
        belief.observe(np.exp(APPEARANCE_WEIGHT * weight_s * scores))

        verifier = Verifier(atlas, self._geometry, points)
        fixes = self._verify(verifier, candidates, dict(zip(entries.tolist(), standing_out)), sure)
        verified = self._chance.beaten_by(fixes, elapsed_s, sure)
        belief.admit(np.array([fix.axis_s for fix in verified]), JUMP_CHANCE_PER_S * weight_s)
        belief.observe(self._geometric_likelihood(verified) ** min(max(elapsed_s, 0.5), 1))
        belief.prune()

        axis_s = belief.peak_s()
        return SearchResult(
            Sighting(descriptor, shortlist, points, tuple(fix.match for fix in fixes)),
            axis_s,
            belief.share_within(axis_s, APART_S),
            next((fix for fix in verified if abs(fix.axis_s - axis_s) <= 1 + fix.spread_s), None),
            tuple(f for f in fixes if f.is_verified and abs(f.axis_s - axis_s) > SAME_PLACE_S),
        )

    def _likeliest_opening(self, queries: np.ndarray) -> np.ndarray:
        """Walks mostly begin where a route does, so try there even if retrieval would not."""
        entries = self._openings
        if self._only_route is not None:
            entries = entries[self._atlas.route_number[entries] == self._only_route]
        return entries[self._atlas.similarity(queries, entries).argmax()]

    def _verify(
        self, verifier: Verifier, candidates: np.ndarray, scores: dict[int, float], sure: bool
    ) -> list[Verification]:
        """The expected place first, then as many others as the doubt calls for. Best first."""
        axis_s, expected_s = self._atlas.axis_s, self._belief.peak_s()
        nearest = self._atlas.nearest_entry(expected_s)
        local = [e for e in scores if e == nearest or abs(axis_s[e] - expected_s) <= SAME_PLACE_S]
        start = min(local, key=lambda entry: abs(axis_s[entry] - expected_s) - 2 * scores[entry])
        fixes = [verifier.fix(verifier.climb(start))]

        holding = sure and fixes[0].strength >= max(CLEAR_INLIERS, 2.5 * self._chance.inliers)
        least_score = scores[start] - 0.1 if holding else -np.inf
        others = [entry for entry in candidates.tolist() if scores[entry] >= least_score]
        if not holding:  # a rival must not win or lose by dropping off the shortlist
            others = [
                self._atlas.nearest_entry(s) for s in self._belief.second_peak_s(APART_S)
            ] + others
        for entry in others:
            if len(fixes) <= MOST_RIVALS:
                self._try_rival(verifier, entry, fixes)
        best = max(fixes, key=lambda fix: fix.inliers)
        if not sure and best.is_verified:
            twins = self._atlas.twins(best.match.entry)
            allowed = [e for e in twins if self._only_route in (None, self._atlas.route_number[e])]
            for entry in allowed[:1]:
                self._try_rival(verifier, entry, fixes)
        return sorted({fix.match.entry: fix for fix in fixes}.values(), key=lambda f: -f.inliers)

    def _try_rival(self, verifier: Verifier, entry: int, fixes: list[Verification]) -> None:
        if all(abs(self._atlas.axis_s[entry] - fix.axis_s) > APART_S for fix in fixes):
            bar = max(VERIFIED_INLIERS, 0.6 * max(verifier.fit(fix.match.entry) for fix in fixes))
            fixes.append(
                verifier.fix(verifier.climb(entry) if verifier.fit(entry) > bar else entry)
            )

    def _geometric_likelihood(self, verified: list[Verification]) -> np.ndarray:
        axis_s = self._belief.axis_s
        likelihood = np.ones(len(axis_s))
        for fix in verified:
            odds = (fix.inliers / 5) ** 2.5 * math.exp(0.5 * min(weight_of(fix, rival_share=0), 3))
            support = odds * bell((axis_s - fix.axis_s) / fix.spread_s)
            likelihood = np.maximum(likelihood, support)
        return likelihood
