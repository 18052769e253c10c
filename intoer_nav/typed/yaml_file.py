"""Reading YAML that people typed. Every value stays the text it was typed as: 11.10, No, 1:05."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from intoer_nav.errors import UserError

MAX_BYTES = 2_000_000
MAX_NESTING = 16
MAX_VALUES = 200_000  # counting what aliases repeat
LAYOUT = "Write 'key: value' with a plain space, indent with spaces, and close each bracket."
FREE_TEXT_KEYS = ("name", "note")
QUOTE_IT = "Put text with special characters in quotes"


class Entries(dict[str, Any]):
    """A mapping that knows where it starts, for messages."""

    line = 0


def read_at_most(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > max_bytes:
        raise UserError(f"{path} is larger than the limit of {max_bytes // 10**6} MB.")
    return data


def read_yaml(path: Path) -> Any:
    """Nested `Entries`, lists and strings. An empty value, or an empty file, is None."""
    data = read_at_most(path, MAX_BYTES)
    try:
        return _Builder(data).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = "" if type(error) is yaml.MarkedYAMLError else f" {LAYOUT} {QUOTE_IT}."
        raise UserError(f"{path}, line {line}: {error.problem}.{advice}") from error
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


class _Builder:
    """Builds from the parser's events, so that a limit stops the work as soon as it is passed."""

    def __init__(self, data: bytes) -> None:
        self._events: Iterator[Any] = yaml.parse(data, yaml.CBaseLoader)
        self._lines = dict(enumerate(data.decode("utf-8-sig", "replace").splitlines()))
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0

    def document(self) -> Any:
        found = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and (value := self._node(event, 0)) is not None:
                if found is not None:
                    raise _refusal(event, "a second document starts here. Remove the --- above it")
                found = value
        return found

    def _node(self, event: Any, depth: int) -> Any:
        before = self._values
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _refusal(event, f"*{event.anchor} refers to nothing. {QUOTE_IT}")
            value, size = self._anchors[event.anchor]
            self._count(event, size)
            return value
        self._count(event, 1)
        if depth > MAX_NESTING:
            raise _refusal(event, f"nesting passes the limit of {MAX_NESTING} levels")
        if event.tag:
            raise _refusal(event, f"a value starts with an exclamation mark. {QUOTE_IT}")
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.value or event.style else None
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._node(item, depth + 1) for item in self._children()]
        else:
            value = self._entries(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _entries(self, start: Any, depth: int) -> Entries:
        entries = Entries()
        entries.line = start.start_mark.line + 1
        for event in self._children():
            key = self._node(event, depth)
            if not isinstance(key, str):
                raise _refusal(event, f"a key is missing or is not plain text. {QUOTE_IT}")
            if key in entries:
                raise _refusal(event, f"{key!r} is given twice")
            value = next(self._events)
            if key.casefold() in FREE_TEXT_KEYS and self._loses_words(value):
                raise _refusal(value, f"& or # would cut this {key} short. {QUOTE_IT}")
            entries[key] = self._node(value, depth)
        return entries

    def _loses_words(self, event: Any) -> bool:
        """YAML reads `&Co shop` as "shop", and `Room #12` as "Room"."""
        if not isinstance(event, yaml.ScalarEvent) or event.style or not event.end_mark:
            return False
        after = self._lines.get(event.end_mark.line, "")[event.end_mark.column :]
        return bool(event.anchor or re.match(r" #\d", after))

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _count(self, event: Any, values: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise _refusal(event, f"the file passes the limit of {MAX_VALUES:,} values")


def _refusal(event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
