"""The core. Timestamped events go in; a position comes out, and speech with its times.

It does no I/O and has no clock, so the same events always give the same result.
"""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

from intoer_nav.errors import UnreadableFrame
from intoer_nav.frame import Frame
from intoer_nav.guidance.choices import place_called
from intoer_nav.guidance.dialogue import Dialogue, SpeechTimer
from intoer_nav.guidance.events import Command, Event, Fault, FaultKind, Request, Step, Tick, Wake
from intoer_nav.guidance.journey import Journey
from intoer_nav.guidance.settings import Settings
from intoer_nav.lane.watch import LaneWatch
from intoer_nav.network.atlas import Atlas
from intoer_nav.network.ground import Network
from intoer_nav.routes.route import Route
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.metric import MetricTracker
from intoer_nav.tracking.position import Position, State, Tracker
from intoer_nav.vision.health import Ailment, CameraHealth

log = logging.getLogger(__name__)


class Navigator:
    def __init__(
        self,
        atlas: Atlas | None,
        settings: Settings,
        timer: SpeechTimer,
        tracker: Tracker | None = None,
    ) -> None:
        """Without an atlas it still watches the lane, speaks faults and answers requests."""
        self._settings, self._health, self._lane = settings, CameraHealth(), LaneWatch()
        self._dialogue = Dialogue(settings, timer, lambda route: self._tracker.choose_route(route))
        self._position = Position(0.0)
        self.use(atlas, tracker)

    def use(self, atlas: Atlas | None, tracker: Tracker | None = None) -> None:
        """Changes the routes. The speech, the faults and the wearer's choices go on."""
        if tracker is None and atlas is not None:
            tracker = MetricTracker(Localiser(atlas, self._settings.geometry), atlas)
        self._tracker: Tracker = tracker or _Nowhere()
        self._dialogue.use(atlas.network if atlas else Network(()))

    @property
    def route(self) -> Route | None:
        """The one the wearer chose, or else was last confirmed on, or else the only one."""
        return self._dialogue.choices.route

    @property
    def journey(self) -> Journey:
        return self._dialogue.journey

    @property
    def muted(self) -> bool:
        return self._dialogue.muted

    @property
    def ailment(self) -> FaultKind | None:
        """What is wrong with the pictures."""
        return FaultKind(self._health.ailment) if self._health.ailment else None

    def handle(self, event: Event) -> Step:
        dialogue = self._dialogue
        if isinstance(event, Frame):
            self._position, faults = self._look(event)
            dialogue.lane.outlook = self._lane.outlook(event.time_s)
            said = dialogue.respond(self._position, faults)
        elif isinstance(event, Tick | Command | Fault):
            self._position = self._tracker.tick(event.time_s)
            dialogue.lane.outlook = self._lane.outlook(event.time_s)
            faults = [event] if isinstance(event, Fault) else []
            command = event if isinstance(event, Command) else None
            said = dialogue.respond(self._position, faults, command)
        else:
            said = dialogue.follow_voice(event)
        ahead = dialogue.lane.outlook.things
        return Step(self._position, said, dialogue.schedule.wake_s, ahead, dialogue.bearing_deg)

    def destination(self, name: str, time_s: float) -> Command:
        """The request for a place by its name. Raises UserError unless there is just one."""
        return Command(time_s, Request.CHOOSE_DESTINATION, place_called(self.journey, name).ids[0])

    def follow(
        self, events: Iterable[Event], to: str | None = None
    ) -> Iterator[tuple[Event, Step]]:
        """A whole walk, and after it the speech that was still waiting."""
        step, request = None, None if to is None else self.destination(to, 0.0)
        for event in events:
            if request and step is None:
                request = replace(request, time_s=event.time_s)
                yield request, self.handle(request)
            yield event, (step := self.handle(event))
        while step and step.wake_s is not None:
            wake = Wake(step.wake_s)
            yield wake, (step := self.handle(wake))

    def _look(self, frame: Frame) -> tuple[Position, list[Fault]]:
        health, tracker = self._health, self._tracker
        before = health.ailment
        try:
            if health.blind:
                health.watch(frame)
            position = tracker.tick(frame.time_s) if health.blind else tracker.update(frame)
            health.watch(frame, recognised=position.state is State.CONFIRMED)
            if health.ailment in (None, Ailment.DARKNESS):  # depth needs no light
                self._lane.update(frame)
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
