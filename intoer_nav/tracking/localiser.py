"""Frames in, positions out: each one confirmed, uncertain or lost."""

import math
from dataclasses import replace

from intoer_nav.frame import Frame
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.route import Route
from intoer_nav.tracking.fixes import Verification
from intoer_nav.tracking.levelling import Leveller
from intoer_nav.tracking.motion import Motion
from intoer_nav.tracking.position import Doubt, Position, State
from intoer_nav.tracking.search import Search
from intoer_nav.tracking.verdict import Verdict
from intoer_nav.vision.geometry import Geometry
from intoer_nav.vision.picture import Picture

LOOK_EVERY_S = 0.19
STANDING_LOOK_EVERY_S, STANDING_SEARCH_EVERY_S = 0.99, 2.9
EASY_INLIERS, EASY_EFFORT = 55, 0.6
HARD_INLIERS, HARD_EFFORT = 25, 1.6


class Localiser:
    def __init__(self, atlas: Atlas, geometry: Geometry = Geometry.FUNDAMENTAL) -> None:
        self._atlas, self._search = atlas, Search(atlas, geometry)
        self._leveller, self._motion = Leveller(atlas), Motion()
        self._verdict = Verdict(atlas, self._motion)
        self._looked_s = self._searched_s = -math.inf
        self._effort = 1.0

    @property
    def pace(self) -> float:
        return self._motion.pace

    def update(self, frame: Frame) -> Position:
        time_s, motion = frame.time_s, self._motion
        if time_s - self._looked_s < (
            STANDING_LOOK_EVERY_S if motion.is_standing else LOOK_EVERY_S
        ):
            return self.tick(time_s)
        picture, descriptor = self._leveller.level(Picture.of(frame.view.image))
        self._looked_s, elapsed_s = time_s, min(time_s - self._searched_s, 3600.0)
        motion.see(time_s, descriptor)
        if elapsed_s < STANDING_SEARCH_EVERY_S and motion.is_as_placed(descriptor):
            return self._verdict.renew(time_s)
        self._searched_s = time_s
        result = self._search.run(
            descriptor,
            self._atlas.models.find_points(replace(picture, effort=self._effort)),
            elapsed_s,
            motion,
            sure=self._verdict.last.state is State.CONFIRMED,
        )
        best = result.here or result.rival
        self._leveller.learn(time_s, best.match if best else None)
        motion.advance(time_s, elapsed_s, result.axis_s if result.here else None)
        position = self._verdict.judge(result, time_s, elapsed_s)
        self._effort = _effort_after(position, result.here)
        return position

    def tick(self, time_s: float) -> Position:
        return self._verdict.carried_to(time_s)

    def expect(self, route: Route, map_frame: float) -> None:
        """Where odometry expects the next frame. This guides the search, and proves nothing."""
        start_s = self._atlas.start_s[self._atlas.routes.index(route)]
        self._search.hint_s = float(start_s) + route.walking_s(map_frame)

    def choose_route(self, route_id: str | None) -> None:
        routes = self._atlas.routes
        number = next((n for n, route in enumerate(routes) if route.id == route_id), None)
        self._search.limit_to(number)
        if number is not None and self._verdict.last.route is not routes[number]:
            self._verdict = Verdict(self._atlas, self._motion)


def _effort_after(position: Position, fix: Verification | None) -> float:
    """Fewer points while matches are strong, and more to hold on to a position that is fading."""
    if position.state is not State.CONFIRMED:
        return HARD_EFFORT if position.doubt is Doubt.COASTING else 1.0
    strength = fix.strength if fix else 0
    if strength >= EASY_INLIERS:
        return EASY_EFFORT
    return 1.0 if strength >= HARD_INLIERS else HARD_EFFORT
