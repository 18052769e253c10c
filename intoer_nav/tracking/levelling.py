"""Making pictures look as the route's do, though the camera is tilted or has another lens."""

import math
from itertools import cycle

import numpy as np

from intoer_nav.network.atlas import Atlas
from intoer_nav.tracking.position import Match
from intoer_nav.tracking.verification import Verification
from intoer_nav.vision.fixtures import Fixtures
from intoer_nav.vision.geometry import candidate_pairs
from intoer_nav.vision.lens import lens_log_zoom
from intoer_nav.vision.picture import AS_IS, Levelling, Picture

# Undoing a lens difference that is not there would move every match along the route.
NEGLIGIBLE_DEG, NEGLIGIBLE_LOG_ZOOM = 5.0, 0.13
TRIAL_DEG = ((22.0, -22.0), (42.0, -42.0))
TRIAL_HANDICAP = 0.03  # of similarity: a camera is usually worn as it was a moment ago
LENS_EVERY_S = 1.9
RIGID_SHARE = 0.6  # of the pairs. Where RANSAC keeps fewer, as with a fisheye, zoom misleads
LENS_LEARNING_RATE = 0.3
LENS_INLIERS = 25
CLEAR_ROLL_INLIERS = 50
MAX_LOG_ZOOM = 0.6


class Leveller:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._roll_deg = self._log_zoom = 0.0
        self._lens_due_s = -math.inf
        self._fixtures, self._searching = Fixtures(), True
        self._trials = cycle(TRIAL_DEG)

    def level(self, time_s: float, image: np.ndarray) -> tuple[Picture, np.ndarray]:
        """The levelled picture and its descriptor."""
        picture = self._fixtures.masked(time_s, Picture.of(image))
        usual = Levelling(
            self._roll_deg if abs(self._roll_deg) > NEGLIGIBLE_DEG else 0.0,
            self._log_zoom if abs(self._log_zoom) > NEGLIGIBLE_LOG_ZOOM else 0.0,
        )
        pictures = [picture.levelled(one) for one in (usual, *self._others(usual))]
        described = [(one, self._atlas.models.describe(one)) for one in pictures]
        if len(described) == 1:
            return described[0]
        fits = [self._best_similarity(descriptor) for _, descriptor in described]
        fits[0] += TRIAL_HANDICAP
        return described[int(np.argmax(fits))]

    def learn(self, time_s: float, verified: Verification | None, sure: bool) -> None:
        """Takes each frame's best verified match."""
        self._searching = verified is None and not sure
        if verified is None:
            return
        match = verified.match
        # Matching favours the roll it was given, so faint matches alone would let it run away.
        faintness = max(0.0, 1 - match.pairs.inliers / CLEAR_ROLL_INLIERS)
        self._roll_deg = match.pairs.roll_deg * (1 - 0.5 * faintness)
        enough = max(LENS_INLIERS, RIGID_SHARE * verified.fit)
        if match.pairs.inliers >= enough and time_s >= self._lens_due_s:
            self._lens_due_s = time_s + LENS_EVERY_S
            self._learn_lens(match)

    def _others(self, usual: Levelling) -> list[Levelling]:
        if not self._searching:
            return []
        trials = [Levelling(roll_deg, usual.log_zoom) for roll_deg in next(self._trials)]
        return trials if usual == AS_IS else [AS_IS, trials[usual.roll_deg < 0]]

    def _learn_lens(self, match: Match) -> None:
        beside = self._atlas.beside(match.entry)
        if not beside:
            return
        step = candidate_pairs(self._atlas.points(beside[-1]), match.pairs.reference)
        if (log_zoom := lens_log_zoom(match.pairs, step)) is None:
            return
        error = log_zoom - self._log_zoom
        # Where one step zooms a lot, a small error in steps is a large one in zoom.
        moved = self._log_zoom + error * LENS_LEARNING_RATE / (1 + (step.log_zoom / 0.07) ** 2)
        self._log_zoom = max(-MAX_LOG_ZOOM, min(MAX_LOG_ZOOM, moved))

    def _best_similarity(self, descriptor: np.ndarray) -> float:
        return float(
            self._atlas.similarity(descriptor, self._atlas.index.nearest(descriptor, 1))[0]
        )
