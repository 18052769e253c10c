"""The association matrix of a walk and a route, worked out a few rows at a time."""

from dataclasses import dataclass

import numpy as np

from intoer_nav.network.atlas import OpenRoute
from intoer_nav.vision.features import unit_length


@dataclass(frozen=True, eq=False)
class Association:
    queries: np.ndarray  # unit rows, as are the references
    references: np.ndarray
    first_of_column: np.ndarray  # further appearances share a keyframe's column

    @staticmethod
    def of(queries: np.ndarray, source: OpenRoute, projection: np.ndarray | None) -> "Association":
        frames = source.route.keyframes.frame
        return Association(
            projected(queries, projection),
            projected(source.descriptors, projection),
            np.searchsorted(nearest_keyframe(frames, source.frame), np.arange(len(frames))),
        )

    def distances(self, rows: slice | np.ndarray) -> np.ndarray:
        """Cosine distance from some queries to each of the recording's keyframes."""
        distances = 1 - self.queries[rows] @ self.references.T
        if len(self.first_of_column) == len(self.references):
            return distances
        return np.minimum.reduceat(distances, self.first_of_column, axis=1)

    def overview(self, side: int) -> np.ndarray:
        """The whole matrix in at most `side` rows and columns, each the nearest that it covers."""
        width = len(self.first_of_column)
        columns = np.unique(np.arange(side) * width // side)
        bands = np.array_split(np.arange(len(self.queries)), min(side, len(self.queries)))
        return np.array(
            [np.minimum.reduceat(self.distances(band).min(axis=0), columns) for band in bands]
        )


def projected(descriptors: np.ndarray, projection: np.ndarray | None) -> np.ndarray:
    vectors = descriptors.astype(np.float32, copy=False)
    return unit_length(vectors if projection is None else vectors @ projection.T)


def nearest_keyframe(keyframe_frames: np.ndarray, frames: np.ndarray | float) -> np.ndarray:
    """The position among a route's keyframes of the one nearest each frame."""
    return np.searchsorted((keyframe_frames[1:] + keyframe_frames[:-1]) / 2, frames)
