"""What a projection is learned from: descriptors of further walks, each tied to a keyframe."""

from dataclasses import dataclass, replace

import numpy as np

SAME_PLACE_KEYFRAMES = 2  # a keyframe this near the right one is no mistake, and no negative


@dataclass(frozen=True, eq=False)
class Pairs:
    queries: np.ndarray  # [pair, dimension] float32
    keyframes: np.ndarray  # for each query, a row of `references`
    references: np.ndarray  # the recording's keyframes, in walking order

    def __len__(self) -> int:
        return len(self.queries)

    @property
    def positives(self) -> np.ndarray:
        return self.references[self.keyframes]

    def some(self, chosen: np.ndarray) -> "Pairs":
        return replace(self, queries=self.queries[chosen], keyframes=self.keyframes[chosen])

    def at_most(self, count: int) -> "Pairs":
        return self.some(evenly(len(self), count))

    def joined(self, other: "Pairs") -> "Pairs":
        queries = np.vstack([self.queries, other.queries])
        return Pairs(queries, np.concatenate([self.keyframes, other.keyframes]), self.references)

    def candidates(self, count: int) -> np.ndarray:
        """Rows of `references`: the paired ones, and up to `count` more from along the route."""
        return np.union1d(self.keyframes, evenly(len(self.references), count))


def evenly(total: int, count: int) -> np.ndarray:
    return np.linspace(0, total - 1, min(total, count)).round().astype(int)
