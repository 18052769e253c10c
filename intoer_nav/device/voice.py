"""The one voice. It has its own thread, so that a slow sound server holds nothing else up."""

import logging
import math
import threading
import time
from collections.abc import Callable

import numpy as np

from intoer_nav.device.agenda import Agenda, Utterance
from intoer_nav.device.audio import tones
from intoer_nav.device.audio.headset import Headset
from intoer_nav.device.audio.server import PLACEHOLDER_SINK
from intoer_nav.device.prompts import standard_phrases
from intoer_nav.device.settings import DeviceSettings
from intoer_nav.guidance.announcement import Priority
from intoer_nav.speech.espeak import SpeechError
from intoer_nav.speech.rendering import Speech
from intoer_nav.speech.samples import seconds, silence

log = logging.getLogger(__name__)

BUSY_POLL_S, IDLE_POLL_S = 0.05, 0.5
BETWEEN_UTTERANCES_S = 0.15
TICK_EVERY_S = 3.0
LEAD_IN_S, BLUETOOTH_LEAD_IN_S = 0.2, 1.5  # a link that is just waking loses what it is sent
ALARMS_AFTER_S = (3.0, 20.0, 60.0)  # without a headset
UNRESPONSIVE_AFTER_S = 15.0


class Voice:
    def __init__(
        self, settings: DeviceSettings, headset: Headset, on_said: Callable[[str], None]
    ) -> None:
        """Raises SpeechError."""
        self.settings = settings  # may be replaced, for another rate or volume
        self.confirmed = False  # is checked again as each announcement's turn comes
        self.ticking = False
        self.headset_returned = threading.Event()
        self.connections = 0  # of something that can be heard
        self._headset, self._on_said = headset, on_said
        self._agenda, self._lock, self._wake = Agenda(), threading.Lock(), threading.Event()
        self._cut = self._closing = False
        self._free_s = self._awake_s = 0.0
        self._alive_s = time.monotonic()
        self._alarms_s: list[float] | None = None  # None while the headset is there
        self._to_render = standard_phrases(settings.language)
        Speech(settings).render(self._to_render.pop())
        self._thread = threading.Thread(target=self._run, name="voice", daemon=True)
        self._thread.start()

    @property
    def idle(self) -> bool:
        with self._lock:
            return not self._agenda

    @property
    def answering(self) -> bool:
        current = self._agenda.current
        return current is not None and current.priority is Priority.ANSWER

    @property
    def responsive(self) -> bool:
        return self._thread.is_alive() and time.monotonic() - self._alive_s < UNRESPONSIVE_AFTER_S

    def say(self, *utterances: Utterance) -> None:
        with self._lock:
            for utterance in utterances:
                self._agenda.add(utterance)
        self._wake.set()

    def hush(self) -> None:
        with self._lock:
            self._cut |= self._agenda.hush()
        self._wake.set()

    def close(self) -> None:
        """Stops speaking and plays the shutdown sound."""
        self._closing = True
        self._wake.set()
        self._thread.join(2.0)

    def _run(self) -> None:
        # The sound server is left alone until there is something to say: the start may yet fail.
        while not self._wake.wait(0 if self._to_render else IDLE_POLL_S):
            self._alive_s = time.monotonic()
            self._render_ahead()
        if self._closing:
            return
        self._follow_headset(first=True)
        while not self._closing:
            self._alive_s = time.monotonic()
            self._wake.clear()
            self._follow_headset()
            if self._alive_s >= self._awake_s:
                self._speak()
            if self.idle:
                self._tick()
                self._render_ahead()
            self._wake.wait(IDLE_POLL_S if self.idle and not self._to_render else BUSY_POLL_S)
        self._follow_headset()
        self._headset.cut()
        self._play(tones.SHUTDOWN)
        self._headset.close()

    def _follow_headset(self, *, first: bool = False) -> None:
        opened, output, now_s = self._headset.refresh(), self._headset.output, time.monotonic()
        if opened and output:
            lead_in_s = BLUETOOTH_LEAD_IN_S if output.bluetooth else LEAD_IN_S
            self._headset.play(silence(lead_in_s))
            self._free_s = self._awake_s = now_s + lead_in_s
            self._alarms_s = None
            self.connections += output.name != PLACEHOLDER_SINK
            if not first:
                self.headset_returned.set()
        elif output is None:
            self._free_s = now_s
            if self._alarms_s is None:
                self._alarms_s = [now_s + after_s for after_s in ALARMS_AFTER_S]
            if now_s > min(self._alarms_s, default=math.inf):
                del self._alarms_s[0]
                self._headset.sound_elsewhere(tones.ALARM)

    def _speak(self) -> None:
        with self._lock:
            if time.monotonic() >= self._free_s:
                self._agenda.finish()
            cut, self._cut, playing = self._cut, False, self._agenda.current
            utterance = self._agenda.advance(time.monotonic(), self.confirmed)
        if cut or (utterance and playing):
            self._headset.cut()
        if utterance:
            if self._headset.output:
                self._play(self._sound_of(utterance))
            if utterance.text:
                self._on_said(utterance.text)

    def _sound_of(self, utterance: Utterance) -> np.ndarray:
        try:
            words = Speech(self.settings).render(utterance.text, utterance.names)
        except SpeechError as error:
            log.warning("%s", error)
            return tones.ALARM
        return words if utterance.tone is None else np.concatenate([words, utterance.tone])

    def _play(self, samples: np.ndarray) -> None:
        self._headset.play(samples * (self.settings.volume_percent / 100))
        self._free_s = time.monotonic() + seconds(samples) + BETWEEN_UTTERANCES_S

    def _tick(self) -> None:
        if self.ticking and self.settings.tick and time.monotonic() > self._free_s + TICK_EVERY_S:
            self._play(tones.TICK)

    def _render_ahead(self) -> None:
        if self._to_render:
            self._sound_of(Utterance(self._to_render.pop()))
