"""The Navigator in real time: its clock, its saved walk, and its words made ready to play."""

import logging
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from intoer_nav.device.agenda import Utterance
from intoer_nav.device.messages import Destination, Destinations, Library
from intoer_nav.device.prompts import route_name
from intoer_nav.device.settings import DeviceSettings
from intoer_nav.device.steering_tone import STALE_AFTER_S
from intoer_nav.device.walks import WalkSaver
from intoer_nav.device.worker.in_force import InForce
from intoer_nav.frame import Frame
from intoer_nav.guidance.announcement import Announcement, Clip
from intoer_nav.guidance.events import (
    Command,
    Event,
    Fault,
    LaneChoice,
    Rate,
    Request,
    VoiceEvent,
    Wake,
)
from intoer_nav.navigator import Navigator
from intoer_nav.network.atlas import Atlas
from intoer_nav.speech.rendering import recorded_names
from intoer_nav.speech.timer import Timer
from intoer_nav.tracking.position import Doubt, Position, State
from intoer_nav.typed.values import plain

log = logging.getLogger(__name__)

BEGUN_WITHIN_S = 1.0  # or else the voice hands it back, and the core decides afresh


class Guiding:
    """Takes events in monotonic time. The Navigator's own clock starts at 0."""

    def __init__(self, settings: DeviceSettings, in_force: InForce) -> None:
        self._timer = Timer(settings)
        self.navigator = Navigator(None, settings, self._timer)
        self.library = Library()
        self.position = Position(0.0)
        self.has_choice: bool | None = None  # until the first fix
        self._bearing: tuple[float, float | None] = (0.0, None)  # as of a frame's monotonic time
        self.unwritable: Path | None = None  # where saving the walk failed
        self._settings, self._in_force = settings, in_force
        self._origin_s, self._now_s = time.monotonic(), 0.0
        self._wake_s: float | None = None
        self._atlas: Atlas | None = None
        self._saver: WalkSaver | None = None

    @property
    def wake_s(self) -> float | None:
        """When `speak_on` should next be called."""
        return None if self._wake_s is None else self._origin_s + self._wake_s

    @property
    def confirmed(self) -> bool:
        return self.position.state is State.CONFIRMED

    @property
    def bearing_deg(self) -> int | None:
        seen_s, degrees = self._bearing
        fresh = time.monotonic() - seen_s < STALE_AFTER_S
        return round(degrees) if fresh and degrees is not None else None

    def destinations(self) -> Destinations:
        """Without a position the wearer may be anywhere, so every place is listed."""
        journey = self.navigator.journey
        is_placed = self.confirmed or self.position.doubt is Doubt.COASTING
        places = journey.reachable() if is_placed else journey.places
        names = Counter(plain(place.mark.name) for place in places)
        return Destinations(
            tuple(
                Destination(
                    place.ids,
                    Clip(place.mark.route_id, place.mark.mark_id, place.mark.name or ""),
                    route_name(place.route) if names[plain(place.mark.name)] > 1 else None,
                )
                for place in places
            )
        )

    def use(self, atlas: Atlas | None) -> None:
        """A saved walk goes with one set of routes, so this starts another."""
        self.close()
        self._atlas, files = atlas, atlas.files if atlas else {}
        self.library = Library(atlas.routes if atlas else (), files)
        self._timer.use(files)
        self.navigator.use(atlas)
        if atlas and (folder := self._settings.save_walks):
            try:
                self._saver = WalkSaver(folder, self._settings)
            except OSError as error:
                self._stop_saving(folder, error)
        for event in self._in_force.events:
            self._save(replace(event, time_s=self._now_s, restored=True))

    def restore(self) -> list[Utterance]:
        """What held before this process started has been heard already."""
        restored = [replace(event, restored=True) for event in self._in_force.events]
        return [said for event in restored for said in self.handle(event)]

    def handle(self, event: Event) -> list[Utterance]:
        """Raises RouteError where a route turns out to be damaged."""
        said = self._handle(self._on_own_clock(event))
        if isinstance(event, Command | Fault):
            self._in_force.note(event)
        if isinstance(event, Command) and event.request is Request.GO_BACK and self.navigator.route:
            self._in_force.note(Command(0, Request.CHOOSE_ROUTE, self.navigator.route.id))
        if isinstance(event, Rate):
            rate = {"speech_rate_wpm": event.words_a_minute}
            self._settings = self._settings.model_copy(update=rate)
        if isinstance(event, LaneChoice):
            self._settings = self._settings.model_copy(update={"lane": event.warnings})
        return said

    def speak_on(self, now_s: float) -> list[Utterance]:
        due = self._wake_s is not None and self._origin_s + self._wake_s <= now_s
        return self._handle(Wake(self._wake_s or 0.0)) if due else []

    def close(self) -> None:
        if self._atlas:
            self._atlas.close()
        if self._saver:
            self._saver.close()
        self._atlas = self._saver = None

    def _handle(self, event: Event) -> list[Utterance]:
        step = self.navigator.handle(event)
        self._save(event)
        self.position, self._wake_s, journey = step.position, step.wake_s, self.navigator.journey
        if isinstance(event, Frame):
            self._bearing = self._origin_s + event.time_s, step.bearing_deg
        if self.confirmed and self.has_choice is None:
            self.has_choice = journey.goal is None and len(journey.reachable()) > 1
        if journey.goal is None and not isinstance(event, Command | Fault):
            self._in_force.forget(Request.CHOOSE_DESTINATION)
        return list(map(self._utterance, step.said))

    def _on_own_clock(self, event: Event) -> Event:
        if isinstance(event, VoiceEvent):  # which may overtake a frame, and must not delay it
            return replace(event, time_s=event.time_s - self._origin_s)
        self._now_s = max(self._now_s, event.time_s - self._origin_s)
        if not isinstance(event, Frame):
            return replace(event, time_s=self._now_s)
        frame = Frame(event.index, self._now_s, lambda: event.view)
        return self._saver.prepare(frame) if self._saver else frame

    def _utterance(self, said: Announcement) -> Utterance:
        return Utterance(
            said.text,
            said.priority,
            said.rank,
            time.monotonic() + BEGUN_WITHIN_S,
            recorded_names(said.clips, self.library.files),
            start_s=said.start_s,
            planned_end_s=self._origin_s + said.end_s,
            interrupts=said.interrupts,
        )

    def _save(self, event: Event) -> None:
        if self._saver:
            try:
                self._saver.save(event)
            except OSError as error:
                self._saver.close()
                self._stop_saving(self._saver.folder, error)

    def _stop_saving(self, folder: Path, error: OSError) -> None:
        log.warning("Cannot save the walk in %s: %s.", folder, error.strerror)
        self._saver, self.unwritable = None, folder
