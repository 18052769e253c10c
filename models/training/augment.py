"""Two views of one photo, as two walks might see one place: other viewpoint, light and weather."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator


@dataclass(frozen=True)
class ViewPair:
    first: np.ndarray  # grey, uint8
    second: np.ndarray
    second_from_first: np.ndarray  # homography, in pixels

    def in_second(self, points_px: np.ndarray) -> np.ndarray:
        return cv2.perspectiveTransform(points_px[None], self.second_from_first)[0]


def view_pair(
    photos: Sequence[np.ndarray], side_px: int, span: tuple[float, float], rng: Generator
) -> ViewPair:
    """`span` is the range of the share of the photo's short side that a view covers."""
    photo = photos[int(rng.integers(len(photos)))]
    height, width = photo.shape[:2]
    covered_px = rng.uniform(*span) * min(height, width)
    photo = cv2.resize(
        photo,
        None,
        fx=min(1.0, 1.3 * side_px / covered_px),
        fy=min(1.0, 1.3 * side_px / covered_px),
        interpolation=cv2.INTER_AREA,
    )
    covered_px *= photo.shape[0] / height
    centre = rng.uniform(
        covered_px / 2, np.maximum(photo.shape[1::-1], covered_px) - covered_px / 2
    )
    zoom, mirror = side_px / covered_px, rng.choice([-1, 1])
    crop = np.diag([zoom * mirror, zoom, 1]) @ _shift(-centre)
    warps = [_shift(np.full(2, side_px / 2)) @ _viewpoint(side_px, rng) @ crop for _ in range(2)]
    first, second = (
        _appearance(
            cv2.warpPerspective(photo, warp, (side_px, side_px), borderMode=cv2.BORDER_REFLECT),
            photos,
            rng,
        )
        for warp in warps
    )
    return ViewPair(first, second, warps[1] @ np.linalg.inv(warps[0]))


def _shift(offset_px: np.ndarray) -> np.ndarray:
    return np.array([[1, 0, offset_px[0]], [0, 1, offset_px[1]], [0, 0, 1]])


def _viewpoint(side_px: int, rng: Generator) -> np.ndarray:
    roll = np.radians(rng.normal(0, 5 if rng.random() < 0.8 else 11))
    rotation = np.array([[np.cos(roll), -np.sin(roll)], [np.sin(roll), np.cos(roll)]])
    # A step sideways keeps verticals upright but squeezes and slants the walls and the ground.
    slant = np.array([[np.exp(rng.normal(0, 0.13)), rng.normal(0, 0.07)], [rng.normal(0, 0.1), 1]])
    warp = np.eye(3)
    warp[:2, :2] = np.exp(rng.normal(0, 0.12)) * rotation @ slant
    warp[:2, 2] = rng.normal(0, 0.04 * side_px, 2)
    warp[2, :2] = rng.normal(0, 0.08 / side_px, 2)
    return warp


def _appearance(view: np.ndarray, photos: Sequence[np.ndarray], rng: Generator) -> np.ndarray:
    mix = rng.dirichlet([1.5, 2.5, 2.0])[None] / 255
    grey = cv2.transform(view.astype(np.float32), mix)
    for chance, effect in (
        (0.15, _recoloured),
        (0.8, _lit),
        (0.4, _shadowed),
        (0.15, _snowed_on),
    ):
        if rng.random() < chance:
            grey = effect(grey, rng)
    if rng.random() < 0.3:
        grey = _occluded(grey, photos[int(rng.integers(len(photos)))], rng)
    return _photographed(grey, rng)


def _field(side_px: int, cell_px: float, rng: Generator) -> np.ndarray:
    """Smooth noise of about unit spread."""
    cells = max(2, round(side_px / cell_px))
    coarse = rng.standard_normal((cells, cells), np.float32)
    return cv2.resize(coarse, (side_px, side_px), interpolation=cv2.INTER_CUBIC)


def _recoloured(grey: np.ndarray, rng: Generator) -> np.ndarray:
    """At night the sky is the darkest thing in view and windows are the brightest."""
    if rng.random() < 0.3:
        return 1 - grey
    fold = rng.uniform(0.5, 0.85)
    return np.maximum(np.minimum(grey, fold - (grey - fold) * rng.uniform(1, 4)), 0.02)


def _lit(grey: np.ndarray, rng: Generator) -> np.ndarray:
    return grey * np.exp(_field(len(grey), rng.uniform(25, 70), rng) * rng.uniform(0.1, 0.7))


def _shadowed(grey: np.ndarray, rng: Generator) -> np.ndarray:
    edge = (_field(len(grey), rng.uniform(12, 60), rng) - 0.4) * rng.uniform(3, 30)
    return grey * (1 - rng.uniform(0.25, 0.7) * np.clip(edge, 0, 1))


def _snowed_on(grey: np.ndarray, rng: Generator) -> np.ndarray:
    """Patches that lose their texture (snow) or gain a fine new one (leaves)."""
    side_px = len(grey)
    cover = np.clip(4 * (_field(side_px, 30, rng) + 0.5 * _field(side_px, 4, rng) - 0.6), 0, 1)
    layer = rng.uniform(0.1, 1) + rng.uniform(0, 0.2) * _field(side_px, 2.5, rng)
    return grey + 0.85 * cover * (layer - grey)


def _occluded(grey: np.ndarray, other: np.ndarray, rng: Generator) -> np.ndarray:
    """A passer-by, or a near object that parallax has moved."""
    side_px = len(grey)
    blocker = cv2.resize(other[..., 1], (side_px, side_px)).astype(np.float32) / 255
    return np.where(_field(side_px, 40, rng) > 1.0, blocker, grey)


def _photographed(grey: np.ndarray, rng: Generator) -> np.ndarray:
    """Exposure, focus, shake, sensor noise and the camera's own contrast curve."""
    exposure = rng.uniform(0.25, 0.65) / (grey.mean() + 0.02)
    grey = np.clip(grey * np.float32(exposure), 1e-4, 1) ** np.float32(np.exp(rng.normal(0, 0.35)))
    if rng.random() < 0.4:
        grey = cv2.GaussianBlur(grey, (0, 0), rng.uniform(0.4, 1.3))
    if rng.random() < 0.2:
        streak = np.zeros((7, 7), np.float32)
        dx, dy = (int(reach) for reach in rng.integers(-3, 4, 2))
        cv2.line(streak, (3 - dx, 3 - dy), (3 + dx, 3 + dy), (1.0,))
        grey = cv2.filter2D(grey, -1, streak / streak.sum())
    grey = grey + rng.standard_normal(grey.shape, np.float32) * (0.05 * rng.random() ** 2)
    image = np.clip(grey * 255, 0, 255).astype(np.uint8)
    return cv2.equalizeHist(image) if rng.random() < 0.15 else image
