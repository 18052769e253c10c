"""One unbroken stretch of a recorded path, and where a camera stands relative to it."""

from dataclasses import dataclass

import numpy as np

from intoer_nav.network.atlas import OpenRoute
from intoer_nav.recording.turns import find_corners
from intoer_nav.routes.route import Route
from intoer_nav.tracking.position import Metric

SEARCH_M = 12.0
TANGENT_REACH_M = 1.0
PAST_A_BREAK_M = 1.0
ROUNDED_M = 1.5  # either side of a corner
LONGEST_M = 200_000.0  # only a damaged file claims more
# Where the path passes more than once, these weigh against being a metre farther to its side.
PER_METRE_ALONG, FACING_ACROSS, FACING_BACK = 0.5, 2.0, 0.8


@dataclass(frozen=True, eq=False)
class Stretch:
    """Level positions and directions are complex numbers, x + iy."""

    route: Route
    frames: np.ndarray
    distances_m: np.ndarray  # of `frames`
    points: np.ndarray
    points_m: np.ndarray

    @staticmethod
    def of(source: OpenRoute, segment: int) -> "Stretch | None":
        keyframes = source.route.keyframes
        own = (keyframes.segment == segment) & np.isin(keyframes.id, list(source.poses))
        if segment < 0 or own.sum() < 2:
            return None
        poses = np.array([source.poses[keyframe] for keyframe in keyframes.id[own]])
        frames, distances_m = keyframes.frame[own], keyframes.distance_m[own]
        points, points_m = _level(poses)[0], distances_m
        if np.abs(np.diff(points)).sum() > LONGEST_M:
            return None
        for corner in find_corners(poses[:, :2, 3], frames):
            apex_m = float(np.interp(corner.frame, frames, distances_m))
            points, points_m = _sharpened(points, points_m, apex_m)
        return Stretch(source.route, frames, distances_m, points, points_m)

    def distance_at(self, frame: float) -> float:
        return float(np.interp(frame, self.frames, self.distances_m))

    def frame_at(self, distance_m: float) -> float:
        return float(np.interp(distance_m, self.distances_m, self.frames))

    def point_at(self, distance_m: float) -> complex:
        return complex(np.interp(distance_m, self.points_m, self.points))

    def locate(self, pose: np.ndarray, near_m: float, uncertainty_m: float) -> Metric | None:
        """None beyond a break in the recording, where the path is unknown."""
        here, facing = _level(pose)
        along_m = self._nearest_m(here, facing, near_m)
        around_m = along_m + np.array([-TANGENT_REACH_M, 0, TANGENT_REACH_M])
        behind, foot, ahead = np.interp(around_m, self.points_m, self.points)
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
        first, last = np.searchsorted(self.points_m, (near_m - SEARCH_M, near_m + SEARCH_M))
        first = int(np.clip(first - 1, 0, len(self.points) - 2))
        nearby = slice(first, max(first + 2, last + 1))
        points, distances_m = self.points[nearby], self.points_m[nearby]
        chords = np.diff(points) + 1e-9
        into = ((here - points[:-1]) / chords).real.clip(0, 1)
        aside_m = np.abs(here - points[:-1] - into * chords)
        along_m = distances_m[:-1] * (1 - into) + distances_m[1:] * into
        padded_m = np.concatenate([[np.inf], aside_m, [np.inf]])
        passes = (aside_m <= padded_m[:-2]) & (aside_m <= padded_m[2:])
        passes |= (into > 0) & (into < 1)
        askew = np.angle(facing / chords)
        cost = aside_m * (1 + FACING_ACROSS * np.sin(askew) ** 2) + FACING_BACK * (
            1 - np.cos(askew)
        )
        cost += PER_METRE_ALONG * np.abs(along_m - near_m)
        return float(along_m[np.where(passes, cost, np.inf).argmin()])


def seen_from(pose: np.ndarray, point: complex) -> complex:
    """Ahead of the camera, and to its left."""
    here, facing = _level(pose)
    return complex((point - here) / facing)


def _sharpened(
    points: np.ndarray, points_m: np.ndarray, apex_m: float
) -> tuple[np.ndarray, np.ndarray]:
    """Squares off a rounded corner: on its inside, the distance would jump past the turn's call."""
    around_m = apex_m + ROUNDED_M * np.arange(-2, 3)
    before, entry, apex, leave, after = np.interp(around_m, points_m, points)
    coming, going = entry - before, after - leave
    crossing = (coming * going.conj()).imag
    if not crossing:
        return points, points_m
    corner = entry + coming * ((leave - entry) * going.conj()).imag / crossing
    if abs(corner - apex) > ROUNDED_M:
        return points, points_m
    early, late = points_m < around_m[1], points_m > around_m[3]
    return (
        np.concatenate([points[early], [entry, corner, leave], points[late]]),
        np.concatenate([points_m[early], around_m[1:4], points_m[late]]),
    )


def _level(poses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where cameras stand and which way they face, seen from above."""
    facing, position = (poses[..., 0, 2:] + 1j * poses[..., 1, 2:]).T
    return position, np.exp(1j * np.angle(facing))
