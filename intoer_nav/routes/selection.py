"""Choosing keyframes by change of view, and passing over blurred frames."""

from collections import deque

import cv2
import numpy as np

from intoer_nav.vision.features import Models, Points
from intoer_nav.vision.geometry import correspond
from intoer_nav.vision.picture import WORKING_SIDE_PX, Picture

USUAL_GAP_S = 0.7
BLURRED_BELOW = 0.35  # of the usual sharpness, across the picture or down it
LONGEST_WAIT_FOR_SHARP_S = 2.5


class BlurGate:
    def __init__(self) -> None:
        self._recent: deque[np.ndarray] = deque(maxlen=9)

    def is_blurred(self, picture: Picture, since_keyframe_s: float) -> bool:
        """Blur is judged against the frames before, as a plain wall is never sharp."""
        self._recent.append(sharpness(picture.grey))
        blurred = self._recent[-1] < BLURRED_BELOW * np.median(self._recent, axis=0)
        return bool(blurred.any()) and since_keyframe_s < LONGEST_WAIT_FOR_SHARP_S


class ViewChange:
    """Tells whether the view has moved on from the last keyframe, rather than only wobbled."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._keyframe: Points | None = None

    def keep(self, points: Points) -> None:
        self._keyframe = points

    def has_moved_on(self, picture: Picture, since_keyframe_s: float) -> bool:
        if self._keyframe is None:
            return True
        pairs = correspond(self._models.find_points(picture), self._keyframe)
        shared = pairs.inliers / max(len(self._keyframe), 1)
        shift = pairs.shift_px / WORKING_SIDE_PX
        if since_keyframe_s < USUAL_GAP_S:
            return bool(shift > 0.3 or abs(pairs.log_zoom) > 0.2)
        return bool(shared < 0.45 or shift > 0.15 or abs(pairs.log_zoom) > 0.015)


def sharpness(grey: np.ndarray) -> np.ndarray:
    """Fine detail relative to coarse. Motion smears one way, and leaves the other sharp."""
    fine, coarse = (
        np.array([cv2.Sobel(image, cv2.CV_32F, *way, ksize=1).std() for way in ((2, 0), (0, 2))])
        for image in (grey, cv2.pyrDown(cv2.pyrDown(grey)))
    )
    return fine / (coarse + 1)
