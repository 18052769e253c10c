"""Fitting the logistic models, with equal weight for each class and for each site in it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from intoer_nav.tracking.observation import LEAST_RELATED, Features, ObservationModel
from models.observation.examples import Examples, Label

RELATED_FEATURES = [name for name in Features._fields if name != "repetition"]
REAL_FEATURES = ["log_points", "log_inliers", "mutual_share", "likeness", "repetition"]
MATCHED_SHARE = 0.03  # of the points, as inliers
LOOK_ALIKE_POWER = 4  # the look-alikes that match best are the dangerous ones, and count for most
FAINT_SHARE = 0.25  # of the true places' weight, against look-alikes
WEIGHT_A_CLASS = 300.0  # against the penalty on large coefficients
DESCRIPTOR_HANDICAP = 0.5  # a log ratio: the filter is free to pick the best of many wrong paths


def fit(revisits: Sequence[Examples]) -> ObservationModel:
    features, labels, weights = _table([(one, *row) for one in revisits for row in one.points])
    known = labels != Label.ALIKE
    points = _logistic(features[known], labels[known], weights[known], RELATED_FEATURES)

    matched = features[:, Features._fields.index("inlier_share")] >= MATCHED_SHARE
    misses = np.bincount(labels[~matched], weights[~matched], len(Label)) + LEAST_RELATED
    unmatched = np.log(misses[: Label.ALIKE] / misses[Label.UNRELATED])

    used = matched & (labels != Label.UNRELATED)
    is_real = (labels[used] != Label.ALIKE).astype(int)
    weights = weights[used] * np.array([1 - FAINT_SHARE, FAINT_SHARE, 1])[labels[used]]
    weights /= np.bincount(is_real, weights)[is_real]
    real = _logistic(features[used], is_real, weights, REAL_FEATURES)[0]

    descriptor = _logistic(*_table([(one, *row) for one in revisits for row in one.descriptor]))
    return ObservationModel(
        descriptor[:-1] - descriptor[-1] - (0, DESCRIPTOR_HANDICAP),
        points[:-1] - points[-1],
        unmatched,
        real,
    )


def _table(
    rows: Sequence[tuple[Examples, Label, object]],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Features, labels and weights. A site with few rows of a class is not blown up to match."""
    counts = Counter((one.site, label) for one, label, _ in rows)
    labels = np.array([label for _, label, _ in rows])
    weights = np.array(
        [
            one.strength**LOOK_ALIKE_POWER
            if label == Label.ALIKE
            else 1 / max(counts[one.site, label], 100)
            for one, label, _ in rows
        ]
    )
    features = np.array([features for _, _, features in rows]).reshape(len(rows), -1)
    return features, labels, weights / np.bincount(labels, weights)[labels]


def _logistic(
    features: np.ndarray, labels: np.ndarray, weights: np.ndarray, names: Sequence[str] = ()
) -> np.ndarray:
    """A row of coefficients for each class. Given names, the other features get none."""
    used = np.isin(Features._fields, names) if names else 1
    mean, scale = features.mean(axis=0), used / features.std(axis=0)
    model = LogisticRegression(max_iter=1000)
    model.fit((features - mean) * scale, labels, WEIGHT_A_CLASS * weights)
    slopes = model.coef_ * scale
    return np.column_stack([slopes, model.intercept_ - slopes @ mean])
