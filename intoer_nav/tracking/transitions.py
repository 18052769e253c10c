"""How the filter's states change between two looks: the pace, the place, and what is in sight."""

from enum import IntEnum
from functools import lru_cache

import numpy as np

from intoer_nav.network.graph import CELL_S


class Sight(IntEnum):
    """How the camera's view relates to a place on a route."""

    CLEAR = 0  # the walker is there, and it looks much as it was recorded
    FAINT = 1  # they are there, but night or the season has changed it
    HIDDEN = 2  # they are there, but look aside or something is in the way


REAL, ALIKE = 0, 1  # the walker is at that place, or somewhere else that looks like it
NOWHERE = len(Sight)
# Chances a second, from the sight of each row to that of each column. Nowhere comes last.
SIGHT_RATES = np.array(
    [[0, 0.02, 0.03, 0.001], [0.03, 0, 0.008, 0.003], [0.15, 0.15, 0, 0.08], [0, 0, 0, 0]]
)
# Floors change unnoticed mostly out of sight. No doubt about a place need last for ever.
INTO_ALIKE_RATES, OUT_OF_ALIKE_RATE = np.array([2e-6, 2e-6, 0.001, 0.02]), 0.03
ON_ARRIVAL = np.array([0.6, 0.4, 0])  # the sight of a place that turns up out of nowhere

PACES = np.array([-1, 0, 0.33, 0.65, 1, 1.45, 2, 2.6])  # multiples of the recorded one
STANDING_PACE = 0.1
USUAL_PACES = np.array([0.002, 0.03, 0.08, 0.1, 0.58, 0.1, 0.098, 0.01])
NEW_PACE_PER_S, SUDDEN_PER_S = 0.05, 1.5  # the second is for stopping and setting off
SPREAD_S = 0.3  # after a second at the recorded pace
SUDDEN_SHARE = 0.04  # of strides are three times as uneven


@lru_cache(64)
def sight_changes(elapsed_s: float, followed: bool) -> np.ndarray:
    """[real or alike, sight or nowhere] squared, from and to."""
    rates = np.zeros((2, NOWHERE + 1) * 2)
    rates[REAL, :, REAL] = rates[ALIKE, :, ALIKE] = SIGHT_RATES
    rates[REAL, :, ALIKE] = np.diag(INTO_ALIKE_RATES)
    rates[ALIKE, :, REAL] = OUT_OF_ALIKE_RATE * np.eye(NOWHERE + 1)
    if followed:
        rates[:, Sight.HIDDEN, :, NOWHERE] = rates[REAL, Sight.HIDDEN, ALIKE] = 0
    flat, halvings = rates.reshape(2 * NOWHERE + 2, -1), 2 + int(elapsed_s).bit_length()
    step = (flat - np.diag(flat.sum(axis=1))) * elapsed_s / 2**halvings
    return np.linalg.matrix_power(np.eye(len(flat)) + step, 2**halvings).reshape(rates.shape)


@lru_cache(64)
def pace_changes(elapsed_s: float, known: float | None) -> np.ndarray:
    """[from, to]. The pace is `known` from odometry, or from a view that stays the same."""
    kept = np.exp(-elapsed_s * np.where(PACES == 0, SUDDEN_PER_S, NEW_PACE_PER_S))
    taken = USUAL_PACES
    if known is not None:
        kept[:] = np.exp(-elapsed_s * SUDDEN_PER_S)
        taken = np.array([np.interp(known, PACES, one) for one in np.eye(len(PACES))])
    return np.diag(kept) + np.outer(1 - kept, taken)


@lru_cache(64)
def strides(elapsed_s: float, measured_s: float | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Numbers of cells, and [pace, number] the chance of advancing by each."""
    walked_s = PACES * elapsed_s if measured_s is None else np.full(len(PACES), measured_s)
    mean = walked_s[:, None] / CELL_S
    spread = np.maximum(SPREAD_S * np.sqrt(np.abs(mean) / CELL_S), np.where(mean, 0.5, 0.1))
    steps = np.arange(int((mean - 3 * spread).min()) - 1, int((mean + 3 * spread).max()) + 2)
    error = (steps - mean) / spread
    chance = np.exp(-0.5 * error**2) + SUDDEN_SHARE / 3 * np.exp(-0.5 * (error / 3) ** 2)
    return steps, chance / chance.sum(axis=1, keepdims=True)
