"""Frames in, positions out: one filter, whose probability is the confidence."""

import math
from dataclasses import replace

from intoer_nav.frame import Frame
from intoer_nav.network.atlas import Atlas
from intoer_nav.network.graph import Graph
from intoer_nav.tracking.belief import Belief
from intoer_nav.tracking.confidence import Confidence
from intoer_nav.tracking.levelling import Leveller
from intoer_nav.tracking.look_alikes import LookAlikes
from intoer_nav.tracking.observation import ObservationModel
from intoer_nav.tracking.position import Position, State
from intoer_nav.tracking.recall import Memory, Recall
from intoer_nav.tracking.search import Look, Search
from intoer_nav.tracking.transitions import STANDING_PACE
from intoer_nav.tracking.verification import STRONG_SHARE
from intoer_nav.vision.geometry import Geometry
from intoer_nav.vision.yaw import yaw_deg

LOOK_EVERY_S, STANDING_LOOK_EVERY_S = 0.19, 0.99
EASY_EFFORT = 0.6  # fewer points will do while matches are strong


class Localiser:
    def __init__(
        self,
        atlas: Atlas,
        geometry: Geometry = Geometry.FUNDAMENTAL,
        model: ObservationModel | None = None,
    ) -> None:
        model = model or ObservationModel.load()
        self._atlas, self._graph, self._leveller = atlas, Graph.of(atlas.network), Leveller(atlas)
        self._search, self._look_alikes = Search(atlas, geometry, model), LookAlikes(model)
        self._belief, self._recall, self._confidence = Belief(), Recall(), Confidence(atlas)
        self._looked_s, self._every_s, self._effort = -math.inf, LOOK_EVERY_S, 1.0
        self._heading_deg: float | None = None

    def is_due(self, time_s: float) -> bool:
        return time_s - self._looked_s >= self._every_s

    def update(self, frame: Frame, measured_s: float | None = None) -> Position:
        """`measured_s` is the way along the route that odometry gives since the last look."""
        time_s = frame.time_s
        if not self.is_due(time_s):
            return self.tick(time_s)
        picture, descriptor = self._leveller.level(time_s, frame.view.image)
        points = self._atlas.models.find_points(replace(picture, effort=self._effort))
        elapsed_s, self._looked_s = min(time_s - self._looked_s, 3600.0), time_s

        belief, sure = self._belief, self._confidence.state is State.CONFIRMED
        novelty, same = self._recall.compare(time_s, descriptor, points, sure)
        if same and same.confirmed and not sure:
            # The same view from the same spot: whatever came between, the walker has not left.
            belief, sure = same.belief, True
            self._confidence.resume(time_s)
        belief = belief.walked(self._graph, elapsed_s, bool(same), measured_s)
        # Standing before a view that fitted neither proves a place nor wears it out.
        lasted_s = 0.0 if same and same.matched else elapsed_s
        belief = belief.aged(lasted_s, followed=measured_s is not None)
        look = Look(descriptor, points, min(lasted_s, 1.0), novelty, measured_s is not None)
        outcome = self._search.run(belief, look, sure)
        self._belief = self._look_alikes.weigh(outcome, look, self._confidence.proved).pruned()
        position = self._confidence.judge(self._belief, time_s, outcome, look.followed)

        here, sure = outcome.here, position.state is State.CONFIRMED
        support = (here.match, *here.beside) if here and sure else ()
        memory = Memory(time_s, descriptor, points, self._belief, bool(here), bool(support))
        self._recall.keep(memory, novelty)
        self._leveller.learn(time_s, here if outcome.verified else None, sure)
        stands = same and position.pace < STANDING_PACE
        self._every_s = STANDING_LOOK_EVERY_S if stands else LOOK_EVERY_S
        easy = here and sure and here.features.inlier_share >= STRONG_SHARE
        self._effort = EASY_EFFORT if easy else 1.0
        self._heading_deg = yaw_deg(support[0].pairs, frame.view) if support else None
        return replace(
            position, sighting=outcome.sighting, support=support, heading_deg=self._heading_deg
        )

    def tick(self, time_s: float) -> Position:
        position = self._confidence.carried_to(time_s)
        fresh = time_s - self._looked_s <= self._every_s
        return replace(position, heading_deg=self._heading_deg) if fresh else position

    def choose_route(self, route_id: str | None) -> None:
        self._search.leads.preferred_route = self._atlas.network.number.get(route_id or "")
