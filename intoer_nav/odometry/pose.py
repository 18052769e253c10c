"""Perspective-n-point: where a camera is, from the directions in which it sees landmarks.

Points with depth give RANSAC its hypotheses. All points then refine the pose, each free to slide
along its ray as far as its depth is unknown, so that distant ones still fix the rotation.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from intoer_nav.odometry.landmarks import Landmarks

INLIER_SDS = 3.0
MIN_INLIERS = 12
MIN_MEASURED = 6
CLEAR_MAJORITY = 0.75  # of the measured points: no other pose could then do better
MAX_STEPS = 8


@dataclass(frozen=True, eq=False)
class Fit:
    world_t_camera: np.ndarray
    inliers: Landmarks
    seen: np.ndarray  # the inliers' directions
    score: float  # inliers, each counting for less the worse it fits
    sd_m: float  # of the position

    @property
    def measured(self) -> int:
        return int(self.inliers.measured.sum())

    @property
    def has_scale(self) -> bool:
        """Without it only the rotation is known."""
        return self.measured >= MIN_MEASURED


def solve_pose(
    landmarks: Landmarks, seen: np.ndarray, noise: float, guess: np.ndarray | None = None
) -> Fit | None:
    """`noise` is the error of `seen` in radians; `guess` is a likely `world_t_camera`."""
    best = None
    if len(seen) >= MIN_INLIERS:
        enough = max(MIN_MEASURED, CLEAR_MAJORITY * landmarks.measured.sum())
        for camera_t_world in _hypotheses(landmarks, seen, noise, guess):
            fit = _refined(landmarks, seen, noise, camera_t_world)
            if len(fit.inliers) >= MIN_INLIERS and (best is None or fit.score > best.score):
                best = fit
            if best and best.measured >= enough:
                break
    return best


def rigid(turn: np.ndarray, shift: np.ndarray) -> np.ndarray:
    """The 4x4 matrix of a rotation vector and a translation."""
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = cv2.Rodrigues(turn)[0], shift.ravel()
    return matrix


def turn_of(pose: np.ndarray) -> np.ndarray:
    return cv2.Rodrigues(pose[:3, :3])[0].ravel()


def difference(pose: np.ndarray, other: np.ndarray) -> tuple[float, float]:
    """Metres and degrees between two poses."""
    step = np.linalg.solve(pose, other)
    return float(np.linalg.norm(step[:3, 3])), float(np.degrees(np.linalg.norm(turn_of(step))))


def _hypotheses(
    landmarks: Landmarks, seen: np.ndarray, noise: float, guess: np.ndarray | None
) -> Iterator[np.ndarray]:
    if guess is not None:
        yield np.linalg.inv(guess)
    measured = landmarks.measured
    xyz, xy = landmarks[measured].xyz, np.column_stack([seen.real, seen.imag])[measured]
    for _ in range(2):  # the largest rigid set may be a passer-by
        if len(xyz) < MIN_MEASURED:
            return
        found, turn, shift, inliers = cv2.solvePnPRansac(
            xyz,
            xy,
            np.eye(3),
            None,
            None,
            None,
            False,
            60,
            4 * noise,
            0.99,
            None,
            cv2.SOLVEPNP_AP3P,
        )
        if not found or not np.isfinite([turn, shift]).all():
            return
        yield rigid(turn, shift)
        xyz, xy = (np.delete(points, inliers.ravel(), axis=0) for points in (xyz, xy))


def _refined(
    landmarks: Landmarks, seen: np.ndarray, noise: float, camera_t_world: np.ndarray
) -> Fit:
    """Gauss-Newton with Cauchy weights, each point's inverse depth eliminated."""
    inverse_depth, prior_variance = landmarks.inverse_depth, landmarks.inverse_depth_sd**2
    for _ in range(MAX_STEPS):
        directions, parallax, near = landmarks.project(camera_t_world, inverse_depth)
        miss = seen - directions + parallax * (inverse_depth - landmarks.inverse_depth)
        length = np.abs(parallax) + 1e-12
        along = (parallax.conj() + 1e-12) / length  # turns each parallax onto the real axis
        variance = noise**2 + prior_variance * length**2
        x, y = directions.real, directions.imag
        turning = [-(y * directions + 1j), x * directions + 1, 1j * directions]
        rows = np.array([*turning, near, 1j * near, -near * directions, miss]) * along
        slid = prior_variance * length * rows[6].real / variance
        inverse_depth = np.maximum(landmarks.inverse_depth + slid, 0)
        lengthwise, crosswise = rows.real / np.sqrt(variance), rows.imag / noise
        # Nothing is farther than infinity, so sliding beyond it counts as a plain miss.
        beyond = (inverse_depth - landmarks.inverse_depth - slid) * length / noise
        squared_sds = lengthwise[6] ** 2 + crosswise[6] ** 2 + np.minimum(beyond**2, 1e4) / 4
        weights = (np.abs(directions) < 4) / (1 + squared_sds / 4) ** 2
        normal = (lengthwise * weights) @ lengthwise.T + (crosswise * weights) @ crosswise.T
        covariance = np.linalg.inv(normal[:6, :6] + np.eye(6))
        step = covariance @ normal[:6, 6]
        camera_t_world = rigid(step[:3], step[3:]) @ camera_t_world
        if step @ normal[:6, 6] < 0.3:
            break
    inliers = squared_sds < INLIER_SDS**2
    return Fit(
        np.linalg.inv(camera_t_world),
        landmarks[inliers],
        seen[inliers],
        float(np.maximum(1 - squared_sds / INLIER_SDS**2, 0).sum()),
        float(np.sqrt(np.trace(covariance[3:, 3:]))),
    )
