"""The core. Timestamped events go in; a position and announcements come out.

It does no I/O and has no clock, so the same events always give the same result.
"""

import logging

from intoer_nav.errors import UnreadableFrame
from intoer_nav.frame import Frame
from intoer_nav.guidance.dialogue import Dialogue
from intoer_nav.guidance.events import Command, Event, Fault, FaultKind, Step
from intoer_nav.guidance.settings import Settings
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.route import Route
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.metric import MetricTracker
from intoer_nav.tracking.position import Position, State, Tracker
from intoer_nav.vision.health import CameraHealth

log = logging.getLogger(__name__)


class Navigator:
    def __init__(
        self, atlas: Atlas | None, settings: Settings, tracker: Tracker | None = None
    ) -> None:
        """Without an atlas it still speaks faults and answers requests."""
        if tracker is None and atlas is not None:
            tracker = MetricTracker(Localiser(atlas, settings.geometry), atlas)
        self._tracker = tracker or _Nowhere()
        self._dialogue = Dialogue(
            atlas.routes if atlas else (), settings, self._tracker.choose_route
        )
        self._health = CameraHealth()

    @property
    def route(self) -> Route | None:
        """The one the wearer chose, or else was last confirmed on, or else the only one."""
        return self._dialogue.route

    @property
    def muted(self) -> bool:
        return self._dialogue.muted

    def handle(self, event: Event) -> Step:
        if isinstance(event, Frame):
            position, reports = self._look(event)
            return Step(position, self._dialogue.respond(position, reports))
        position = self._tracker.tick(event.time_s)
        reports = [event] if isinstance(event, Fault) else []
        command = event if isinstance(event, Command) else None
        return Step(position, self._dialogue.respond(position, reports, command))

    def _look(self, frame: Frame) -> tuple[Position, list[Fault]]:
        health, tracker = self._health, self._tracker
        before = health.ailment
        try:
            if health.blind:
                health.watch(frame)
            position = tracker.tick(frame.time_s) if health.blind else tracker.update(frame)
            health.watch(frame, recognised=position.state is State.CONFIRMED)
        except UnreadableFrame as error:
            log.warning("%s Skipping it.", error)
            position = tracker.tick(frame.time_s)
        if health.ailment is before:
            return position, []
        return position, [
            Fault(frame.time_s, FaultKind(ailment), active=ailment is health.ailment)
            for ailment in (before, health.ailment)
            if ailment
        ]


class _Nowhere:
    """The tracker when no route is loaded."""

    def update(self, frame: Frame) -> Position:
        return Position(frame.time_s)

    def tick(self, time_s: float) -> Position:
        return Position(time_s)

    def choose_route(self, route_id: str | None) -> None:
        pass
