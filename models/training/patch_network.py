"""The GeoDesc patch descriptor: a slim L2-Net from 32x32 patches to 128 dimensions."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from intoer_nav.vision.patches import PATCH_PX, patches_at, standardised

from .augment import ViewPair, view_pair
from .fit import conv, fit, matching_loss, run_fast

VIEW_PX = 144
VIEW_SPAN = (0.45, 1.0)
PHOTOS_A_BATCH = 16
POINTS_A_PHOTO = 28
SAME_SPOT_PX = 7
DETECTOR_JITTER_PX = 1.0


class PatchNetwork(nn.Module):
    """No layer pads, so the export can run all of a frame's patches as one tall image."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            conv(1, 48, 8, 4, padded=False),
            conv(48, 96, 3, 2, padded=False),
            conv(96, 256, 3, padded=False),
            nn.Conv2d(256, 128, 1, bias=False),
            nn.BatchNorm2d(128, affine=False),
        )

    def forward(self, patches: Tensor) -> Tensor:
        return self.layers(patches).flatten(1)


def corresponding_points(pair: ViewPair, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    corners = cv2.goodFeaturesToTrack(pair.first, 120, 0.005, 5)
    half_px = len(pair.first) / 2
    here = np.full((1, 2), half_px) if corners is None else corners.reshape(-1, 2)
    there = pair.in_second(here) + rng.normal(0, DETECTOR_JITTER_PX, here.shape)
    margin_px = PATCH_PX / 2 - 4
    inside = (np.abs(np.hstack([here, there]) - half_px) < half_px - margin_px).all(1)
    return here[inside], there[inside]


def patch_pairs(
    network: PatchNetwork, photos: Sequence[np.ndarray], rng: Generator
) -> tuple[Tensor, Tensor, Tensor]:
    """Descriptors of the same points in two views, and which points nearly coincide."""
    firsts, seconds, spots = [], [], []
    for photo in range(PHOTOS_A_BATCH):
        pair = view_pair(photos, VIEW_PX, VIEW_SPAN, rng)
        here, there = corresponding_points(pair, rng)
        chosen = rng.permutation(len(here))[:POINTS_A_PHOTO]
        firsts.append(patches_at(pair.first, here[chosen]))
        seconds.append(patches_at(pair.second, there[chosen]))
        spots.append(here[chosen] + 2 * photo * VIEW_PX)
    # A fixed batch size lets the convolution library keep its compiled kernels.
    count = PHOTOS_A_BATCH * POINTS_A_PHOTO
    first, second, where = (
        np.resize(joined, (count, *joined.shape[1:]))
        for joined in map(np.concatenate, (firsts, seconds, spots))
    )
    patches = torch.from_numpy(standardised(np.concatenate([first, second])))
    described = run_fast(network, patches[:, None]).chunk(2)
    apart_px = torch.cdist(*[torch.from_numpy(where).double()] * 2)
    return described[0], described[1], apart_px < SAME_SPOT_PX


def train(photos: Sequence[np.ndarray], steps: int, rng: Generator) -> PatchNetwork:
    network = PatchNetwork()
    fit(network, lambda: matching_loss(*patch_pairs(network, photos, rng), 0.06), steps, 5e-3)
    return network
