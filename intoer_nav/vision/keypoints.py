"""Choosing the points to describe: corners, favouring those in the BING regions."""

import cv2
import numpy as np

from intoer_nav.vision.picture import Picture
from intoer_nav.vision.regions import Regions

POINT_BUDGET = 320
SPACING_PX = 5
BORDER_PX = 6


def corners(grey: np.ndarray, effort: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
    """Shi-Tomasi corners and their strengths, the strongest first."""
    smooth = cv2.GaussianBlur(grey, (5, 5), 0.9)
    found, strength = cv2.goodFeaturesToTrackWithQuality(
        smooth, round(2 * POINT_BUDGET * effort), 0.0002, SPACING_PX, None, blockSize=3
    )
    if found is None:
        return np.empty((0, 2), np.float32), np.empty(0, np.float32)
    xy_px = found.reshape(-1, 2)
    inside = ((xy_px >= BORDER_PX) & (xy_px < np.array(grey.shape[::-1]) - BORDER_PX)).all(axis=1)
    return xy_px[inside], strength.ravel()[inside]


def choose_points(picture: Picture, regions: Regions) -> np.ndarray:
    """Pixels of the picture's levelled grey image."""
    xy_px, strength = corners(picture.grey, picture.effort)
    real = picture.shows(picture.centred(xy_px))
    xy_px, worth = xy_px[real], strength[real] * np.sqrt(0.02 + regions.score_at(xy_px[real]))
    return xy_px[np.argsort(-worth)[: round(POINT_BUDGET * picture.effort)]]
