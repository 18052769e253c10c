"""The wearable's service.

This process only listens, speaks and watches. The localiser is its child and the camera is that
one's, so either may hang or die and the wearer is still told.
"""

import select
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from threading import Event

from intoer_nav.device import systemd
from intoer_nav.device.agenda import Utterance
from intoer_nav.device.audio import tones
from intoer_nav.device.audio.headset import Headset, OutputRule
from intoer_nav.device.battery import Gauge
from intoer_nav.device.controls.keys import Key, Keys
from intoer_nav.device.controls.naming import Naming
from intoer_nav.device.controls.panel import Panel
from intoer_nav.device.messages import Destinations, Library, NameWanted, Plan, Recorded, Report
from intoer_nav.device.preferences import Preferences
from intoer_nav.device.prompts import Prompts
from intoer_nav.device.supervisor import Health, Supervisor
from intoer_nav.device.voice import Voice
from intoer_nav.guidance.announcement import Priority, Rank
from intoer_nav.guidance.events import Fault, FaultKind, Request

POLL_S = 0.1
CHORES_EVERY_S = 1.0
LULL_S = 0.5
STILL_LOADING_EVERY_S = 15.0


def run_service(
    plan: Plan,
    stop: Event,
    on_said: Callable[[str], None],
    terminal: int | None = None,
    may_power_off: bool = False,
) -> None:
    """Until `stop` is set, the wearer powers off, or a recording and its speech are over."""
    settings, preferences = plan.settings, Preferences(plan.settings)
    headset = Headset(OutputRule(settings.output, aloud=not plan.feed.live))
    with ExitStack() as running:
        supervisor = running.enter_context(
            closing(Supervisor(replace(plan, settings=preferences.settings)))
        )
        voice = running.enter_context(closing(Voice(preferences.settings, headset, on_said)))
        keys = running.enter_context(closing(Keys(settings.buttons, terminal)))
        running.callback(systemd.notify, "STOPPING=1")
        service = _Service(supervisor, voice, preferences, may_power_off)
        while not stop.is_set() and not service.is_over():
            child = [supervisor.child.fileno()] if supervisor.child else []
            readable = select.select([*keys.descriptors(), *child], [], [], POLL_S)[0]
            service.step(keys.pressed(readable))


class _Service:
    def __init__(
        self, supervisor: Supervisor, voice: Voice, preferences: Preferences, may_power_off: bool
    ) -> None:
        settings = preferences.settings
        self._supervisor, self._voice, self._may_power_off = supervisor, voice, may_power_off
        self._prompts = Prompts(settings.language)
        self._panel = Panel(supervisor, voice, self._prompts, preferences)
        self._gauge = Gauge(settings.battery, settings.low_battery_percent)
        self._naming: Naming | None = None
        self._ready = self._stalled = self._recording = self._offered = False
        self._chores_s = self._reminded_s = 0.0

    def is_over(self) -> bool:
        if self._voice.responsive and not self._voice.idle:
            return False
        if self._panel.wants_power_off:
            self._panel.wants_power_off = False
            if not self._may_power_off or systemd.power_off():
                return True
            self._alert("device.cannot_power_off")
        return self._supervisor.ended

    def step(self, pressed: list[Key]) -> None:
        messages = self._supervisor.poll()
        for library in (message for message in messages if isinstance(message, Library)):
            self._panel.library, self._prompts.route_files = library, library.files
        self._follow_health()
        for message in messages:
            self._take(message)
        self._follow_naming()
        for key in pressed:
            self._press(key)
        self._panel.menu.close_if_left()
        self._offer_destinations()
        self._tell_core()
        if self._ready and self._voice.headset_returned.is_set():
            self._welcome_back()
        if time.monotonic() >= self._chores_s:
            self._chores_s = time.monotonic() + CHORES_EVERY_S
            self._do_chores()

    def _follow_health(self) -> None:
        health, status, voice = self._supervisor.health, self._supervisor.status, self._voice
        working = health is Health.WORKING
        voice.ticking = working and status.tracking and self._naming is None
        if health is Health.STALLED and not self._stalled:
            self._stalled = True
            self._alert("fault.stalled")
        elif working and self._stalled:
            self._stalled = False
            self._alert("recovered.stalled")
            if self._recording and not status.recording:
                self._alert("device.record.stopped")
        if working and not self._ready:
            self._greet()
        if working and status.recording != self._recording:
            self._recording = status.recording
            self._panel.menu.forget()  # its choices belong to the other mode

    def _greet(self) -> None:
        self._ready = True
        self._voice.headset_returned.clear()
        self._voice.say(_ready_sound())
        self._alert("device.ready" if self._panel.library.routes else "device.ready_without_routes")
        systemd.notify("READY=1")

    def _welcome_back(self) -> None:
        voice, say = self._voice, self._prompts.say
        voice.headset_returned.clear()
        voice.say(
            *[_ready_sound()] * (voice.connections == 1),
            say("device.headset_back", Priority.URGENT),
        )
        self._tell_core()
        self._panel.ask(Request.WHERE_AM_I)

    def _offer_destinations(self) -> None:
        """Once, in the first lull after the first fix. It leaves the keys as they were."""
        status = self._supervisor.status
        wanted = status.has_choice and not (self._offered or status.muted or status.recording)
        if wanted and self._voice.quiet_s > LULL_S and not self._panel.menu.is_open:
            self._offered = True
            self._voice.say(replace(self._prompts.say("device.where_to"), rank=Rank.NOTE))

    def _tell_core(self) -> None:
        while self._voice.news:
            self._supervisor.send(self._voice.news.popleft())

    def _take(self, message: object) -> None:
        match message:
            case Report(status, said):
                tone = self._voice.settings.steering_tone
                self._voice.steering_tone.point(status.bearing_deg if tone else None)
                if said:
                    self._voice.say(*said)
            case Destinations(places):
                self._offered = True
                self._panel.list_destinations(places)
            case NameWanted(mark_id) if self._naming is None:
                self._naming = Naming(mark_id, self._voice, self._prompts)
            case Recorded(_, proposals) if proposals:
                self._panel.proposals.open(message)
            case Recorded(route_id):
                self._panel.offer_link(route_id)

    def _press(self, key: Key) -> None:
        if self._naming and self._naming.asked:
            self._voice.hush()
            self._naming.enough.set()
        else:
            self._panel.press(key)

    def _follow_naming(self) -> None:
        if self._naming and self._naming.done:
            if self._naming.result:
                self._supervisor.send(self._naming.result)
            self._naming = None

    def _do_chores(self) -> None:
        supervisor, now_s = self._supervisor, time.monotonic()
        if self._voice.responsive:
            systemd.notify("WATCHDOG=1")
        if supervisor.health is Health.WORKING:
            warning = self._gauge.read()
            supervisor.send(Fault(now_s, FaultKind.LOW_BATTERY, self._gauge.low))
            if warning:
                self._alert("device.battery.almost_empty")
        waited_s = min(supervisor.silent_s, now_s - self._reminded_s)
        if supervisor.health is Health.LOADING and waited_s > STILL_LOADING_EVERY_S:
            self._reminded_s = now_s
            self._voice.say(self._prompts.say("device.loading"))

    def _alert(self, key: str) -> None:
        self._voice.say(self._prompts.say(key, Priority.URGENT))


def _ready_sound() -> Utterance:
    return Utterance("", Priority.URGENT, Rank.FAULT, tone=tones.READY)
