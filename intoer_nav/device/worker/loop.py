"""The localiser's process: frames and orders in; things to say, and a heartbeat, out."""

import time
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection, wait

from intoer_nav.device.messages import Alive, Do, Ended, Plan, Report, Status
from intoer_nav.device.worker.camera import HEARTBEAT_S, Camera
from intoer_nav.device.worker.session import Session
from intoer_nav.errors import UserError
from intoer_nav.guidance.events import FaultKind, Tick
from intoer_nav.tracking.localiser import LOOK_EVERY_S
from intoer_nav.vision.loading import load_models

TICKS_AFTER_S = 1.2  # so that a recording at a frame a second goes just as it does in a replay


def run_worker(plan: Plan, before: Status, link: Connection) -> None:
    """`before` is the last that was heard from the process that this one replaces."""
    camera = Camera(plan.feed, before.playing_since_s, partial(link.send, Alive()))
    try:
        session = Session(plan, load_models(plan.models), before.in_force, link.send)
        _Loop(session, camera, link).run()
        link.send(Ended())
    except UserError as error:
        link.send(Ended(str(error)))
    finally:
        camera.close()


class _Loop:
    def __init__(self, session: Session, camera: Camera, link: Connection) -> None:
        self._session, self._camera, self._link = session, camera, link
        self._status: Status | None = None  # nothing is reported until the camera has had its turn
        self._reported_s = self._tick_s = 0.0

    def run(self) -> None:
        camera = self._camera
        while not camera.ended or self._session.wake_s:
            # Frames that the tracker would only skip are not worth handing over.
            camera.ask(0.0 if self._session.capture else LOOK_EVERY_S)
            awaited = [self._link.fileno(), *([camera.child.fileno()] if camera.child else [])]
            if self._link.fileno() in wait(awaited, self._wait_s()):
                if (order := self._link.recv()) is Do.STOP:
                    break
                self._session.obey(order)
                self._report()  # an answer does not wait for the next frame's work
            self._session.speak_on(time.monotonic())
            self._look()
        self._session.close()
        self._report()

    def _wait_s(self) -> float:
        wake_s = self._session.wake_s
        return (
            HEARTBEAT_S if wake_s is None else min(max(wake_s - time.monotonic(), 0), HEARTBEAT_S)
        )

    def _look(self) -> None:
        session, camera = self._session, self._camera
        frame, now_s = camera.take(), time.monotonic()
        if frame or camera.trouble:
            session.fault(FaultKind.NO_CAMERA, active=frame is None)
        elif self._status is None:
            return
        if frame:
            session.see(frame)
            self._tick_s = now_s + TICKS_AFTER_S
        elif now_s >= self._tick_s and not camera.ended:
            session.see(Tick(now_s))
            self._tick_s = now_s + HEARTBEAT_S
        self._report()

    def _report(self) -> None:
        status = replace(self._session.status(), playing_since_s=self._camera.playing_since_s)
        said, now_s = self._session.take_said(), time.monotonic()
        if said or status != self._status or now_s - self._reported_s >= HEARTBEAT_S * 0.9:
            self._link.send(Report(status, said))
            self._status, self._reported_s = status, now_s
        while self._session.afterwards:
            self._link.send(self._session.afterwards.pop(0))
