"""Everything that is spoken, in one file for each language."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from intoer_nav.typed.yaml_file import read_yaml

PHRASES = Path(__file__).with_name("phrases")


class Catalogue:
    def __init__(self, path: Path) -> None:
        self.templates = dict(_flattened(read_yaml(path)))
        self.voice = self.templates["voice"]

    def say(self, key: str, /, **slots: object) -> str:
        """`key` is dotted, as in "fault.darkness". Slots are inserted and never interpreted."""
        return self.templates[key].format(**slots)


@cache
def load_catalogue(language: str) -> Catalogue:
    return Catalogue(PHRASES / f"{language}.yaml")


@cache
def is_automatic_name(name: str) -> bool:
    """Such as "place 3", which the device gave in the language of the day."""
    templates = (load_catalogue(language).templates["unnamed"] for language in languages())
    patterns = (re.escape(text).replace(re.escape("{number}"), r"\d+") for text in templates)
    return any(re.fullmatch(pattern, name) for pattern in patterns)


def languages() -> list[str]:
    return sorted(path.stem for path in PHRASES.glob("*.yaml"))


def _flattened(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, value
