"""The position in metres, added to another tracker's, whose state it never raises."""

import math
from dataclasses import replace

import numpy as np

from intoer_nav.frame import Frame, Intrinsics
from intoer_nav.network.atlas import Atlas
from intoer_nav.network.ground import JUNCTION_S
from intoer_nav.odometry.anchor import Anchor
from intoer_nav.routes.route import WALKING_PACE_M_S
from intoer_nav.tracking.confidence import FIX_HOLDS_S
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.metric_fix import Fixer, PoseFix
from intoer_nav.tracking.metric_path import seen_from
from intoer_nav.tracking.metric_reckoning import Reckoning
from intoer_nav.tracking.metric_track import Track
from intoer_nav.tracking.position import Bearing, Doubt, Hypothesis, Match, Metric, Position, State

LIMIT_M = 3.0  # of uncertainty
TRUSTED_M = 1.0  # a reckoning this sure outweighs a match that gave no pose
AGREES_WITHIN_M = 6.0  # with the inner tracker, which knows only the keyframe
FORK_AHEAD_S, RELATE_EVERY_S = 5.0, 1.9
STRAYED_M = 1.5  # from the path


class MetricTracker:
    def __init__(self, inner: Localiser, atlas: Atlas) -> None:
        self._inner, self._fixer, self._network = inner, Fixer(atlas), atlas.network
        self._track: Track | None = None
        self._stray: Track | None = None  # one that has left the routes
        self._ground_s: float | None = None  # as last told to the filter
        self._related_s = -math.inf

    def update(self, frame: Frame) -> Position:
        due = self._inner.is_due(frame.time_s)
        position = self._inner.update(frame, self._walked_s(frame.time_s) if due else None)
        if position.sighting and (camera := frame.view.intrinsics):
            self._look(frame, camera, position)
        return self._with_known_ground(self._measured(position))

    def tick(self, time_s: float) -> Position:
        return self._with_known_ground(self._measured(self._inner.tick(time_s)))

    def choose_route(self, route_id: str | None) -> None:
        self._inner.choose_route(route_id)

    def _walked_s(self, time_s: float) -> float | None:
        """Since the last look, if the reckoning is trusted and keeps to the path."""
        track, before_s, self._ground_s = self._track, self._ground_s, None
        if track is None or (metric := track.metric_at(time_s)) is None:
            return None
        if metric.uncertainty_m > TRUSTED_M or abs(metric.offset_m) > AGREES_WITHIN_M:
            return None
        self._ground_s = self._network.ground_of(
            track.stretch.route, track.stretch.frame_at(metric.distance_m)
        )
        if before_s is None:
            return None
        walked_s = float(self._network.apart_s(np.array(self._ground_s), before_s))
        return walked_s if abs(walked_s) * WALKING_PACE_M_S < AGREES_WITHIN_M else None

    def _look(self, frame: Frame, camera: Intrinsics, position: Position) -> None:
        track, last = self._track, self._track or self._stray
        velocity = last.reckoning.velocity_m_s if last else np.zeros(3)
        seen = Anchor(frame.view, camera, velocity[2])
        guess = track.reckoning.coasted(frame.time_s).world_t_camera if track else None
        fix = self._fixer.fix(frame.view, camera, position.support, guess)
        if track and fix and not track.knows(fix.stretch) and self._runs_beside(track, fix):
            track.advance(seen, frame.time_s, None)
            track.relate(fix)
            track.take_nearest_branch()
        elif (
            track
            and (fix is None or track.knows(fix.stretch))
            and track.advance(seen, frame.time_s, fix)
        ):
            if fix:
                self._relate_branches(track, frame, camera, position.support[0])
            track.take_nearest_branch()
        elif fix:
            reckoning = Reckoning(frame.time_s, fix.world_t_camera, fix.uncertainty_m, velocity)
            self._track, self._stray = (
                Track(fix.stretch, fix.near_m, reckoning, seen, frame.time_s),
                None,
            )
            self._related_s = -math.inf
        elif self._stray:
            self._stray.advance(seen, frame.time_s, None)

    def _runs_beside(self, track: Track, fix: PoseFix) -> bool:
        """A fix on another recording of this ground need not change the path that is followed."""
        if self._ground_s is None or track.reckoning.uncertainty_m > TRUSTED_M / 2:
            return False
        fixed_s = self._network.ground_of(fix.stretch.route, fix.stretch.frame_at(fix.near_m))
        apart_s = self._network.apart_s(np.array(fixed_s), self._ground_s)
        return fix.stretch.route is not track.stretch.route and bool(abs(apart_s) < JUNCTION_S)

    def _relate_branches(
        self, track: Track, frame: Frame, camera: Intrinsics, match: Match
    ) -> None:
        if self._ground_s is None or frame.time_s - self._related_s < RELATE_EVERY_S:
            return
        own = self._network.number[track.stretch.route.id]
        for number in self._network.parting(self._ground_s, FORK_AHEAD_S) - {own}:
            support = self._fixer.in_recording(number, match)
            if fix := self._fixer.fix(frame.view, camera, support, None):
                track.relate(fix)
                self._related_s = frame.time_s

    def _measured(self, position: Position) -> Position:
        track = self._track
        metric = track.metric_at(position.time_s) if track else None
        if track and metric and metric.uncertainty_m < LIMIT_M and position.state is not State.LOST:
            track.near_m = metric.distance_m
            measured = _moved(position, track, metric)
            agrees, trusted = self._agree(position, measured), metric.uncertainty_m < TRUSTED_M
            if agrees or any(position.route is s.route for s in (track.stretch, *track.branches)):
                unfixed = position.time_s - track.fixed_s > FIX_HOLDS_S
                aside = unfixed and abs(metric.offset_m) > AGREES_WITHIN_M
                if aside or (trusted and (position.doubt is Doubt.UNPROVEN or not agrees)):
                    # Distant scenery and the next street match; the ground covered says otherwise.
                    return replace(
                        measured, state=State.UNCERTAIN, doubt=Doubt.COASTING, support=()
                    )
                if agrees or position.doubt is Doubt.COASTING:
                    return measured
        self._track, self._stray, self._ground_s = None, track or self._stray, None
        return position

    def _agree(self, position: Position, other: Position) -> bool:
        if (
            not (position.route and other.route)
            or position.map_frame is None
            or other.map_frame is None
        ):
            return False
        network, within_s = self._network, AGREES_WITHIN_M / WALKING_PACE_M_S
        own_s = network.ground_of(position.route, position.map_frame)
        others_s = np.array(network.ground_of(other.route, other.map_frame))
        return bool(abs(network.apart_s(others_s, own_s, within_s)) < within_s)

    def _with_known_ground(self, position: Position) -> Position:
        """The spot where the walker was last confirmed, once they have left the path."""
        track, metric = self._track or self._stray, position.metric
        if track is None:
            return position
        now = track.reckoning.coasted(position.time_s)
        if now.uncertainty_m > LIMIT_M:
            self._stray = None
        elif position.state is State.CONFIRMED:
            track.known, self._stray = track.stretch.point_at(track.near_m), None
        elif track.known is not None and (not metric or abs(metric.offset_m) > STRAYED_M):
            way = seen_from(now.world_t_camera, track.known)
            if abs(way) > 2 * now.uncertainty_m:
                bearing = Bearing(abs(way), -float(np.angle(way, deg=True)))
                return replace(position, known_ground=bearing)
        return position


def _moved(position: Position, track: Track, metric: Metric) -> Position:
    """Moves the best estimate and its hypothesis, and drops those on branches not taken."""
    route, map_frame = track.stretch.route, track.stretch.frame_at(metric.distance_m)
    best, on_path = (position.route, position.map_frame), abs(metric.offset_m) < 2 * STRAYED_M
    spread_s = metric.uncertainty_m / WALKING_PACE_M_S
    hypotheses = tuple(
        Hypothesis(route, map_frame, spread_s, one.probability)
        if (one.route, one.map_frame) == best
        else one
        for one in position.hypotheses
        if (one.route, one.map_frame) == best or not (on_path and track.has_left(one.route))
    )
    return replace(position, route=route, map_frame=map_frame, hypotheses=hypotheses, metric=metric)
