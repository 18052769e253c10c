"""All the loaded routes, ready to be searched together."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from intoer_nav.errors import RouteError
from intoer_nav.frame import View
from intoer_nav.network.copies import sort_out
from intoer_nav.network.ground import Network, Overlap
from intoer_nav.network.index import DescriptorIndex
from intoer_nav.routes.route import Route
from intoer_nav.routes.scenery import Scenery
from intoer_nav.routes.store.derived import dimensions_of, load_descriptors
from intoer_nav.routes.store.reader import RECORDING, RouteReader
from intoer_nav.routes.store.views import load_view
from intoer_nav.routes.waits import with_waits
from intoer_nav.vision.features import Models, Points, unit_length

log = logging.getLogger(__name__)

CACHED_KEYFRAMES = 96
LEAST_STEP_S, LONGEST_STEP_S = 0.25, 60.0
SAME_SPOT_S = 0.6
SAMPLED_ENTRIES = 48
COMMON_SHARE = 0.7  # of the mean descriptor, which shows the light and the season, not the place
TWINS_APART_S = 12.0
DECOYS_S = np.arange(-45, 46, 1.5)


class OpenRoute:
    """One route, with the descriptors of the keyframes of every searched appearance."""

    def __init__(self, path: Path, models: Models) -> None:
        self.reader = RouteReader(path)
        try:
            with self.reader.snapshot():
                self.route, walks = self.reader.route(), self.reader.appearances()
                further = [key for key, (_, searched) in walks.items() if searched]
                parts = [self.route.keyframes, *map(self.reader.keyframes, further)]
            if not len(self.route.keyframes):
                raise RouteError(f"{path} has no keyframes: nothing was recorded in it.")
            frames = np.concatenate([part.frame for part in parts])
            order = np.argsort(frames, kind="stable")
            self.frame = frames[order]
            self.keyframe = np.concatenate([part.id for part in parts])[order]
            self.appearance = np.repeat([RECORDING, *further], list(map(len, parts)))[order]
            dimensions = dimensions_of(models)
            self.descriptors = load_descriptors(self.reader, models, self.keyframe, dimensions)
            self.scenery = {
                key: Scenery(self.reader, models, part.id)
                for key, part in zip([RECORDING, *further], parts)
            }
            self.route = with_waits(self.route, self.reader, models, self.scenery[RECORDING])
            self.projection = self.reader.projection(models.fingerprint, dimensions)
            if self.projection is None and self.reader.rows("SELECT 1 FROM projections LIMIT 1"):
                log.warning(
                    "%s was adapted with other models, so its projection is not in use."
                    " Run intoer-nav adapt on it with --relearn.",
                    path,
                )
        except BaseException:
            self.reader.close()
            raise

    @cached_property
    def poses(self) -> dict[int, np.ndarray]:
        return self.reader.poses()


@dataclass(frozen=True)
class Entry:
    """One searchable keyframe."""

    source: OpenRoute
    keyframe: int  # its id in the route file
    frame: int


class Atlas:
    """Entries are numbered along the network's axis, so those of shared ground are interleaved."""

    def __init__(
        self,
        sources: Sequence[OpenRoute],
        models: Models,
        overlaps: Mapping[str, Sequence[Overlap]] | None = None,
    ) -> None:
        if not sources:
            raise RouteError("No route is loaded.")
        self.models, self.sources = models, tuple(sources)
        self.routes = tuple(source.route for source in sources)
        self.files = {source.route.id: source.reader.path for source in sources}
        self.network = network = Network(self.routes, overlaps)
        along_s = [
            np.interp(s.frame, s.route.keyframes.frame, s.route.keyframe_walking_s) for s in sources
        ]
        axis_s = np.concatenate([network.all_ground_s(*part) for part in enumerate(along_s)])
        self._recorded = order = np.argsort(axis_s, kind="stable")  # each entry's place in its file
        self._entries, self.axis_s = np.argsort(order), axis_s[order]
        self._firsts = np.cumsum([0, *map(len, along_s)])
        self.route_number = np.repeat(np.arange(len(sources)), list(map(len, along_s)))[order]
        self.frame = np.concatenate([source.frame for source in sources])[order]
        self.appearance = np.concatenate([source.appearance for source in sources])[order]
        self.walk = self.route_number + len(sources) * self.appearance  # one for each time walked
        self._keyframe = np.concatenate([source.keyframe for source in sources])[order]
        self.index = DescriptorIndex(np.concatenate([s.descriptors for s in sources])[order])
        spread = np.unique(np.linspace(0, len(self) - 1, SAMPLED_ENTRIES).astype(int))
        sample = self.index.vectors(spread)
        self.typical_descriptor = sample.mean(axis=0)
        self._common = COMMON_SHARE * self.typical_descriptor
        self._sample = unit_length(sample - self._common)
        self._is_adapted = any(source.projection is not None for source in sources)
        self.points = lru_cache(CACHED_KEYFRAMES)(self._points)
        self.decoy = lru_cache(CACHED_KEYFRAMES)(self._decoy)

    @staticmethod
    def open(
        paths: Sequence[Path],
        models: Models,
        assemble: Callable[[Sequence[OpenRoute], Models], "Atlas"] | None = None,
    ) -> "Atlas":
        """Without `assemble`, the routes share no ground."""
        with ExitStack() as unless_all_open:
            sources = []
            for path in each_once(paths):
                sources.append(OpenRoute(path, models))
                unless_all_open.enter_context(sources[-1].reader)
            atlas = (assemble or Atlas)(without_copies(sources), models)
            unless_all_open.pop_all()
        return atlas

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self.frame)

    def close(self) -> None:
        for source in self.sources:
            source.reader.close()

    def entry(self, number: int) -> Entry:
        source = self.sources[self.route_number[number]]
        return Entry(source, int(self._keyframe[number]), int(self.frame[number]))

    def view(self, number: int) -> View:
        entry = self.entry(number)
        return load_view(entry.source.reader, entry.keyframe)

    def locate(self, axis_s: float) -> tuple[Route, float]:
        """The route and the frame at a point of the axis."""
        number = int(self.network.owner(axis_s))
        route = self.routes[number]
        return route, route.frame_at(axis_s - self.network.start_s[number])

    def nearest_entry(self, axis_s: float) -> int:
        after = min(int(self.axis_s.searchsorted(axis_s)), len(self) - 1)
        before = max(after - 1, 0)
        return before if axis_s - self.axis_s[before] < self.axis_s[after] - axis_s else after

    def appearances(self, axis_s: float) -> dict[int, int]:
        """By walk, its entry nearest to this point of the axis."""
        nearest = self.nearest_entry(axis_s)
        reach_s = abs(self.axis_s[nearest] - axis_s) + SAME_SPOT_S
        near = np.arange(*self.axis_s.searchsorted([axis_s - reach_s, axis_s + reach_s]))
        near = near[np.argsort(-np.abs(self.axis_s[near] - axis_s))]
        return dict(zip(self.walk[near].tolist(), near.tolist()))

    def around(self, axis_s: np.ndarray) -> np.ndarray:
        """The entries on either side of these points of the axis, in order."""
        after = self.axis_s.searchsorted(axis_s)
        return np.unique(np.concatenate([after - 1, after, after + 1]).clip(0, len(self) - 1))

    def within_route(self, axis_s: np.ndarray, offsets_s: np.ndarray) -> np.ndarray:
        """[point, offset] points of the axis, moved no further than the ends of their stretches."""
        return (axis_s[:, None] + offsets_s).clip(*self.network.stretches_at(axis_s).T[..., None])

    def recorded_near(self, number: int, offsets: Iterable[int]) -> list[int]:
        """The entries so many keyframes before or after this one in its route."""
        places = (self._recorded[number] + offset for offset in offsets)
        others = (int(self._entries[place]) for place in places if 0 <= place < len(self))
        return [other for other in others if self.walk[other] == self.walk[number]]

    def beside(self, number: int) -> list[int]:
        """The entries of the same walk about a step before and after, short of any junction."""
        found, here_s = [], self.axis_s[number]
        for way in (-1, 1):
            others = self.recorded_near(number, range(way, 13 * way, way))
            steps_s = way * (self.axis_s[others] - here_s)
            fitting = np.flatnonzero((steps_s >= LEAST_STEP_S) & (steps_s < LONGEST_STEP_S))
            found += [others[n] for n in fitting[:1]]
        return found

    def shortlist(self, queries: np.ndarray, count: int) -> np.ndarray:
        """The most alike entries, the best first."""
        if not self._is_adapted:
            return self.index.nearest(queries, count)
        nearest = self.index.nearest(queries, 5 * count)
        return nearest[np.argsort(-self.similarity(queries, nearest))[:count]]

    def best_of(self, route_number: int, queries: np.ndarray) -> int:
        own = self._entries[self._firsts[route_number] : self._firsts[route_number + 1]]
        return int(self.index.nearest(queries, 1, own)[0])

    def twins(self, number: int) -> list[int]:
        """The entries most like this one that lie well away from it, the most alike first."""
        alike = self.index.nearest(self.index.vectors(np.array([number]))[0], 30)
        apart_s = self.network.apart_s(self.axis_s[alike], self.axis_s[number], TWINS_APART_S)
        return alike[np.abs(apart_s) > TWINS_APART_S].tolist()

    def _decoy(self, number: int) -> int:
        """The entry most like this one among those a good way before or after it on its route."""
        own = self.route_number[number]
        source, route = self.sources[own], self.routes[own]
        along_s = route.walking_s(self.frame[number])
        others_s = (along_s + DECOYS_S).clip(0, route.keyframe_walking_s[-1])
        apart_s = np.abs(others_s - along_s)
        far_s = others_s[apart_s >= min(TWINS_APART_S, apart_s.max() / 2)]
        frames = np.interp(far_s, route.keyframe_walking_s, route.keyframes.frame)
        places = source.frame.searchsorted(frames).clip(0, len(source.frame) - 1)
        far = self._entries[self._firsts[own] + places]
        vectors = self.index.vectors(np.append(far, number))
        return int(far[(vectors[:-1] @ vectors[-1]).argmax()])

    def standard_scores(self, queries: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        """Similarity in standard deviations above a typical entry's, whatever the models' scale."""
        typical = _best_cosines(self._sample, np.atleast_2d(queries))
        scores = self._similarity(queries, self.index.vectors(numbers) - self._common, numbers)
        return (scores - typical.mean()) / (typical.std() + 0.02)

    def similarity(self, queries: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        """Cosine similarity of some entries to a descriptor, or to the best of its variants.

        A learned projection reorders its own route's entries.
        """
        return self._similarity(queries, self.index.vectors(numbers), numbers)

    def _similarity(
        self, queries: np.ndarray, vectors: np.ndarray, numbers: np.ndarray
    ) -> np.ndarray:
        queries = np.atleast_2d(queries)
        scores = _best_cosines(unit_length(vectors), queries)
        routes = self.route_number[numbers]
        for route in set(routes.tolist()):
            if (matrix := self.sources[route].projection) is not None:
                own = np.flatnonzero(routes == route)
                learned = _best_cosines(unit_length(vectors[own] @ matrix.T), queries @ matrix.T)
                # Learned scores don't compare across routes, so the shared ones are dealt anew.
                scores[own[np.argsort(learned)]] = np.sort(scores[own])
        return scores

    def _points(self, number: int) -> Points:
        entry = self.entry(number)
        return entry.source.scenery[self.appearance[number]].points(entry.keyframe)


def _best_cosines(unit_vectors: np.ndarray, queries: np.ndarray) -> np.ndarray:
    return (unit_vectors @ queries.T).max(axis=1) / (np.linalg.norm(queries[0]) + 1e-9)


def each_once(paths: Iterable[Path]) -> list[Path]:
    return list({path.resolve(): path for path in paths}.values())


def without_copies(sources: Sequence[OpenRoute]) -> list[OpenRoute]:
    kept, copies = sort_out(sources)
    for copy in copies:
        log.warning("%s", copy)
    return kept
