"""The metric-learning losses, each with its gradient.

A loss takes squared distances [query, reference], where query i's positive is reference
`positive[i]` and its negatives are marked in `negative`. It averages within each query's
negatives, so that one positive weighs as much as all of them, and then over the queries.
"""

from collections.abc import Callable

import numpy as np

# Descriptors are of unit length, so distances lie between 0 and 2.
CONTRASTIVE_MARGIN = 1.0
TRIPLET_MARGIN = 0.2
LMNN_MARGIN = 1.0
LMNN_TRADE_OFF = 5.0

Loss = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[float, np.ndarray]]


def naive(
    squared: np.ndarray, positive: np.ndarray, negative: np.ndarray
) -> tuple[float, np.ndarray]:
    """D² for a positive pair, and -D² for a negative one."""
    slope = _positive_weights(squared, positive) - _negative_weights(negative)
    return float(np.vdot(slope, squared)), slope


def contrastive(
    squared: np.ndarray, positive: np.ndarray, negative: np.ndarray
) -> tuple[float, np.ndarray]:
    """D²/2 for a positive pair, and max(0, margin - D)²/2 for a negative one."""
    pull, push = _positive_weights(squared, positive), _negative_weights(negative)
    distance = np.sqrt(np.maximum(squared, 1e-8))
    short = np.maximum(CONTRASTIVE_MARGIN - distance, 0)
    value = np.vdot(pull, squared) + np.vdot(push, short**2)
    return float(value) / 2, (pull - push * short / distance) / 2


def triplet(
    squared: np.ndarray, positive: np.ndarray, negative: np.ndarray, margin: float = TRIPLET_MARGIN
) -> tuple[float, np.ndarray]:
    """max(0, margin + D²(query, positive) - D²(query, negative))."""
    rows = np.arange(len(squared))
    excess = margin + squared[rows, positive][:, None] - squared
    slope = -_negative_weights(negative) * (excess > 0)
    value = -np.vdot(slope, excess)
    slope[rows, positive] = -slope.sum(axis=1)
    return float(value), slope


def lmnn(
    squared: np.ndarray, positive: np.ndarray, negative: np.ndarray
) -> tuple[float, np.ndarray]:
    """D² for a positive pair, plus a trade-off times the triplet loss with a margin of 1."""
    pull = _positive_weights(squared, positive)
    hinge, slope = triplet(squared, positive, negative, LMNN_MARGIN)
    return float(np.vdot(pull, squared)) + LMNN_TRADE_OFF * hinge, pull + LMNN_TRADE_OFF * slope


def _positive_weights(squared: np.ndarray, positive: np.ndarray) -> np.ndarray:
    weights = np.zeros_like(squared)
    weights[np.arange(len(squared)), positive] = 1 / len(squared)
    return weights


def _negative_weights(negative: np.ndarray) -> np.ndarray:
    counts = np.maximum(negative.sum(axis=1, keepdims=True), 1)
    return negative * (1 / (len(negative) * counts)).astype(np.float32)
