"""Watching the localiser's process, so that a hang or a death is never silent."""

import logging
import time
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from multiprocessing.connection import Connection

from intoer_nav.device.child import Child, ChildGone
from intoer_nav.device.messages import Do, Ended, Loading, Order, Plan, Report, Status
from intoer_nav.errors import UserError
from intoer_nav.guidance.events import LaneChoice, Rate
from intoer_nav.guidance.settings import LaneWarnings
from intoer_nav.sources.uptime import Uptime

log = logging.getLogger(__name__)

STALLED_AFTER_S, KILLED_AFTER_S = 2.2, 5.0
KILLED_WHILE_RECORDING_S = 20.0  # a memory card can pause for seconds, and a kill ends the route
LONGEST_LOAD_S = 1800.0  # new models mean that every route's features are derived again
RESTART_AFTER_S = 1.0
FINISH_WITHIN_S = 2.0
FAILED_STARTS_ALLOWED = 3  # with a recording; a wearable never gives up


class Health(Enum):
    LOADING = auto()
    WORKING = auto()
    STALLED = auto()  # until it reports again, through any restart


class Supervisor:
    def __init__(self, plan: Plan) -> None:
        self.health, self.status = Health.LOADING, Status()
        self._clock = Uptime()
        self._heard_s = self._clock()
        self.child: Child | None = None
        self.ended = False  # the recording that stood in for the camera is over
        self._plan, self._failed_starts = plan, 0
        self._start()

    @property
    def silent_s(self) -> float:
        return self._clock() - self._heard_s

    def set_rate(self, words_a_minute: int) -> None:
        self._keep(speech_rate_wpm=words_a_minute)
        self.send(Rate(time.monotonic(), words_a_minute))

    def set_lane(self, warnings: LaneWarnings) -> None:
        self._keep(lane=warnings)
        self.send(LaneChoice(time.monotonic(), warnings))

    def send(self, order: Order) -> None:
        if self.child:
            self.child.send(order)

    def poll(self) -> list[object]:
        """What has come, without waiting. Raises UserError if the process cannot do its work."""
        messages: list[object] = []
        if self.child is None:
            if not self.ended and self.silent_s > RESTART_AFTER_S:
                self._start()
            return messages
        try:
            while self.child and (message := self.child.receive()):
                self._note(message)
                messages.append(message)
        except ChildGone:
            self._fail("The localiser has died.")
        silent_s = self.silent_s
        patience_s = KILLED_WHILE_RECORDING_S if self.status.recording else KILLED_AFTER_S
        if silent_s > (LONGEST_LOAD_S if self._loading else patience_s):
            self._fail("The localiser does not answer.")
        elif silent_s > STALLED_AFTER_S and not self._loading:
            self.health = Health.STALLED
        return messages

    def close(self) -> None:
        if self.child:
            self.child.send(Do.STOP)
            self.child.stop(FINISH_WITHIN_S if self.status.recording else 0.3)
        self.child = None

    def _keep(self, **settings: object) -> None:
        """For a process that replaces this one."""
        self._plan = replace(self._plan, settings=self._plan.settings.model_copy(update=settings))

    def _start(self) -> None:
        self.child = Child("localiser", partial(_run, self._plan, self.status))
        self._loading, self._heard_s = True, self._clock()

    def _note(self, message: object) -> None:
        self._heard_s = self._clock()
        match message:
            case Report(status):
                self.health, self.status = Health.WORKING, status
                self._plan = replace(self._plan, under_way=True)
                self._loading, self._failed_starts = False, 0
            case Loading():
                self._loading = True
                if self.health is Health.WORKING:
                    self.health = Health.LOADING
            case Ended(str(error)) if self._plan.under_way and self._plan.feed.live:
                self._fail(error)
            case Ended(str(error)):
                raise UserError(error)
            case Ended():
                self.ended = True
                self.close()

    def _fail(self, trouble: str) -> None:
        if self.child:
            self.child.stop()
        self.child, self.health, self._heard_s = None, Health.STALLED, self._clock()
        self._failed_starts += 1
        if self._failed_starts > FAILED_STARTS_ALLOWED and not self._plan.feed.live:
            raise UserError(f"{trouble} It has failed {self._failed_starts} times in a row.")
        log.warning("%s Starting it again.", trouble)


def _run(plan: Plan, before: Status, link: Connection) -> None:
    from intoer_nav.device.worker.loop import run_worker  # the models stay out of this process

    run_worker(plan, before, link)
