"""Every method of learning a projection, and judging one on stretches that it never saw."""

import math
from dataclasses import dataclass

import numpy as np

from intoer_nav.research import losses
from intoer_nav.research.association import projected
from intoer_nav.research.choices import USUAL_LAMBDA, Method
from intoer_nav.research.pairs import SAME_PLACE_KEYFRAMES, Pairs
from intoer_nav.research.whitening import learn_whitening

MAX_PAIRS = 1000  # beyond this, the iterative methods learn from an even sample
STRETCHES = 4
GUARD_KEYFRAMES = 3  # next to a held-out stretch the camera sees the same things
BY_CHANCE = 0.05
ROWS_A_BLOCK = 256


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
        from intoer_nav.research.mahalanobis import learn_mahalanobis
        from intoer_nav.research.regressions import lasso_weights, ridge_weights, softmax_weights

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


@dataclass(frozen=True, eq=False)
class Trial:
    """Which held-out frames were nearest a wrong keyframe, with the old projection and the new."""

    wrong_before: np.ndarray
    wrong_after: np.ndarray

    @property
    def is_better(self) -> bool:
        """A sign test: so many more mended than broken that chance is no likely cause."""
        changed = int((self.wrong_before != self.wrong_after).sum())
        broken = int((self.wrong_after & ~self.wrong_before).sum())
        return sum(math.comb(changed, k) for k in range(broken + 1)) / 2**changed < BY_CHANCE


def try_out(recipe: Recipe, new: Pairs, earlier: Pairs, current: np.ndarray | None) -> Trial:
    """Holds out each stretch of the new walk in turn, and learns from all that lies elsewhere."""
    everything, wrong = new.joined(earlier), np.zeros(len(new), bool)
    for stretch in np.array_split(np.argsort(new.keyframes, kind="stable"), STRETCHES):
        first, last = new.keyframes[stretch[[0, -1]]]
        away = np.abs(everything.keyframes - everything.keyframes.clip(first, last))
        rest = everything.some(away > GUARD_KEYFRAMES)
        wrong[stretch] = mistakes(new.some(stretch), recipe.learn(rest) if len(rest) else current)
    return Trial(mistakes(new, current), wrong)


def mistakes(pairs: Pairs, projection: np.ndarray | None) -> np.ndarray:
    """True for each query whose nearest keyframe, on the whole route, is at another place."""
    queries, references = (projected(v, projection) for v in (pairs.queries, pairs.references))
    blocks = np.split(queries, range(ROWS_A_BLOCK, len(queries), ROWS_A_BLOCK))
    nearest = np.concatenate([(block @ references.T).argmax(axis=1) for block in blocks])
    return np.abs(nearest - pairs.keyframes) > SAME_PLACE_KEYFRAMES
