"""The position in metres, added to another tracker's, whose state it never raises."""

from dataclasses import dataclass, replace

import numpy as np

from intoer_nav.frame import Frame, Intrinsics
from intoer_nav.network.atlas import Atlas
from intoer_nav.odometry.anchor import Anchor
from intoer_nav.odometry.pose import difference
from intoer_nav.routes.route import WALKING_PACE_M_S
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.metric_fix import Fix, Fixer
from intoer_nav.tracking.metric_path import Stretch
from intoer_nav.tracking.metric_reckoning import Reckoning
from intoer_nav.tracking.position import Doubt, Position, State

SURE_M = 0.12  # a fix this good needs no odometry beside it
LIMIT_M = 3.0  # of uncertainty
TRUSTED_M = 1.0  # a reckoning this sure outweighs a match that gave no pose
AGREES_WITHIN_M = 6.0  # with the inner tracker, which knows only the keyframe
DOUBTED_FIXES = 2  # in a row, before one that contradicts the reckoning is believed


@dataclass(eq=False)
class Trail:
    """The walker on one stretch, as of the last frame that was worked on."""

    stretch: Stretch
    near_m: float
    reckoning: Reckoning
    frame: Anchor
    doubted: int = 0


class MetricTracker:
    def __init__(self, inner: Localiser, atlas: Atlas) -> None:
        self._inner, self._fixer = inner, Fixer(atlas)
        self._trail: Trail | None = None

    def update(self, frame: Frame) -> Position:
        if (trail := self._trail) and trail.reckoning.uncertainty_m < TRUSTED_M:
            self._inner.expect(trail.stretch.route, trail.stretch.frame_at(trail.near_m))
        position = self._inner.update(frame)
        if position.sighting and (camera := frame.view.intrinsics):
            self._look(frame, camera, position)
        return self._measured(position)

    def tick(self, time_s: float) -> Position:
        return self._measured(self._inner.tick(time_s))

    def choose_route(self, route_id: str | None) -> None:
        self._inner.choose_route(route_id)

    def _look(self, frame: Frame, camera: Intrinsics, position: Position) -> None:
        trail = self._trail
        seen = Anchor(frame.view, camera, trail.reckoning.velocity_m_s[2] if trail else 0.0)
        guess = trail.reckoning.coasted(frame.time_s).world_t_camera if trail else None
        fix = self._fixer.fix(frame.view, camera, position.support, guess)
        continues = trail and (fix is None or fix.stretch is trail.stretch)
        if trail and continues and self._advance(trail, seen, frame.time_s, fix):
            return
        if fix:
            reckoning = Reckoning(frame.time_s, fix.world_t_camera, fix.uncertainty_m, np.zeros(3))
            self._trail = Trail(fix.stretch, fix.near_m, reckoning, seen)

    def _advance(self, trail: Trail, seen: Anchor, time_s: float, fix: Fix | None) -> bool:
        """False where the fixes keep contradicting the trail."""
        last, earlier, trail.frame = trail.reckoning, trail.frame, seen
        if fix and fix.uncertainty_m < SURE_M and _fits(last.coasted(time_s), fix):
            trail.reckoning = last.moved_to(time_s, fix.world_t_camera, fix.uncertainty_m)
        else:
            trail.reckoning = last.followed(earlier, seen, time_s)
            if fix is None:
                return True
            if not _fits(trail.reckoning, fix):
                trail.doubted += 1
                return trail.doubted < DOUBTED_FIXES
            blend = trail.reckoning.corrected(fix.world_t_camera, fix.uncertainty_m)
            trail.reckoning = last.moved_to(time_s, blend.world_t_camera, blend.uncertainty_m)
        if abs(fix.near_m - trail.near_m) > AGREES_WITHIN_M:  # another pass by the same spot
            trail.near_m = fix.near_m
        trail.doubted = 0
        return True

    def _measured(self, position: Position) -> Position:
        trail = self._trail
        if trail and position.state is not State.LOST and position.route is trail.stretch.route:
            now = trail.reckoning.coasted(position.time_s)
            metric = trail.stretch.locate(now.world_t_camera, trail.near_m, now.uncertainty_m)
            if metric and metric.uncertainty_m < LIMIT_M:
                trail.near_m = metric.distance_m
                map_frame = trail.stretch.frame_at(metric.distance_m)
                measured = replace(position, map_frame=map_frame, metric=metric)
                agrees, trusted = _agree(position, measured), metric.uncertainty_m < TRUSTED_M
                if trusted and (position.doubt is Doubt.UNPROVEN or not agrees):
                    # Distant scenery matches from far away; the ground covered says otherwise.
                    return replace(
                        measured, state=State.UNCERTAIN, doubt=Doubt.COASTING, support=()
                    )
                if agrees or position.doubt is Doubt.COASTING:
                    return measured
        self._trail = None
        return position


def _fits(reckoning: Reckoning, fix: Fix) -> bool:
    apart_m = difference(reckoning.world_t_camera, fix.world_t_camera)[0]
    return apart_m < 0.2 + 3 * (reckoning.uncertainty_m + fix.uncertainty_m)


def _agree(position: Position, other: Position) -> bool:
    if position.route is None or position.map_frame is None or other.map_frame is None:
        return False
    apart_s = position.route.walking_s(position.map_frame) - position.route.walking_s(
        other.map_frame
    )
    return abs(apart_s) * WALKING_PACE_M_S < AGREES_WITHIN_M
