"""The ground that can be walked, as a graph of stretches on the network's axis of walking time.

The axis is cut into numbered cells. Along a stretch, each cell leads to the next. A stretch ends
at a junction, whose edges say where a walker goes on.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from intoer_nav.network.ground import Network
from intoer_nav.routes.marks import Hazard

CELL_S = 0.25
OVERRUN_S = 2.0  # a walker may be this far beyond either end of a route, or into a lift
# The chance of coming out on another floor.
LOOK_ALIKE_AFTER = {Hazard.LIFT: 0.5, Hazard.STEPS: 0.003}


@dataclass(frozen=True)
class Edge:
    cell: int  # where it leads
    share: float = 1.0  # of the walkers who reach the junction
    look_alike: float = 0.0  # the chance that they come out somewhere that only looks like it


@dataclass(frozen=True, eq=False)
class Moves:
    """Parallel arrays, with a row for each way that a move can go."""

    origin: np.ndarray  # which of the moves asked for
    cell: np.ndarray
    share: np.ndarray
    look_alike: np.ndarray


class Graph:
    def __init__(self, first_cells: Sequence[int], junctions: Mapping[int, Sequence[Edge]]) -> None:
        """A junction is keyed by the cell after its stretch's last. No edges make a dead end."""
        self._first_cells, self._edges = np.array(sorted(first_cells)), junctions
        self._junctions = np.array([*sorted(junctions), np.iinfo(np.int64).max])

    @staticmethod
    def of(network: Network) -> "Graph":
        ways: dict[int, list[int]] = {}
        chances = dict[int, float]()
        for route in network.routes:
            for mark in route.marks:
                if mark.hazard in LOOK_ALIKE_AFTER:
                    exit_s = network.ground_of(route, mark.end_frame or mark.frame) + OVERRUN_S
                    cell = int(cell_at(exit_s))
                    ways[cell] = [cell]
                    chances[cell] = max(LOOK_ALIKE_AFTER[mark.hazard], chances.get(cell, 0))
        ways |= {int(cell): [] for cell in cell_at(network.stretches[:, 1] + OVERRUN_S)}
        for link in network.links:
            cell = int(cell_at(link.from_s))
            goes_on = network.stretch(link.from_s)[1] - link.from_s > OVERRUN_S
            ways.setdefault(cell, [cell] * goes_on).append(int(cell_at(link.to_s)))
        junctions = {
            cell: [Edge(way, 1 / len(onward), chances.get(cell, 0)) for way in onward]
            for cell, onward in ways.items()
        }
        return Graph(cell_at(network.stretches[:, 0] - OVERRUN_S).tolist(), junctions)

    def walk(self, cells: np.ndarray, steps: np.ndarray) -> Moves:
        """Moves each cell by its number of steps. Stepping back keeps to the route."""
        first = self._first_cells[(self._first_cells.searchsorted(cells, "right") - 1).clip(0)]
        whole = Moves(
            np.arange(len(cells)),
            np.maximum(cells + steps, first),
            np.ones(len(cells)),
            np.zeros(len(cells)),
        )
        parts = [vars(part).values() for part in self._branches(cells, whole)]
        return Moves(*map(np.concatenate, zip(*parts)))

    def _branches(self, starts: np.ndarray, moves: Moves) -> Iterator[Moves]:
        junctions = self._junctions[self._junctions.searchsorted(starts, "right")]
        passes = moves.cell >= junctions
        yield Moves(*(values[~passes] for values in vars(moves).values()))
        for junction in set(junctions[passes].tolist()):
            own = passes & (junctions == junction)
            for edge in self._edges[junction]:
                onward = Moves(
                    moves.origin[own],
                    moves.cell[own] - junction + edge.cell,
                    moves.share[own] * edge.share,
                    1 - (1 - moves.look_alike[own]) * (1 - edge.look_alike),
                )
                yield from self._branches(np.full(own.sum(), edge.cell), onward)


def cell_at(axis_s: np.ndarray | float) -> np.ndarray:
    return np.rint(np.divide(axis_s, CELL_S)).astype(np.int64)
