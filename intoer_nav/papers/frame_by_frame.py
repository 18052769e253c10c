"""The published decision rule: of the ten nearest keyframes, the one with most inliers wins."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from intoer_nav.frame import Frame
from intoer_nav.network.atlas import Atlas
from intoer_nav.papers.published_matching import correspond_by_ratio
from intoer_nav.tracking.position import Match, Position, Sighting, State
from intoer_nav.vision.geometry import Geometry, correspond
from intoer_nav.vision.picture import Picture

SHORTLIST = 10


class Stopwatch:
    """Adds up this thread's CPU time by stage."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start_s = time.thread_time()
        yield
        self.seconds[name] += time.thread_time() - start_s


class FrameByFrame:
    """A tracker with no memory that never rejects a match: for measuring, never for guiding."""

    def __init__(
        self, atlas: Atlas, geometry: Geometry = Geometry.FUNDAMENTAL, *, published: bool = True
    ) -> None:
        """Unless `published`, points are matched as the product matches them."""
        self.atlas = atlas
        self.verify = partial(correspond_by_ratio if published else correspond, geometry=geometry)
        self._latest = Position(0.0)
        self.stopwatch = Stopwatch()

    def choose_route(self, route_id: str | None) -> None:
        """The published method always searches every route."""

    def tick(self, time_s: float) -> Position:
        return Position(time_s, State.LOST, self._latest.route, self._latest.map_frame)

    def update(self, frame: Frame) -> Position:
        sighting = self.sight(frame)
        entry = self.atlas.entry(sighting.matches[0].entry)
        self._latest = Position(frame.time_s, State.CONFIRMED, entry.source.route, entry.frame)
        return replace(self._latest, sighting=sighting, support=sighting.matches[:1])

    def sight(self, frame: Frame) -> Sighting:
        atlas, stage = self.atlas, self.stopwatch.stage
        with stage("decode"):
            picture = Picture.of(frame.view.image)
        with stage("describe"):
            descriptor = atlas.models.describe(picture)
        with stage("retrieve"):
            shortlist = atlas.shortlist(descriptor, SHORTLIST)
        with stage("regions and points"):
            points = atlas.models.find_points(picture)
        with stage("verify"):
            matches = [
                Match(entry, self.verify(points, atlas.points(entry)))
                for entry in shortlist.tolist()
            ]
        matches.sort(key=lambda match: -match.pairs.inliers)
        return Sighting(descriptor, shortlist, points, tuple(matches))
