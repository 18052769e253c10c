"""The project's own three models, run as one feature extractor."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from intoer_nav.vision.descriptor import PlaceDescriptor
from intoer_nav.vision.features import Points
from intoer_nav.vision.keypoints import choose_points
from intoer_nav.vision.patches import PatchDescriptor, patches_at
from intoer_nav.vision.picture import Picture
from intoer_nav.vision.regions import Objectness

BUNDLED = Path(__file__).parents[1] / "weights"
PLACE_FILE, PATCH_FILE, OBJECTNESS_FILE = "place.onnx", "geodesc.onnx", "bing.npz"
# Raise this with any change to the code that alters features, so that routes re-derive theirs.
RECIPE = "2"


class TrainedModels:
    def __init__(self, folder: Path = BUNDLED) -> None:
        cv2.setNumThreads(1)
        self._place = PlaceDescriptor(folder / PLACE_FILE)
        self._patch = PatchDescriptor(folder / PATCH_FILE)
        self._objectness = Objectness.load(folder / OBJECTNESS_FILE)
        files = (folder / name for name in (PLACE_FILE, PATCH_FILE, OBJECTNESS_FILE))
        self.fingerprint = fingerprint_of(RECIPE, files)

    def describe(self, picture: Picture) -> np.ndarray:
        return self._place(picture)

    def find_points(self, picture: Picture) -> Points:
        regions = self._objectness(picture.grey)
        xy_px = choose_points(picture, regions)
        corner_px, size_px = regions.boxes_px[:, :2], regions.boxes_px[:, 2:]
        boxes_px = np.hstack([picture.centred(corner_px), picture.centred(corner_px + size_px)])
        descriptors = self._patch(patches_at(picture.grey, xy_px))
        return Points(
            picture.centred(xy_px), descriptors, boxes_px, picture.levelling, picture.effort
        )


def fingerprint_of(recipe: str, files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join([recipe.encode(), *map(Path.read_bytes, files)])).hexdigest()
