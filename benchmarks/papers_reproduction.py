"""The first paper's tables 1 to 3, and its weights in our pipeline."""

from collections.abc import Iterator

from benchmarks.papers_bench import (
    DAY,
    GARDENS_POINT,
    Bench,
    Remembering,
    Tables,
    by_equal_index,
    markdown,
    observe_ours,
)
from intoer_nav.evaluation.evaluation import KS
from intoer_nav.evaluation.observation import Observation, observe
from intoer_nav.network.atlas import Atlas
from intoer_nav.papers.frame_by_frame import FrameByFrame
from intoer_nav.papers.preset import MAX_BOX_OVERLAP, Preset, models_for
from intoer_nav.vision.features import Models
from intoer_nav.vision.geometry import Geometry
from intoer_nav.vision.loading import load_models

# Top 1, 3, 5, 7 and 10 as printed in the paper, by tolerance.
PUBLISHED: dict[str, dict[int, tuple[float, ...]]] = {
    "retrieval": {3: (0.535, 0.7, 0.765, 0.8, 0.87), 5: (0.59, 0.735, 0.82, 0.85, 0.91)},
    Geometry.FUNDAMENTAL: {3: (0.815, 0.87, 0.87, 0.87), 5: (0.895, 0.905, 0.905, 0.91)},
    Geometry.HOMOGRAPHY: {3: (0.79, 0.86, 0.865, 0.87), 5: (0.885, 0.9, 0.91, 0.91)},
}
STAGE_HEADINGS = (
    "Retrieval top 1",
    "Retrieval top 10",
    "Verified top 1",
    "Verified AUC",
    "Verified recall at 100% precision",
)


def reproduction(bench: Bench) -> Tables:
    ours: dict[str, list[tuple[str, Observation, Atlas]]] = {name: [] for name in PUBLISHED}
    for preset in Preset:
        models = Remembering(models_for(bench.weights, preset), bench.cache)
        with Atlas.open([bench.route(DAY.route, models, every_frame=True)], models) as atlas:
            for geometry in Geometry:
                seen = observe(bench.frames(DAY.walk), FrameByFrame(atlas, geometry), None)
                ours[geometry].append((f"Ours, NMS {MAX_BOX_OVERLAP[preset]}", seen, atlas))
        ours["retrieval"] = [("Ours", seen, atlas)]
    for name, published in PUBLISHED.items():
        ks, rows = KS[: len(published[3])], []
        for tolerance, figures in published.items():
            rows.append([f"Published, within {tolerance}", *figures])
            for label, seen, atlas in ours[name]:
                scored = by_equal_index(seen, atlas, tolerance)
                top = (scored.retrieval if name == "retrieval" else scored.verification).top
                rows.append([f"{label}, within {tolerance}", *(top[k] for k in ks)])
        yield name, markdown(["Source", *(f"Top {k}" for k in ks)], rows)


def weights(bench: Bench) -> Tables:
    headings = [
        "Walk",
        *STAGE_HEADINGS,
        "Tracker top 1",
        "Confirmed and right",
        "Wrongly confirmed",
    ]
    models = Remembering(load_models(bench.weights), bench.cache)
    yield "weights", markdown(headings, gardens_point_rows(bench, models, track=True))


def gardens_point_rows(bench: Bench, models: Models, *, track: bool) -> Iterator[list[object]]:
    for name, case in GARDENS_POINT.items():
        with Atlas.open([bench.route(case.route, models, every_frame=True)], models) as atlas:
            seen = observe_ours(bench.frames(case.walk), atlas, track=track)
        scored = by_equal_index(seen, atlas, case.tolerance)
        retrieved, verified = scored.retrieval.top, scored.verification
        row: list[object] = [name, retrieved[1], retrieved[10], verified.top[1]]
        row += [verified.curve.auc, verified.curve.recall_at_full_precision]
        if scored.tracker:
            wrong = int(scored.wrongly_confirmed.sum())
            row += [scored.tracker.top[1], scored.confirmed_and_right, wrong]
        yield row
