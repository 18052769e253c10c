"""BING objectness: one 8x8 filter on normed gradients, over window sizes, then suppression."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from intoer_nav.errors import ModelError

FILTER_SIDE = 8
WINDOWS_PX = ((48, 48), (48, 96), (96, 48), (96, 96))  # width and height
CANDIDATES = 400
MAX_OVERLAP = 0.35


@dataclass(frozen=True, eq=False)
class Regions:
    boxes_px: np.ndarray  # [n, 4] x, y, width, height; best first
    scores: np.ndarray  # the share of a box's points expected to match on another walk

    def hold(self, points_px: np.ndarray) -> np.ndarray:
        """[point, box]: whether the box holds the point."""
        x, y = points_px[:, :1], points_px[:, 1:]
        left, top, width, height = self.boxes_px.T
        return (x >= left) & (x < left + width) & (y >= top) & (y < top + height)

    def score_at(self, points_px: np.ndarray) -> np.ndarray:
        """The best score among the boxes that hold each point; 0 outside them all."""
        return (self.hold(points_px) * self.scores).max(axis=1, initial=0)


@dataclass(frozen=True, eq=False)
class Objectness:
    weights: np.ndarray  # [8, 8]
    calibration: np.ndarray  # [window size, 2] gain and offset

    @staticmethod
    def load(path: Path) -> "Objectness":
        try:
            with np.load(path) as arrays:
                return Objectness(arrays["weights"], arrays["calibration"])
        except (OSError, ValueError, KeyError) as error:
            raise ModelError(f"{path} is missing or is not an objectness filter.") from error

    def __call__(self, grey: np.ndarray) -> Regions:
        boxes, scores = [], []
        for (gradients, windows), (gain, offset) in zip(gradient_maps(grey), self.calibration):
            response = cv2.filter2D(gradients, -1, self.weights, anchor=(0, 0))
            scores.append(gain * response[: 1 - FILTER_SIDE, : 1 - FILTER_SIDE].ravel() + offset)
            boxes.append(windows)
        box, score = np.concatenate(boxes), np.clip(np.concatenate(scores), 1e-3, None)
        best = np.argpartition(-score, min(CANDIDATES, len(score) - 1))[:CANDIDATES]
        kept = best[np.ravel(cv2.dnn.NMSBoxes(box[best], score[best], 0, MAX_OVERLAP)).astype(int)]
        return Regions(box[kept], score[kept])


def gradient_maps(grey: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each window size: normed gradients in which it spans 8x8, and every such window."""
    finest = cv2.pyrDown(cv2.pyrDown(grey))
    contrast = 8 * cv2.meanStdDev(finest)[1].item() + 8
    maps = []
    for size, boxes_px in _windows(*grey.shape):
        dx, dy = cv2.spatialGradient(cv2.resize(finest, size, interpolation=cv2.INTER_AREA))
        normed = (np.abs(dx) + np.abs(dy)) * np.float32(1 / contrast)
        maps.append((np.sqrt(normed), boxes_px))
    return maps


@lru_cache(8)
def _windows(height_px: int, width_px: int) -> list[tuple[tuple[int, int], np.ndarray]]:
    layouts = []
    for window in WINDOWS_PX:
        width, height = (
            max(FILTER_SIDE, round(side * FILTER_SIDE / reach))
            for side, reach in zip((width_px, height_px), window)
        )
        y, x = np.indices((height - FILTER_SIDE + 1, width - FILTER_SIDE + 1)).reshape(2, -1)
        cells = np.column_stack([x, y, np.full((len(x), 2), FILTER_SIDE)])
        layouts.append(((width, height), cells * ((width_px / width, height_px / height) * 2)))
    return layouts
