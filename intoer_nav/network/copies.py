"""Choosing among copies of a route, which would fit equally everywhere and never be confirmed."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Any, Protocol, TypeVar

from intoer_nav.errors import RouteError
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.route import Route
from intoer_nav.routes.store.reader import RouteReader
from intoer_nav.routes.store.revisions import History, history

FIRST_BORROWED_ID = 10**9  # beyond any that a route file gives


class Opened(Protocol):
    reader: RouteReader
    route: Route


Source = TypeVar("Source", bound=Opened)


class Kinship(Enum):
    SAME = "{copy} is a copy of {route}, and is not loaded."
    OLDER = "{copy} is an older copy of {route}, and is not loaded."
    DIVERGED = (
        "{copy} and {route} are copies with different edits."
        " {route} is loaded, and warns of the hazards of both."
    )
    RIVAL = "{copy} is an edited copy of the recording that {route} replaced. Both are loaded."


@dataclass(frozen=True)
class Copy:
    path: Path
    of: Path
    kinship: Kinship

    def __str__(self) -> str:
        return self.kinship.value.format(copy=self.path, route=self.of)


def sort_out(sources: Sequence[Source]) -> tuple[list[Source], list[Copy]]:
    """The routes to guide by, and the copies among the rest, which are closed.

    The choice rests on what the files hold, never on their order or times.
    """
    families = defaultdict(list)
    for source in sources:
        families[source.route.id].append(source)
    copies: list[Copy] = []
    latest = [_latest(family, copies) for family in families.values()]
    successors = {old: source for source in latest for old in source.route.replaces}
    kept = []
    for source in latest:
        if (successor := successors.get(source.route.id, source)) is not source:
            is_older = _was_replaced(families[source.route.id], successor)
            kinship = Kinship.OLDER if is_older else Kinship.RIVAL
            copies.append(Copy(source.reader.path, successor.reader.path, kinship))
            if is_older:
                continue
        kept.append(source)
    successors = {old: source for source in kept for old in source.route.replaces}
    for source in sources:
        if source not in kept:
            source.reader.close()
        elif way_back := successors.get(source.route.return_id or ""):
            source.route = _changed(source.route, return_id=way_back.route.id)
    return kept, copies


def _latest(family: list[Source], copies: list[Copy]) -> Source:
    if len(family) == 1:
        return family[0]
    pasts = {source: _history(source) for source in family}
    tips = [
        source
        for source, past in pasts.items()
        if not any(past.leads_to(other) and not other.leads_to(past) for other in pasts.values())
    ]
    tips.sort(key=lambda source: (len(source.reader.path.name), source.reader.path))
    winner = max(tips, key=lambda source: _lateness(source, pasts[source]))
    revision = winner.route.revision
    for source in [*tips, *(source for source in family if source not in tips)]:
        if source is winner:
            continue
        if source.route.revision == revision:
            kinship = Kinship.SAME
        elif source in tips:
            kinship = Kinship.DIVERGED
            winner.route = _with_hazards_of(source.route, winner.route)
        else:
            kinship = Kinship.OLDER
        copies.append(Copy(source.reader.path, winner.reader.path, kinship))
    return winner


def _history(source: Opened) -> History:
    try:
        return history(source.reader)
    except RouteError:  # then its hazards are kept, as those of a copy that has diverged
        return History((source.route.revision,))


def _lateness(source: Opened, past: History) -> tuple[object, ...]:
    route, edits = source.route, len(past.digests)
    uncounted_edits = past.marks_added if edits == 1 else 0  # made in format 1
    return route.finished, edits, uncounted_edits, past.stamp, route.revision


def _was_replaced(family: Sequence[Opened], successor: Opened) -> bool:
    """Whether none of these copies has an edit that the replaced route lacked."""
    try:
        replaced = successor.reader.replaced()[family[0].route.id]
    except (RouteError, KeyError):
        return False
    return all(_history(source).leads_to(replaced) for source in family)


def _with_hazards_of(copy: Route, route: Route) -> Route:
    marks = list(route.marks)
    for theirs in (mark for mark in copy.marks if mark.hazard):
        twins = (
            n for n, m in enumerate(marks) if (m.hazard, m.frame) == (theirs.hazard, theirs.frame)
        )
        if (number := next(twins, None)) is None:
            number = len(marks)
            marks.append(Mark(theirs.frame, hazard=theirs.hazard, id=FIRST_BORROWED_ID + number))
        ours = marks[number]
        end_frame = max(filter(None, (ours.end_frame, theirs.end_frame)), default=ours.end_frame)
        marks[number] = replace(ours, end_frame=end_frame, note=ours.note or theirs.note)
    in_order = tuple(sorted(marks, key=lambda mark: (mark.frame, mark.id)))
    return route if in_order == route.marks else _changed(route, marks=in_order)


def _changed(route: Route, **fields: Any) -> Route:
    """Changed in memory only. Its revision follows, as a walker depends on the change."""
    revision = hashlib.blake2b(ascii((route.revision, fields)).encode(), digest_size=8).hexdigest()
    return replace(route, **fields, revision=revision)
