import numpy as np
import pytest

from intoer_nav.evaluation.metrics import precision_recall, top_k


def test_curve_by_hand():
    right, confidence = np.array([0, 1, 1, 1], bool), np.array([2.0, 4, 1, 3])
    curve = precision_recall(right, confidence, on_route=5)
    assert curve.precision == pytest.approx([1, 1, 2 / 3, 3 / 4])
    assert curve.recall == pytest.approx([0.2, 0.4, 0.4, 0.6])
    assert curve.auc == pytest.approx(0.2 + 0.2 + 0.2 * 3 / 4)
    assert curve.recall_at_full_precision == pytest.approx(0.4)


def test_equal_confidences_stand_or_fall_together():
    curve = precision_recall(np.array([1, 0], bool), np.ones(2), on_route=2)
    assert (curve.recall_at_full_precision, curve.auc) == (0, 0.25)


def test_top_k():
    right = np.array([[1, 0, 0], [0, 0, 1], [0, 0, 0], [0, 1, 1]], bool)
    assert top_k(right, (1, 2, 10), on_route=4) == {1: 0.25, 2: 0.5, 10: 0.75}
