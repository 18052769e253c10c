"""The filter: a probability for each place, sight and pace, and one for being nowhere.

It keeps only the cells that are still plausible, so its cost does not grow with the routes.
"""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from intoer_nav.network.graph import CELL_S, Graph, cell_at
from intoer_nav.network.ground import Network
from intoer_nav.tracking import transitions
from intoer_nav.tracking.transitions import (
    ALIKE,
    NOWHERE,
    ON_ARRIVAL,
    PACES,
    REAL,
    USUAL_PACES,
    Sight,
)

MAX_CELLS, NEGLIGIBLE = 96, 1e-6
ALIKE_ON_ARRIVAL = 0.25
LONGEST_MOVE_S = 10.0
SAME_PLACE_S = 4.0  # either way


@dataclass(frozen=True, eq=False)
class Peak:
    axis_s: float
    spread_s: float
    pace: float
    probability: float  # of really being there
    mass: float  # of being there or at a look-alike
    in_sight: float  # the part of that in which the camera sees the place

    @property
    def alike(self) -> float:
        return 1 - self.probability / self.mass


@dataclass(frozen=True, eq=False)
class Belief:
    cells: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # in order
    weights: np.ndarray = field(default_factory=lambda: np.empty((0, 2, len(Sight), len(PACES))))
    nowhere: np.ndarray = field(default_factory=lambda: np.full(2, 0.5))  # real, and alike

    @property
    def axis_s(self) -> np.ndarray:
        return self.cells * CELL_S

    def walked(
        self, graph: Graph, elapsed_s: float, standing: bool, measured_s: float | None = None
    ) -> "Belief":
        """`measured_s` is the ground that odometry says was covered, which overrules the pace."""
        if not len(self.cells):
            return self
        elapsed_s = min(elapsed_s, LONGEST_MOVE_S)
        pace = 0 if standing else None if measured_s is None else measured_s / max(elapsed_s, 0.01)
        weights = self.weights @ transitions.pace_changes(round(elapsed_s, 2), pace)
        steps, chance = transitions.strides(round(elapsed_s, 2), measured_s)
        moves = graph.walk(np.repeat(self.cells, len(steps)), np.tile(steps, len(self.cells)))
        cells, target = np.unique(moves.cell, return_inverse=True)
        origin, step = np.divmod(moves.origin, len(steps))
        by_pace = weights.reshape(len(weights), -1, len(PACES)).transpose(2, 0, 1)
        shape = (len(PACES), len(cells), len(weights))
        slots = ((np.arange(shape[0])[:, None] * shape[1] + target) * shape[2] + origin).ravel()

        def carried(share: np.ndarray) -> np.ndarray:
            matrices = np.bincount(slots, (chance[:, step] * share).ravel(), math.prod(shape))
            return (
                (matrices.reshape(shape) @ by_pace)
                .transpose(1, 2, 0)
                .reshape(-1, *weights.shape[1:])
            )

        moved = carried(moves.share)
        nowhere = self.nowhere + (_by_world(weights) - _by_world(moved)).clip(0)
        if moves.look_alike.any():
            astray = carried(moves.share * moves.look_alike)[:, REAL]
            moved[:, REAL] -= astray
            moved[:, ALIKE] += astray
        return Belief(cells, moved, nowhere)

    def aged(self, elapsed_s: float, followed: bool = False) -> "Belief":
        """`followed` is true while odometry keeps the walker on the route."""
        changes = transitions.sight_changes(round(elapsed_s, 2), followed)
        flat = changes[:, :NOWHERE].reshape(2 * NOWHERE, -1).T
        after = flat @ self.weights.reshape(-1, 2 * NOWHERE, len(PACES))
        after = after.reshape(-1, 2, NOWHERE + 1, len(PACES))
        nowhere = self.nowhere @ changes[:, NOWHERE, :, NOWHERE] + after[:, :, NOWHERE].sum((0, 2))
        return Belief(self.cells, after[:, :, :NOWHERE], nowhere)

    def admitting(self, axis_s: np.ndarray, chances: np.ndarray) -> "Belief":
        """Somebody who was nowhere, or out of sight, may have come to any of these places."""
        around = np.arange(-2, 3)
        cells, first = np.unique(cell_at(axis_s)[:, None] + around, return_index=True)
        adrift = self.nowhere + self.weights[:, :, Sight.HIDDEN].sum(axis=(0, 2))
        adrift += ALIKE_ON_ARRIVAL * adrift[REAL] * np.array([-1, 1])
        arrived = np.outer(chances[first // len(around)] / len(around), adrift)
        weights = np.multiply.outer(arrived, np.outer(ON_ARRIVAL, USUAL_PACES))
        return _gathered(
            np.append(self.cells, cells), np.concatenate([self.weights, weights]), self.nowhere
        )

    def observed(self, log_ratios: np.ndarray) -> "Belief":
        """Takes [cell, sight, pace] how much likelier the view is there than nowhere."""
        weights = self.weights * np.exp(log_ratios)[:, None]
        total = weights.sum() + self.nowhere.sum()
        return Belief(self.cells, weights / total, self.nowhere / total)

    def suspecting(self, chance: float) -> "Belief":
        """The walker may just have passed from a real place to a look-alike."""
        passing = np.array([[1 - chance, 0], [chance, 1]])
        return Belief(
            self.cells, np.einsum("vw,cwsp->cvsp", passing, self.weights), passing @ self.nowhere
        )

    def weighed(self, log_ratio: float) -> "Belief":
        """Takes how much likelier the view is at the place itself than at a look-alike."""
        ratios = np.exp([log_ratio, 0])
        total = (_by_world(self.weights) + self.nowhere) @ ratios
        ratios /= total
        return Belief(self.cells, self.weights * ratios[:, None, None], self.nowhere * ratios)

    def pruned(self) -> "Belief":
        mass = self.weights.sum(axis=(1, 2, 3))
        kept = np.sort(np.argsort(-mass)[:MAX_CELLS])
        return self.only(kept[mass[kept] >= NEGLIGIBLE * mass.max(initial=0)])

    def only(self, kept: np.ndarray) -> "Belief":
        weights = self.weights[kept]
        dropped = (_by_world(self.weights) - _by_world(weights)).clip(0)
        return replace(
            self, cells=self.cells[kept], weights=weights, nowhere=self.nowhere + dropped
        )

    def peaks(self, network: Network, count: int, least: float = 0.0) -> list[Peak]:
        """The places that the views fit best, whether really or as a look-alike, the best first.

        The best is given whatever its mass, and the others if they have the `least`.
        """
        axis_s, peaks = self.axis_s, list[Peak]()
        mass = self.weights.sum(axis=(1, 2, 3))
        while len(peaks) < count and mass.sum() > (least if peaks else 0):
            total = np.append(0, mass.cumsum())
            first, last = axis_s.searchsorted(axis_s + np.array([[-1.1], [1.1]]))
            middle_s = float(axis_s[(total[last] - total[first] + mass).argmax()])
            apart_s = network.apart_s(axis_s, middle_s)
            near = (np.abs(apart_s) <= SAME_PLACE_S) & (mass > 0)
            if peaks and mass[near].sum() < least:
                break
            share, own = mass[near] / mass[near].sum(), self.weights[near].sum(axis=0)
            mean_s = float(share @ apart_s[near])
            spread_s = float(np.sqrt(share @ (apart_s[near] - mean_s) ** 2 + CELL_S**2))
            pace = float(own.sum(axis=(0, 1)) @ PACES / own.sum())
            sums = (own[REAL].sum(), own.sum(), own[:, : Sight.HIDDEN].sum())
            peaks.append(Peak(middle_s + mean_s, spread_s, pace, *map(float, sums)))
            mass = np.where(near, 0, mass)
        return peaks


def _by_world(weights: np.ndarray) -> np.ndarray:
    return weights.sum(axis=(0, 2, 3))


def _gathered(cells: np.ndarray, weights: np.ndarray, nowhere: np.ndarray) -> Belief:
    order = np.argsort(cells, kind="stable")
    distinct, starts = np.unique(cells[order], return_index=True)
    return Belief(distinct, np.add.reduceat(weights[order], starts), nowhere)
