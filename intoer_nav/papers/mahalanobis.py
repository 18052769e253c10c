"""Learning a Mahalanobis distance, as the matrix W with M = WᵀW, by L-BFGS from the identity."""

import numpy as np
from scipy.optimize import minimize

from intoer_nav.papers.losses import Loss
from intoer_nav.vision.pairs import SAME_PLACE_KEYFRAMES, Pairs

DIRECTIONS = 128  # only the data's strongest are reshaped: a walk cannot pin down the rest
STIFFNESS = 1e-2  # the pull back towards the identity
ITERATIONS = 60
MAX_REFERENCES = 500


def learn_mahalanobis(pairs: Pairs, loss: Loss, *, unit_outputs: bool = True) -> np.ndarray:
    """With `unit_outputs`, distances are taken after scaling to unit length, as when walking."""
    candidates = pairs.candidates(MAX_REFERENCES)
    positive = np.searchsorted(candidates, pairs.keyframes)
    negative = np.abs(candidates - pairs.keyframes[:, None]) > SAME_PLACE_KEYFRAMES
    vectors = np.vstack([pairs.queries, pairs.references[candidates]])
    basis = np.linalg.eigh(vectors.T @ vectors)[1][:, -DIRECTIONS:]
    within, size = vectors @ basis, basis.shape[1]

    def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
        change = flat.reshape(size, size).astype(np.float32)
        mapped = vectors + within @ (basis @ change).T
        value, slope = loss_of_vectors(mapped, loss, positive, negative, unit_outputs)
        gradient = ((slope @ basis).T @ within).ravel()
        return value + STIFFNESS * flat @ flat, gradient + 2 * STIFFNESS * flat

    options = {"maxiter": ITERATIONS}
    change = minimize(cost, np.zeros(size**2), jac=True, method="L-BFGS-B", options=options).x
    return np.eye(len(basis)) + basis @ change.reshape(size, size) @ basis.T


def loss_of_vectors(
    vectors: np.ndarray, loss: Loss, positive: np.ndarray, negative: np.ndarray, unit_outputs: bool
) -> tuple[float, np.ndarray]:
    """`vectors` holds the queries, then the references. Returns the gradient for each too."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    points = vectors / lengths if unit_outputs else vectors
    queries, references = np.split(points, [len(positive)])
    squared = (queries**2).sum(1)[:, None] + (references**2).sum(1) - 2 * queries @ references.T
    value, slope = loss(squared, positive, negative)
    gradient = 2 * np.vstack(
        [
            slope.sum(axis=1)[:, None] * queries - slope @ references,
            slope.sum(axis=0)[:, None] * references - slope.T @ queries,
        ]
    )
    if unit_outputs:
        gradient = (gradient - points * (gradient * points).sum(axis=1, keepdims=True)) / lengths
    return value, gradient
