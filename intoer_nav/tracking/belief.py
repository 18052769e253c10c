"""A Bayes filter for the walker's place on the atlas's axis of walking time.

It keeps only the cells that are still plausible, so its cost does not grow with the routes.
"""

import numpy as np

CELL_S = 0.25
MAX_CELLS = 160
LONGEST_STEP_S = 10.0
USUAL_SPREAD_S = 0.4  # after one second; it grows with the square root of time
SUDDEN_SHARE = 0.12  # a stop, a dash or a step back


class Belief:
    def __init__(self) -> None:
        self._cells = np.empty(0, np.int64)
        self.weights = np.empty(0)

    @property
    def axis_s(self) -> np.ndarray:
        return self._cells * CELL_S

    def walk(self, elapsed_s: float, pace: float) -> None:
        """`pace` is the walker's speed as a multiple of the route's."""
        elapsed_s = min(elapsed_s, LONGEST_STEP_S)
        spread_s = USUAL_SPREAD_S * max(
            elapsed_s**0.5, pace * elapsed_s if elapsed_s > 1 else 0, 0.4
        )
        reach = round(5 * spread_s / CELL_S)
        steps = np.arange(-reach, reach + 1) + round(pace * elapsed_s / CELL_S)
        error = (steps * CELL_S - pace * elapsed_s) / spread_s
        chance = bell(error) + SUDDEN_SHARE / 3 * bell(error / 3)
        self._gather(self._cells[:, None] + steps, self.weights[:, None] * chance)

    def admit(self, axis_s: np.ndarray, chance: float) -> None:
        """The walker may be at any of these places, whatever came before."""
        cells = (np.round(axis_s / CELL_S).astype(np.int64)[:, None] + np.arange(-2, 3)).ravel()
        self._gather(
            np.append(self._cells, cells), np.append(self.weights, [chance / 5] * len(cells))
        )

    def observe(self, likelihood: np.ndarray) -> None:
        self.weights = self.weights * (likelihood + 1e-12)
        self.weights /= self.weights.sum()

    def prune(self) -> None:
        kept = np.sort(np.argsort(-self.weights)[:MAX_CELLS])
        self.keep(kept[self.weights[kept] > 1e-7])

    def keep(self, kept: np.ndarray) -> None:
        self._cells, self.weights = self._cells[kept], self.weights[kept]

    def peak_s(self) -> float:
        axis_s = self.axis_s
        near = self.weights * (np.abs(axis_s - axis_s[self.weights.argmax()]) <= 1.5)
        return float(near @ axis_s / near.sum())

    def second_peak_s(self, apart_s: float) -> list[float]:
        """The likeliest place away from the peak, if any is still in the running."""
        others = self.weights * (np.abs(self.axis_s - self.peak_s()) > 2 * apart_s)
        return [float(self.axis_s[others.argmax()])] if others.max() > 0.002 else []

    def share_within(self, centre_s: float, reach_s: float) -> float:
        return float(self.weights[np.abs(self.axis_s - centre_s) <= reach_s].sum())

    def _gather(self, cells: np.ndarray, weights: np.ndarray) -> None:
        self._cells, slots = np.unique(cells.ravel(), return_inverse=True)
        self.weights = np.bincount(slots, weights.ravel()) / max(weights.sum(), 1e-300)


def bell(deviations: np.ndarray) -> np.ndarray:
    return np.exp(-0.5 * deviations**2)
