"""How long words take, measured by rendering them."""

import math
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from intoer_nav.guidance.announcement import Phrase
from intoer_nav.guidance.settings import Settings
from intoer_nav.speech.rendering import Speech, recorded_names
from intoer_nav.speech.samples import seconds

STEP_S = 0.05  # espeak-ng never says a phrase in quite the same way twice


class Timer:
    def __init__(self, settings: Settings, route_files: Mapping[str, Path] | None = None) -> None:
        self._settings = settings
        self.use(route_files or {})

    def use(self, route_files: Mapping[str, Path]) -> None:
        """By route id, for the names that were recorded."""
        self._route_files, self._measured = route_files, lru_cache(1024)(self._measure)

    def __call__(self, phrase: Phrase, rate_wpm: int) -> float:
        """Raises SpeechError."""
        return self._measured(phrase, rate_wpm)

    def _measure(self, phrase: Phrase, rate_wpm: int) -> float:
        speech = Speech(self._settings.model_copy(update={"speech_rate_wpm": rate_wpm}))
        samples = speech.render(phrase.text, recorded_names(phrase.clips, self._route_files))
        return math.ceil(seconds(samples) / STEP_S) * STEP_S
