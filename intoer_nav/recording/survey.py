"""Placing keyframes: from odometry's poses to a level path with distances, kept in the route."""

import logging
from dataclasses import dataclass

import numpy as np

from intoer_nav.frame import View
from intoer_nav.odometry.anchor import Anchor
from intoer_nav.odometry.ground import down_in
from intoer_nav.odometry.odometry import Pose
from intoer_nav.odometry.pose import difference
from intoer_nav.odometry.pose_chain import PoseChain
from intoer_nav.recording.vertical import Vertical
from intoer_nav.routes.route import Placement
from intoer_nav.routes.store.views import load_view
from intoer_nav.routes.store.writer import RouteWriter

log = logging.getLogger(__name__)

SAME_VIEW_M, SAME_VIEW_DEG = 0.6, 25.0
LARGEST_DRIFT_M = 0.6


@dataclass(eq=False)
class Station:
    """A keyframe that odometry has placed."""

    keyframe: int
    frame: int
    segment: int
    world_t_origin: np.ndarray  # the levelling in force here
    distance_m: float = 0.0


class Survey:
    def __init__(self, writer: RouteWriter) -> None:
        self._writer, self._chain, self._vertical = writer, PoseChain(), Vertical()
        self.stations: list[Station] = []
        self._last_pose, self._segment_start = np.eye(4), 0

    def world_t_camera(self, number: int) -> np.ndarray:
        return self.stations[number].world_t_origin @ self._chain.poses[number]

    def place(self, keyframe: int, frame: int, pose: Pose, view: View) -> None:
        """Also moves earlier keyframes, where this one shows that they were wrong."""
        newest, step = len(self.stations), np.linalg.solve(self._last_pose, pose.origin_t_camera)
        self._last_pose = pose.origin_t_camera
        unbroken = newest > 0 and self.stations[-1].segment == pose.segment
        self._chain.extend(step, measured=unbroken)
        self.stations.append(Station(keyframe, frame, pose.segment, self._vertical.world_t_origin))
        if not unbroken and self._joined(newest - 1):
            log.warning(
                "Frames %d to %d could not be measured. If the route turns there, mark the turn.",
                self.stations[-2].frame,
                frame,
            )
        if not unbroken:
            self._segment_start = newest
            self._vertical.restart(self._chain.poses[newest])
        changed = self._chain.recent.start if self._revisit(view) else max(0, newest - 1)
        changed = min(changed, self._level(view, float(np.linalg.norm(step[:3, 3]))))
        for number in range(changed, newest + 1):
            self._save(number)

    def _revisit(self, view: View) -> bool:
        poses, corrected = self._chain.poses, False
        frame = view.intrinsics and Anchor(view, view.intrinsics)
        for earlier in self._same_views():
            seen = load_view(self._writer, self.stations[earlier].keyframe)
            guess = np.linalg.solve(poses[earlier], poses[-1])
            anchor = seen.intrinsics and Anchor(seen, seen.intrinsics)
            if anchor and frame and (fit := anchor.locate(frame, guess, LARGEST_DRIFT_M)):
                corrected |= self._chain.revisit(earlier, fit.world_t_camera)
        return corrected

    def _same_views(self) -> list[int]:
        """The oldest and the nearest of the earlier keyframes that should show what this does."""
        poses, numbers = self._chain.poses, np.array(self._chain.recent[:-2], int)
        positions = np.array([poses[number][:3, 3] for number in numbers]).reshape(-1, 3)
        near = numbers[np.linalg.norm(positions - poses[-1][:3, 3], axis=1) < SAME_VIEW_M].tolist()
        apart = {
            number: np.hypot(*np.divide(gap, (SAME_VIEW_M, SAME_VIEW_DEG)))
            for number in near
            if (gap := difference(poses[number], poses[-1]))[1] < SAME_VIEW_DEG
        }
        return sorted({min(apart), min(apart, key=apart.__getitem__)}) if apart else []

    def _level(self, view: View, walked_m: float) -> int:
        """Returns the first station whose levelling has changed."""
        down = down_in(view)
        settling = down is not None and self._vertical.observe(
            down, self._chain.poses[-1], walked_m
        )
        first = self._segment_start if settling else len(self.stations) - 1
        for station in self.stations[first:]:
            station.world_t_origin = self._vertical.world_t_origin
        return first

    def _save(self, number: int) -> None:
        station, pose = self.stations[number], self.world_t_camera(number)
        if number:
            station.distance_m = self.stations[number - 1].distance_m
        if self._joined(number):
            station.distance_m += difference(self.world_t_camera(number - 1), pose)[0]
        if self._joined(number) or self._joined(number + 1):  # one pose alone measures nothing
            placement = Placement(station.segment, station.distance_m, pose)
            self._writer.place_keyframe(station.keyframe, placement)

    def _joined(self, number: int) -> bool:
        """Whether odometry measured the way to a station from the one before."""
        stations = self.stations
        return (
            0 < number < len(stations) and stations[number - 1].segment == stations[number].segment
        )
