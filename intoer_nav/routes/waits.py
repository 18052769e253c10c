"""Finding where the recorder stood still, though passing traffic kept changing the picture."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from intoer_nav.routes.route import Keyframes, Route
from intoer_nav.routes.scenery import Scenery
from intoer_nav.routes.store.cache import load_or_derive
from intoer_nav.routes.store.reader import RouteReader
from intoer_nav.vision.features import Models
from intoer_nav.vision.geometry import candidate_pairs
from intoer_nav.vision.parallax import is_same_view, without_parallax

SHORTEST_S = 2.9
HIDDEN_FOR_S = 10.0  # a bus, or a look along the road. No walk comes back to a view so soon
RECIPE = "1"  # raise it with any change to what is found


def with_waits(route: Route, reader: RouteReader, models: Models, scenery: Scenery) -> Route:
    if route.keyframes.measured.all():
        return route
    finder = _Finder(route.keyframes, scenery)
    waits = load_or_derive(reader, route, "waits", models, (-1, 2), finder.waits, RECIPE)
    return replace(route, waits=tuple(map(tuple, waits.tolist())))


class _Finder:
    def __init__(self, keyframes: Keyframes, scenery: Scenery) -> None:
        self._keyframes, self._points = keyframes, lru_cache(16)(scenery.points)

    def waits(self) -> np.ndarray:
        """The first and last frame of each. Most keyframes need never be looked at."""
        keyframes, found, start = self._keyframes, list[list[int]](), 0
        while True:
            end = int(keyframes.time_s.searchsorted(keyframes.time_s[start] + SHORTEST_S))
            if not start < end < len(keyframes):
                return keyframes.frame[np.array(found, int)]
            if not keyframes.measured[start:end].all() and self._is_same(start, end):
                # The clearest view of a wait is its first, before any traffic has come.
                first = self._reach(self._reach(start, start, -1), start, -1)
                end = max(self._reach(anchor, end, 1) for anchor in {first, start})
                found.append([first, end])
            start = end

    def _reach(self, anchor: int, known: int, direction: int) -> int:
        """The furthest keyframe from `known` on that shows the anchor's view again."""
        time_s, other = self._keyframes.time_s, known + direction
        while 0 <= other < len(time_s) and abs(time_s[other] - time_s[known]) <= HIDDEN_FOR_S:
            known = other if other == anchor or self._is_same(anchor, other) else known
            other += direction
        return known

    def _is_same(self, number: int, other: int) -> bool:
        pairs = candidate_pairs(*map(self._points, self._keyframes.id[[number, other]]))
        return is_same_view(without_parallax(pairs))
