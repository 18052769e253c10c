"""Where each frame of a walk truly is on a route, and reading that from a spreadsheet's table."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from intoer_nav.errors import UserError
from intoer_nav.typed.yaml_file import read_at_most

MAX_BYTES = 50_000_000
HEADER_WITHIN_ROWS = 20
NOWHERE = {"", "-", "-1", "none"}
# Three decimals could be a thousand.
NUMBER = re.compile(r"\d{1,9}(\.\d{1,2})?|\d(\.\d+)?[eE]\+0?\d")
COMMENT = re.compile(r"#(?![A-Z/0]{3})")  # but not a spreadsheet's #REF! or #N/A
# A decimal comma or a thousands separator.
ONE_NUMBER_OR_TWO = re.compile(r"\d+,\d+|\d{1,2}\s\d{3}|\d+\s0\d\d")
SPAN = re.compile(r"(\d{1,9}) ?(?:-|–|to|\.\.) ?(\d{1,9})")

Spans = tuple[tuple[int, int], ...]  # the first and last frame of each stretch of the route


@dataclass(frozen=True)
class Truth:
    last_frame: int  # of the route
    table: dict[int, Spans] | None = None  # None where equal indices are the same place

    def spans(self, query: int) -> Spans | None:
        """Empty for a frame that is off the route; None for one whose place nobody knows."""
        if self.table is not None:
            return self.table.get(query)
        return ((query, query),) if query <= self.last_frame else None

    def error(self, query: int, frames: np.ndarray | float) -> np.ndarray:
        """How far each of the route's frames is from the nearest true match, in frames."""
        error = np.full(np.shape(frames), np.inf)
        for first, last in self.spans(query) or ():
            error = np.fmin(error, np.abs(frames - np.clip(frames, first, last)))
        return error

    def check_walk(self, last_query: int) -> None:
        if self.table and max(self.table) > last_query:
            raise UserError(
                f"The truth table has query {max(self.table)}, but the walk ends at frame"
                f" {last_query}. Frames count from 0."
            )


def read_truth(path: Path | None, last_frame: int) -> Truth:
    """With no path, frame n of the walk is at frame n of the route."""
    if path is None:
        return Truth(last_frame)
    table: dict[int, Spans] = {}
    for line, query, references in _records(path):
        try:
            frame, spans = _frame(query), [span for cell in references for span in _spans(cell)]
            if beyond := [last for _, last in spans if last > last_frame]:
                raise ValueError(f"reference {beyond[0]} is past the route's end, {last_frame}")
        except ValueError as error:
            raise UserError(f"{path}, line {line}: {error}. Frames count from 0.") from None
        table[frame] = (*table.get(frame, ()), *spans)
    if not table:
        raise UserError(f"{path} has no rows under its headings.")
    return Truth(last_frame, table)


def _records(path: Path) -> Iterator[tuple[int, str, list[str]]]:
    """Each row's line number, query cell and reference cells."""
    data = read_at_most(path, MAX_BYTES)
    lines = data.decode(json.detect_encoding(data), "replace").splitlines(keepends=True)
    try:
        for delimiter in ",;\t| ":
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            rows = ([cell.strip() for cell in row] for row in reader)
            for _, headings in zip(range(HEADER_WITHIN_ROWS), rows):
                query, references = _columns(headings, "query"), _columns(headings, "ref")
                if len(query) == 1 and references:
                    for row in rows:
                        if any(row) and row != headings and not COMMENT.match(row[0]):
                            # Further matches may run on past the last heading.
                            run_on = row[len(headings) :] if len(headings) - 1 in references else []
                            row += [""] * len(headings)
                            cells = [row[column] for column in references] + run_on
                            yield reader.line_num, row[query[0]], cells
                    return
    except csv.Error as error:
        raise UserError(f"{path} is not a CSV table: {error}.") from error
    raise UserError(f"{path} needs a row with the headings query and reference, saved as CSV.")


def _columns(headings: list[str], name: str) -> list[int]:
    pattern = rf"{name}(erences?|s)?[ _]?(frames?|index|id)?[ _]?\d*"
    return [i for i, heading in enumerate(headings) if re.fullmatch(pattern, heading.lower())]


def _frame(text: str) -> int:
    if not (NUMBER.fullmatch(text) and float(text).is_integer()):
        raise ValueError(f"{text[:40]!r} is not a frame number in plain digits")
    return int(float(text))


def _spans(cell: str) -> Iterator[tuple[int, int]]:
    if cell.lower() in NOWHERE:
        return
    if ONE_NUMBER_OR_TWO.fullmatch(cell):
        raise ValueError(
            f"{cell!r} could be one number or two. Use plain digits, with ';' between matches"
        )
    for part in re.findall(r"[^\s,;|]+", SPAN.sub(r"\1-\2", cell.strip("[]()"))):
        first, last = map(_frame, span.groups() if (span := SPAN.fullmatch(part)) else (part, part))
        if first > last:
            raise ValueError(f"the range {part} runs backwards")
        yield first, last
