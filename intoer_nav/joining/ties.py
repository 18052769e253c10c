"""Walking one route's keyframes over other routes, as a wearer would, to tie them together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from intoer_nav.frame import Frame
from intoer_nav.network.atlas import Atlas, OpenRoute
from intoer_nav.routes.store.reader import RECORDING
from intoer_nav.routes.store.views import load_view
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.metric_fix import Fixer
from intoer_nav.tracking.observation import MOST_DECOY_PAIRS
from intoer_nav.tracking.position import Match
from intoer_nav.tracking.verification import Verifier
from intoer_nav.vision.coherence import MIN_PAIRS
from intoer_nav.vision.geometry import Geometry, correspond
from intoer_nav.vision.remoteness import remoteness

FURTHEST_ASIDE_M, ASKEW_DEG = 3.0, 50
LEAST_SHARE, LEAST_INLIERS = 0.35, 12  # of a run's usual inliers, to carry it further
LONGEST_REACH_S = 15.0  # that a tracker may take to confirm
KEEPING_UP_S = 1.5
MISSES = 2  # in a row


@dataclass(frozen=True)
class Tie:
    """One keyframe of a route, and the earlier ground that it shows."""

    number: int
    route_s: float
    ground_s: float
    inliers: int
    contrast: float  # its inliers, as a multiple of those with a distant keyframe
    remoteness: float | None
    aside_m: float | None  # of the earlier path, where depth has placed it


class Tier:
    def __init__(self, source: OpenRoute, atlas: Atlas) -> None:
        self._source, self._route, self._atlas = source, source.route, atlas
        self._fixer = Fixer(atlas)

    def confirmed(self, numbers: Sequence[int]) -> Iterator[Tie]:
        tracker = Localiser(self._atlas)
        for number in numbers:
            here = tracker.update(frame := self._frame(number))
            if here.route and here.map_frame is not None and here.support:
                ground_s = self._atlas.network.ground_of(here.route, here.map_frame)
                yield from filter(None, [self._tie(frame, ground_s, here.support)])

    def extended(self, run: list[Tie], way: int, limit: int) -> list[Tie]:
        """Onwards (1) or backwards (-1), short of the keyframe `limit`, while the views match."""
        atlas, end, more, misses = self._atlas, run[-1 if way > 0 else 0], list[Tie](), 0
        least = max(LEAST_INLIERS, LEAST_SHARE * float(np.median([tie.inliers for tie in run])))
        first_s, last_s = atlas.network.stretch(end.ground_s)
        for frame in map(self._frame, range(end.number + way, limit, way)):
            before, tie = more[-1] if more else end, None
            expected_s = before.ground_s + frame.time_s - before.route_s
            inside = first_s - 0.5 <= expected_s <= last_s + 0.5
            if misses == MISSES or abs(frame.time_s - end.route_s) > LONGEST_REACH_S or not inside:
                break
            keyframe = int(self._route.keyframes.id[frame.index])
            points = self._source.scenery[RECORDING].points(keyframe)
            verifier = Verifier(atlas, Geometry.FUNDAMENTAL, points)
            entries = atlas.appearances(min(max(expected_s, first_s), last_s)).values()
            found = verifier.verify(max(entries, key=verifier.fit))
            if abs(found.axis_s - expected_s) < KEEPING_UP_S and found.match.pairs.inliers >= least:
                tie = self._tie(frame, found.axis_s, (found.match, *found.beside))
            more += filter(None, [tie])
            misses = 0 if tie else misses + 1
        return [*run, *more] if way > 0 else [*more[::-1], *run]

    def _frame(self, number: int) -> Frame:
        load = partial(load_view, self._source.reader, int(self._route.keyframes.id[number]))
        return Frame(number, float(self._route.keyframe_walking_s[number]), load)

    def _tie(self, frame: Frame, ground_s: float, support: Sequence[Match]) -> Tie | None:
        atlas, match, aside_m = self._atlas, support[0], None
        camera = frame.view.intrinsics
        fix = self._fixer.fix(frame.view, camera, support, None) if camera else None
        if fix and (metric := fix.stretch.locate(fix.world_t_camera, fix.near_m, 0)):
            ground_s = atlas.network.ground_of(
                fix.stretch.route, fix.stretch.frame_at(metric.distance_m)
            )
            if (
                abs(aside_m := metric.offset_m) > FURTHEST_ASIDE_M
                or abs(metric.heading_deg) > ASKEW_DEG
            ):
                return None
        onward = [e for e in atlas.beside(match.entry) if atlas.frame[e] > atlas.frame[match.entry]]
        step = correspond(atlas.points(onward[0]), match.pairs.reference) if onward else None
        remote = remoteness(match.pairs, step) if step else None
        decoys = [decoy := atlas.decoy(match.entry), *atlas.beside(decoy)]
        chance = max(correspond(match.pairs.query, atlas.points(one)).inliers for one in decoys)
        contrast = match.pairs.inliers / min(max(chance, MIN_PAIRS), MOST_DECOY_PAIRS)
        return Tie(
            frame.index, frame.time_s, ground_s, match.pairs.inliers, contrast, remote, aside_m
        )
