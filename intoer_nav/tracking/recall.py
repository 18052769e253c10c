"""The walk's own recent views. They show what is new in a frame, and that the walker stands."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from intoer_nav.tracking.belief import Belief
from intoer_nav.vision.features import Points, unit_length
from intoer_nav.vision.geometry import candidate_pairs
from intoer_nav.vision.parallax import is_same_view, without_parallax
from intoer_nav.vision.picture import WORKING_SIDE_PX

STRIDE_S = 0.95
REMEMBERED_VIEWS, REMEMBERED_S = 6, 150.0  # a long wait at a crossing
PLAINLY_NEW = 0.9  # descriptors less alike need no closer look while the position is confirmed
WHOLLY_NEW = 0.35  # the share of points that an earlier view lacks


@dataclass(frozen=True, eq=False)
class Memory:
    time_s: float
    descriptor: np.ndarray
    points: Points
    belief: Belief  # once the view had been weighed
    matched: bool  # its points fitted the route
    confirmed: bool


class Recall:
    def __init__(self) -> None:
        # Looking about at a kerb must not push out the views that were confirmed.
        self._confirmed, self._others = (deque[Memory](maxlen=REMEMBERED_VIEWS) for _ in range(2))
        self._seen_s: dict[Memory, float] = {}

    def compare(
        self, time_s: float, descriptor: np.ndarray, points: Points, sure: bool
    ) -> tuple[float, Memory | None]:
        """How new the view is, from 0 to 1, and any memory of this very view from this spot."""
        known = [m for m, seen_s in self._seen_s.items() if time_s - seen_s < REMEMBERED_S]
        if not known:
            return 1.0, None
        # A view at least a stride old, so that the frame rate does not matter.
        older = [memory for memory in known if time_s - memory.time_s >= STRIDE_S] or known
        memory = max(older, key=lambda memory: unit_length(memory.descriptor) @ descriptor)
        if sure and unit_length(memory.descriptor) @ unit_length(descriptor) < PLAINLY_NEW:
            return 1.0, None
        pairs = candidate_pairs(points, memory.points)
        if (flat := without_parallax(pairs)) is None:
            unseen = 1 - pairs.inliers / max(1, min(len(points), len(memory.points)))
            return min(1.0, unseen / WHOLLY_NEW), None
        if is_same_view(flat):
            self._seen_s[memory] = time_s
            return 0.0, memory
        # Nearing a poster shows nothing new. Turning shows what comes in at the side.
        return min(1.0, flat.shift_px / WORKING_SIDE_PX), None

    def keep(self, memory: Memory, novelty: float) -> None:
        latest_s = max((known.time_s for known in self._seen_s), default=-np.inf)
        if novelty > WHOLLY_NEW / 2 and memory.time_s - latest_s >= STRIDE_S:
            (self._confirmed if memory.confirmed else self._others).append(memory)
            kept = (*self._confirmed, *self._others)
            self._seen_s = {one: self._seen_s.get(one, one.time_s) for one in kept}
