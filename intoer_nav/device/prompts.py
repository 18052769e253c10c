"""The device's own words, from the catalogue of the wearer's language."""

import time
from collections.abc import Mapping
from pathlib import Path

from intoer_nav.device.agenda import Utterance
from intoer_nav.guidance.announcement import Clip, Priority, Rank
from intoer_nav.guidance.catalogue import load_catalogue
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.route import Route
from intoer_nav.speech.rendering import recorded_names

ANSWER_LASTS_S = 20.0


class Prompts:
    def __init__(self, language: str) -> None:
        self.words = load_catalogue(language).say
        self.route_files: Mapping[str, Path] = {}  # by id, for the names that were recorded

    def say(self, key: str, priority: Priority = Priority.ANSWER, /, **slots: object) -> Utterance:
        """A Clip in a slot is played as it was recorded, where it was."""
        clips = {slot: value for slot, value in slots.items() if isinstance(value, Clip)}
        text = self.words(key, **slots | {slot: clip.stands_for for slot, clip in clips.items()})
        names = recorded_names(clips.values(), self.route_files)
        rank = Rank.FAULT if priority is Priority.URGENT else Rank.ANSWER
        return Utterance(text, priority, rank, time.monotonic() + ANSWER_LASTS_S, names=names)


def route_name(route: Route) -> Clip:
    return Clip(route.id, None, route.name)


def place_name(route_id: str, mark: Mark) -> Clip:
    return Clip(route_id, mark.id, mark.name or "")


def standard_phrases(language: str) -> list[str]:
    """Those worth rendering ahead, the most pressing last."""
    templates = load_catalogue(language).templates
    return [
        text
        for section in ("device.", "position.", "recovered.", "fault.")
        for key, text in templates.items()
        if key.startswith(section) and "{" not in text
    ]
