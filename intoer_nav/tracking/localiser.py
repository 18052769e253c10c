"""Frames in, positions out."""

from dataclasses import replace

import numpy as np

from intoer_nav.frame import Frame
from intoer_nav.routes.atlas import Atlas
from intoer_nav.tracking.position import Doubt, Match, Position, Sighting, State
from intoer_nav.vision.geometry import Geometry, correspond
from intoer_nav.vision.picture import Picture

LOOK_EVERY_S = 0.19
UNCERTAIN_FOR_S = 8.0


class Localiser:
    def __init__(self, atlas: Atlas, geometry: Geometry = Geometry.FUNDAMENTAL) -> None:
        self._atlas, self._geometry = atlas, geometry
        self._position = Position(0.0)
        self._looked_s = self._confirmed_s = -np.inf
        self._chosen: str | None = None

    def choose_route(self, route_id: str | None) -> None:
        self._chosen = route_id

    def tick(self, time_s: float) -> Position:
        position = replace(self._position, time_s=time_s, sighting=None, support=())
        if time_s - self._confirmed_s > UNCERTAIN_FOR_S:
            return replace(position, state=State.LOST, doubt=None)
        if time_s - self._confirmed_s > 0.9:
            return replace(position, state=State.UNCERTAIN, doubt=Doubt.COASTING)
        return position

    def update(self, frame: Frame) -> Position:
        if frame.time_s - self._looked_s < LOOK_EVERY_S:
            return self.tick(frame.time_s)
        atlas, picture = self._atlas, Picture.of(frame.view.image)
        self._looked_s = frame.time_s
        descriptor, points = atlas.models.describe(picture), atlas.models.find_points(picture)
        shortlist = atlas.index.nearest(descriptor, 10)
        found = [Match(e, correspond(points, atlas.points(e), self._geometry)) for e in shortlist]
        matches = tuple(sorted(found, key=lambda match: -match.pairs.inliers))
        sighting = Sighting(descriptor, shortlist, points, matches)
        entry = atlas.entry(matches[0].entry)
        if matches[0].pairs.inliers < 25 or self._chosen not in (None, entry.source.route.id):
            return replace(self.tick(frame.time_s), sighting=sighting)
        self._confirmed_s = frame.time_s
        self._position = Position(
            frame.time_s, State.CONFIRMED, entry.source.route, entry.frame, sighting=sighting
        )
        return replace(self._position, support=matches[:1])
