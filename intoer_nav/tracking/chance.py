"""In a plain corridor every keyframe fits a little, and fitting a little proves nothing."""

import statistics

from intoer_nav.network.atlas import TWINS_APART_S
from intoer_nav.tracking.fixes import Verification

MARGIN, NEVER_CHANCE_INLIERS = 1.6, 35
LEARNING_RATE = 0.5
STEADY_SHARE = 0.65  # of the recent fixes' strength


class Chance:
    def __init__(self) -> None:
        self.inliers = 0.0  # what unrelated keyframes have lately earned
        self._usual = 0.0  # and what the best one has

    def beaten_by(
        self, fixes: list[Verification], elapsed_s: float, sure: bool
    ) -> list[Verification]:
        """Takes one frame's fixes, the best first, and gives those that mean something."""
        best, rate = fixes[0], LEARNING_RATE * min(elapsed_s, 1)
        far = [fix.strength for fix in fixes if abs(fix.axis_s - best.axis_s) > TWINS_APART_S]
        if len(far) >= 2:
            error = statistics.median_low(far) - self.inliers
            self.inliers += error * (LEARNING_RATE if error > 0 else rate)
        least = min(MARGIN * self.inliers, NEVER_CHANCE_INLIERS)
        # Leaving the route shows as a collapse, not as matches that were always faint.
        steady = sure and best.strength >= STEADY_SHARE * self._usual
        kept = [
            f for f in fixes if f.is_verified and (f.strength >= least or (steady and f is best))
        ]
        if kept:
            self._usual += rate * (best.strength - self._usual)
        return kept
