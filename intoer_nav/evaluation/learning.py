"""Every method of learning a projection."""

from dataclasses import dataclass

import numpy as np

from intoer_nav.evaluation.whitening import learn_whitening
from intoer_nav.papers import losses
from intoer_nav.papers.choices import USUAL_LAMBDA, Method
from intoer_nav.vision.pairs import Pairs

MAX_PAIRS = 1000  # beyond this, the iterative methods learn from an even sample


@dataclass(frozen=True)
class Recipe:
    method: Method = Method.WHITENING
    penalty: float = USUAL_LAMBDA  # lambda, for lasso and ridge

    def learn(self, pairs: Pairs) -> np.ndarray:
        """An [outputs, dimensions] matrix, with no more outputs than dimensions."""
        matrix = self._matrix(pairs)
        if len(matrix) > matrix.shape[1]:
            matrix = np.asarray(np.linalg.qr(matrix, mode="r"))  # keeps every inner product
        return (matrix / (np.abs(matrix).max() or 1)).astype(np.float32)

    def _matrix(self, pairs: Pairs) -> np.ndarray:
        if self.method is Method.WHITENING:
            return learn_whitening(pairs)
        # SciPy and scikit-learn take longer to load than the default method takes to run.
        from intoer_nav.papers.mahalanobis import learn_mahalanobis
        from intoer_nav.papers.regressions import lasso_weights, ridge_weights, softmax_weights

        sample = pairs.at_most(MAX_PAIRS)
        match self.method:
            case Method.LASSO:
                return np.diag(lasso_weights(pairs, self.penalty))
            case Method.RIDGE:
                return np.diag(ridge_weights(pairs, self.penalty))
            case Method.SOFTMAX:
                return softmax_weights(sample)
            case Method.NAIVE:
                return learn_mahalanobis(sample, losses.naive)
            case Method.CONTRASTIVE:
                return learn_mahalanobis(sample, losses.contrastive)
            case Method.TRIPLET:
                return learn_mahalanobis(sample, losses.triplet)
            case Method.LMNN:
                return learn_mahalanobis(sample, losses.lmnn, unit_outputs=False)
