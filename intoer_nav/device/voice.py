"""The one voice. It has its own thread, so that a slow sound server holds nothing else up."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable

import numpy as np

from intoer_nav.device.agenda import Agenda, Utterance
from intoer_nav.device.audio import tones
from intoer_nav.device.audio.headset import Headset
from intoer_nav.device.audio.server import PLACEHOLDER_SINK
from intoer_nav.device.prompts import standard_phrases
from intoer_nav.device.settings import DeviceSettings
from intoer_nav.device.steering_tone import SteeringTone
from intoer_nav.guidance.announcement import Priority, Rank
from intoer_nav.guidance.delivery import PAUSE_S
from intoer_nav.guidance.events import Busy, Unheard
from intoer_nav.speech.espeak import SpeechError
from intoer_nav.speech.rendering import Speech
from intoer_nav.speech.samples import seconds, silence

log = logging.getLogger(__name__)

BUSY_POLL_S, IDLE_POLL_S = 0.05, 0.5
ALMOST_OVER_S = 0.3  # not worth cutting short
FOR_A_KEY_S = 1.0  # guidance waits this long after the device's own words
NOTICED_WITHIN_S = 2.0  # a headset that has gone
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
        self.news: deque[Busy | Unheard] = deque()  # for the core
        self.ticking, self.steering_tone = False, SteeringTone()
        self.headset_returned = threading.Event()
        self.connections = 0  # of something that can be heard
        self._headset, self._on_said = headset, on_said
        self._agenda, self._lock, self._wake = Agenda(), threading.Lock(), threading.Event()
        self._cut = self._closing = False
        self._recent: deque[tuple[float, float]] = deque(maxlen=256)  # real ends, planned starts
        self._away_since_s = -math.inf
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
    def quiet_s(self) -> float:
        return time.monotonic() - self._free_s if self.idle else 0.0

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
                self._cut |= self._agenda.add(utterance)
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
                self._steer()
                self._tick()
                self._render_ahead()
            busy = not self.idle or self._to_render or self.steering_tone.is_wanted
            self._wake.wait(BUSY_POLL_S if busy else IDLE_POLL_S)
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
                gone_s = self._away_since_s - NOTICED_WITHIN_S
                missed = tuple(start_s for end_s, start_s in self._recent if end_s > gone_s)
                self.news.append(Unheard(now_s, missed))
                self.headset_returned.set()
        elif output is None:
            if self._alarms_s is None:
                self._alarms_s = [now_s + after_s for after_s in ALARMS_AFTER_S]
            if now_s > min(self._alarms_s, default=math.inf):
                del self._alarms_s[0]
                self._headset.sound_elsewhere(tones.ALARM)
        if output and output.name != PLACEHOLDER_SINK:
            self._away_since_s = now_s

    def _speak(self) -> None:
        agenda, now_s = self._agenda, time.monotonic()
        with self._lock:
            if now_s >= self._free_s - PAUSE_S:
                agenda.finish()
            cut, self._cut, playing = self._cut, False, agenda.current
            if playing and now_s > self._free_s - PAUSE_S - ALMOST_OVER_S:
                return
            utterance = agenda.advance(now_s)
            for unheard, begun in ((agenda.never_begun, False), (agenda.cut_off, True)):
                if unheard:
                    starts_s = tuple(one.start_s for one in unheard if one.start_s is not None)
                    self.news.append(Unheard(now_s, starts_s, begun))
                    unheard.clear()
        if cut or (utterance and playing):
            self._headset.cut()
        if utterance:
            self._begin(utterance)

    def _begin(self, utterance: Utterance) -> None:
        """With no headset it takes just as long, so that the terminal shows the same words."""
        self._play(self._sound_of(utterance))
        now_s = time.monotonic()
        if utterance.start_s is None:
            if utterance.rank >= Rank.ANSWER:
                self.news.append(Busy(now_s, self._free_s - now_s + FOR_A_KEY_S))
        else:
            self._recent.append((self._free_s, utterance.start_s))
            if self._free_s - PAUSE_S > utterance.planned_end_s + ALMOST_OVER_S:
                self.news.append(Busy(now_s, self._free_s - now_s))
        # Where there has never been a headset, the words are being read on the terminal.
        utterance.heard = bool(self._headset.output) or not self.connections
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
        self._free_s = time.monotonic() + seconds(samples) + PAUSE_S

    def _steer(self) -> None:
        if (pulse := self.steering_tone.due()) is not None:
            self._play(pulse)

    def _tick(self) -> None:
        if self.ticking and self.settings.tick and time.monotonic() > self._free_s + TICK_EVERY_S:
            self._play(tones.TICK)

    def _render_ahead(self) -> None:
        if self._to_render:
            self._sound_of(Utterance(self._to_render.pop()))
