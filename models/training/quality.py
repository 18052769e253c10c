"""Measures the exported models on augmented views of the photos that were held out."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from intoer_nav.vision.descriptor import PlaceDescriptor
from intoer_nav.vision.keypoints import POINT_BUDGET, choose_points, corners
from intoer_nav.vision.models import OBJECTNESS_FILE, PATCH_FILE, PLACE_FILE
from intoer_nav.vision.patches import PatchDescriptor, patches_at
from intoer_nav.vision.picture import Picture
from intoer_nav.vision.regions import Objectness

from .augment import ViewPair
from .objectness import rightly_matched, whole_views
from .patch_network import corresponding_points

PAIRS_A_PHOTO = 3


def report(photos: Sequence[np.ndarray], folder: Path) -> str:
    rng = np.random.default_rng(0)
    rounds = [
        [pair for photo in photos for pair in whole_views([photo], 1, rng)]
        for _ in range(PAIRS_A_PHOTO)
    ]
    pairs = [pair for views in rounds for pair in views]
    place, patch = PlaceDescriptor(folder / PLACE_FILE), PatchDescriptor(folder / PATCH_FILE)
    objectness = Objectness.load(folder / OBJECTNESS_FILE)

    def place_top_1(views: list[ViewPair]) -> float:
        first = np.array([place(Picture(pair.first, pair.first)) for pair in views])
        return _top_1(first, np.array([place(Picture(pair.second, pair.second)) for pair in views]))

    def patch_top_1(pair: ViewPair) -> float:
        here, there = corresponding_points(pair, rng)
        return _top_1(patch(patches_at(pair.first, here)), patch(patches_at(pair.second, there)))

    def right_matches(pair: ViewPair, with_regions: bool) -> int:
        first_px, second_px = (
            choose_points(Picture(view, view), objectness(view))
            if with_regions
            else corners(view)[0][:POINT_BUDGET]
            for view in (pair.first, pair.second)
        )
        return len(rightly_matched(pair, first_px, second_px, patch))

    guided, plain = (np.mean([right_matches(p, flag) for p in pairs]) for flag in (True, False))
    places = np.mean([place_top_1(views) for views in rounds])
    return (
        f"Place: top-1 {places:.3f} among {len(photos)} photos.\n"
        f"Patches: top-1 {np.nanmean([patch_top_1(p) for p in pairs]):.3f} within one photo.\n"
        f"Right matches a pair: {guided:.1f} with BING regions, {plain:.1f} without."
    )


def _top_1(first: np.ndarray, second: np.ndarray) -> float:
    if not len(first):
        return np.nan
    return float(np.mean((first @ second.T).argmax(axis=1) == np.arange(len(first))))
