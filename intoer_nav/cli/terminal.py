"""Plain lines on a terminal, which a screen reader can follow."""

import logging
import re
import sys
from collections.abc import Iterable
from typing import TextIO, TypeVar

Item = TypeVar("Item")

# Control codes could redraw the screen or forge a line; the rest reorder or break up text.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def show(text: str, stream: TextIO | None = None) -> None:
    """Prints one line, whatever a name inside it holds."""
    stream = stream or sys.stdout
    line = UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
    encoding = stream.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def progress(frames: Iterable[Item], total: int | None) -> Iterable[Item]:
    """A progress bar, shown only where somebody is watching."""
    if not sys.stderr.isatty():
        return frames
    from tqdm import tqdm

    layout = "{percentage:.0f}%, {remaining} to go {bar:20}" if total else "{n} frames, {elapsed}"
    return tqdm(frames, total=total, bar_format=layout, mininterval=1, leave=False, ascii=" #")


class PlainLines(logging.Handler):
    """Library warnings, each on a line of its own on stderr."""

    def emit(self, record: logging.LogRecord) -> None:
        if sys.stderr.isatty():
            sys.stderr.write("\r\x1b[K")  # clears a progress bar
        text = self.format(record)
        for line in text.splitlines() if record.exc_info else [text]:
            show(line, sys.stderr)
