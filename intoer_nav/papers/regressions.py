"""The second paper's regressions: lasso and ridge weighting of features, and softmax."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, LogisticRegression, Ridge

from intoer_nav.vision.pairs import Pairs

SOFTMAX_INVERSE_PENALTY = 100.0
MAX_CLASSES = 500


def lasso_weights(pairs: Pairs, penalty: float) -> np.ndarray:
    """The θ that minimises ‖y - Xθ‖² + λ‖θ‖₁."""
    if not penalty:
        return ridge_weights(pairs, 0)
    features, numbers = _numbered(pairs)
    model = Lasso(penalty / (2 * len(numbers)), fit_intercept=False, precompute=True, max_iter=5000)
    # Near an exact fit it converges very slowly; what it has by then is validated like any other.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(features, numbers).coef_


def ridge_weights(pairs: Pairs, penalty: float) -> np.ndarray:
    """The θ that minimises ‖y - Xθ‖² + λ‖θ‖²."""
    if not penalty:
        return np.linalg.lstsq(*_numbered(pairs))[0]
    return Ridge(penalty, fit_intercept=False).fit(*_numbered(pairs)).coef_


def softmax_weights(pairs: Pairs) -> np.ndarray:
    """Θ, with a row for each keyframe as a class; for a long route, for a sample of them."""
    classes = pairs.candidates(MAX_CLASSES)
    model = LogisticRegression(C=SOFTMAX_INVERSE_PENALTY, fit_intercept=False, max_iter=100)
    # The warnings are that it stopped early, and that most classes have only two examples.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        features = np.vstack([pairs.queries, pairs.references[classes]])
        return model.fit(features, np.concatenate([pairs.keyframes, classes])).coef_


def _numbered(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """Both pictures of pair i are to give the number i."""
    features = np.vstack([pairs.queries, pairs.positives]).astype(float)
    return features, np.tile(np.arange(len(pairs), dtype=float), 2)
