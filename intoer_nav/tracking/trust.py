"""Whether a run of matches proves that the walker is here, and not somewhere that looks alike.

The same hallway on another floor passes geometry. What gives it away is that few of its points
match for how alike those few look, that it fits other keyframes of the route nearly as well, and
that it does not advance steadily as the walker does. Evidence is counted a stride at a time, by
the new ground covered, so neither the frame rate nor standing still adds any.
"""

import math
from dataclasses import dataclass, field
from statistics import fmean

from intoer_nav.tracking.fixes import Verification
from intoer_nav.vision.picture import WORKING_SIDE_PX

PROVEN_AT, DOUBTED_AT, MOST = 5.0, 1.5, 16.0
ESTABLISHED_AT, PROBATION_AT = 9.0, 4.5  # a proof that was barely won is soon lost
GREATEST_GAIN, GREATEST_LOSS = 3.5, 3.0  # in one stride
UNSEEN_LOSS_PER_S = 0.35
STRIDE_S = 0.95
LEAST_WALK_S = 1.0
LONGEST_GAP_S = 8.0
UNSTEADY_LOSS = 2.5
# Strong matches that suddenly turn poor: the same hallway on another floor does that.
STRONG_INLIERS, COLLAPSE = 70, 0.45
EQUAL_AT = 0.8  # a rival's inliers as a share of this place's
ROUTINE_SLIP_S = 2.0
FASTEST_PACE = 2.5


def weight_of(fix: Verification, rival_share: float) -> float:
    """Roughly the log odds that the match shows this very place rather than a look-alike.

    Night makes pairs both fewer and less alike. A look-alike in the same light gives pairs that
    are very alike, but only on the parts that the two places have in common. `rival_share` is the
    inliers of the best other place on the same route, as a share of this one's.
    """
    pairs = fix.match.pairs
    overlap = max(0.4, 1 - pairs.shift_px / WORKING_SIDE_PX)
    overlap *= math.exp(-abs(pairs.unexpected_log_zoom))
    expected = 37 * math.exp(3.7 * (pairs.likeness - 0.7)) * overlap**0.6
    return 2.6 * math.log(fix.strength / expected) + 0.6 - 1.6 * rival_share


@dataclass(frozen=True)
class Clue:
    """What one frame adds to a trail."""

    time_s: float
    axis_s: float
    weight: float
    rivalry: float  # the inliers of the best other place on any route, as a share of this one's
    novelty: float
    strength: float


@dataclass(eq=False)
class Trail:
    """One run of fixes that follow on from each other."""

    last: Clue
    evidence: float = 0.0
    proven: bool = False
    _established: bool = False
    _stride: list[Clue] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._stride_start, self._furthest_s = self.last, self.last.axis_s
        self._walked_s, self._usual_strength = 0.0, self.last.strength
        self._rivalry = self.last.rivalry  # over the last few strides
        self._add(0.75 * min(self.last.weight, GREATEST_GAIN))

    @property
    def is_contested(self) -> bool:
        """Another place fits about as well, now or over the last few strides."""
        return max(self._rivalry, self.last.rivalry) >= EQUAL_AT

    def leads_to(self, axis_s: float, time_s: float) -> bool:
        reach_s = FASTEST_PACE * (time_s - self.last.time_s)
        return -ROUTINE_SLIP_S <= axis_s - self.last.axis_s <= ROUTINE_SLIP_S + reach_s

    def extend(self, clue: Clue) -> None:
        if clue.time_s - self.last.time_s > LONGEST_GAP_S:  # time enough to change floors
            self.doubt()
        self.last = clue
        self._stride.append(clue)
        if clue.time_s - self._stride_start.time_s >= STRIDE_S:
            self._weigh(self._stride_start, self._stride)
            self._stride_start, self._stride = clue, []

    def doubt(self, kept: float = PROVEN_AT / 3) -> None:
        """It must prove itself again, on new ground."""
        self.evidence, self.proven, self._walked_s = min(self.evidence, kept), False, 0.0

    def go_unseen(self, elapsed_s: float) -> None:
        self._add(-(UNSEEN_LOSS_PER_S if self.proven else GREATEST_LOSS) * elapsed_s)

    def _weigh(self, start: Clue, clues: list[Clue]) -> None:
        end = clues[-1]
        weight, novelty = fmean(c.weight for c in clues), fmean(c.novelty for c in clues)
        self._rivalry += 0.5 * (fmean(clue.rivalry for clue in clues) - self._rivalry)
        strength, usual = fmean(clue.strength for clue in clues), self._usual_strength
        self._usual_strength += 0.3 * (strength - usual)
        collapsed = usual >= STRONG_INLIERS and strength < COLLAPSE * usual and weight < 0
        if self.proven and collapsed and novelty > 0.5:
            self.doubt(kept=PROVEN_AT)  # one sound stride will do
        if not self.proven:
            pace = (end.axis_s - start.axis_s) / (end.time_s - start.time_s)
            weight -= UNSTEADY_LOSS * max(0.0, 0.5 - pace, pace - 1.7)
        new_ground_s = min(max(0.0, end.axis_s - self._furthest_s), 1.25)
        new_ground_s *= min(1, 3 * novelty)  # an estimate can creep while the view stays the same
        self._walked_s += new_ground_s
        self._furthest_s = max(self._furthest_s, end.axis_s)
        if weight > 0:
            self._add(min(weight, GREATEST_GAIN) * new_ground_s)
        else:
            self._add(max(weight, -GREATEST_LOSS) * novelty * (0.5 if self.proven else 1))

    def _add(self, evidence: float) -> None:
        self.evidence = max(0.0, min(MOST, self.evidence + evidence))
        if self.proven:  # it may now share a stretch with another route
            self._established |= self.evidence >= ESTABLISHED_AT
            self.proven = self.evidence >= (DOUBTED_AT if self._established else PROBATION_AT)
        else:
            walked = self._walked_s >= LEAST_WALK_S
            self.proven = walked and self.evidence >= PROVEN_AT and not self.is_contested


class Trust:
    def __init__(self) -> None:
        self._trails: list[Trail] = []

    def update(self, clue: Clue | None, elapsed_s: float) -> Trail | None:
        """Gives the clue to the best trail that leads to it, or starts one. The others fade."""
        seen = None
        if clue:
            leading = [trail for trail in self._trails if trail.leads_to(clue.axis_s, clue.time_s)]
            seen = max(leading, key=lambda trail: (trail.proven, trail.evidence), default=None)
        for trail in self._trails:
            # Time that passed with no frame at all counts against even the trail that goes on.
            trail.go_unseen(max(0.0, elapsed_s - 3.5) if trail is seen else elapsed_s)
        self._trails = [trail for trail in self._trails if trail is seen or trail.evidence > 0]
        if clue and seen:
            seen.extend(clue)
        elif clue:
            self._trails.append(seen := Trail(clue))
        return seen
