"""Tying the frames of a further walk to the route: by the tracker's matches, or by the truth."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from intoer_nav.errors import UnreadableFrame
from intoer_nav.frame import Frame
from intoer_nav.research.association import nearest_keyframe
from intoer_nav.research.truth import Truth
from intoer_nav.routes.atlas import Atlas
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.position import State, Tracker
from intoer_nav.vision.picture import Picture

log = logging.getLogger(__name__)

# Near-identical frames, from a fast camera or a wait at a kerb, teach nothing more.
LEAST_GAP_S = 0.5
MOST_A_KEYFRAME = 2


@dataclass(frozen=True, eq=False)
class Tie:
    index: int  # in the walk
    map_frame: int
    descriptor: np.ndarray


def tie_walk(walk: Iterable[Frame], atlas: Atlas, truth: Truth | None) -> list[Tie]:
    tie_of: Callable[[Frame, bool], Tie | None] = (
        partial(_by_truth, atlas, truth) if truth else partial(_by_tracking, Localiser(atlas))
    )
    ties, taken = [], Counter[int]()
    tied_s, last_index = -np.inf, -1
    for frame in walk:
        last_index = frame.index
        try:
            tie = tie_of(frame, frame.time_s - tied_s >= LEAST_GAP_S)
        except UnreadableFrame as error:
            log.warning("%s Skipping it.", error)
            continue
        if tie:
            keyframe = int(nearest_keyframe(atlas.routes[0].keyframes.frame, tie.map_frame))
            taken[keyframe] += 1
            tied_s = frame.time_s
            if taken[keyframe] <= MOST_A_KEYFRAME:
                ties.append(tie)
    if truth:
        truth.check_walk(last_index)
    return ties


def _by_tracking(tracker: Tracker, frame: Frame, wanted: bool) -> Tie | None:
    position = tracker.update(frame)
    verified = position.state is State.CONFIRMED and position.support
    if not (wanted and verified) or position.map_frame is None:
        return None
    assert position.sighting
    return Tie(frame.index, round(position.map_frame), position.sighting.descriptor)


def _by_truth(atlas: Atlas, truth: Truth, frame: Frame, wanted: bool) -> Tie | None:
    """Of several true matches the most alike is taken, as in the paper."""
    if not (wanted and (spans := truth.spans(frame.index))):
        return None
    descriptor = atlas.models.describe(Picture.of(frame.view.image))
    entries = np.flatnonzero(truth.error(frame.index, atlas.frame) == 0)
    if not len(entries):  # the true match lies between two keyframes
        return Tie(frame.index, sum(spans[0]) // 2, descriptor)
    nearest = entries[(atlas.index.vectors(entries) @ descriptor).argmax()]
    return Tie(frame.index, int(atlas.frame[nearest]), descriptor)
