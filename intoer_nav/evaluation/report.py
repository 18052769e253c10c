"""An evaluation's figures, as JSON and as sentences."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from intoer_nav.evaluation.evaluation import Evaluation, Result

FRAMES_NAMED = 10


def as_json(evaluation: Evaluation, matchers: Sequence[Result]) -> dict[str, Any]:
    frames, wrong = evaluation.walk.frames, evaluation.wrongly_confirmed
    return {
        "route": evaluation.source.route.name,
        "adapted": evaluation.source.projection is not None,
        "truth": "equal index" if evaluation.truth.table is None else "table",
        "tolerance_frames": evaluation.tolerance,
        "frames": evaluation.walk.last_index + 1,
        "frames_scored": int(evaluation.scored.sum()),
        "frames_on_route": evaluation.on_route,
        "stages": {result.name: _figures(result) for result in evaluation.stages},
        "matchers": {result.name: _figures(result) for result in matchers},
        "confirmed_and_right": evaluation.confirmed_and_right,
        "wrong_confirmations": [frames[i].index for i in np.flatnonzero(wrong)],
        "cpu_ms_a_frame": {name: round(ms, 2) for name, ms in evaluation.walk.ms_a_frame.items()},
    }


def overview(report: dict[str, Any]) -> list[str]:
    """What was measured, and the verdict."""
    scored, wrong = report["frames_scored"], report["wrong_confirmations"]
    named = ", ".join(map(str, wrong[:FRAMES_NAMED])) + " and more" * (len(wrong) > FRAMES_NAMED)
    return [
        f"Route: {report['route']}{', with its learned projection' * report['adapted']}.",
        f"Frames: {report['frames']}. Scored: {scored}, of which"
        f" {scored - report['frames_on_route']} are off the route.",
        f"Truth: {report['truth']}. Tolerance in frames: {report['tolerance_frames']}.",
        f"Confirmed and right: {report['confirmed_and_right']:.3f}.",
        f"Wrong confirmations: {len(wrong)}{f' (frame numbers: {named})' * bool(wrong)}.",
    ]


def as_text(report: dict[str, Any]) -> Iterator[str]:
    """Every figure has its label beside it, as a screen reader cannot follow columns."""
    yield from overview(report)
    for name, figures in (report["stages"] | report["matchers"]).items():
        top = ", ".join(f"top-{k} {share:.3f}" for k, share in figures["top"].items())
        yield (
            f"{name}: {top}; AUC {figures['auc']:.3f};"
            f" recall at 100% precision {figures['recall_at_100_precision']:.3f}."
        )
    times = "; ".join(f"{name} {ms:.1f}" for name, ms in report["cpu_ms_a_frame"].items())
    yield f"CPU milliseconds a frame: {times}."


def _figures(result: Result) -> dict[str, Any]:
    return {
        "top": result.top,
        "auc": round(result.curve.auc, 4),
        "recall_at_100_precision": round(result.curve.recall_at_full_precision, 4),
        "precision": result.curve.precision.round(4).tolist(),
        "recall": result.curve.recall.round(4).tolist(),
    }
