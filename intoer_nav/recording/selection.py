"""Choosing keyframes by change of view, and passing over blurred frames."""

from collections import deque

import cv2
import numpy as np

from intoer_nav.vision.features import Models, Points
from intoer_nav.vision.geometry import Correspondence, candidate_pairs
from intoer_nav.vision.picture import WORKING_SIDE_PX, Picture

USUAL_GAP_S = 0.7
REMEMBERED_KEYFRAMES = 6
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
    """Tells whether the walker has moved on, rather than only wobbled or looked about."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._keyframes: deque[Points] = deque(maxlen=REMEMBERED_KEYFRAMES)  # the newest first

    def keep(self, points: Points) -> None:
        self._keyframes.appendleft(points)

    def has_moved_on(self, picture: Picture, since_keyframe_s: float) -> bool:
        if not self._keyframes:
            return True
        points = self._models.find_points(picture)
        last, *earlier = self._keyframes
        pairs = candidate_pairs(points, last)
        if since_keyframe_s < USUAL_GAP_S:
            changed = pairs.shift_px > 0.3 * WORKING_SIDE_PX or abs(pairs.log_zoom) > 0.2
        else:
            changed = not _is_same_view(pairs, share=0.55, log_zoom=0.015)
        # Somebody who waits at a kerb comes back to the same few views.
        revisits = (candidate_pairs(points, keyframe) for keyframe in earlier)
        return changed and not any(
            _is_same_view(one, share=0.4, log_zoom=0.025) for one in revisits
        )


def _is_same_view(pairs: Correspondence, share: float, log_zoom: float) -> bool:
    return (
        pairs.inliers >= share * max(len(pairs.reference), 1)
        and pairs.shift_px <= 0.15 * WORKING_SIDE_PX
        and abs(pairs.log_zoom) <= log_zoom
    )


def sharpness(grey: np.ndarray) -> np.ndarray:
    """Fine detail relative to coarse. Motion smears one way, and leaves the other sharp."""
    fine, coarse = (
        np.array([cv2.Sobel(image, cv2.CV_32F, *way, ksize=1).std() for way in ((2, 0), (0, 2))])
        for image in (grey, cv2.pyrDown(cv2.pyrDown(grey)))
    )
    return fine / (coarse + 1)
