"""Whether a run of matches proves that the walker is here, and not somewhere that looks alike.

The same hallway on another floor passes geometry. What gives it away is that few of its points
match for how alike those few look, that it fits other keyframes nearly as well, and that it does
not keep fitting as the walker moves. Evidence is counted by the new ground covered, so neither
the frame rate nor standing still adds any.
"""

import math
from dataclasses import dataclass

from intoer_nav.tracking.fixes import Fix
from intoer_nav.vision.picture import WORKING_SIDE_PX

PROVEN_AT, DOUBTED_AT, MOST = 5.0, 2.0, 14.0
GREATEST_GAIN, GREATEST_LOSS = 2.0, 2.0  # for each second of walking
UNSEEN_LOSS = 0.6  # for each second without a fix
ROUTINE_SLIP_S = 2.0
FASTEST_PACE = 2.5


def weight_of(fix: Fix) -> float:
    """Roughly the log odds that the match shows this very place rather than a look-alike.

    Night makes pairs both fewer and less alike. A look-alike in the same light gives pairs that
    are very alike, but only on the parts that the two places have in common.
    """
    pairs = fix.match.pairs
    overlap = max(0.4, 1 - pairs.shift_px / WORKING_SIDE_PX) * math.exp(
        -abs(pairs.unexpected_log_zoom)
    )
    expected = 2.7 * math.exp(3.7 * pairs.likeness) * overlap**0.5
    return 4 * math.log(fix.inliers / expected)


@dataclass(eq=False)
class Trail:
    """One run of fixes that follow on from each other."""

    axis_s: float
    fixed_s: float  # when
    furthest_s: float
    evidence: float = 0.0
    proven: bool = False

    @staticmethod
    def starting(axis_s: float, time_s: float) -> "Trail":
        return Trail(axis_s, time_s, furthest_s=axis_s)

    def leads_to(self, axis_s: float, time_s: float) -> bool:
        reach_s = FASTEST_PACE * (time_s - self.fixed_s)
        return -ROUTINE_SLIP_S <= axis_s - self.axis_s <= ROUTINE_SLIP_S + reach_s

    def extend(
        self, axis_s: float, time_s: float, weight: float, rivalry: float, moving_s: float
    ) -> None:
        """`rivalry` is the inliers of the best other place, as a share of this one's."""
        # A trail that is already proven may share a stretch with another route.
        weight = min(weight, 6 * ((1.4 if self.proven else 0.8) - rivalry))
        new_ground_s = min(max(0.0, axis_s - self.furthest_s), 1.25 * (time_s - self.fixed_s), 1.25)
        if weight > 0:
            self._add(min(weight, GREATEST_GAIN) * new_ground_s)
        else:
            self._add(max(weight, -GREATEST_LOSS) * moving_s * (0.5 if self.proven else 1))
        self.axis_s, self.fixed_s = axis_s, time_s
        self.furthest_s = max(self.furthest_s, axis_s)

    def go_unseen(self, elapsed_s: float) -> None:
        self._add(-(UNSEEN_LOSS if self.proven else GREATEST_LOSS) * elapsed_s)

    def _add(self, evidence: float) -> None:
        self.evidence = max(0.0, min(MOST, self.evidence + evidence))
        self.proven = self.evidence >= (DOUBTED_AT if self.proven else PROVEN_AT)


class Trust:
    def __init__(self) -> None:
        self._trails: list[Trail] = []

    def follow(self, axis_s: float, time_s: float) -> Trail:
        """The best trail that leads to this place, or a new one."""
        leading = [trail for trail in self._trails if trail.leads_to(axis_s, time_s)]
        if not leading:
            self._trails.append(Trail.starting(axis_s, time_s))
        return max(leading or self._trails[-1:], key=lambda trail: trail.evidence)

    def age(self, elapsed_s: float, seen: Trail | None) -> None:
        for trail in self._trails:
            if trail is not seen:
                trail.go_unseen(elapsed_s)
        self._trails = [trail for trail in self._trails if trail is seen or trail.evidence > 0]
