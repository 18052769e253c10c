"""Each loss and regression against a case worked out by hand."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax

from intoer_nav.evaluation.whitening import whitener
from intoer_nav.papers import losses
from intoer_nav.papers.mahalanobis import loss_of_vectors
from intoer_nav.papers.regressions import (
    SOFTMAX_INVERSE_PENALTY,
    lasso_weights,
    ridge_weights,
    softmax_weights,
)
from intoer_nav.vision.pairs import Pairs

# One query: its positive is 0.5 away, its negatives 0.6 and 1.2, and a neighbour is neither.
CASE = (np.array([[0.25, 0.36, 1.44, 0.01]]), np.array([0]), np.array([[0, 1, 1, 0]], bool))
EXPECTED = {
    losses.naive: 0.25 - (0.36 + 1.44) / 2,
    losses.contrastive: 0.25 / 2 + ((1 - 0.6) ** 2 / 2 + 0) / 2,
    losses.triplet: ((0.2 + 0.25 - 0.36) + 0) / 2,
    losses.lmnn: 0.25 + 5 * ((1 + 0.25 - 0.36) + 0) / 2,
}
# Pair 1 is to give 1, from (2, 0) and (2, 0); pair 0 is to give 0, from (0, 1) and (0, 1).
TWO_PAIRS = Pairs(np.array([[0, 1.0], [2, 0]]), np.arange(2), np.array([[0, 1.0], [2, 0]]))


@pytest.mark.parametrize("loss", EXPECTED)
def test_value(loss):
    assert loss(*CASE)[0] == pytest.approx(EXPECTED[loss])


@pytest.mark.parametrize("loss", EXPECTED)
@pytest.mark.parametrize("unit_outputs", [True, False])
def test_gradient_agrees_with_finite_differences(loss, unit_outputs):
    vectors, positive = np.random.default_rng(1).normal(0.3, 0.4, (8, 4)), np.array([0, 2, 4])
    negative = np.abs(np.arange(5) - positive[:, None]) > 1

    def at(flat):
        return loss_of_vectors(flat.reshape(8, 4), loss, positive, negative, unit_outputs)

    numeric = approx_fprime(vectors.ravel(), lambda flat: at(flat)[0], 1e-7)
    assert np.abs(numeric).max() > 0.01
    assert at(vectors)[1].ravel() == pytest.approx(numeric, abs=1e-4)


@pytest.mark.parametrize(("penalty", "weight"), [(0, 0.5), (4, 0.25), (8, 0)])
def test_lasso(penalty, weight):
    # 2(1 - 2θ)² + λ|θ| is least at θ = 1/2 - λ/16, until that reaches 0.
    assert lasso_weights(TWO_PAIRS, penalty) == pytest.approx([weight, 0], abs=1e-6)


@pytest.mark.parametrize(("penalty", "weight"), [(0, 0.5), (8, 0.25)])
def test_ridge(penalty, weight):
    # 2(1 - 2θ)² + λθ² is least at θ = 4 / (8 + λ).
    assert ridge_weights(TWO_PAIRS, penalty) == pytest.approx([weight, 0], abs=1e-6)


def test_softmax_minimises_the_penalised_log_likelihood():
    theta = softmax_weights(Pairs(np.eye(3), np.arange(3), np.eye(3)))
    # Each class is seen twice, as a unit vector, so the gradient is 2(p - I) + Θ / C.
    likely = softmax(theta, axis=0)
    assert np.diag(likely).min() > 0.9
    gradient = 2 * (likely - np.eye(3)) + theta / SOFTMAX_INVERSE_PENALTY
    assert np.abs(gradient).max() < 2e-3


def test_whitener():
    # Second moments of 9 and 1 are 1.8 and 0.2 of their mean.
    assert whitener(np.diag([3.0, 1.0]), 0.2) == pytest.approx(np.diag([2**-0.5, 0.4**-0.5]))
