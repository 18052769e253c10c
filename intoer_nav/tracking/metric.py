"""The position in metres, added to another tracker's, whose state it never raises."""

from dataclasses import dataclass, replace

import numpy as np

from intoer_nav.frame import Frame, Intrinsics
from intoer_nav.network.atlas import Atlas
from intoer_nav.odometry.anchor import Anchor
from intoer_nav.odometry.pose import difference
from intoer_nav.routes.route import WALKING_PACE_M_S
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.metric_fix import Fixer, PoseFix
from intoer_nav.tracking.metric_path import Stretch
from intoer_nav.tracking.metric_reckoning import Reckoning
from intoer_nav.tracking.position import Doubt, Position, State

SURE_M = 0.12  # a fix this good needs no odometry beside it
LIMIT_M = 3.0  # of uncertainty
TRUSTED_M = 1.0  # a reckoning this sure outweighs a match that gave no pose
AGREES_WITHIN_M = 6.0  # with the inner tracker, which knows only the keyframe
DOUBTED_FIXES = 2  # in a row, before one that contradicts the reckoning is believed


@dataclass(eq=False)
class Track:
    """The walker on one stretch, as of the last frame that was worked on."""

    stretch: Stretch
    near_m: float
    reckoning: Reckoning
    frame: Anchor
    doubted: int = 0
    walking_s: float | None = None  # along the route, as last told to the filter


class MetricTracker:
    def __init__(self, inner: Localiser, atlas: Atlas) -> None:
        self._inner, self._fixer = inner, Fixer(atlas)
        self._track: Track | None = None

    def update(self, frame: Frame) -> Position:
        due = self._inner.is_due(frame.time_s)
        position = self._inner.update(frame, self._walked_s(frame.time_s) if due else None)
        if position.sighting and (camera := frame.view.intrinsics):
            self._look(frame, camera, position)
        return self._measured(position)

    def tick(self, time_s: float) -> Position:
        return self._measured(self._inner.tick(time_s))

    def choose_route(self, route_id: str | None) -> None:
        self._inner.choose_route(route_id)

    def _walked_s(self, time_s: float) -> float | None:
        """Since the last look, if the reckoning is trusted and keeps to the path."""
        if (track := self._track) is None:
            return None
        now = track.reckoning.coasted(time_s)
        metric = track.stretch.locate(now.world_t_camera, track.near_m, now.uncertainty_m)
        before_s, track.walking_s = track.walking_s, None
        if not metric or metric.uncertainty_m > TRUSTED_M or abs(metric.offset_m) > AGREES_WITHIN_M:
            return None
        track.walking_s = track.stretch.route.walking_s(track.stretch.frame_at(metric.distance_m))
        return None if before_s is None else track.walking_s - before_s

    def _look(self, frame: Frame, camera: Intrinsics, position: Position) -> None:
        track = self._track
        seen = Anchor(frame.view, camera, track.reckoning.velocity_m_s[2] if track else 0.0)
        guess = track.reckoning.coasted(frame.time_s).world_t_camera if track else None
        fix = self._fixer.fix(frame.view, camera, position.support, guess)
        continues = track and (fix is None or fix.stretch is track.stretch)
        if track and continues and self._advance(track, seen, frame.time_s, fix):
            return
        if fix:
            reckoning = Reckoning(frame.time_s, fix.world_t_camera, fix.uncertainty_m, np.zeros(3))
            self._track = Track(fix.stretch, fix.near_m, reckoning, seen)

    def _advance(self, track: Track, seen: Anchor, time_s: float, fix: PoseFix | None) -> bool:
        """False where the fixes keep contradicting the track."""
        last, earlier, track.frame = track.reckoning, track.frame, seen
        if fix and fix.uncertainty_m < SURE_M and _fits(last.coasted(time_s), fix):
            track.reckoning = last.moved_to(time_s, fix.world_t_camera, fix.uncertainty_m)
        else:
            track.reckoning = last.followed(earlier, seen, time_s)
            if fix is None:
                return True
            if not _fits(track.reckoning, fix):
                track.doubted += 1
                return track.doubted < DOUBTED_FIXES
            blend = track.reckoning.corrected(fix.world_t_camera, fix.uncertainty_m)
            track.reckoning = last.moved_to(time_s, blend.world_t_camera, blend.uncertainty_m)
        if abs(fix.near_m - track.near_m) > AGREES_WITHIN_M:  # another pass by the same spot
            track.near_m = fix.near_m
        track.doubted = 0
        return True

    def _measured(self, position: Position) -> Position:
        track = self._track
        if track and position.state is not State.LOST and position.route is track.stretch.route:
            now = track.reckoning.coasted(position.time_s)
            metric = track.stretch.locate(now.world_t_camera, track.near_m, now.uncertainty_m)
            if metric and metric.uncertainty_m < LIMIT_M:
                track.near_m = metric.distance_m
                map_frame = track.stretch.frame_at(metric.distance_m)
                measured = replace(_moved(position, map_frame, metric.uncertainty_m), metric=metric)
                agrees, trusted = _agree(position, measured), metric.uncertainty_m < TRUSTED_M
                if trusted and (position.doubt is Doubt.UNPROVEN or not agrees):
                    # Distant scenery matches from far away; the ground covered says otherwise.
                    return replace(
                        measured, state=State.UNCERTAIN, doubt=Doubt.COASTING, support=()
                    )
                if agrees or position.doubt is Doubt.COASTING:
                    return measured
        self._track = None
        return position


def _moved(position: Position, map_frame: float, uncertainty_m: float) -> Position:
    """Moves the best estimate, and the hypothesis that stands for it."""
    hypotheses = tuple(
        replace(one, map_frame=map_frame, spread_s=uncertainty_m / WALKING_PACE_M_S)
        if (one.route, one.map_frame) == (position.route, position.map_frame)
        else one
        for one in position.hypotheses
    )
    return replace(position, map_frame=map_frame, hypotheses=hypotheses)


def _fits(reckoning: Reckoning, fix: PoseFix) -> bool:
    apart_m = difference(reckoning.world_t_camera, fix.world_t_camera)[0]
    return apart_m < 0.2 + 3 * (reckoning.uncertainty_m + fix.uncertainty_m)


def _agree(position: Position, other: Position) -> bool:
    if position.route is None or position.map_frame is None or other.map_frame is None:
        return False
    apart_s = position.route.walking_s(position.map_frame) - position.route.walking_s(
        other.map_frame
    )
    return abs(apart_s) * WALKING_PACE_M_S < AGREES_WITHIN_M
