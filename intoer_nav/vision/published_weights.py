"""The published networks in place of ours, with our pooling and our choice of points."""

from pathlib import Path

import cv2
import numpy as np

from intoer_nav.vision.descriptor import pooled
from intoer_nav.vision.features import unit_length
from intoer_nav.vision.models import BUNDLED, OBJECTNESS_FILE, RECIPE, TrainedModels, fingerprint_of
from intoer_nav.vision.picture import Picture
from intoer_nav.vision.published_networks import GoogLeNetLayers, L2Net
from intoer_nav.vision.regions import Objectness


class PublishedWeights(TrainedModels):
    def __init__(self, folder: Path) -> None:
        cv2.setNumThreads(1)
        self._layers, patch = GoogLeNetLayers(folder), L2Net(folder)
        self._patch = patch  # type: ignore[assignment]
        self._objectness = Objectness.load(BUNDLED / OBJECTNESS_FILE)
        files = [self._layers.path, patch.path, BUNDLED / OBJECTNESS_FILE]
        self.fingerprint = fingerprint_of(f"published weights 1, {RECIPE}", files)

    def describe(self, picture: Picture) -> np.ndarray:
        cells = np.sqrt(unit_length(self._layers(cv2.cvtColor(picture.grey, cv2.COLOR_GRAY2BGR))))
        return pooled(cells - cells.mean(axis=(0, 1)))
