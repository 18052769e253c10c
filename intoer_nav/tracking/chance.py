"""In a street of like houses every place matches a little, and only more than that counts."""

import math

import numpy as np

from intoer_nav.tracking.observation import Features, ObservationModel
from intoer_nav.tracking.verification import Verification

MOST_BY_CHANCE = 3.0  # in log pairs, about 16: unrelated scenery seldom gives more
REMEMBERED_S = 3.0
DISTINCTNESS = 8


class ChanceLevel:
    def __init__(self, model: ObservationModel) -> None:
        self._model, self._log_pairs = model, MOST_BY_CHANCE

    def learn(self, tried: Verification, seconds: float) -> None:
        """From the decoy. A plain match was not compared with one."""
        if not tried.is_plain:
            kept = math.exp(-seconds / REMEMBERED_S)
            self._log_pairs = kept * self._log_pairs + (1 - kept) * tried.features.log_decoy_pairs

    def of_points(self, features: Features) -> np.ndarray:
        results = self._model.of_points(features)
        if self._log_pairs <= MOST_BY_CHANCE:
            return results
        level = max(self._log_pairs, features.log_decoy_pairs)
        most = np.maximum(
            DISTINCTNESS * (features.log_inliers - level), self._model.of_points(None)
        )
        return np.minimum(results, most)
