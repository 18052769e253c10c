"""One phrase in one voice, rendered by pyttsx3. Its own playback cannot be interrupted."""

import os
import threading
import time
from functools import cache
from tempfile import NamedTemporaryFile

import numpy as np

from intoer_nav.errors import UserError
from intoer_nav.speech.samples import from_wav

IN_MEMORY = "/dev/shm"  # so that a full disk can still be announced
PATIENCE_S = 20.0
LONGEST_PHRASE_S = 600.0


class SpeechError(UserError):
    """Text cannot be turned into sound."""


def synthesise(text: str, voice: str, rate_wpm: int) -> np.ndarray:
    return _engine().render(text, voice, rate_wpm)


class _Engine:
    def __init__(self) -> None:
        try:
            import pyttsx3
            from pyttsx3.drivers import _espeak, espeak

            self._engine = pyttsx3.init("espeak")
        except (RuntimeError, OSError, ValueError) as error:
            raise SpeechError("Speech needs espeak-ng. Install the espeak-ng package.") from error
        espeak.print = lambda *_: None  # it reports each saved file on stdout
        self._is_busy, self._set = _espeak.IsPlaying, espeak.EspeakDriver.setProperty
        # pyttsx3 knows a voice by its file, not by the language that `espeak-ng --voices` lists.
        voices = self._engine.getProperty("voices")
        self._files = {voice.languages[0].lower(): voice.id for voice in reversed(voices)}
        self._lock, self._finished = threading.Lock(), threading.Event()
        self._engine.connect("finished-utterance", self._on_finished)

    def render(self, text: str, voice: str, rate_wpm: int) -> np.ndarray:
        folder = IN_MEMORY if os.access(IN_MEMORY, os.W_OK) else None
        with self._lock, NamedTemporaryFile(dir=folder, prefix="intoer-nav-") as file:
            self._wait_until_idle()
            try:
                self._set("voice", self._files.get(voice, voice))
            except ValueError as error:
                raise SpeechError(f"espeak-ng has no voice called {voice}.") from error
            self._set("rate", rate_wpm)
            self._wait_until_idle()
            self._finished.clear()
            self._engine.save_to_file(text, file.name)
            self._engine.runAndWait()  # which may return before the file is written
            if not self._finished.wait(PATIENCE_S):
                raise SpeechError("espeak-ng did not finish a phrase.")
            return from_wav(file.read(), LONGEST_PHRASE_S)

    def _wait_until_idle(self) -> None:
        """pyttsx3 cancels a phrase that it starts while espeak is busy, even with a setting."""
        deadline_s = time.monotonic() + PATIENCE_S
        while self._is_busy() and time.monotonic() < deadline_s:
            time.sleep(0.001)

    def _on_finished(self, completed: bool, **_: object) -> None:
        if completed:
            self._finished.set()


_engine = cache(_Engine)
