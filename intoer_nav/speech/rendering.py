"""From an announcement's text to samples, with recorded names in their places."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from intoer_nav.errors import RouteError
from intoer_nav.guidance.announcement import Clip
from intoer_nav.guidance.catalogue import load_catalogue
from intoer_nav.guidance.settings import Settings
from intoer_nav.routes.store.reader import RouteReader
from intoer_nav.speech.espeak import synthesise
from intoer_nav.speech.samples import from_wav, silence

LONGEST_CLIP_S = 8.0
CACHED_PHRASES = 160  # about 10 MB
BETWEEN_PARTS = silence(0.06)
AFTER_SENTENCE = silence(0.22)
AUDIBLE = 0.002

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
LATIN = "A-Za-z\u00c0-\u024f"
MANDARIN_VOICE, ENGLISH_VOICE = "cmn-latn-pinyin", "en-gb"
# English voices spell out "Chinese letter", and the Mandarin one reads Latin letters as pinyin.
HAN_RUN = re.compile(f"([{HAN}](?:[{HAN}0-9]*[{HAN}])?)")
LATIN_RUN = re.compile(f"([{LATIN}](?:[{LATIN} '-]*[{LATIN}])?)")
LEADING_PAUSE = re.compile(r"[.,](\s|$)|[。，]")

RecordedNames = tuple[tuple[str, bytes], ...]  # the words that each WAV file stands for, in order


class Speech:
    def __init__(self, settings: Settings) -> None:
        self._voice = load_catalogue(settings.language).voice
        self._rate_wpm = settings.speech_rate_wpm

    def render(self, text: str, names: RecordedNames = ()) -> np.ndarray:
        """At full volume. Raises SpeechError."""
        parts: list[np.ndarray] = []
        for words, wav in names:
            found = re.search(re.escape(words) + r"(?!\d)", text)  # "place 1" is not in "place 12"
            if found and len(clip := from_wav(wav, LONGEST_CLIP_S)):
                parts += [*self._spoken(text[: found.start()]), clip, BETWEEN_PARTS]
                text = text[found.end() :]
        return np.concatenate([*parts, *self._spoken(text), BETWEEN_PARTS])

    def _spoken(self, text: str) -> Iterator[np.ndarray]:
        for words, voice in by_voice(_without_controls(text), self._voice):
            # A name's closing punctuation lands at the start of the next part: it is only a pause.
            if pause := LEADING_PAUSE.match(words):
                yield AFTER_SENTENCE
            if rest := words[pause.end() if pause else 0 :].strip():
                yield from (_phrase(rest, voice, self._rate_wpm), BETWEEN_PARTS)


def by_voice(text: str, voice: str) -> list[tuple[str, str]]:
    """Splits off the words that `voice` cannot read, for one that can."""
    chinese = voice == MANDARIN_VOICE
    foreign, other = (LATIN_RUN, ENGLISH_VOICE) if chinese else (HAN_RUN, MANDARIN_VOICE)
    if voice.startswith(("yue", "hak", "ja")):  # these read Han characters in their own way
        return [(text, voice)]
    return [(run, other if i % 2 else voice) for i, run in enumerate(foreign.split(text)) if run]


def recorded_names(clips: Iterable[Clip], route_files: Mapping[str, Path]) -> RecordedNames:
    """A name whose sound cannot be read is left to be spoken as text."""
    names = []
    for clip in clips:
        with suppress(RouteError, KeyError), RouteReader(route_files[clip.route_id]) as reader:
            if not reader.has_id(clip.route_id):  # replaced since it was loaded
                continue
            if clip.stands_for and (wav := reader.clip(clip.mark_id)):
                names.append((clip.stands_for, wav))
    return tuple(names)


@lru_cache(CACHED_PHRASES)
def _phrase(text: str, voice: str, rate_wpm: int) -> np.ndarray:
    samples = synthesise(text, voice, rate_wpm)
    audible = np.flatnonzero(np.abs(samples) > AUDIBLE)
    return samples[audible[0] : audible[-1] + 1].astype(np.float16) if len(audible) else silence(0)


def _without_controls(text: str) -> str:
    # espeak takes control characters as commands, and a null as the end.
    composed = unicodedata.normalize("NFC", text)
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in composed)
