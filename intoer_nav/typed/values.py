"""Times, choices and names as people type them. A ValueError says what was expected."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import TypeVar

from intoer_nav.errors import UserError

Choice = TypeVar("Choice", bound=StrEnum)
Parsed = TypeVar("Parsed")

MAX_TEXT_CHARACTERS = 500


def checked(parse: Callable[[object], Parsed], typed: object, what: str) -> Parsed | None:
    """None stays None, and a fault becomes a UserError about `what`."""
    try:
        return None if typed is None else parse(typed)
    except ValueError as error:
        shown = f' "{typed[:40]}"' if isinstance(typed, str) else ""
        raise UserError(f"The {what}{shown} {error}.") from None


def parse_frame(typed: object) -> int:
    if not re.fullmatch(r"\+?\d{1,9}(\.0)?", plain(typed)):
        raise ValueError("should be a whole number, counted from 0")
    return int(float(plain(typed)))


def parse_time(typed: object) -> float:
    """Seconds, from 65, 1:05, 1:05.5 or 0:01:05."""
    text = plain(typed)
    if not re.fullmatch(r"\d{1,6}(:[0-5]\d){0,2}(\.\d+)?", text):
        raise ValueError("should be minutes and seconds, such as 1:05, or seconds alone")
    return sum(float(part) * 60**place for place, part in enumerate(reversed(text.split(":"))))


def parse_text(typed: object) -> str | None:
    """A name or a note, kept as typed but for the space around it."""
    if isinstance(typed, list) and len(typed) == 1:  # YAML takes [[x]] for a list in a list
        typed = f"[{parse_text(typed[0]) or ''}]"
    if not isinstance(typed, str):
        raise ValueError("should be text: put quotes around it")
    if len(typed) > MAX_TEXT_CHARACTERS:
        raise ValueError(f"may have {MAX_TEXT_CHARACTERS} characters at most")
    if re.search("[\ud800-\udfff]", typed):
        raise ValueError("should be text in UTF-8")
    return typed.strip() or None


def plain(typed: object) -> str:
    """For comparing: the same in any case, width, or coding of spaces and accents."""
    return " ".join(unicodedata.normalize("NFKC", str(typed)).casefold().split())


def one_of(choices: type[Choice], typed: object, other_words: Mapping[str, Choice]) -> Choice:
    word = " ".join(re.split(r"[\s_-]+", plain(typed).rstrip(".")))
    if word in other_words:
        return other_words[word]
    try:
        return choices(word)
    except ValueError:
        raise ValueError(f"should be one of: {', '.join(choices)}") from None
