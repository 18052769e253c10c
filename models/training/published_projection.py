"""Learns the projection that ImageNet GoogLeNet's cells go through under `--models` alone.

    python -m models.training.published_projection PHOTOS WEIGHTS

It keeps the directions in which places differ most, relative to how much two augmented views
of one place differ: linear discriminant analysis on pairs.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.linalg import eigh
from scipy.ndimage import uniform_filter

from intoer_nav.vision.descriptor import CELL_PX
from intoer_nav.vision.published_networks import INPUT_PX, GoogLeNetLayers
from intoer_nav.vision.published_weights import PROJECTION, centred_cells

from .augment import view_pair
from .photos import load_photos

VIEW_PAIRS = 400
OUTPUTS = 128
POOLED_CELLS = 5
SHRINKAGE = 0.02


def main(photos_folder: Path, weights: Path) -> None:
    photos, layers = load_photos(photos_folder).training, GoogLeNetLayers(weights)
    rng, side = np.random.default_rng(0), INPUT_PX // CELL_PX
    grid = np.mgrid[2 : side - 1 : 3, 2 : side - 1 : 3].reshape(2, -1).T
    samples = []
    for _ in range(VIEW_PAIRS):
        pair = view_pair(photos, INPUT_PX, (0.6, 1.0), rng)
        moved = (pair.in_second((grid + 0.5) * CELL_PX) // CELL_PX).astype(int)
        inside = ((moved > 0) & (moved < side - 1)).all(axis=1)
        both = []
        for grey, places in ((pair.first, grid), (pair.second, moved)):
            cells = uniform_filter(centred_cells(layers, grey), POOLED_CELLS, axes=(0, 1))
            both.append(cells[places[inside, 1], places[inside, 0]])
        samples.append(np.stack(both))
    first, second = np.concatenate(samples, axis=1)
    within, between = np.cov((first - second).T), np.cov(np.vstack([first, second]).T)
    within += SHRINKAGE * np.diag(within).mean() * np.eye(len(within))
    np.save(PROJECTION, eigh(between, within)[1][:, -OUTPUTS:].astype(np.float16))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
