"""The marks along a path. Places and hazards belong to the ground, and a turn to a way over it."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from intoer_nav.network.ground import JUNCTION_S, Network
from intoer_nav.network.paths import Path
from intoer_nav.routes.marks import Hazard, Mark, Turn
from intoer_nav.typed.values import plain

SAME_SPOT_S = 4.0  # two people do not mark one thing at quite the same step
AT_JUNCTION_S = 1.25
THROUGH_TURN_S = (4.0, 7.0)  # a turn holds for a path that shares one of these each side of it
SIDES = {Turn.LEFT: -1, Turn.SLIGHT_LEFT: -1, Turn.RIGHT: 1, Turn.SLIGHT_RIGHT: 1, Turn.AROUND: 0}


@dataclass(frozen=True)
class Waypoint:
    """A spot on a path. It equals the same mark on any other path."""

    key: Hashable
    along_s: float = field(compare=False)
    length_s: float = field(default=0.0, compare=False)  # of a hazard that lasts
    name: str | None = field(default=None, compare=False)
    turn: Turn | None = field(default=None, compare=False)
    turn_deg: float | None = field(default=None, compare=False)
    hazard: Hazard | None = field(default=None, compare=False)
    note: str | None = field(default=None, compare=False)
    has_clip: bool = field(default=False, compare=False)
    route_id: str = field(default="", compare=False)
    mark_id: int = field(default=0, compare=False)

    @property
    def end_s(self) -> float:
        return self.along_s + self.length_s


class Marked(NamedTuple):
    ground_s: float
    route: int
    route_s: float
    mark: Mark


@lru_cache(4)
def marks_on_ground(network: Network) -> list[Marked]:
    spots = ((n, r.walking_s(m.frame), m) for n, r in enumerate(network.routes) for m in r.marks)
    marked = (Marked(network.ground_s(n, route_s), n, route_s, mark) for n, route_s, mark in spots)
    return sorted(marked, key=lambda one: one.ground_s)


def waypoint(network: Network, marked: Marked, along_s: float) -> Waypoint:
    mark, route = marked.mark, network.routes[marked.route]
    length_s = max(0.0, route.walking_s(mark.end_frame or mark.frame) - marked.route_s)
    said = mark.name, mark.turn, mark.turn_deg, mark.hazard, mark.note, mark.has_clip
    return Waypoint((route.id, mark.id), along_s, length_s, *said, route.id, mark.id)


def waypoints(network: Network, path: Path) -> list[Waypoint]:
    """In walking order, and each thing once, however many routes mark it."""
    kept: list[Waypoint] = []
    for new in sorted(_on_path(network, path), key=lambda one: one.along_s):
        for number in range(len(kept) - 1, -1, -1):
            if new.along_s - kept[number].along_s > SAME_SPOT_S:
                break
            if kept[number].route_id != new.route_id or kept[number] == new:
                kept[number], new = _merged(kept[number], new)
        kept.append(new)
    return [w for w in kept if w.name or w.has_clip or w.turn or w.hazard or w.note]


def _on_path(network: Network, path: Path) -> Iterator[Waypoint]:
    marks = marks_on_ground(network)
    for (first_s, last_s), offset_s in zip(path.pieces, path.offsets_s):
        yield from _at_junctions(network, first_s, last_s, offset_s)
        first = bisect_left(marks, first_s - JUNCTION_S, key=lambda one: one.ground_s)
        last = bisect_right(marks, last_s + JUNCTION_S, key=lambda one: one.ground_s)
        for marked in marks[first:last]:
            whole = waypoint(network, marked, offset_s + marked.ground_s - first_s)
            if whole.turn and not _goes_through(network, path, marked, whole.along_s):
                whole = replace(whole, turn=None, note=whole.note if whole.hazard else None)
            if first_s - 1 <= marked.ground_s <= last_s + 1:
                yield whole
            else:  # it is down another branch
                yield replace(whole, name=None, has_clip=False, hazard=None, note=None)


def _at_junctions(
    network: Network, first_s: float, last_s: float, offset_s: float
) -> Iterator[Waypoint]:
    """A kerb at a corner lies on every way through it, whichever branch it was marked on."""
    marks = marks_on_ground(network)
    for spot_s in {end_s for link in network.links for end_s in link if first_s <= end_s <= last_s}:
        apart_s = network.apart_s(np.array([one.ground_s for one in marks]), spot_s, AT_JUNCTION_S)
        for number in np.flatnonzero(np.abs(apart_s) <= AT_JUNCTION_S):
            if (marked := marks[number]).mark.hazard and not first_s <= marked.ground_s <= last_s:
                whole = waypoint(network, marked, offset_s + spot_s - first_s)
                yield replace(whole, name=None, has_clip=False, turn=None, length_s=0.0)


def _goes_through(network: Network, path: Path, turn: Marked, along_s: float) -> bool:
    def shares(side: int) -> bool:
        for apart_s in (side * apart_s for apart_s in THROUGH_TURN_S):
            ground_s = network.ground_s(turn.route, turn.route_s + apart_s)
            found_s = path.along_s(ground_s, along_s + apart_s)
            if found_s is not None and abs(found_s - along_s) < 3 * abs(apart_s):
                return True
        return False

    return shares(1) and (along_s < THROUGH_TURN_S[0] or shares(-1))


def _merged(old: Waypoint, new: Waypoint) -> tuple[Waypoint, Waypoint]:
    """What the two have in common stays with the first."""
    if new.name and old.name and plain(new.name) == plain(old.name):
        new = replace(new, name=None, has_clip=False)
    if new.note and old.note and plain(new.note) == plain(old.note):
        new = replace(new, note=None)
    if new.hazard and new.hazard is old.hazard:
        length_s = new.end_s - old.along_s if new.length_s else 0.0
        old = replace(old, length_s=max(old.length_s, length_s))
        if not old.note:
            old, new = replace(old, note=new.note), replace(new, note=None)
        new = replace(new, hazard=None, length_s=0.0)
    if new.turn and old.turn and SIDES[new.turn] == SIDES[old.turn]:
        new = replace(new, turn=None)
    return old, new
