"""An evaluation as one self-contained page."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from intoer_nav.evaluation.association import nearest_keyframe
from intoer_nav.evaluation.evaluation import KS, Evaluation
from intoer_nav.evaluation.report import overview
from intoer_nav.evaluation.worst_frames import WorstFrame
from intoer_nav.pages import data_uri, render

MATRIX_SIDE = 400
CURVE_POINTS = 400


def evaluation_page(
    evaluation: Evaluation, report: dict[str, Any], worst: Sequence[WorstFrame]
) -> str:
    charts: dict[str, dict[str, Any]] = {"Stages": report["stages"]}
    for name, figures in report["matchers"].items():
        charts.setdefault(f"Matcher {name.split()[0]}", {})[name] = figures
    return render(
        "evaluation.html",
        report=report,
        overview=overview(report),
        ks=KS,
        charts=charts,
        polyline=_polyline,
        matrix=_matrix_image(evaluation),
        answers=_answer_dots(evaluation),
        last_stage=evaluation.stages[-1].name,
        keyframes=evaluation.source.route.keyframes.frame,
        worst=worst,
        data_uri=data_uri,
    )


def _polyline(figures: dict[str, Any]) -> str:
    """The curve in steps, as its area is summed, on a square of 100 with y downwards."""
    recall, precision = (100 * np.array(figures[axis]) for axis in ("recall", "precision"))
    some = np.unique(np.linspace(0, len(recall) - 1, CURVE_POINTS).astype(int))
    starts = np.concatenate([[0], recall[some][:-1]])
    steps = zip(starts, recall[some], 100 - precision[some])
    return " ".join(f"{start:.1f},{y:.1f} {end:.1f},{y:.1f}" for start, end, y in steps)


def _matrix_image(evaluation: Evaluation) -> np.ndarray:
    """Walk frames run across and keyframes upwards; the more alike, the brighter."""
    distances = evaluation.association.overview(MATRIX_SIDE).T[::-1]
    near, far = np.quantile(distances, (0.002, 0.8))
    likeness = np.clip((far - distances) / (far - near + 1e-9), 0, 1)
    grey = (255 * likeness**2).astype(np.uint8)
    size = (MATRIX_SIDE, MATRIX_SIDE)
    return cv2.applyColorMap(
        cv2.resize(grey, size, None, 0, 0, cv2.INTER_NEAREST), cv2.COLORMAP_CIVIDIS
    )


def _answer_dots(evaluation: Evaluation) -> dict[bool, list[tuple[float, float]]]:
    """The last stage's answers on the matrix's axes, by whether they are right."""
    last, frames = evaluation.stages[-1], evaluation.source.route.keyframes.frame
    across = 100 * (np.arange(len(last.answers)) + 0.5) / len(last.answers)
    down = 100 - 100 * (nearest_keyframe(frames, last.answers) + 0.5) / len(frames)
    dots = np.column_stack([across, down]).round(1)
    shown, right = evaluation.scored & ~np.isnan(last.answers), last.errors <= evaluation.tolerance
    return {
        is_right: sorted(set(map(tuple, dots[shown & (right == is_right)].tolist())))
        for is_right in (True, False)
    }
