"""One frame's corners, and finding another frame's pose from where they have gone."""

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from intoer_nav.frame import Intrinsics, View
from intoer_nav.odometry.landmarks import Landmarks, directions_of, pixels_of
from intoer_nav.odometry.pose import MIN_INLIERS, Fit, difference, rigid, solve_pose
from intoer_nav.vision.picture import Picture

CORNERS = 160
GRID = (4, 6)  # rows and columns; each cell gets its share, so that no one object has them all
FAINTEST_CORNER = 4e-5
WINDOW_PX, LEVELS = (13, 13), 3
STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.03)
FLOW_NOISE_PX, MATCH_NOISE_PX = 0.6, 1.3
RETURN_WITHIN_PX = 1.0
SURE_SHARE, LEAST_SHARE = 0.35, 0.15  # of the anchor's corners
WORST_SD_M = 0.06
WALKING_M_S = 0.6
CLOSE_M, CLOSE_S = 1.6, 1.4
WALL_SHARE = 0.8  # of the picture: something so large is no passer-by
SAME_CORNER_PX = 6.0
HANDOVER_SD = 0.03  # of a point's inverse depth


class Anchor:
    """Any frame may become one, so nothing is worked out until it is needed."""

    def __init__(self, view: View, intrinsics: Intrinsics, forward_m_s: float = 0.0) -> None:
        self._view, self._intrinsics, self._forward_m_s = view, intrinsics, forward_m_s
        self._located: Fit | None = None

    @cached_property
    def _grey(self) -> np.ndarray:
        return Picture.of(self._view.image).unlevelled

    @cached_property
    def _camera(self) -> Intrinsics:
        down, across = np.divide(self._grey.shape, self._view.image.shape[:2])
        wide, tall = self._intrinsics.scaled(across), self._intrinsics.scaled(down)
        return Intrinsics(wide.fx, tall.fy, wide.cx, tall.cy)

    @cached_property
    def _fixed(self) -> np.ndarray | None:
        """Masks what the walker is about to bump into: that is a passer-by, and it moves."""
        if self._view.depth_m is None or self._forward_m_s < WALKING_M_S:
            return None
        depth_m = cv2.resize(
            self._view.depth_m, self._grey.shape[::-1], interpolation=cv2.INTER_NEAREST
        )
        close = (depth_m > 0) & (depth_m < min(CLOSE_M, CLOSE_S * self._forward_m_s))
        if not 0 < np.count_nonzero(close) < WALL_SHARE * close.size:
            return None
        return cv2.erode((~close).astype(np.uint8), np.ones(WINDOW_PX, np.uint8))

    @cached_property
    def sensed(self) -> Landmarks:
        """The corners with the depth camera's depths, in the anchor's own camera axes."""
        return self._landmarks_at(_spread_corners(self._grey, self._fixed))

    @cached_property
    def landmarks(self) -> Landmarks:
        """The corners, with depths for far ones too where their parallax so far has given any."""
        own, fit = self.sensed, self._located
        if fit is None or not fit.has_scale or not len(own):
            return own
        noise = FLOW_NOISE_PX / self._camera.fx
        tracks = fit.inliers.triangulated(
            np.arange(len(fit.seen)), fit.seen, noise, fit.world_t_camera
        )
        inverse_depth = tracks.project(np.linalg.inv(fit.world_t_camera), tracks.inverse_depth)[2]
        sd = np.hypot(
            tracks.inverse_depth_sd * (inverse_depth / tracks.inverse_depth) ** 2,
            HANDOVER_SD * inverse_depth,
        )
        apart_px = np.abs((own.rays[:, :2] @ (1, 1j))[:, None] - fit.seen) * self._camera.fx
        track = apart_px.argmin(axis=1)
        heir = (
            (apart_px.min(axis=1) < SAME_CORNER_PX)
            & ~own.measured
            & (sd[track] < own.inverse_depth_sd)
        )
        return replace(
            own,
            inverse_depth=np.where(heir, inverse_depth[track], own.inverse_depth),
            inverse_depth_sd=np.where(heir, sd[track], own.inverse_depth_sd),
        )

    def inherit(self, located: Fit) -> None:
        """Takes over what an earlier anchor knew. Call it before using this one."""
        self._located = located

    def locate(
        self, other: "Anchor", guess: np.ndarray, within_m: float, *, to_scale: bool = True
    ) -> Fit | None:
        """`anchor_t_other`, within reach of the guess. Unless `to_scale`, a rotation will do."""

        def share(fit: Fit | None) -> float:
            if fit is None or (to_scale and (not fit.has_scale or fit.sd_m > WORST_SD_M)):
                return 0.0
            possible = difference(guess, fit.world_t_camera)[0] < within_m
            return possible * len(fit.inliers) / max(len(self.landmarks), MIN_INLIERS)

        fits = [self._follow(other, guess)]
        if share(fits[0]) < SURE_SHARE and (rough := self._match(other, guess)):
            fits.append(self._follow(other, rough.world_t_camera))
            if max(map(share, fits)) < LEAST_SHARE:
                fits.append(rough)
        best = max(fits, key=share)
        return best if share(best) >= LEAST_SHARE else None

    def _follow(self, other: "Anchor", guess: np.ndarray) -> Fit | None:
        """By optical flow: exact, but it needs a fair guess of `anchor_t_other`."""
        landmarks, matrix = self.landmarks, other._camera.matrix
        directions = landmarks.project(np.linalg.inv(guess), landmarks.inverse_depth)[0]
        expected_px, size = pixels_of(directions, other._camera), other._grey.shape[::-1]
        # Turning the picture first leaves the flow only the parallax to find.
        turn = matrix @ guess[:3, :3].T
        turned = cv2.warpPerspective(
            self._grey,
            turn @ np.linalg.inv(self._camera.matrix),
            size,
            borderMode=cv2.BORDER_REPLICATE,
        )
        x, y, z = turn @ landmarks.rays.T
        start_px = (np.column_stack([x, y]) / np.maximum(z, 1e-3)[:, None]).astype(np.float32)
        inside = np.flatnonzero(_within(start_px, size) & _within(expected_px, size))
        if not len(inside):
            return None
        start_px, expected_px = start_px[inside], expected_px[inside]
        found_px, found = _flow(turned, other._grey, start_px, expected_px, LEVELS)
        back_px, returned = _flow(other._grey, turned, found_px, start_px, 0)
        kept = found & returned & (np.abs(back_px - start_px).max(axis=1) < RETURN_WITHIN_PX)
        seen = directions_of(found_px[kept], other._camera)
        return solve_pose(landmarks[inside[kept]], seen, FLOW_NOISE_PX / other._camera.fx, guess)

    def _match(self, other: "Anchor", guess: np.ndarray) -> Fit | None:
        """By ORB descriptors: rough, but it copes with any turn that leaves an overlap."""
        (own_px, own), (other_px, others) = self._orb, other._orb
        if own is None or others is None:
            return None
        matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(own, others)
        close = [(each.queryIdx, each.trainIdx) for each in matches if each.distance < 64]
        mine, theirs = np.array(close, int).reshape(-1, 2).T
        seen = directions_of(other_px[theirs], other._camera)
        landmarks = self._landmarks_at(own_px[mine])
        if len(seen) and not landmarks.measured.any():  # the commonest shift is then the turn
            shift = seen - directions_of(own_px[mine], self._camera)
            pan, tilt = np.arctan(np.median([shift.real, shift.imag], axis=1))
            guess = rigid(np.array([tilt, -pan, 0]), guess[:3, 3])
        return solve_pose(landmarks, seen, MATCH_NOISE_PX / other._camera.fx, guess)

    @cached_property
    def _orb(self) -> tuple[np.ndarray, np.ndarray | None]:
        detector = cv2.ORB_create(700, 1.25, 4, edgeThreshold=16, patchSize=21, fastThreshold=7)
        points, descriptors = detector.detectAndCompute(self._grey, self._fixed)
        return np.array([point.pt for point in points]), descriptors

    def _landmarks_at(self, pixels: np.ndarray) -> Landmarks:
        return Landmarks.seen(self._view, directions_of(pixels, self._camera), np.eye(4))


def _spread_corners(grey: np.ndarray, mask: np.ndarray | None) -> np.ndarray:
    found, strength = cv2.goodFeaturesToTrackWithQuality(grey, 0, 1e-3, 7, mask, blockSize=5)
    if found is None:
        return np.empty((0, 2), np.float32)
    pixels = found.reshape(-1, 2)[strength.ravel() > FAINTEST_CORNER]
    cell = (pixels[:, ::-1] * GRID // grey.shape) @ (GRID[1], 1)
    by_cell = np.argsort(cell, kind="stable")
    rank = np.empty(len(cell))
    rank[by_cell] = np.arange(len(cell)) - np.searchsorted(cell[by_cell], cell[by_cell])
    return pixels[np.argsort(rank, kind="stable")[:CORNERS]]


def _flow(
    first: np.ndarray, second: np.ndarray, start_px: np.ndarray, guess_px: np.ndarray, levels: int
) -> tuple[np.ndarray, np.ndarray]:
    found_px, found, _ = cv2.calcOpticalFlowPyrLK(
        first, second, start_px, guess_px.copy(), winSize=WINDOW_PX, maxLevel=levels,
        criteria=STOP, flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )  # fmt: skip
    return found_px, found.ravel() > 0


def _within(pixels: np.ndarray, size: tuple[int, ...]) -> np.ndarray:
    return ((pixels > 3) & (pixels < np.array(size) - 4)).all(axis=1)
