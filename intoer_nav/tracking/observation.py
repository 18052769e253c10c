"""The observation model: how much likelier a view is at a place than nowhere, or at a look-alike.

`models/observation` fits its coefficients. Every result is the log of a likelihood ratio.
"""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from intoer_nav.errors import ModelError
from intoer_nav.vision.geometry import Correspondence
from intoer_nav.vision.models import BUNDLED

OBSERVATION_FILE = "observation.json"
# One view is never proof: these floors under the classes' probabilities bound what points give.
LEAST_RELATED, LEAST_UNRELATED = 0.01, 0.004
LEAST_OF_DESCRIPTOR, MOST_OF_DESCRIPTOR = -2.5, 1.5
VERIFIED_AT = 2.0  # points that give this much are no chance match
REAL_RANGE = (-0.8, 3.1)
# A route may pass one spot twice, so a decoy that fits better than this shows nothing more.
MOST_DECOY_PAIRS, MOST_DECOY_VOTES, DECOY_LIKENESS = 40, 25, (0.48, 0.7)


class Features(NamedTuple):
    """Night gives few pairs, and poor ones. A look-alike gives good pairs, but too few.

    The decoy is a distant keyframe of the same route. In a plain corridor it fits a little too,
    and what repeats along a hallway is likely to repeat on the next floor.
    """

    log_points: float
    log_inliers: float
    log_votes: float
    inlier_share: float
    mutual_share: float
    likeness: float
    log_decoy_pairs: float
    log_decoy_votes: float
    repetition: float  # the decoy's likeness, from 0 to 1

    @staticmethod
    def of(verified: Correspondence, decoy: Correspondence | None) -> "Features":
        points, mutual = max(len(verified.query), 1), verified.unsifted
        chance = (
            (decoy.inliers, decoy.unsifted.votes, decoy.unsifted.likeness) if decoy else (0, 0, 0)
        )
        return Features(
            _log(points),
            _log(verified.inliers),
            _log(mutual.votes),
            verified.inliers / points,
            mutual.inliers / points,
            (verified if verified.inliers else mutual).likeness,
            _log(min(chance[0], MOST_DECOY_PAIRS)),
            _log(min(chance[1], MOST_DECOY_VOTES)),
            float(np.interp(chance[2], DECOY_LIKENESS, (0, 1))),
        )


@dataclass(frozen=True, eq=False)
class ObservationModel:
    """Logistic models. Each row has a coefficient for every feature, then a constant.

    Results are for a clear, a faint and a hidden place. What hides one looks like anything else.
    """

    descriptor: np.ndarray  # a row for clear and one for faint, each against unrelated
    points: np.ndarray  # the same
    unmatched: np.ndarray  # the two results for a place whose points do not match
    real: np.ndarray  # one row: the place itself against a look-alike

    @staticmethod
    @cache
    def load(path: Path = BUNDLED / OBSERVATION_FILE) -> "ObservationModel":
        try:
            arrays = json.loads(path.read_text())
            return ObservationModel(**{name: np.array(arrays[name], float) for name in arrays})
        except (OSError, ValueError, TypeError) as error:
            raise ModelError(f"{path} is missing or is not an observation model.") from error

    def of_descriptor(self, resemblance: np.ndarray) -> np.ndarray:
        """A row for each place."""
        results = np.outer(resemblance, self.descriptor[:, 0]) + self.descriptor[:, 1]
        return np.column_stack([results.clip(LEAST_OF_DESCRIPTOR), np.zeros(len(results))])

    def of_points(self, features: Features | None) -> np.ndarray:
        """Takes None for a place that no match is near."""
        results = self.unmatched
        if features:
            odds = np.exp(self.points @ (*features, 1))
            total = odds.sum() + 1
            fitted = np.log((odds + LEAST_RELATED * total) / (1 + LEAST_UNRELATED * total))
            results = np.maximum(results, fitted)
        return np.array([*results, 0])

    def verifies(self, features: Features) -> bool:
        return bool(self.of_points(features).max() > VERIFIED_AT)

    def of_real(self, features: Features) -> float:
        return min(max(float(self.real @ (*features, 1)), REAL_RANGE[0]), REAL_RANGE[1])


def _log(count: int) -> float:
    return math.log(count + 4)
