"""The multi-level method's features as published. docs/papers.md lists the choices left open."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from intoer_nav.papers.published_regions import OpenCvBing
from intoer_nav.vision.features import Points, unit_length
from intoer_nav.vision.models import fingerprint_of
from intoer_nav.vision.patches import PATCH_PX
from intoer_nav.vision.picture import WORKING_SIDE_PX, Picture, resized, size_with_area
from intoer_nav.vision.published_networks import GoogLeNetLayers, L2Net

KEPT_VALUES = 8192  # the paper compresses its layers to "thousands of bytes", but not how
IMAGE_SIDE_PX = 480  # the square root of the area that BING and SIFT work on
SIFT_POINTS = 1000
PATCH_SPAN = 12  # in SIFT sizes


class PaperModels:
    def __init__(self, folder: Path, max_box_overlap: float) -> None:
        cv2.setNumThreads(1)
        self._layers, self._patch = GoogLeNetLayers(folder), L2Net(folder)
        self._bing = OpenCvBing(folder / "bing", max_box_overlap)
        self._sift = cv2.SIFT_create(SIFT_POINTS)
        files = [self._layers.path, self._patch.path, *self._bing.files]
        recipe = f"paper 1, overlap {max_box_overlap}, points at {WORKING_SIDE_PX}"
        self.fingerprint = fingerprint_of(recipe, files)

    def describe(self, picture: Picture) -> np.ndarray:
        values = self._layers(picture.image).ravel()
        return unit_length(values[_kept(len(values))])

    def find_points(self, picture: Picture) -> Points:
        size = size_with_area(picture.image, IMAGE_SIDE_PX)
        image = resized(picture.image, size)
        grey, boxes = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), self._bing(image)
        salient = np.zeros_like(grey)
        for x, y, width, height in boxes:
            salient[y : y + height, x : x + width] = 255
        keypoints = self._sift.detect(grey, salient)

        def centred(px: np.ndarray) -> np.ndarray:
            return picture.centred((px + 0.5) * picture.grey.shape[::-1] / size - 0.5)

        return Points(
            centred(np.reshape([point.pt for point in keypoints], (-1, 2))),
            self._patch(oriented_patches(grey, keypoints)),
            np.hstack([centred(boxes[:, :2]), centred(boxes[:, :2] + boxes[:, 2:])]),
        )


def oriented_patches(grey: np.ndarray, keypoints: Sequence[cv2.KeyPoint]) -> np.ndarray:
    """A patch for each point, turned to its angle and scaled to its size."""
    patches = np.empty((len(keypoints), PATCH_PX, PATCH_PX), np.uint8)
    for patch, point in zip(patches, keypoints):
        warp = cv2.getRotationMatrix2D(point.pt, point.angle, PATCH_PX / (PATCH_SPAN * point.size))
        warp[:, 2] += (PATCH_PX - 1) / 2 - np.array(point.pt)
        cv2.warpAffine(grey, warp, patch.shape, patch, borderMode=cv2.BORDER_REPLICATE)
    return patches


@cache
def _kept(count: int) -> np.ndarray:
    # RandomState, unlike Generator, promises the same sequence in every version of numpy.
    return np.sort(np.random.RandomState(0).permutation(count)[:KEPT_VALUES])
