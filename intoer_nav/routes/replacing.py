"""Recording over a route. Its path always names a whole route, and nothing is lost unsaid."""

import logging
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from intoer_nav.errors import RouteError
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.neighbours import neighbours
from intoer_nav.routes.route import Route
from intoer_nav.routes.same_way import is_same_way
from intoer_nav.routes.store.database import roll_back
from intoer_nav.routes.store.locks import file_id, locked, only_guard
from intoer_nav.routes.store.reader import REPLACES, RouteReader, read_route
from intoer_nav.routes.store.revisions import history
from intoer_nav.routes.store.swapping import UNFINISHED, beside, real, swap_in
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.routes.summary import line_of
from intoer_nav.vision.features import Models

log = logging.getLogger(__name__)


@contextmanager
def replacing(path: Path, models: Models) -> Iterator[Path]:
    """Gives a path to record into. That route takes the place of `path` if it is finished."""
    file, lock = real(path), locked(path)
    draft = beside(file, UNFINISHED)
    try:
        old, walks = _read_old(path)
        only_guard(lock)  # an edit made now would be lost
        yield draft
        if draft.exists() and read_route(draft).finished:
            if old:
                _inherit(draft, path, models)
            new = read_route(draft)
            if file_id(lock) != file_id(path):
                raise RouteError(f"{path} was moved or replaced during the recording.")
            worth_keeping = not old or bool(old.marks or old.has_clip or walks)
            kept = swap_in(draft, file, keep_old=worth_keeping)
            for line in [*_dropped(old, new, walks), *_unlinked(old, new, path)] if old else []:
                log.warning("%s", line)
            if kept:
                log.warning("To get the old route back, rename %s to %s.", kept, file.name)
    finally:
        os.close(lock)
        if draft.exists():
            log.warning("%s is unchanged. What was recorded is in %s.", path, draft)


def _read_old(path: Path) -> tuple[Route | None, list[str]]:
    """Also the names of its further walks. None for a route that is damaged."""
    if path.suffix == ".route":
        roll_back(path)
    try:
        with RouteReader(path) as reader:
            return reader.route(), [name for name, _ in reader.appearances().values()]
    except RouteError:
        if path.suffix != ".route":
            raise RouteError(f"{path} is not a route, so even --force leaves it alone.") from None
    return None, []


def _inherit(draft: Path, path: Path, models: Models) -> None:
    """A new recording of the same way takes over the old one's links, and outranks its copies."""
    with suppress(RouteError), RouteReader(path) as reader, RouteWriter(draft) as writer:
        if is_same_way(reader, writer, models):
            old = reader.route()
            with writer.transaction():
                writer.link_return(old.return_id)
                for route_id, past in (reader.replaced() | {old.id: history(reader)}).items():
                    writer.add_fact(REPLACES, {"id": route_id, "revisions": past.digests})


def _dropped(old: Route, new: Route, walks: list[str]) -> Iterator[str]:
    unmatched = Counter(map(_words, new.marks))
    for mark in old.marks:
        unmatched[_words(mark)] -= 1
        if unmatched[_words(mark)] < 0:
            yield f"Not in the new route. {line_of(old, mark)}"
        elif mark.has_clip:
            yield f"Not in the new route: the recorded voice for {mark.name}."
    if old.has_clip:
        yield "Not in the new route: its name in a recorded voice."
    for walk in walks:
        yield f"Not in the new route: what adapt took from the walk {walk}."


def _unlinked(old: Route, new: Route, path: Path) -> Iterator[str]:
    if old.id in new.replaces:
        return
    why = "as the new recording was not recognised as the same way. Use places link to link them"
    if old.return_id:
        yield f"{path} has lost its way back, {why}."
    for reader, other in neighbours(path):
        if other.return_id in (old.id, *old.replaces):
            yield f"{path} is no longer the way back from {reader.path.name}, {why}."


def _words(mark: Mark) -> tuple[object, ...]:
    return mark.name, mark.turn, mark.hazard, mark.note, mark.end_frame is None
