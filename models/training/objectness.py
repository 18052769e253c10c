"""BING's filter, fitted to how well each window's points match across augmented views."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from intoer_nav.vision.features import Points
from intoer_nav.vision.geometry import mutual_matches
from intoer_nav.vision.keypoints import POINT_BUDGET, corners
from intoer_nav.vision.patches import PatchDescriptor, patches_at
from intoer_nav.vision.picture import WORKING_SIDE_PX
from intoer_nav.vision.regions import FILTER_SIDE, WINDOWS_PX, Objectness, Regions, gradient_maps

from .augment import ViewPair, view_pair

RIGHT_WITHIN_PX = 3
WINDOWS_A_MAP = 60


def whole_views(photos: Sequence[np.ndarray], count: int, rng: Generator) -> Iterator[ViewPair]:
    return (view_pair(photos, WORKING_SIDE_PX, (0.8, 1.0), rng) for _ in range(count))


def rightly_matched(
    pair: ViewPair, first_px: np.ndarray, second_px: np.ndarray, describe: PatchDescriptor
) -> np.ndarray:
    """The points of the first view whose match in the second is the true one."""
    here, there = mutual_matches(
        Points(first_px, describe(patches_at(pair.first, first_px))),
        Points(second_px, describe(patches_at(pair.second, second_px))),
    )
    if not len(here):
        return np.empty((0, 2))
    error_px = np.linalg.norm(pair.in_second(first_px[here]) - second_px[there], axis=1)
    return first_px[here[error_px < RIGHT_WITHIN_PX]]


def train(
    photos: Sequence[np.ndarray], pairs: int, describe: PatchDescriptor, rng: Generator
) -> Objectness:
    features, labels, sizes = [], [], []
    for pair in whole_views(photos, pairs, rng):
        first_px, second_px = (corners(v)[0][: 2 * POINT_BUDGET] for v in (pair.first, pair.second))
        matched_px = rightly_matched(pair, first_px, second_px, describe)
        for size, (gradients, boxes_px) in enumerate(gradient_maps(pair.first)):
            chosen = rng.integers(len(boxes_px), size=WINDOWS_A_MAP)
            windows = np.lib.stride_tricks.sliding_window_view(gradients, (FILTER_SIDE,) * 2)
            features.append(windows.reshape(len(boxes_px), -1)[chosen])
            regions = Regions(boxes_px[chosen], np.ones(WINDOWS_A_MAP))
            labels.append(regions.hold(matched_px).sum(0) / (regions.hold(first_px).sum(0) + 2))
            sizes.append(np.full(WINDOWS_A_MAP, size))
    x, y, size_of = map(np.concatenate, (features, labels, sizes))
    # As in BING: one filter for every window size, then a gain and an offset for each size.
    weights = np.linalg.lstsq(x - x.mean(0), y - y.mean(), rcond=None)[0]
    calibration = [
        np.polyfit(x[size_of == size] @ weights, y[size_of == size], 1)
        for size in range(len(WINDOWS_PX))
    ]
    return Objectness(
        weights.reshape(FILTER_SIDE, FILTER_SIDE).astype(np.float32),
        np.array(calibration, np.float32),
    )
