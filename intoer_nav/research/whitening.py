"""Our own method, in closed form: damp what differs between two walks past the same place."""

import numpy as np

from intoer_nav.research.pairs import Pairs
from intoer_nav.vision.descriptor import COLUMNS, ROWS

# How much of the identity is mixed into each covariance, as a multiple of its mean variance.
CHANNEL_SHRINKAGE = 0.3
REGION_SHRINKAGE = 1.0
PAIR_SHRINKAGE = 20.0
ROUTE_SHRINKAGE = 20.0


def learn_whitening(pairs: Pairs) -> np.ndarray:
    differences = pairs.queries - pairs.positives
    regions = (differences - differences.mean(axis=0)).reshape(len(pairs), ROWS * COLUMNS, -1)
    # One matrix for all regions and one for all channels have few unknowns, so they carry over
    # to places that the walk did not pass.
    channels = whitener(np.vstack(regions), CHANNEL_SHRINKAGE)
    across = np.vstack((regions @ channels).transpose(0, 2, 1))
    matrix = np.kron(whitener(across, REGION_SHRINKAGE), channels)
    matrix = whitener(differences @ matrix.T, PAIR_SHRINKAGE) @ matrix
    # What all the route's keyframes have in common says nothing about which one is in view.
    return whitener(pairs.references @ matrix.T, ROUTE_SHRINKAGE) @ matrix


def whitener(rows: np.ndarray, shrinkage: float) -> np.ndarray:
    """The symmetric matrix that evens out the rows' second moments, as far as shrinkage lets it."""
    variances, directions = np.linalg.eigh(rows.T @ rows)
    relative = variances.clip(0) / (variances.mean() + 1e-12)
    return (directions / np.sqrt(relative + shrinkage)) @ directions.T
