"""Reading a position from the belief: confirmed, uncertain or lost, and every plausible place."""

import math
from dataclasses import replace

import numpy as np

from intoer_nav.network.atlas import Atlas
from intoer_nav.tracking.belief import SAME_PLACE_S, Belief, Peak
from intoer_nav.tracking.position import Doubt, Hypothesis, Position, State
from intoer_nav.tracking.search import Outcome
from intoer_nav.tracking.transitions import (
    NOWHERE,
    PACES,
    SIGHT_RATES,
    SPREAD_S,
    STANDING_PACE,
    Sight,
)

CONFIRMED_AT = 0.9
# A look-alike goes on fitting, so that mistake would last. Its chance must first fall very low,
# and again after a loss or a lift. Once it has, a few poor strides are no reason for silence.
ALIKE_TO_PROVE, ALIKE_TO_HOLD, ALIKE_TO_DISPROVE = 1e-4, 0.02, 0.95
PLAUSIBLE, MOST_HYPOTHESES = 0.02, 4
FITS_AT = 0.2  # the probability of being at a place or at its look-alike
FORGIVEN_S, FIX_HOLDS_S = 1.1, 1.5  # out of sight: at a look, and between looks
UNCERTAIN_FOR_S, PROOF_LASTS_S = 8.0, 12.0


class Confidence:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas, self._last = atlas, Position(-math.inf)  # as of the last look
        self._peaks: list[Peak] = []
        self.proved, self._confirmed_axis_s = False, 0.0
        self._confirmed_s = self._verified_s = -math.inf
        self._fitted_s = (
            self._seen_s
        ) = -math.inf  # when any place last fitted, and the best was seen
        self._anchored_s = -math.inf  # when last confirmed, or followed on from there by odometry
        self._hopeful_s = -math.inf  # when the present spell of doubt began

    @property
    def state(self) -> State:
        return self._last.state

    def resume(self, time_s: float) -> None:
        """The belief has been put back to one that was confirmed."""
        self.proved, self._anchored_s, self._verified_s = True, time_s, time_s

    def judge(self, belief: Belief, time_s: float, outcome: Outcome, followed: bool) -> Position:
        """`followed` is true while odometry keeps the walker on the route."""
        self._peaks = best, *others = belief.peaks(self._atlas.network, MOST_HYPOTHESES, PLAUSIBLE)
        rivals = [peak for peak in others if peak.mass > FITS_AT * best.mass]
        fits = sum(peak.in_sight for peak in (best, *rivals)) >= FITS_AT
        if followed and self._last.doubt is Doubt.COASTING:
            self._anchored_s = self._hopeful_s = time_s
        standing_sure = (
            self.state is State.CONFIRMED and abs(best.pace) < STANDING_PACE and outcome.here
        )
        recent = time_s - self._anchored_s <= UNCERTAIN_FOR_S
        unbroken = recent or time_s - self._fitted_s <= UNCERTAIN_FOR_S
        self.proved &= unbroken and time_s - self._anchored_s <= PROOF_LASTS_S
        self.proved &= best.alike < ALIKE_TO_DISPROVE
        if fits:
            self._hopeful_s = self._hopeful_s if unbroken else time_s
            self._fitted_s = time_s
        if best.in_sight > best.mass / 2:
            self._seen_s = time_s
        if outcome.verified or standing_sure:
            self._verified_s = time_s
        position = Position(time_s, State.UNCERTAIN, pace=abs(best.pace))
        if self._confirms(best, time_s) and not outcome.outdone:
            position = replace(position, state=State.CONFIRMED)
            self.proved, self._confirmed_axis_s = True, best.axis_s
            self._confirmed_s = self._anchored_s = self._hopeful_s = time_s
        elif recent and self._follows(best, time_s):
            position = replace(position, doubt=Doubt.COASTING)
        elif not fits:
            position = replace(position, state=State.LOST)
        elif rivals:
            rival = self._atlas.locate(rivals[0].axis_s)[0]
            position = replace(position, doubt=Doubt.AMBIGUOUS, rival=rival)
        else:
            position = replace(position, doubt=Doubt.UNPROVEN)
        self._last = position
        return self.carried_to(time_s)

    def carried_to(self, time_s: float) -> Position:
        """The position at or after the last look."""
        position, since_s = replace(self._last, time_s=time_s), max(0, time_s - self._last.time_s)
        if not self._peaks:
            return position
        if position.state is State.CONFIRMED and time_s - self._seen_s > FIX_HOLDS_S:
            position = replace(position, state=State.UNCERTAIN, doubt=Doubt.COASTING)
        if time_s - self._hopeful_s > UNCERTAIN_FOR_S:
            position = replace(position, state=State.LOST)
            # A lost position still tells what fits, for whoever asks.
            if position.doubt is Doubt.COASTING or since_s > UNCERTAIN_FOR_S:
                position = replace(position, doubt=None, rival=None)
        best = self._carried(self._peaks[0], since_s)
        others = [self._carried(p, since_s) for p in self._peaks[1:]]
        plausible = (place for place in (best, *others) if place.probability >= PLAUSIBLE)
        hypotheses = tuple(sorted(plausible, key=lambda place: -place.probability))
        return replace(position, route=best.route, map_frame=best.map_frame, hypotheses=hypotheses)

    def _confirms(self, peak: Peak, time_s: float) -> bool:
        unique = peak.alike <= (ALIKE_TO_HOLD if self.proved else ALIKE_TO_PROVE)
        unseen_s, unverified_s = time_s - self._seen_s, time_s - self._verified_s
        if self.state is State.CONFIRMED:
            # A blurred frame is no reason for doubt, and descriptors alone will do for a while.
            seen = unseen_s <= FORGIVEN_S and unverified_s <= PROOF_LASTS_S
        else:
            seen = not unseen_s and unverified_s <= FORGIVEN_S
        return unique and seen and peak.probability >= CONFIRMED_AT

    def _follows(self, peak: Peak, time_s: float) -> bool:
        """Whether the walker could have come here from the last confirmed position."""
        farthest_s = SAME_PLACE_S + PACES.max() * (time_s - self._confirmed_s)
        network, spot_s = self._atlas.network, np.array(peak.axis_s)
        walked_s = network.apart_s(spot_s, self._confirmed_axis_s, farthest_s)
        return bool(-SAME_PLACE_S <= walked_s <= farthest_s)

    def _carried(self, peak: Peak, since_s: float) -> Hypothesis:
        walked_s = peak.pace * min(since_s, UNCERTAIN_FOR_S)
        kept = math.exp(-SIGHT_RATES[Sight.HIDDEN, NOWHERE] * max(0, since_s - FIX_HOLDS_S))
        return Hypothesis(
            *self._atlas.locate(peak.axis_s + walked_s),
            math.hypot(peak.spread_s, SPREAD_S * walked_s),
            min(1.0, peak.probability * kept),
        )
