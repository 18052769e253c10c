"""Whether the walker is moving, and how fast, from the pictures and the fixes alone."""

from collections import deque

import numpy as np

from intoer_nav.vision.features import unit_length

COMPARE_OVER_S = 0.95
SAME_VIEW, NEW_VIEW = 0.975, 0.94  # similarity of descriptors a second apart
PACE_MEMORY_S = 3.0
OWN_PACE_SHARE = 0.4
SLOW_SHARE = 0.7


class Motion:
    def __init__(self) -> None:
        self._seen: deque[tuple[float, np.ndarray]] = deque()
        self._placed: tuple[float, float] | None = None
        self._searched = np.empty(0)
        self.novelty = 1.0  # 0 while the view stays the same, 1 while it changes as on a walk
        self.pace = 1.0  # as a multiple of the route's

    @property
    def is_standing(self) -> bool:
        return self.novelty == 0 and self.pace < 0.4

    @property
    def likely_pace(self) -> float:
        """The measured pace lags; the view shows at once that the walker set off or stopped."""
        walking = 1 + OWN_PACE_SHARE * (self.pace - 1)
        return self.novelty * walking + (1 - self.novelty) * min(self.pace, 1) * SLOW_SHARE

    def is_as_placed(self, descriptor: np.ndarray) -> bool:
        """Whether the walker still stands before the view that was last searched for."""
        return self.is_standing and unit_length(descriptor) @ self._searched >= SAME_VIEW

    def see(self, time_s: float, descriptor: np.ndarray) -> None:
        seen, now = self._seen, unit_length(descriptor)
        while len(seen) > 1 and time_s - seen[1][0] >= COMPARE_OVER_S:
            seen.popleft()
        if seen:
            self.novelty = float(np.interp(now @ seen[0][1], (NEW_VIEW, SAME_VIEW), (1, 0)))
        seen.append((time_s, now))

    def advance(self, time_s: float, elapsed_s: float, axis_s: float | None) -> None:
        """`axis_s` is None where this frame gave no fix."""
        self._searched, pace = self._seen[-1][1], self.novelty
        if (
            axis_s is not None
            and self._placed
            and abs(axis_s - self._placed[1]) < 2 + 3 * elapsed_s
        ):
            pace = (axis_s - self._placed[1]) / (time_s - self._placed[0])
        self._placed = None if axis_s is None else (time_s, axis_s)
        share = 1 - np.exp(-elapsed_s / PACE_MEMORY_S)
        self.pace = float(np.clip(self.pace + share * (pace - self.pace), 0, 3))
