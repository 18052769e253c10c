"""Precision and recall of a method that gives each frame one answer and a confidence."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Curve:
    """One point for each confidence threshold, from the strictest down."""

    precision: np.ndarray  # the share of accepted answers that are right
    recall: np.ndarray  # the share of on-route frames with an accepted, right answer

    @property
    def auc(self) -> float:
        """Summed in steps, as interpolating a precision-recall curve flatters it."""
        return float(np.diff(self.recall, prepend=0) @ self.precision)

    @property
    def recall_at_full_precision(self) -> float:
        return float(self.recall[self.precision == 1].max(initial=0))


def precision_recall(right: np.ndarray, confidence: np.ndarray, on_route: int) -> Curve:
    order = np.argsort(-confidence, kind="stable")
    # No threshold can part answers of equal confidence.
    ends = np.flatnonzero(np.diff(confidence[order], append=-np.inf))
    found = np.cumsum(right[order])[ends]
    return Curve(found / (ends + 1), found / max(on_route, 1))


def top_k(right: np.ndarray, ks: tuple[int, ...], on_route: int) -> dict[int, float]:
    """`right` is [frame, rank]. The share of on-route frames with a right answer in the first k."""
    return {k: int(right[:, :k].any(axis=1).sum()) / max(on_route, 1) for k in ks}
