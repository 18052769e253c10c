"""Ways through the network, over ground that was recorded in that direction."""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, count

from intoer_nav.network.ground import JUNCTION_S, Link, Network

JOIN_COST_S = 30.0  # of finding the next route afresh


@dataclass(frozen=True)
class Path:
    """A spot on it is given by the walking time `along_s` from its start."""

    pieces: tuple[tuple[float, float], ...]  # of ground, each from and to

    @cached_property
    def offsets_s(self) -> list[float]:
        """Where each piece starts, and then where the last ends."""
        return [0.0, *accumulate(last_s - first_s for first_s, last_s in self.pieces)]

    @property
    def length_s(self) -> float:
        return self.offsets_s[-1]

    def __add__(self, more: "Path") -> "Path":
        (first_s, last_s), (next_s, end_s) = self.pieces[-1], more.pieces[0]
        if abs(next_s - last_s) > JUNCTION_S:
            return Path(self.pieces + more.pieces)
        return Path((*self.pieces[:-1], (first_s, max(first_s, end_s)), *more.pieces[1:]))

    def up_to(self, along_s: float) -> "Path":
        kept = [(p, s) for p, s in zip(self.pieces, self.offsets_s) if s < along_s or s == 0]
        (first_s, last_s), offset_s = kept[-1]
        last = first_s, min(last_s, first_s + max(0.0, along_s - offset_s))
        return Path((*(piece for piece, _ in kept[:-1]), last))

    def ground_s(self, along_s: float) -> float:
        return self.up_to(along_s).pieces[-1][1]

    def along_s(self, ground_s: float, near_s: float, slack_s: float = 0.0) -> float | None:
        """Of several passes, the one nearest to `near_s`. None for ground that is not on it."""
        passes_s = [
            offset_s + ground_s - first_s
            for (first_s, last_s), offset_s in zip(self.pieces, self.offsets_s)
            if first_s - slack_s - 1e-6 <= ground_s <= last_s + slack_s + 1e-6
        ]
        return min(passes_s, key=lambda along_s: abs(along_s - near_s), default=None)


def locate(network: Network, path: Path, ground_s: float, near_s: float) -> float | None:
    """Just by a junction, one branch cannot be told from another, so any counts as the path's."""
    if (along_s := path.along_s(ground_s, near_s)) is not None:
        return along_s
    spots_s = [ground_s]
    for from_s, to_s in network.links:
        spots_s += [from_s + ground_s - to_s] * (0 <= ground_s - to_s <= JUNCTION_S)
        spots_s += [to_s + ground_s - from_s] * (0 <= from_s - ground_s <= JUNCTION_S)
    found = (path.along_s(spot_s, near_s, JUNCTION_S) for spot_s in spots_s)
    return next((along_s for along_s in found if along_s is not None), None)


def leading_to(network: Network, ground_s: float) -> Path:
    return Path(((network.stretch(ground_s)[0], ground_s),))


def along_route(network: Network, number: int, route_s: float) -> Path:
    """From there to the route's end."""
    runs = [run for run in network.runs[number] if run.route_s[-1] >= route_s]
    start_s = network.ground_s(number, route_s)
    path = Path(((start_s, float(runs[0].ground_s[-1]) if runs else start_s),))
    for run in runs[1:]:
        path += Path(((float(run.ground_s[0]), float(run.ground_s[-1])),))
    return path


class Ways:
    """The shortest ways from one spot to everywhere. At a join, one leg ends and another starts."""

    def __init__(self, network: Network, from_s: float, joins: Iterable[Link] = ()) -> None:
        exits = [*((link, False) for link in network.links), *((link, True) for link in joins)]
        # For each spot at which a stretch is entered: the cost, and the legs that lead there.
        self._entries: dict[float, tuple[float, float, tuple[Path, ...]]] = {}
        order = count()
        queue: list[tuple[float, int, float, tuple[Path, ...]]] = [
            (0.0, next(order), from_s, (Path(((from_s, from_s),)),))
        ]
        while queue:
            cost_s, _, entry_s, legs = heapq.heappop(queue)
            if entry_s in self._entries:
                continue
            self._entries[entry_s] = cost_s, (last_s := network.stretch(entry_s)[1]), legs
            for (exit_s, to_s), is_join in exits:
                if _is_ahead(exit_s, entry_s, last_s) and to_s not in self._entries:
                    walked, there = _on_to(legs, entry_s, exit_s), Path(((to_s, to_s),))
                    onward = (*walked, there) if is_join else (*walked[:-1], walked[-1] + there)
                    more_s = abs(exit_s - entry_s) + JOIN_COST_S * is_join
                    heapq.heappush(queue, (cost_s + more_s, next(order), to_s, onward))

    def to(self, spots_s: Sequence[float]) -> tuple[Path, ...]:
        """The legs to the nearest of these; none if no recorded way leads there."""
        _, entry_s, spot_s = min(self._arrivals(spots_s), default=(math.inf, None, 0.0))
        return () if entry_s is None else _on_to(self._entries[entry_s][2], entry_s, spot_s)

    def _arrivals(self, spots_s: Sequence[float]) -> Iterator[tuple[float, float, float]]:
        for entry_s, (cost_s, last_s, _) in self._entries.items():
            for spot_s in spots_s:
                if _is_ahead(spot_s, entry_s, last_s):
                    yield cost_s + abs(spot_s - entry_s), entry_s, spot_s


def _is_ahead(spot_s: float, entry_s: float, last_s: float) -> bool:
    return entry_s - JUNCTION_S / 2 <= spot_s <= last_s + JUNCTION_S


def _on_to(legs: tuple[Path, ...], entry_s: float, spot_s: float) -> tuple[Path, ...]:
    return (*legs[:-1], legs[-1] + Path(((entry_s, max(entry_s, spot_s)),)))
