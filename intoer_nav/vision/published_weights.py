"""The published networks in place of ours, with our projection, pooling and choice of points."""

from pathlib import Path

import cv2
import numpy as np

from intoer_nav.vision.descriptor import pooled
from intoer_nav.vision.features import unit_length
from intoer_nav.vision.models import BUNDLED, OBJECTNESS_FILE, RECIPE, TrainedModels, fingerprint_of
from intoer_nav.vision.picture import Picture
from intoer_nav.vision.published_networks import GoogLeNetLayers, L2Net
from intoer_nav.vision.regions import Objectness

PROJECTION = BUNDLED / "published_projection.npy"  # [channel, output], for ImageNet GoogLeNet


class PublishedWeights(TrainedModels):
    def __init__(self, folder: Path) -> None:
        cv2.setNumThreads(1)
        self._layers, patch = GoogLeNetLayers(folder), L2Net(folder)
        self._patch = patch  # type: ignore[assignment]
        self._objectness = Objectness.load(BUNDLED / OBJECTNESS_FILE)
        self._projection = np.load(PROJECTION).astype(np.float32)
        files = [self._layers.path, patch.path, BUNDLED / OBJECTNESS_FILE, PROJECTION]
        self.fingerprint = fingerprint_of(f"published weights 1, {RECIPE}", files)

    def describe(self, picture: Picture) -> np.ndarray:
        return pooled(centred_cells(self._layers, picture.grey) @ self._projection)


def centred_cells(layers: GoogLeNetLayers, grey: np.ndarray) -> np.ndarray:
    """What all the cells of a picture share is mostly its lighting, so that is taken away."""
    cells = np.sqrt(unit_length(layers(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))).clip(0))
    return cells - cells.mean(axis=(0, 1))
