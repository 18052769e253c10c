"""One frame's search: retrieve, verify the keyframes worth verifying, and update the belief."""

from dataclasses import dataclass

import numpy as np

from intoer_nav.routes.atlas import Atlas
from intoer_nav.tracking.belief import Belief, bell
from intoer_nav.tracking.fixes import SAME_PLACE_S, Fix, Verifier
from intoer_nav.tracking.position import Sighting
from intoer_nav.vision.features import Points
from intoer_nav.vision.geometry import Geometry

SHORTLIST = 10
JUMP_CHANCE_PER_S = 2e-3
APPEARANCE_WEIGHT = 1.5  # log odds for each standard deviation of similarity, each second
CLEAR_INLIERS = 40


@dataclass(frozen=True, eq=False)
class Finding:
    sighting: Sighting
    axis_s: float
    here: tuple[Fix, ...]  # verified fixes that agree with `axis_s`, best first
    rival: Fix | None  # the best verified fix somewhere else


class Search:
    def __init__(self, atlas: Atlas, geometry: Geometry) -> None:
        self._atlas, self._verifier = atlas, Verifier(atlas, geometry)
        self.belief = Belief()
        self.only_route: int | None = None

    def run(self, descriptor: np.ndarray, points: Points, weight_s: float, sure: bool) -> Finding:
        """`weight_s` is the walking time that this frame stands for, up to a second."""
        atlas, belief = self._atlas, self.belief
        shortlist = atlas.shortlist(descriptor, SHORTLIST, self.only_route)
        belief.admit(atlas.axis_s[shortlist], JUMP_CHANCE_PER_S * weight_s)
        entries = atlas.around(belief.axis_s)
        standing_out = atlas.standard_scores(descriptor, entries)
        scores = np.interp(belief.axis_s, atlas.axis_s[entries], standing_out)
        belief.observe(np.exp(APPEARANCE_WEIGHT * weight_s * scores) * atlas.covers(belief.axis_s))

        fixes = self._verify(points, shortlist, dict(zip(entries.tolist(), standing_out)), sure)
        verified = [fix for fix in fixes if fix.is_verified]
        belief.observe(self._geometric_likelihood(verified) ** max(weight_s, 0.5))
        belief.prune()

        axis_s = belief.peak_s()
        return Finding(
            Sighting(descriptor, shortlist, points, tuple(fix.match for fix in fixes)),
            axis_s,
            tuple(fix for fix in verified if abs(fix.axis_s - axis_s) <= 1 + fix.spread_s),
            next((fix for fix in verified if not fix.is_near(axis_s)), None),
        )

    def _verify(
        self, points: Points, shortlist: np.ndarray, scores: dict[int, float], sure: bool
    ) -> list[Fix]:
        """The expected place first, then as many others as the doubt calls for. Best first."""
        atlas, fixes = self._atlas, dict[int, Fix]()

        def verify(entry: int) -> Fix:
            if entry not in fixes:
                fixes[entry] = self._verifier.fix(points, entry)
            return fixes[entry]

        expected_s = self.belief.peak_s()
        local = [entry for entry in scores if abs(atlas.axis_s[entry] - expected_s) <= SAME_PLACE_S]
        local.sort(key=lambda e: abs(atlas.axis_s[e] - expected_s) - 2 * scores[e])
        for entry in local[:3]:
            best = max(map(verify, [entry, *fixes]), key=lambda fix: fix.inliers)
            if best.inliers >= CLEAR_INLIERS:
                break

        bar = max((scores[entry] for entry in local), default=0.0)
        holding = sure and any(fix.is_verified for fix in fixes.values())
        tried_s = [expected_s]
        for entry in shortlist.tolist():
            if len(tried_s) > 3 or (holding and scores.get(entry, 0) < bar - 0.1):
                break
            if np.abs(atlas.axis_s[entry] - tried_s).min() > SAME_PLACE_S:
                tried_s.append(verify(entry).axis_s)

        best = max(fixes.values(), key=lambda fix: fix.inliers)
        if abs(best.axis_s - atlas.axis_s[best.match.entry]) > 0.9:
            verify(atlas.nearest_entry(best.axis_s))
        return sorted(fixes.values(), key=lambda fix: -fix.inliers)

    def _geometric_likelihood(self, verified: list[Fix]) -> np.ndarray:
        axis_s = self.belief.axis_s
        likelihood = np.ones(len(axis_s))
        for fix in verified:
            support = (fix.inliers / 5) ** 3 * bell((axis_s - fix.axis_s) / fix.spread_s)
            likelihood = np.maximum(likelihood, support)
        return likelihood
