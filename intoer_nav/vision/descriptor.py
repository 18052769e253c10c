"""The whole-picture descriptor: GoogLeNet's projected cells, pooled on a coarse grid."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from intoer_nav.vision.features import unit_length
from intoer_nav.vision.network import load_network
from intoer_nav.vision.picture import Picture, resized, size_with_area

INPUT_SIDE_PX = 136
CELL_PX = 8
# Walkers drift and turn sideways far more than they pitch, so columns are few and wide.
ROWS, COLUMNS = 6, 2
# A row that leaves the picture costs a little similarity, so a level camera wins a tie.
_ROW_SHIFTS = [
    np.eye(ROWS, k=rows, dtype=np.float32) * (ROWS / (ROWS - abs(rows))) ** 0.4
    for rows in (0, 1, -1, 2, -2)
]


class PlaceDescriptor:
    def __init__(self, path: Path) -> None:
        self._network = load_network(path)

    def __call__(self, picture: Picture) -> np.ndarray:
        return pooled(self.cells(picture))

    def cells(self, picture: Picture) -> np.ndarray:
        size = size_with_area(picture.grey, INPUT_SIDE_PX, CELL_PX)
        grey = resized(picture.grey, size)
        mean, spread = (value.item() for value in cv2.meanStdDev(grey))
        image = (grey.astype(np.float32) - mean) / (spread + 2)
        return self._network.run(None, {"image": image[None, None]})[0][0].transpose(1, 2, 0)


def pooled(cells: np.ndarray) -> np.ndarray:
    """From [height, width, channel] cells to one unit vector."""
    height, width, channels = cells.shape
    regions = _pooling_weights(height, width) @ unit_length(cells.reshape(-1, channels))
    return unit_length(unit_length(regions).ravel())


def with_pitches(descriptor: np.ndarray) -> np.ndarray:
    """The descriptor, then as it would be were the camera pointed higher or lower; one a row."""
    rows = descriptor.reshape(ROWS, -1)
    return np.stack([(shift @ rows).ravel() for shift in _ROW_SHIFTS])


@cache
def _pooling_weights(height: int, width: int) -> np.ndarray:
    """Overlapping bells rather than boxes, so that a small shift changes the result little."""

    def bells(regions: int, cells: int) -> np.ndarray:
        offsets = (np.arange(cells) + 0.5) * regions / cells - (np.arange(regions)[:, None] + 0.5)
        return np.exp(-0.5 * (offsets / 0.45) ** 2)

    return np.kron(bells(ROWS, height), bells(COLUMNS, width)).astype(np.float32)
