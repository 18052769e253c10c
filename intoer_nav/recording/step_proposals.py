"""Proposing a mark for each step or kerb that the recorder walks over."""

import math

from intoer_nav.frame import Frame
from intoer_nav.lane.things import STEPS, Thing, ThingKind
from intoer_nav.lane.watch import LaneWatch
from intoer_nav.routes.marks import Hazard
from intoer_nav.routes.proposals import Proposal, propose
from intoer_nav.routes.store.writer import RouteWriter

REACHED_M = 0.5  # a step that is only seen, and turned away from, is not on the route
ONE_FLIGHT_S = 4.0


class StepProposals:
    def __init__(self, writer: RouteWriter) -> None:
        self._writer, self._lane = writer, LaneWatch()
        self._reached: set[int] = set()
        self._last: tuple[Thing, float] | None = None

    def add(self, frame: Frame) -> None:
        """Raises UnreadableFrame."""
        self._lane.update(frame)
        for thing in self._lane.outlook(frame.time_s).things:
            is_step = thing.kind in STEPS and thing.distance_m <= REACHED_M
            if is_step and thing.number not in self._reached:
                self._reached.add(thing.number)
                self._reach(thing, frame)

    def _reach(self, step: Thing, frame: Frame) -> None:
        last, last_s = self._last or (step, -math.inf)
        if last.kind is step.kind and last.is_deep and frame.time_s - last_s < ONE_FLIGHT_S:
            self._last = last, frame.time_s
            return
        self._last = step, frame.time_s
        hazard = Hazard.STEPS if step.is_deep else Hazard.KERB
        propose(self._writer, Proposal(frame.index, hazard, step.kind is ThingKind.STEP_DOWN))
