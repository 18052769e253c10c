"""The Navigator in real time: its clock, its saved walk, and its words made ready to play."""

import logging
import time
from dataclasses import replace
from pathlib import Path

from intoer_nav.device.agenda import Utterance
from intoer_nav.device.messages import Library
from intoer_nav.device.settings import DeviceSettings
from intoer_nav.device.walks import WalkSaver
from intoer_nav.device.worker.in_force import InForce
from intoer_nav.frame import Frame
from intoer_nav.guidance.announcement import Announcement
from intoer_nav.guidance.events import Command, Event, Fault, Request
from intoer_nav.guidance.kinds import Kind
from intoer_nav.navigator import Navigator
from intoer_nav.network.atlas import Atlas
from intoer_nav.speech.rendering import recorded_names
from intoer_nav.tracking.position import State

log = logging.getLogger(__name__)

TURN_CALLS = (Kind.TURN, Kind.MAYBE_TURN, Kind.NEAR_TURN)


class Guiding:
    """Takes events in monotonic time. The Navigator's own clock starts at 0."""

    def __init__(self, atlas: Atlas | None, settings: DeviceSettings, in_force: InForce) -> None:
        self.navigator = Navigator(atlas, settings)
        sources = atlas.sources if atlas else ()
        files = {source.route.id: source.reader.path for source in sources}
        self.library = Library(atlas.routes if atlas else (), files)
        self.confirmed = False
        self.ailment: Utterance | None = None  # what is wrong with the pictures
        self.unwritable: Path | None = None  # where saving the walk failed
        self._atlas, self._in_force = atlas, in_force
        self._origin_s, self._now_s = time.monotonic(), 0.0
        self._saver: WalkSaver | None = None
        if atlas and settings.save_walks:
            try:
                self._saver = WalkSaver(settings.save_walks, settings)
            except OSError as error:
                self._stop_saving(settings.save_walks, error)
        for event in in_force.events:  # already heard
            self.handle(event)

    def handle(self, event: Event) -> list[Utterance]:
        """Raises RouteError where a route turns out to be damaged."""
        timed = self._on_own_clock(event)
        step = self.navigator.handle(timed)
        self._save(timed)
        self.confirmed = step.position.state is State.CONFIRMED
        if isinstance(event, Command | Fault):
            self._in_force.note(event)
        if isinstance(event, Command) and event.request is Request.GO_BACK and self.navigator.route:
            self._in_force.note(Command(0, Request.CHOOSE_ROUTE, self.navigator.route.id))
        said = list(map(self._utterance, step.said))
        for announcement, utterance in zip(step.said, said):
            if announcement.kind == Kind.ARRIVED:
                self._in_force.forget(Request.CHOOSE_DESTINATION)
            if isinstance(event, Frame) and announcement.kind in (Kind.FAULT, Kind.RECOVERED):
                self.ailment = utterance if announcement.kind == Kind.FAULT else None
        return said

    def close(self) -> None:
        if self._atlas:
            self._atlas.close()
        if self._saver:
            self._saver.close()

    def _on_own_clock(self, event: Event) -> Event:
        self._now_s = max(self._now_s, event.time_s - self._origin_s)
        if not isinstance(event, Frame):
            return replace(event, time_s=self._now_s)
        frame = Frame(event.index, self._now_s, lambda: event.view)
        return self._saver.prepare(frame) if self._saver else frame

    def _utterance(self, announcement: Announcement) -> Utterance:
        return Utterance(
            announcement.text,
            announcement.priority,
            announcement.expires_s + self._origin_s,
            announcement.needs_confirmed,
            recorded_names(announcement.clips, self.library.files),
            cannot_wait=announcement.kind in TURN_CALLS,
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
