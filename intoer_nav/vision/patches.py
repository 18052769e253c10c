"""GeoDesc: a descriptor for the 32x32 patch around each point."""

from pathlib import Path

import cv2
import numpy as np

from intoer_nav.vision.features import POINT_DIMENSIONS, unit_length
from intoer_nav.vision.network import load_network

PATCH_PX = 32


class PatchDescriptor:
    def __init__(self, path: Path) -> None:
        self._network = load_network(path)

    def __call__(self, patches: np.ndarray) -> np.ndarray:
        if not len(patches):
            return np.empty((0, POINT_DIMENSIONS), np.float32)
        # One tall image runs twice as fast as a batch of small ones.
        column = standardised(patches).reshape(1, 1, -1, PATCH_PX)
        return unit_length(self._network.run(None, {"patches": column})[0][0, :, :, 0].T.copy())


def patches_at(grey: np.ndarray, points_px: np.ndarray) -> np.ndarray:
    padded = cv2.copyMakeBorder(grey, *[PATCH_PX // 2] * 4, cv2.BORDER_REFLECT)
    x, y = points_px.round().astype(int).T
    return np.lib.stride_tricks.sliding_window_view(padded, (PATCH_PX, PATCH_PX))[y, x]


def standardised(patches: np.ndarray) -> np.ndarray:
    rows = patches.reshape(len(patches), -1).astype(np.float32)
    rows -= rows.mean(axis=1, keepdims=True)
    rows *= 1 / (np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] / PATCH_PX + 1)
    return rows.reshape(patches.shape)
