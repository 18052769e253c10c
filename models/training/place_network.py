"""GoogLeNet up to inception_3a, and the projection of its cells, learned by metric learning."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from .augment import view_pair
from .fit import conv, fit, matching_loss, run_fast

VIEW_PX = 96
VIEW_SPAN = (0.4, 1.0)
BATCH = 32
CELL_CHANNELS = 64
SAMPLES_A_SIDE = 4


class PlaceNetwork(nn.Module):
    """Standardised grey images in; a grid of cells, one for each 8 pixels, out."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            conv(1, 64, 7, 2),
            nn.MaxPool2d(3, 2, 1),
            conv(64, 64, 1),
            conv(64, 192, 3),
            nn.MaxPool2d(3, 2, 1),
        )
        self.inception_3a_3x3_reduce = conv(192, 96, 1)
        self.inception_3a_3x3 = conv(96, 128, 3)
        self.projection = nn.Conv2d(96 + 128, CELL_CHANNELS, 1)

    def forward(self, images: Tensor) -> Tensor:
        reduced = self.inception_3a_3x3_reduce(self.stem(images))
        return self.projection(torch.cat([reduced, self.inception_3a_3x3(reduced)], 1))


def standardised(images: Sequence[np.ndarray]) -> Tensor:
    batch = torch.from_numpy(np.stack(images)).float()[:, None]
    return (batch - batch.mean((2, 3), keepdim=True)) / (batch.std((2, 3), keepdim=True) + 2)


def region_pairs(
    network: PlaceNetwork, photos: Sequence[np.ndarray], rng: Generator
) -> tuple[Tensor, Tensor]:
    """Pooled descriptors of the same regions in two views, each [photo, region, channel]."""
    pairs = [view_pair(photos, VIEW_PX, VIEW_SPAN, rng) for _ in range(BATCH)]
    ticks = np.linspace(0.2, 0.8, SAMPLES_A_SIDE) * VIEW_PX
    grid = np.stack(np.meshgrid(ticks, ticks), -1).reshape(-1, 2)
    # The jitter stands for parallax: a region should survive its content sliding a little.
    there = [pair.in_second(grid) + rng.normal(0, (3, 1.5), grid.shape) for pair in pairs]
    spots = torch.from_numpy(np.stack([grid] * BATCH + there)).float()[:, None] * 2 / VIEW_PX - 1
    views = [pair.first for pair in pairs] + [pair.second for pair in pairs]
    cells = functional.normalize(run_fast(network, standardised(views)))
    pooled = functional.avg_pool2d(cells, 3, 1, 1)
    regions = functional.grid_sample(pooled, spots, padding_mode="border", align_corners=False)
    first, second = regions[:, :, 0].transpose(1, 2).chunk(2)
    return first, second


def train(photos: Sequence[np.ndarray], steps: int, rng: Generator) -> PlaceNetwork:
    network = PlaceNetwork()

    def batch_loss() -> Tensor:
        first, second = (side.flatten(0, 1) for side in region_pairs(network, photos, rng))
        return matching_loss(first, second, torch.eye(len(first), dtype=torch.bool), 0.08)

    fit(network, batch_loss, steps, 4e-3)
    return network
