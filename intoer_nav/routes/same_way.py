"""Whether two recordings walk the same way, judged by their pictures."""

from dataclasses import dataclass

import numpy as np

from intoer_nav.routes.route import Route
from intoer_nav.routes.store.derived import dimensions_of, load_descriptors, load_points
from intoer_nav.routes.store.reader import RouteReader
from intoer_nav.vision.features import Models, Points, unit_length
from intoer_nav.vision.geometry import correspond

SAMPLES, CANDIDATES = 20, 4
LEAST_INLIERS = 30
LEAST_SHARE = 0.9  # look-alike floors of one building reach 0.65
MOST_APART = 0.2  # of the route's length


def is_same_way(one: RouteReader, other: RouteReader, models: Models) -> bool:
    """Says no when in doubt: a wrong yes could keep a route from being loaded."""
    walks = _Walk.of(one, models), _Walk.of(other, models)
    return all(len(walk.route.keyframes) > 1 for walk in walks) and all(
        _share_found(walk, within) >= LEAST_SHARE for walk, within in (walks, walks[::-1])
    )


@dataclass(frozen=True)
class _Walk:
    reader: RouteReader
    route: Route
    models: Models
    descriptors: np.ndarray

    @staticmethod
    def of(reader: RouteReader, models: Models) -> "_Walk":
        route = reader.route()
        stored = load_descriptors(reader, models, route.keyframes.id, dimensions_of(models))
        return _Walk(reader, route, models, unit_length(stored.astype(np.float32)))

    def points(self, number: int) -> Points:
        return load_points(self.reader, self.models, self.route.keyframes.id[number])

    @property
    def along(self) -> np.ndarray:
        """For each keyframe, from 0 at the start to 1 at the end."""
        return self.route.keyframe_walking_s / max(self.route.keyframe_walking_s[-1], 1e-6)


def _share_found(walk: _Walk, within: _Walk) -> float:
    """The share of spots along `walk` that `within` shows, about as far along."""
    found = []
    for number in np.linspace(0, len(walk.descriptors) - 1, SAMPLES).round().astype(int):
        alike = np.argsort(-within.descriptors @ walk.descriptors[number])[:CANDIDATES]
        near = alike[np.abs(within.along[alike] - walk.along[number]) <= MOST_APART]
        points = walk.points(number)
        found.append(
            any(correspond(points, within.points(n)).inliers >= LEAST_INLIERS for n in near)
        )
    return float(np.mean(found))
