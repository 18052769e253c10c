"""One frame's search: retrieve, verify the places worth verifying, and weigh the belief."""

import math
from dataclasses import dataclass

import numpy as np

from intoer_nav.network.atlas import Atlas
from intoer_nav.tracking.belief import SAME_PLACE_S, Belief
from intoer_nav.tracking.observation import MOST_OF_DESCRIPTOR, ObservationModel
from intoer_nav.tracking.position import Sighting
from intoer_nav.tracking.resemblance import Resemblance
from intoer_nav.tracking.transitions import PACES
from intoer_nav.tracking.verification import Verification, Verifier
from intoer_nav.vision.coherence import MIN_PAIRS
from intoer_nav.vision.descriptor import with_pitches
from intoer_nav.vision.features import Points
from intoer_nav.vision.geometry import Geometry

SHORTLIST, MOST_VERIFIED = 10, 4
WORTH_VERIFYING = 0.005  # a place's probability
ARRIVAL_CHANCE = 0.001  # a second, at any one place
# It is this many times more on switching on, and again near a route's start.
START_FACTOR, OPENING_S = 10, 5.0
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
        self._is_opening = atlas.axis_s - atlas.start_s[atlas.route_number] <= OPENING_S
        self._openings = np.flatnonzero(self._is_opening)
        self._resemblance, self._was_verified = Resemblance(atlas), False
        self.only_route: int | None = None

    def run(self, belief: Belief, look: Look, sure: bool) -> Outcome:
        queries = with_pitches(look.descriptor)
        shortlist = self._atlas.shortlist(queries, SHORTLIST, self.only_route)
        candidates = shortlist if sure else np.append(shortlist, self._likeliest_opening(queries))
        starts = self._is_opening[candidates] + int(not len(belief.cells))
        chances = ARRIVAL_CHANCE * look.seconds * START_FACTOR**starts
        belief = belief.admitting(self._atlas.axis_s[candidates], chances).pruned()
        belief = belief.observed(self._of_descriptor(belief.axis_s, look))

        tried = self._verify(belief, look.points, shortlist, sure)
        belief = belief.observed(self._of_points(belief.axis_s, tried, look)[..., None])
        self._was_verified = self._model.verifies(tried[0].features)

        axis_s = belief.peaks(1)[0].axis_s
        near = [one for one in tried if abs(one.axis_s - axis_s) <= SAME_PLACE_S and one.is_matched]
        here = max(near, key=lambda one: one.fit, default=None)
        better = (one for one in tried if one.fit > OUTDONE * (here.fit if here else 0))
        outdone = any(self._model.verifies(one.features) for one in better)
        matches = sorted((one.match for one in tried), key=lambda match: -match.pairs.inliers)
        sighting = Sighting(look.descriptor, shortlist, look.points, tuple(matches))
        verified = here is not None and self._model.verifies(here.features)
        return Outcome(belief, sighting, axis_s, here, verified, outdone)

    def _likeliest_opening(self, queries: np.ndarray) -> np.ndarray:
        entries = self._openings
        if self.only_route is not None:
            entries = entries[self._atlas.route_number[entries] == self.only_route]
        return entries[self._atlas.similarity(queries, entries).argmax()]

    def _verify(
        self, belief: Belief, points: Points, shortlist: np.ndarray, sure: bool
    ) -> list[Verification]:
        """The expected place first, then as many others as the doubt calls for."""
        atlas, tried = self._atlas, list[Verification]()
        verifier = Verifier(atlas, self._geometry, points)

        # A rival must not win or lose by dropping off the shortlist.
        for peak in belief.peaks(MOST_VERIFIED, WORTH_VERIFYING):
            expected_s = peak.axis_s if sure and not tried else None
            tried.append(verifier.verify(atlas.nearest_entry(peak.axis_s), expected_s))
        others = shortlist.tolist()
        if sure and self._model.verifies(tried[0].features):
            others = others[:1]
        elif not sure and tried[0].is_matched:
            twins = atlas.twins(tried[0].match.entry)
            others[1:1] = [e for e in twins if self.only_route in (None, atlas.route_number[e])][:1]
        places_s = [one.axis_s for one in tried]
        for entry in others:
            is_new = all(abs(atlas.axis_s[entry] - other_s) > SAME_PLACE_S for other_s in places_s)
            if is_new and len(places_s) < MOST_VERIFIED:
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
            askew = 0.5 * ((axis_s[:, None] - one.axis_s) / one.spread_s) ** 2
            at_match = look.counted(self._model.of_points(one.features))
            log_ratios = np.maximum(log_ratios, at_match - look.seconds * (beaten + askew))
        return log_ratios
