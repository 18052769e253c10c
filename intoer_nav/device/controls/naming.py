"""Asking the wearer to speak a name, in a thread of its own."""

import threading
from contextlib import closing, suppress
from dataclasses import replace

from intoer_nav.device.audio import tones
from intoer_nav.device.audio.microphone import listen
from intoer_nav.device.audio.server import SoundServer
from intoer_nav.device.messages import KeepName
from intoer_nav.device.prompts import Prompts
from intoer_nav.device.voice import Voice
from intoer_nav.speech.samples import to_wav


class Naming:
    """Without a microphone it ends at once, and the mark keeps its number."""

    def __init__(self, mark_id: int | None, voice: Voice, prompts: Prompts) -> None:
        self.result: KeepName | None = None
        self.asked = self.done = False
        self.enough = threading.Event()
        self._mark_id, self._voice, self._prompts = mark_id, voice, prompts
        threading.Thread(target=self._run, name="naming", daemon=True).start()

    def _run(self) -> None:
        with suppress(OSError):
            with closing(SoundServer()) as server:
                source = server.microphone(self._voice.settings.microphone)
            if source and not self.enough.is_set():
                self._ask(source)
        self.done = True

    def _ask(self, source: str) -> None:
        self.asked = True
        self._voice.say(replace(self._prompts.say("device.record.say_name"), tone=tones.SPEAK_NOW))
        while not self._voice.idle and not self.enough.wait(0.02):
            pass
        if len(phrase := listen(source, self.enough)):
            self.result = KeepName(self._mark_id, to_wav(phrase))
        else:
            self._voice.say(self._prompts.say("device.record.no_name"))
