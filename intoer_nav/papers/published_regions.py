"""OpenCV's BING with its published weights, followed by non-maximum suppression."""

import ctypes
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from intoer_nav.errors import ModelError

BEST_BOXES = 100


class OpenCvBing:
    def __init__(self, folder: Path, max_overlap: float) -> None:
        self._folder, self._max_overlap = folder, max_overlap
        self.files = [
            folder / f"ObjNessB2W8{colours}.{part}.yml.gz"
            for colours in ("MAXBGR", "HSV", "I")
            for part in ("idx", "wS1", "wS2")
        ]
        # OpenCV's BING itself carries on, in silence, without a model that it cannot read.
        for path in self.files:
            if not path.is_file():
                raise ModelError(f"The BING model {path} is missing.")
            if not _holds_matrix(path):
                raise ModelError(f"{path} is not a usable BING model.")

    def __call__(self, image: np.ndarray) -> np.ndarray:
        """Boxes as x, y, width and height, the best first."""
        bing = cv2.saliency.ObjectnessBING_create()
        bing.setTrainingPath(str(self._folder))
        with tempfile.TemporaryDirectory() as scratch, _stdout_discarded():
            bing.setBBResDir(scratch)  # it always writes its boxes to a file
            corners = bing.computeSaliency(image)[1].reshape(-1, 4)
        ranks = np.ravel(bing.getobjectnessValues())  # lower is better
        corners = corners[np.argsort(ranks, kind="stable")[:BEST_BOXES]]
        boxes = np.hstack([corners[:, :2] - 1, corners[:, 2:] - corners[:, :2] + 1])
        worth = np.linspace(1, 0.1, len(boxes))
        return boxes[np.ravel(cv2.dnn.NMSBoxes(boxes, worth, 0, self._max_overlap)).astype(int)]


def _holds_matrix(path: Path) -> bool:
    storage = cv2.FileStorage()
    try:
        storage.open(str(path), cv2.FILE_STORAGE_READ)
        return storage.getFirstTopLevelNode().mat() is not None
    except cv2.error:
        return False


@contextmanager
def _stdout_discarded() -> Iterator[None]:
    """BING prints its timings from C, into what may be our JSON."""
    sys.stdout.flush()
    saved = os.dup(1)
    with Path(os.devnull).open("wb") as null:
        os.dup2(null.fileno(), 1)
    try:
        yield
    finally:
        ctypes.CDLL(None).fflush(None)
        os.dup2(saved, 1)
        os.close(saved)
