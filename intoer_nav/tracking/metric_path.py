"""One unbroken stretch of a recorded path, and where a camera stands relative to it."""

from dataclasses import dataclass

import numpy as np

from intoer_nav.routes.atlas import OpenRoute
from intoer_nav.routes.route import Route
from intoer_nav.tracking.position import Metric

SEARCH_M = 12.0
TANGENT_REACH_M = 1.0
PAST_A_BREAK_M = 1.0
# Where the path passes more than once, these weigh against being a metre farther to its side.
PER_METRE_ALONG, FACING_AWAY = 0.3, 1.6


@dataclass(frozen=True, eq=False)
class Stretch:
    """Level positions and directions are complex numbers, x + iy."""

    route: Route
    frames: np.ndarray
    distances_m: np.ndarray
    points: np.ndarray
    facings: np.ndarray

    @staticmethod
    def of(source: OpenRoute, segment: int) -> "Stretch | None":
        keyframes = source.route.keyframes
        own = (keyframes.segment == segment) & np.isin(keyframes.id, list(source.poses))
        if segment < 0 or own.sum() < 2:
            return None
        poses = np.array([source.poses[keyframe] for keyframe in keyframes.id[own]])
        level = _level(poses)
        return Stretch(source.route, keyframes.frame[own], keyframes.distance_m[own], *level)

    def distance_at(self, frame: float) -> float:
        return float(np.interp(frame, self.frames, self.distances_m))

    def frame_at(self, distance_m: float) -> float:
        return float(np.interp(distance_m, self.distances_m, self.frames))

    def locate(self, pose: np.ndarray, near_m: float, uncertainty_m: float) -> Metric | None:
        """None beyond a break in the recording, where the path is unknown."""
        here, facing = _level(pose)
        along_m = self._nearest_m(here, facing, near_m)
        around_m = along_m + np.array([-TANGENT_REACH_M, 0, TANGENT_REACH_M])
        behind, foot, ahead = np.interp(around_m, self.distances_m, self.points)
        tangent = np.exp(1j * np.angle(ahead - behind)) if ahead != behind else facing
        aside = (here - foot) / tangent
        before = along_m <= self.distances_m[0] and aside.real < 0
        after = along_m >= self.distances_m[-1] and aside.real > 0
        if abs(aside.real) > PAST_A_BREAK_M and (
            (before and self.frames[0] != self.route.keyframes.frame[0])
            or (after and self.frames[-1] != self.route.keyframes.frame[-1])
        ):
            return None
        if before or after:
            along_m, offset_m = along_m + aside.real, -aside.imag
        else:
            offset_m = -np.copysign(abs(aside), aside.imag)
        heading_deg = -np.angle(facing / tangent, deg=True)
        return Metric(float(along_m), float(offset_m), float(heading_deg), uncertainty_m, pose)

    def _nearest_m(self, here: np.ndarray, facing: np.ndarray, near_m: float) -> float:
        first, last = np.searchsorted(self.distances_m, (near_m - SEARCH_M, near_m + SEARCH_M))
        first = int(np.clip(first - 1, 0, len(self.points) - 2))
        nearby = slice(first, max(first + 2, last + 1))
        points, distances_m = self.points[nearby], self.distances_m[nearby]
        chords = np.diff(points) + 1e-9
        into = ((here - points[:-1]) / chords).real.clip(0, 1)
        aside_m = np.abs(here - points[:-1] - into * chords)
        along_m = distances_m[:-1] * (1 - into) + distances_m[1:] * into
        padded_m = np.concatenate([[np.inf], aside_m, [np.inf]])
        passes = (aside_m <= padded_m[:-2]) & (aside_m <= padded_m[2:])
        facing_away = (1 - (facing / self.facings[nearby][1:]).real) / 2
        cost = aside_m + PER_METRE_ALONG * np.abs(along_m - near_m) + FACING_AWAY * facing_away
        return float(along_m[np.where(passes, cost, np.inf).argmin()])


def _level(poses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where cameras stand and which way they face, seen from above."""
    facing, position = (poses[..., 0, 2:] + 1j * poses[..., 1, 2:]).T
    return position, np.exp(1j * np.angle(facing))
