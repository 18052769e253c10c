"""The places file: a YAML list of what to mark along a recording."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from intoer_nav.errors import UserError
from intoer_nav.routes.mark_edits import check_mark
from intoer_nav.routes.marks import Mark, parse_hazard, parse_turn
from intoer_nav.routes.planned_marks import Moment, PlannedMark
from intoer_nav.routes.store.reader import MAX_MARKS
from intoer_nav.typed.values import checked, parse_frame, parse_text, parse_time, plain
from intoer_nav.typed.yaml_file import Entries, read_yaml

PARSERS: dict[str, Callable[[object], Any]] = {
    "frame": parse_frame,
    "time": parse_time,
    "name": parse_text,
    "turn": parse_turn,
    "hazard": parse_hazard,
    "note": parse_text,
    "end_frame": parse_frame,
    "end_time": parse_time,
}
EXAMPLE = "- {frame: 40, name: library door}"
NOT_GIVEN = (None, "", "null", "~")


def read_places(path: Path) -> list[PlannedMark]:
    entries = read_yaml(path) or []
    if not isinstance(entries, list):
        raise UserError(f"{path} should be a list, with a dash before each place: {EXAMPLE}")
    if len(entries) > MAX_MARKS:
        raise UserError(f"{path} holds more than the limit of {MAX_MARKS:,} places.")
    planned = []
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, Entries):
            try:
                planned.append(_planned(_parsed(entry)))
            except UserError as error:
                raise UserError(f"{path}, in the place at line {entry.line}: {error}") from None
        elif entry is not None:
            raise UserError(f"{path}: entry {number} should look like this: {EXAMPLE}")
    return list(dict.fromkeys(planned))  # an entry pasted twice would be announced twice


def _parsed(entry: Entries) -> dict[str, Any]:
    values = {}
    only_named = all(entry.get(key) in NOT_GIVEN for key in ("turn", "hazard", "note"))
    for typed_key, typed in entry.items():
        key = re.sub("[ -]", "_", plain(typed_key))
        if key not in PARSERS:
            advice = f"The keys are {', '.join(PARSERS)}"
            if typed is None:
                advice = "Put a space after each colon, and quotes around text with a comma"
            raise UserError(f'"{typed_key[:40]}" is not a known key. {advice}.')
        if key in values:
            raise UserError(f"The {key} is given twice.")
        # Programs write null for a turn's missing name, but a place may be called that.
        if typed not in NOT_GIVEN or (key == "name" and only_named):
            values[key] = checked(PARSERS[key], typed, key)
    return values


def _planned(values: dict[str, Any]) -> PlannedMark:
    if ("frame" in values) == ("time" in values):
        raise UserError("Give either a frame or a time.")
    unit, other = ("frame", "time") if "frame" in values else ("time", "frame")
    if f"end_{other}" in values:
        raise UserError(f"A {unit} goes with end_{unit}, not end_{other}.")
    mark = Mark(0, values.get("name"), values.get("turn"), values.get("hazard"), values.get("note"))
    start, end = values[unit], values.get(f"end_{unit}")
    check_mark(replace(mark, frame=start, end_frame=end))
    moment = Moment if unit == "frame" else partial(Moment, None)
    return PlannedMark(mark, moment(start), None if end is None else moment(end))
