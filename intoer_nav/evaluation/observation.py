"""Running a walk through every stage, and keeping what each made of each frame."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.frame import Frame
from intoer_nav.guidance.events import Tick
from intoer_nav.navigator import Navigator
from intoer_nav.papers.frame_by_frame import FrameByFrame
from intoer_nav.tracking.position import State

log = logging.getLogger(__name__)

CORE = "tracker, with the stages it runs"


@dataclass(frozen=True, eq=False)
class Seen:
    index: int
    time_s: float
    descriptor: np.ndarray
    retrieved: np.ndarray  # frames of the route, the most alike first
    similarity: float  # to the first of those
    verified: np.ndarray  # the same frames, the most inliers first
    inliers: int
    state: State | None  # None where no tracker ran
    map_frame: float  # NaN where there is no estimate


@dataclass(frozen=True, eq=False)
class Observation:
    frames: list[Seen]  # the readable ones
    last_index: int
    ms_a_frame: dict[str, float]  # CPU time by stage


def observe(walk: Iterable[Frame], stages: FrameByFrame, core: Navigator | None) -> Observation:
    """The tracker's results come from the core that guides a wearer.

    That core saves work where it can, so the single-frame stages are run beside it, in full.
    """
    seen, last_index = [], -1
    for frame in walk:
        last_index = frame.index
        try:
            seen.append(_look(frame, stages, core))
        except UnreadableFrame as error:
            log.warning("%s Skipping it.", error)
            if core:
                core.handle(Tick(frame.time_s))
    if not seen:
        raise SourceError("The walk has no usable frame.")
    seconds = stages.stopwatch.seconds
    order = sorted(seconds, key=CORE.__eq__)
    return Observation(seen, last_index, {name: 1000 * seconds[name] / len(seen) for name in order})


def _look(frame: Frame, stages: FrameByFrame, core: Navigator | None) -> Seen:
    with stages.stopwatch.stage("decode"):
        _ = frame.view
    position = None
    if core:
        with stages.stopwatch.stage(CORE):
            position = core.handle(frame).position
    atlas, sighting = stages.atlas, stages.sight(frame)
    return Seen(
        frame.index,
        frame.time_s,
        sighting.descriptor,
        atlas.frame[sighting.shortlist],
        float(atlas.similarity(sighting.descriptor, sighting.shortlist).max()),
        atlas.frame[[match.entry for match in sighting.matches]],
        sighting.matches[0].pairs.inliers,
        position.state if position else None,
        np.nan if position is None or position.map_frame is None else position.map_frame,
    )
