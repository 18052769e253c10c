"""Tying the frames of a further walk to the route: by the tracker's matches, or by the truth."""

import logging
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from intoer_nav.errors import UnreadableFrame
from intoer_nav.evaluation.association import nearest_keyframe
from intoer_nav.evaluation.truth import Truth
from intoer_nav.frame import Frame
from intoer_nav.network.atlas import Atlas
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.position import Doubt, State
from intoer_nav.tracking.transitions import PACES
from intoer_nav.vision.picture import Picture

log = logging.getLogger(__name__)

# Near-identical frames, from a fast camera or a wait at a kerb, teach nothing more.
LEAST_GAP_S = 0.5
MOST_A_KEYFRAME = 2
LONGEST_RUN_UP = 50  # frames


@dataclass(frozen=True, eq=False)
class Tie:
    index: int  # in the walk
    time_s: float
    map_frame: int
    descriptor: np.ndarray


def tie_walk(walk: Iterable[Frame], atlas: Atlas, truth: Truth | None) -> list[Tie]:
    ties_from = _ByTruth(atlas, truth) if truth else _ByTracking(atlas)
    ties, taken = [], Counter[int]()
    tied_s, last_index = -np.inf, -1
    for frame in walk:
        last_index = frame.index
        try:
            found = ties_from(frame)
        except UnreadableFrame as error:
            log.warning("%s Skipping it.", error)
            continue
        for tie in found:
            keyframe = int(nearest_keyframe(atlas.routes[0].keyframes.frame, tie.map_frame))
            if tie.time_s - tied_s >= LEAST_GAP_S and taken[keyframe] < MOST_A_KEYFRAME:
                taken[keyframe] += 1
                tied_s = tie.time_s
                ties.append(tie)
    if truth:
        truth.check_walk(last_index)
    return ties


class _ByTracking:
    """Confirmed, verified matches, and the unbroken run of matches that led up to each proof.

    Without those runs an appearance would begin a few strides in, and draw later walkers ahead.
    """

    def __init__(self, atlas: Atlas) -> None:
        self._tracker, self._route = Localiser(atlas), atlas.routes[0]
        self._unproven: deque[Tie] = deque(maxlen=LONGEST_RUN_UP)

    def __call__(self, frame: Frame) -> list[Tie]:
        position = self._tracker.update(frame)
        if not position.sighting or position.map_frame is None:
            return []
        tie = Tie(
            frame.index, frame.time_s, round(position.map_frame), position.sighting.descriptor
        )
        if position.doubt is Doubt.UNPROVEN:
            self._unproven.append(tie)
            return []
        run = [tie] if position.state is State.CONFIRMED and position.support else []
        while run and self._unproven and self._leads_to(self._unproven[-1], run[0]):
            run.insert(0, self._unproven.pop())
        self._unproven.clear()
        return run

    def _leads_to(self, earlier: Tie, later: Tie) -> bool:
        start_s, end_s = (self._route.walking_s(tie.map_frame) for tie in (earlier, later))
        return 0 <= end_s - start_s <= PACES.max() * (later.time_s - earlier.time_s)


class _ByTruth:
    """Of several true matches the most alike is taken, as in the paper."""

    def __init__(self, atlas: Atlas, truth: Truth) -> None:
        self._atlas, self._truth, self._looked_s = atlas, truth, -np.inf

    def __call__(self, frame: Frame) -> list[Tie]:
        atlas, spans = self._atlas, self._truth.spans(frame.index)
        if not spans or frame.time_s - self._looked_s < LEAST_GAP_S:
            return []
        descriptor = atlas.models.describe(Picture.of(frame.view.image))
        self._looked_s, map_frame = frame.time_s, sum(spans[0]) // 2  # if between two keyframes
        if len(entries := np.flatnonzero(self._truth.error(frame.index, atlas.frame) == 0)):
            map_frame = atlas.frame[entries[(atlas.index.vectors(entries) @ descriptor).argmax()]]
        return [Tie(frame.index, frame.time_s, int(map_frame), descriptor)]
