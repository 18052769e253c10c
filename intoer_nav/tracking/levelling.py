"""Keeping a tilted camera's pictures level with the route's."""

from itertools import cycle

import numpy as np

from intoer_nav.routes.atlas import Atlas
from intoer_nav.vision.picture import Picture

NEGLIGIBLE_DEG = 5.0
TRIAL_DEG = ((22.0, -22.0), (42.0, -42.0))
TRIAL_HANDICAP = 0.03  # of similarity: a camera is usually worn as it was a moment ago


class Leveller:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._roll_deg = 0.0
        self._searching = True
        self._trials = cycle(TRIAL_DEG)

    def level(self, picture: Picture) -> tuple[Picture, np.ndarray]:
        """The levelled picture and its descriptor."""
        usual_deg = self._roll_deg if abs(self._roll_deg) > NEGLIGIBLE_DEG else 0.0
        rolls = [usual_deg]
        if self._searching:
            trial = next(self._trials)
            rolls += [0.0, trial[usual_deg < 0]] if usual_deg else trial
        pictures = [picture.levelled(roll_deg) for roll_deg in rolls]
        described = [(one, self._atlas.models.describe(one)) for one in pictures]
        return max(described, key=lambda pair: self._fit(*pair)) if rolls[1:] else described[0]

    def learn(self, roll_deg: float | None) -> None:
        """Takes the roll between the last picture and its keyframe; None where nothing matched."""
        if roll_deg is not None:
            self._roll_deg = roll_deg
        self._searching = roll_deg is None

    def _fit(self, picture: Picture, descriptor: np.ndarray) -> float:
        best = self._atlas.similarity(descriptor, self._atlas.index.nearest(descriptor, 1))[0]
        return float(best) - TRIAL_HANDICAP * (picture.roll_deg not in (0.0, self._roll_deg))
