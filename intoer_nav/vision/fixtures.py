"""Finding what moves with the camera, such as a caption, a strap or a scarf. It is no scenery."""

import math
from dataclasses import replace

import cv2
import numpy as np

from intoer_nav.vision.picture import Picture

WATCH_EVERY_S = 0.9
REMEMBERED_VIEWS, LEAST_VIEWS = 8, 3
CHANGED_SHARE = 0.6  # of the picture. Where less changes, the camera may stand before traffic
STEADY_SHARE = 0.8  # of the detail at a spot
FAINT_DETAIL = 4.0  # squared grey levels; a blank wall is steady, but is no fixture
REACH = (7, 7)  # in pixels of the reduced picture: about a patch


class Fixtures:
    """Detail that stays at one spot of the picture while the rest of it changes."""

    def __init__(self) -> None:
        self._mask: np.ndarray | None = None
        self._views: list[np.ndarray] = []
        self._watched_s = -math.inf

    def masked(self, time_s: float, picture: Picture) -> Picture:
        """Takes each picture of a walk in turn, and marks the fixtures found so far."""
        if time_s - self._watched_s >= WATCH_EVERY_S:
            self._watched_s = time_s
            self._watch(picture)
        return replace(picture, fixtures=self._mask)

    def _watch(self, picture: Picture) -> None:
        small = cv2.pyrDown(cv2.pyrDown(picture.unlevelled)).astype(np.float32)
        detail = small - cv2.blur(small, (5, 5))
        if self._views and self._views[-1].shape != detail.shape:
            self._mask, self._views = None, []
        if self._views and _is_steady([self._views[-1], detail]).mean() > 1 - CHANGED_SHARE:
            return
        self._views = [*self._views[1 - REMEMBERED_VIEWS :], detail]
        if len(self._views) >= LEAST_VIEWS:
            steady = _is_steady(self._views)
            self._mask = steady if steady.any() else None


def _is_steady(views: list[np.ndarray]) -> np.ndarray:
    stack = np.array(views)
    common, whole = (cv2.blur(e, REACH) for e in (stack.mean(0) ** 2, (stack**2).mean(0)))
    # Unrelated views share this much by chance.
    chance = 1 / len(views)
    return common > (chance + STEADY_SHARE * (1 - chance)) * whole + FAINT_DETAIL
