"""One frame's search: retrieve, verify the places worth verifying, and weigh the belief."""

import math
from dataclasses import dataclass

import numpy as np

from intoer_nav.network.atlas import Atlas
from intoer_nav.tracking.belief import SAME_PLACE_S, Belief
from intoer_nav.tracking.chance import ChanceLevel
from intoer_nav.tracking.leads import Leads
from intoer_nav.tracking.observation import MOST_OF_DESCRIPTOR, ObservationModel
from intoer_nav.tracking.position import Sighting
from intoer_nav.tracking.resemblance import Resemblance
from intoer_nav.tracking.transitions import PACES
from intoer_nav.tracking.verification import STRONG_SHARE, Verification, Verifier
from intoer_nav.vision.coherence import MIN_PAIRS
from intoer_nav.vision.descriptor import with_pitches
from intoer_nav.vision.features import Points
from intoer_nav.vision.geometry import Geometry

SHORTLIST, MOST_VERIFIED = 10, 4
WORTH_VERIFYING = 0.005  # a place's probability
# A view is taken at one place, so the best match explains the others away, unless they nearly tie.
TIE, OUTDONE_POWER, OUTDONE = 1.15, 3, 2.0


@dataclass(frozen=True, eq=False)
class Look:
    descriptor: np.ndarray
    points: Points
    seconds: float  # that it stands for, at most one
    novelty: float  # the share of it that was not seen before
    followed: bool  # odometry has kept the walker on the route since the last look

    @property
    def new_s(self) -> float:
        return self.seconds * self.novelty

    def counted(self, log_ratios: np.ndarray) -> np.ndarray:
        """A view counts against a place while it lasts, but for one only as far as it is new."""
        return log_ratios * np.where(log_ratios > 0, self.new_s, self.seconds)


@dataclass(frozen=True, eq=False)
class Outcome:
    belief: Belief
    sighting: Sighting
    axis_s: float  # the best place
    here: Verification | None  # the match there
    verified: bool  # that match is no chance one
    outdone: bool  # another place matched far better


class Search:
    def __init__(self, atlas: Atlas, geometry: Geometry, model: ObservationModel) -> None:
        self._atlas, self._geometry, self._model = atlas, geometry, model
        self._resemblance, self._was_verified = Resemblance(atlas), False
        self.leads, self._chance = Leads(atlas), ChanceLevel(model)
        self._strong_walk: int | None = None  # the one that last matched strongly

    def run(self, belief: Belief, look: Look, sure: bool) -> Outcome:
        queries = with_pitches(look.descriptor)
        shortlist = self._atlas.shortlist(queries, SHORTLIST)
        extra = [] if sure else self.leads.worth_verifying(queries)
        candidates = np.array(
            [*shortlist, *extra, *([] if sure else [self.leads.opening(queries)])]
        )
        chances = look.seconds * self.leads.arrival_chances(candidates, not len(belief.cells))
        belief = belief.admitting(self._atlas.axis_s[candidates], chances).pruned()
        belief = belief.observed(self._of_descriptor(belief.axis_s, look))

        tried = self._verify(belief, look.points, queries, shortlist, extra, sure)
        best = max(tried, key=lambda one: one.fit)
        self.leads.promising = [best.match.entry] * self._model.verifies(best.features)
        self._chance.learn(tried[0], look.seconds)
        belief = belief.observed(self._of_points(belief.axis_s, tried, look)[..., None])
        self._was_verified = self._model.verifies(tried[0].features)

        network = self._atlas.network
        axis_s = belief.peaks(network, 1)[0].axis_s
        apart_s = np.abs(network.apart_s(np.array([one.axis_s for one in tried]), axis_s))
        near = [one for one, gap_s in zip(tried, apart_s) if gap_s <= SAME_PLACE_S]
        here = max((one for one in near if one.is_matched), key=lambda one: one.fit, default=None)
        strong = here and here.features.inlier_share >= STRONG_SHARE
        self._strong_walk = int(self._atlas.walk[here.match.entry]) if here and strong else None
        better = (one for one in tried if one.fit > OUTDONE * (here.fit if here else 0))
        outdone = any(self._model.verifies(one.features) for one in better)
        matches = sorted((one.match for one in tried), key=lambda match: -match.pairs.inliers)
        sighting = Sighting(look.descriptor, shortlist, look.points, tuple(matches))
        verified = here is not None and self._model.verifies(here.features)
        return Outcome(belief, sighting, axis_s, here, verified, outdone)

    def _appearance(self, axis_s: float, queries: np.ndarray) -> int:
        """Of the walks over a spot, the one that has been matching well, or else the most alike."""
        by_walk = self._atlas.appearances(axis_s)
        if self._strong_walk in by_walk:
            return by_walk[self._strong_walk]
        entries = np.array(list(by_walk.values()))
        if len(entries) == 1:
            return int(entries[0])
        return int(entries[self._atlas.similarity(queries, entries).argmax()])

    def _verify(
        self,
        belief: Belief,
        points: Points,
        queries: np.ndarray,
        shortlist: np.ndarray,
        extra: list[int],
        sure: bool,
    ) -> list[Verification]:
        """The expected place first, then as many others as the doubt calls for."""
        atlas, tried = self._atlas, list[Verification]()
        verifier = Verifier(atlas, self._geometry, points)

        # A rival must not win or lose by dropping off the shortlist.
        for peak in belief.peaks(atlas.network, MOST_VERIFIED, WORTH_VERIFYING):
            expected_s = peak.axis_s if sure and not tried else None
            for axis_s in atlas.network.branches_s(peak.axis_s):
                tried.append(verifier.verify(self._appearance(axis_s, queries), expected_s))
        others = shortlist.tolist()
        if sure and self._model.verifies(tried[0].features):
            others = others[:1]
        elif not sure and tried[0].is_matched:
            others[1:1] = atlas.twins(tried[0].match.entry)[:1]
        places_s = [one.axis_s for one in tried]
        for entry in (*others, *extra):
            if len(places_s) >= MOST_VERIFIED and entry not in extra:
                continue
            apart_s = atlas.network.apart_s(np.array(places_s), atlas.axis_s[entry])
            if (np.abs(apart_s) > SAME_PLACE_S).all():
                places_s.append(atlas.axis_s[entry])
                if verifier.fit(entry) > max(MIN_PAIRS, *(one.fit / 3 for one in tried)):
                    tried.append(verifier.verify(entry))
        return tried

    def _of_descriptor(self, axis_s: np.ndarray, look: Look) -> np.ndarray:
        """[cell, sight, pace]. One keyframe can resemble a whole street, so slow earns less."""
        resemblance = self._resemblance.at(axis_s, look.descriptor, look.new_s)
        most = MOST_OF_DESCRIPTOR * look.new_s * np.minimum(1, np.abs(PACES) + self._was_verified)
        return np.minimum(look.counted(self._model.of_descriptor(resemblance))[..., None], most)

    def _of_points(self, axis_s: np.ndarray, tried: list[Verification], look: Look) -> np.ndarray:
        """[cell, sight]. Away from every match, the points count as not having matched."""
        log_ratios, best_fit = look.counted(self._model.of_points(None)), max(v.fit for v in tried)
        for one in tried:
            beaten = OUTDONE_POWER * max(0, math.log((best_fit + 9) / (one.fit + 9) / TIE))
            apart_s = self._atlas.network.along_s(axis_s, one.axis_s)
            askew = 0.5 * (apart_s[:, None] / one.spread_s) ** 2
            at_match = look.counted(self._chance.of_points(one.features))
            log_ratios = np.maximum(log_ratios, at_match - look.seconds * (beaten + askew))
        return log_ratios
