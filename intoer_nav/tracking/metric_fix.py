"""A pose from one frame's verified matches and the 3D points of their keyframes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from intoer_nav.frame import Intrinsics, View
from intoer_nav.network.atlas import Atlas
from intoer_nav.odometry.landmarks import Landmarks, directions_of
from intoer_nav.odometry.pose import difference, solve_pose
from intoer_nav.routes.store.reader import RECORDING
from intoer_nav.tracking.metric_path import Stretch
from intoer_nav.tracking.position import Match
from intoer_nav.vision.geometry import correspond, mutual_matches
from intoer_nav.vision.picture import WORKING_SIDE_PX, image_pixels

KEYFRAMES = 3
TOGETHER_M = 6.0  # odometry relates two keyframes well only this close along the path
NEIGHBOURS = (1, -1, 2, -2)
NOISE_PX, NEIGHBOUR_NOISE_PX = 1.0, 1.3  # in working pixels
FARTHEST_M = 10.0  # from the keyframe
WORST_SD_M = 0.25
LEAST_SHARE = 0.4  # of the verified matches
# The fit takes the keyframes' poses as exact and its points' errors as independent.
SD_FACTOR, LEAST_SD_M = 2.0, 0.03


@dataclass(frozen=True, eq=False)
class PoseFix:
    stretch: Stretch
    near_m: float  # how far along the best keyframe is
    world_t_camera: np.ndarray
    uncertainty_m: float


@dataclass(frozen=True, eq=False)
class PlacedKeyframe:
    stretch: Stretch
    distance_m: float
    world_t_camera: np.ndarray
    directions: np.ndarray  # of its points
    pixel: float  # the angle of one working pixel
    landmarks: Landmarks  # from its own depth alone

    def is_near(self, other: "PlacedKeyframe") -> bool:
        return (
            other.stretch is self.stretch and abs(other.distance_m - self.distance_m) < TOGETHER_M
        )


class Fixer:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas, self._stretch = atlas, lru_cache(None)(Stretch.of)
        self._placed, self._landmarks = lru_cache(48)(self._place), lru_cache(32)(self._triangulate)

    def fix(
        self, view: View, camera: Intrinsics, support: Sequence[Match], guess: np.ndarray | None
    ) -> PoseFix | None:
        if support and not self._placed(int(support[0].entry)):
            owner = self._atlas.network.owner(self._atlas.axis_s[support[0].entry])
            support = self.in_recording(int(owner), support[0])
        usable = [(m, placed) for m in support if (placed := self._placed(int(m.entry)))]
        if not usable:
            return None
        best = usable[0][1]
        used = [(match, placed) for match, placed in usable if best.is_near(placed)][:KEYFRAMES]
        landmarks = Landmarks.joined(
            [self._landmarks(int(m.entry), placed)[m.pairs.reference_index] for m, placed in used]
        )
        seen, pixel = _directions(np.concatenate([m.pairs.query_px for m, _ in used]), view, camera)
        start = best.world_t_camera if guess is None else guess
        fit = solve_pose(landmarks, seen, NOISE_PX * pixel, start)
        if fit is None or not fit.has_scale or fit.sd_m > WORST_SD_M:
            return None
        apart_m = difference(best.world_t_camera, fit.world_t_camera)[0]
        if apart_m > FARTHEST_M or len(fit.inliers) < LEAST_SHARE * len(seen):
            return None
        uncertainty_m = LEAST_SD_M + SD_FACTOR * fit.sd_m
        return PoseFix(best.stretch, best.distance_m, fit.world_t_camera, uncertainty_m)

    def in_recording(self, route_number: int, match: Match) -> list[Match]:
        """Matches with one route's keyframes at the same spot."""
        atlas, network = self._atlas, self._atlas.network
        if not atlas.sources[route_number].poses:
            return []
        route_s = network.route_s(route_number, atlas.axis_s[match.entry])
        own = np.flatnonzero((atlas.route_number == route_number) & (atlas.appearance == RECORDING))
        apart = np.abs(atlas.frame[own] - atlas.routes[route_number].frame_at(route_s))
        nearest = own[np.argsort(apart)[:KEYFRAMES]].tolist()
        return [Match(n, correspond(match.pairs.query, atlas.points(n))) for n in nearest]

    def _place(self, number: int) -> PlacedKeyframe | None:
        entry = self._atlas.entry(number)
        keyframes, pose = entry.source.route.keyframes, entry.source.poses.get(entry.keyframe)
        segment = int(keyframes.segment[keyframes.id == entry.keyframe].max(initial=-1))
        if pose is None or (stretch := self._stretch(entry.source, segment)) is None:
            return None
        view = self._atlas.view(number)
        if view.intrinsics is None or min(view.intrinsics.fx, view.intrinsics.fy) <= 0:
            return None
        directions, pixel = _directions(self._atlas.points(number).xy_px, view, view.intrinsics)
        landmarks, distance_m = (
            Landmarks.seen(view, directions, pose),
            stretch.distance_at(entry.frame),
        )
        return PlacedKeyframe(stretch, distance_m, pose, directions, pixel, landmarks)

    def _triangulate(self, number: int, placed: PlacedKeyframe) -> Landmarks:
        """Most points that match on another walk lie beyond the depth camera's range."""
        landmarks, points = placed.landmarks, self._atlas.points
        for neighbour in self._atlas.recorded_near(number, NEIGHBOURS):
            if (other := self._placed(neighbour)) and placed.is_near(other):
                own, theirs = mutual_matches(points(number), points(neighbour))
                landmarks = landmarks.triangulated(
                    own,
                    other.directions[theirs],
                    NEIGHBOUR_NOISE_PX * other.pixel,
                    other.world_t_camera,
                )
        return landmarks


def _directions(points_px: np.ndarray, view: View, camera: Intrinsics) -> tuple[np.ndarray, float]:
    """The directions of a picture's points, and the angle of one working pixel."""
    pixel = np.sqrt(np.prod(view.image.shape[:2])) / WORKING_SIDE_PX / camera.fx
    return directions_of(image_pixels(points_px, view.image), camera), float(pixel)
