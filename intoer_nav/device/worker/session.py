"""Guiding along the loaded routes, or recording a new one, and changing between the two."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from intoer_nav.device.agenda import Utterance
from intoer_nav.device.messages import (
    AddMark,
    Do,
    KeepName,
    LinkBack,
    Loading,
    NameWanted,
    Order,
    Plan,
    Recorded,
    Settle,
    Status,
)
from intoer_nav.device.prompts import Prompts, route_name
from intoer_nav.device.storage import has_room
from intoer_nav.device.worker.capture import Capture, link_back
from intoer_nav.device.worker.guiding import Guiding
from intoer_nav.device.worker.in_force import InForce
from intoer_nav.device.worker.route_files import RouteFiles, differences
from intoer_nav.errors import DiskFull, RouteError, SourceError
from intoer_nav.frame import Frame
from intoer_nav.guidance.announcement import Priority
from intoer_nav.guidance.events import Command, Event, Fault, FaultKind, Request, Tick, VoiceEvent
from intoer_nav.network.atlas import Atlas
from intoer_nav.network.places import meetings
from intoer_nav.routes.proposals import settle
from intoer_nav.routes.route import Route
from intoer_nav.routes.store.reader import BEGINS_AT, read_route
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.routes.way_back import lacking_hazards
from intoer_nav.vision.features import Models

log = logging.getLogger(__name__)

ROOM_CHECKED_EVERY_S, ROUTES_CHECKED_EVERY_S = 5.0, 1.0


class Session:
    def __init__(
        self,
        plan: Plan,
        models: Models,
        in_force: Sequence[Command | Fault],
        send: Callable[[object], None],
    ) -> None:
        """Raises RouteError if routes were named, and one is missing or none opens."""
        self.afterwards: list[NameWanted | Recorded] = []  # to follow what has been said
        self.capture: Capture | None = None
        self._plan, self._models, self._send = plan, models, send
        self._prompts, self._in_force = Prompts(plan.settings.language), InForce(in_force)
        self._said: list[Utterance] = []
        self._route_files = RouteFiles(plan.maps, plan.settings.routes_folder, models)
        self._full, self._room_check_s, self._routes_check_s = plan.settings.routes_folder, 0.0, 0.0
        self._guiding = Guiding(plan.settings, self._in_force)
        self._load(strictly=not plan.under_way, restoring=True)
        if plan.to is not None and not plan.under_way:
            self._handle(self._guiding.navigator.destination(plan.to, time.monotonic()))

    @property
    def wake_s(self) -> float | None:
        return self._guiding.wake_s

    def speak_on(self, now_s: float) -> None:
        self._said += self._guiding.speak_on(now_s)

    def status(self) -> Status:
        guiding = self._guiding
        recording = self.capture is not None
        return Status(
            tracking=guiding.confirmed or (recording and not self._why_blind()),
            recording=recording,
            muted=guiding.navigator.muted,
            has_choice=bool(guiding.has_choice),
            bearing_deg=guiding.bearing_deg,
            in_force=self._in_force.events,
        )

    def take_said(self) -> tuple[Utterance, ...]:
        said, self._said = tuple(self._said), []
        return said

    def see(self, event: Frame | Tick) -> None:
        self._handle(event)
        if self.capture and isinstance(event, Frame):
            with self._writing():
                self.capture.add(event)
        if event.time_s >= self._room_check_s:
            self._room_check_s = event.time_s + ROOM_CHECKED_EVERY_S
            if self._has(FaultKind.DISK_FULL) and has_room(self._full):
                self.fault(FaultKind.DISK_FULL, active=False)
        if event.time_s >= self._routes_check_s and not self.capture:
            self._routes_check_s = event.time_s + ROUTES_CHECKED_EVERY_S
            self._follow_files()

    def fault(self, kind: FaultKind, *, active: bool = True, subject: str | None = None) -> None:
        if not self._in_force.holds(fault := Fault(time.monotonic(), kind, active, subject)):
            self._handle(fault)

    def obey(self, order: Order) -> None:
        with self._writing():
            match order:
                case Fault(_, kind, active):
                    self.fault(kind, active=active)
                case _ if isinstance(order, VoiceEvent):
                    self._handle(order)
                case Command() if not self.capture:
                    self._handle(order)
                case Do.LIST_PLACES if not self.capture:
                    self._send(self._guiding.destinations())
                case Do.START_RECORDING if not self.capture:
                    self._start_recording()
                case LinkBack(outward_id, return_id) if not self.capture:
                    files = self._guiding.library.files
                    link_back(files[outward_id], files[return_id])
                    self._say("device.record.linked")
                    self._tell_lacking(*(read_route(files[one]) for one in (outward_id, return_id)))
                    self._load()
                case Settle() if not self.capture:
                    self._settle(order)
                case _ if self.capture:
                    self._obey_recording(order, self.capture)

    def close(self) -> None:
        if self.capture:
            with self._writing():
                self._finish(self.capture)
        self._guiding.close()

    def _obey_recording(self, order: Order, capture: Capture) -> None:
        match order:
            case Do.PIN:
                capture.pin()
            case AddMark() | Do.END_HAZARD if self._has(FaultKind.NO_CAMERA):
                self._say("device.record.needs_camera")
            case AddMark(what):
                mark, said = capture.mark(what)
                self._said.append(said)
                self.afterwards += [NameWanted(mark.id)] if mark.name else []
            case Do.END_HAZARD:
                self._said.append(capture.end_hazard())
            case Do.UNDO:
                self._said.append(capture.undo())
            case KeepName():
                self._said.append(capture.keep_name(order))
            case Command(request=Request.WHERE_AM_I):
                self._said += [*self._why_blind(), *capture.describe()]
            case Do.FINISH:
                self._finish(capture)
                self._load()
                if capture.route_id in self._guiding.library.files:
                    self._said += capture.weaknesses()
                    self._tell_meetings(capture.route_id)
                    self.afterwards.append(Recorded(capture.route_id, capture.proposals()))

    def _settle(self, answer: Settle) -> None:
        if path := self._guiding.library.files.get(answer.route_id):
            with RouteWriter(path) as writer:
                added = settle(writer, answer.accepted, answer.rejected)
            self._said.append(self._prompts.say("device.record.accepted", number=len(added)))
            self._load()
            self.afterwards.append(Recorded(answer.route_id))  # which asks about the way back

    def _tell_lacking(self, outward: Route, back: Route) -> None:
        if lacking := lacking_hazards(outward, back):
            names = ", ".join(self._prompts.words(f"hazard.{mark.hazard}") for mark in lacking)
            self._said.append(self._prompts.say("device.record.lacks", hazards=names))

    def _tell_meetings(self, route_id: str) -> None:
        network = self._guiding.navigator.journey.network
        met = meetings(network, self._guiding.navigator.journey.joins, network.number[route_id])
        self._said += [self._prompts.say("device.record.meets", route=route_name(r)) for r in met]

    def _start_recording(self) -> None:
        folder = self._plan.settings.routes_folder
        if self._has(FaultKind.NO_CAMERA):
            self._say("device.record.needs_camera")
        elif not has_room(folder):
            raise DiskFull(f"The disk that holds {folder} is full.")
        else:
            self.capture = Capture(folder, self._models, self._plan.settings)
            if (here := self._guiding.position).route and self._guiding.confirmed:
                self.capture.writer.add_fact(
                    BEGINS_AT, {"id": here.route.id, "frame": here.map_frame}
                )
            self._route_files.recorded.append(self.capture.path)
            self._in_force.forget(Request.CHOOSE_ROUTE, Request.CHOOSE_DESTINATION)
            self._guide_by(None)
            self._said.append(self.capture.started())
            self.afterwards.append(NameWanted(None))

    def _finish(self, capture: Capture) -> None:
        self._send(Loading())
        try:
            self._said += capture.finish()
        except SourceError:
            self._say("device.record.nothing_recorded")
        capture.close()
        self.capture = None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A failed write ends the recording, and what was committed becomes a route."""
        try:
            yield
        except RouteError as error:
            log.warning("%s", error)
            if isinstance(error, DiskFull):
                self._run_out(self._plan.settings.routes_folder)
            self._say("device.record.stopped" if self.capture else "device.record.cannot_save")
            if self.capture:
                self.capture.close()
                self.capture = None
                self._load()

    def _load(self, *, strictly: bool = False, restoring: bool = False) -> None:
        self._send(Loading())
        atlas, damage = self._route_files.load(strictly=strictly)
        self._guide_by(atlas)
        self._said += self._guiding.restore() if restoring else []
        self._report_damage(damage)

    def _follow_files(self) -> None:
        files = self._guiding.library.files
        if (loaded := self._route_files.reloaded(files.values())) is None:
            return
        atlas, damage = loaded
        changes = list(differences(self._guiding.library.routes, atlas.routes if atlas else ()))
        if changes or (atlas and atlas.files != files):
            self._guide_by(atlas)
        elif atlas:
            atlas.close()
        self._report_damage(damage)
        for change, route in changes:
            if not (change == "removed" and damage.get(files[route.id])):
                self._said.append(
                    self._prompts.say(f"device.route_{change}", route=route_name(route))
                )

    def _report_damage(self, damage: dict[Path, bool]) -> None:
        for path, damaged in damage.items():
            self.fault(FaultKind.DAMAGED_ROUTE, active=damaged, subject=path.stem)

    def _guide_by(self, atlas: Atlas | None) -> None:
        self._guiding.use(atlas)
        self._prompts.route_files = self._guiding.library.files
        self._send(self._guiding.library)

    def _handle(self, event: Event) -> None:
        guiding = self._guiding
        try:
            self._said += guiding.handle(event)
        except RouteError as error:
            self._route_files.give_up(error, guiding.library.files.values())
            self._load()
        if guiding.unwritable:
            folder, guiding.unwritable = guiding.unwritable, None
            if has_room(folder):
                self._say("device.walk_not_saved")
            else:
                self._run_out(folder)

    def _run_out(self, folder: Path) -> None:
        self._full, self._room_check_s = folder, time.monotonic() + ROOM_CHECKED_EVERY_S
        self.fault(FaultKind.DISK_FULL)

    def _has(self, kind: FaultKind) -> bool:
        return self._in_force.holds(Fault(0, kind))

    def _why_blind(self) -> list[Utterance]:
        fault = (
            FaultKind.NO_CAMERA
            if self._has(FaultKind.NO_CAMERA)
            else self._guiding.navigator.ailment
        )
        return [self._prompts.say(f"fault.{fault}")] if fault else []

    def _say(self, key: str) -> None:
        self._said.append(self._prompts.say(key, Priority.URGENT))
