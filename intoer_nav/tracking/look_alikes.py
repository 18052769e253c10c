"""Weighing the place itself against a floor that looks just like it.

Two floors can be the same for several strides, so only new ground counts in the place's favour.
"""

from collections import deque

from intoer_nav.tracking.belief import Belief
from intoer_nav.tracking.observation import VERIFIED_AT, ObservationModel
from intoer_nav.tracking.search import Look, Outcome

LEAST_GROUND_S, MOST_GROUND_S = 0.1, 1.25  # that one view stands for
LONGEST_STALL_S, STALLED_PACE = 3.0, 0.5
WEIGHED_SPOTS = 24
MISSED_PER_S = -3.0  # a log ratio, where things repeat: a look-alike fits only now and then
COLLAPSE = 0.4  # matches that suddenly keep less of their strength suggest a change of floor


class LookAlikes:
    def __init__(self, model: ObservationModel) -> None:
        self._model, self._weighed_s = model, deque[float](maxlen=WEIGHED_SPOTS)
        self._usual_share = self._repetition = 0.0  # of the recent matches
        self._stalled_s = 0.0

    def weigh(self, outcome: Outcome, look: Look, proved: bool) -> Belief:
        belief, here = outcome.belief, outcome.here
        if here is None:
            return belief.weighed(MISSED_PER_S * self._repetition * look.new_s)
        features, self._repetition = here.features, here.features.repetition
        # Repetition warns that look-alikes exist. It cannot show that a walker has changed floors.
        real = self._model.of_real(features._replace(repetition=0) if proved else features)
        # A match that chance could have given shows nothing either way.
        verified = min(1.0, self._model.of_points(features).max() / VERIFIED_AT)

        kept = features.inlier_share / (self._usual_share or features.inlier_share)
        self._usual_share = features.inlier_share / kept ** (1 - look.new_s / 2)
        if kept < COLLAPSE and self._model.of_real(features) < 0 and not look.followed:
            belief = belief.suspecting(1 - (kept / COLLAPSE) ** look.new_s)

        ground_s = min([MOST_GROUND_S, *(abs(outcome.axis_s - s) for s in self._weighed_s)])
        if ground_s >= LEAST_GROUND_S and look.novelty:
            self._weighed_s.append(outcome.axis_s)
            self._stalled_s = 0.0
        else:
            ground_s, self._stalled_s = 0.0, self._stalled_s + look.new_s
        # The estimate can stall for a few strides while parallax shows that the walker goes on.
        if self._stalled_s < LONGEST_STALL_S:
            ground_s = max(ground_s, STALLED_PACE * look.seconds)
        return belief.weighed(ground_s * look.novelty * min(real, real * verified))
