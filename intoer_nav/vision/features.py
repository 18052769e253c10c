"""What a set of models makes of a picture."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from intoer_nav.vision.picture import AS_IS, Levelling, Picture

POINT_DIMENSIONS = 128


@dataclass(frozen=True, eq=False)
class Points:
    xy_px: np.ndarray  # [n, 2] float32, in the picture's point coordinates
    descriptors: np.ndarray  # [n, 128] float32, unit length
    regions_px: np.ndarray | None = None  # [m, 4] the BING boxes as two corners; never stored
    levelling: Levelling = AS_IS  # of the picture when they were described
    effort: float = 1.0  # of the picture

    def __len__(self) -> int:
        return len(self.xy_px)


class Models(Hashable, Protocol):
    @property
    def fingerprint(self) -> str:
        """Changes whenever stored features would no longer compare with fresh ones."""

    def describe(self, picture: Picture) -> np.ndarray:
        """One float32 vector for the whole picture; near vectors mean alike places."""

    def find_points(self, picture: Picture) -> Points: ...


def unit_length(vectors: np.ndarray) -> np.ndarray:
    """Scales along the last axis; a zero vector stays zero."""
    return vectors / (np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None] + 1e-9)
