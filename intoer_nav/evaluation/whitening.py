"""Our own method, in closed form: damp what differs between two walks past the same place."""

import numpy as np

from intoer_nav.vision.descriptor import COLUMNS, ROWS
from intoer_nav.vision.pairs import Pairs

# How much of the identity is mixed into each covariance, as a multiple of its mean variance.
CHANNEL_SHRINKAGE = 0.1
ROUTE_SHRINKAGE = 20.0


def learn_whitening(pairs: Pairs) -> np.ndarray:
    differences, regions = pairs.queries - pairs.positives, ROWS * COLUMNS
    cells = (differences - differences.mean(axis=0)).reshape(len(pairs) * regions, -1)
    # One matrix for all regions has few unknowns, so it carries over to places not yet passed.
    matrix = np.kron(np.eye(regions, dtype=np.float32), whitener(cells, CHANNEL_SHRINKAGE))
    # What all the route's keyframes have in common says nothing about which one is in view.
    return whitener(pairs.references @ matrix.T, ROUTE_SHRINKAGE) @ matrix


def whitener(rows: np.ndarray, shrinkage: float) -> np.ndarray:
    """The symmetric matrix that evens out the rows' second moments, as far as shrinkage lets it."""
    variances, directions = np.linalg.eigh(rows.T @ rows)
    relative = variances.clip(0) / (variances.mean() + 1e-12)
    return (directions / np.sqrt(relative + shrinkage)) @ directions.T
