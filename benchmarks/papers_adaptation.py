"""The second paper's methods against every matcher, and what the default `adapt` does."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.papers_bench import (
    CORRIDOR,
    DAY,
    NIGHT,
    Bench,
    Case,
    Remembering,
    Tables,
    by_equal_index,
    markdown,
    observe_ours,
)
from intoer_nav.evaluation import adaptation
from intoer_nav.evaluation.association import Association, nearest_keyframe
from intoer_nav.evaluation.evaluation import SURENESS, Evaluation, Result
from intoer_nav.evaluation.learning import Recipe
from intoer_nav.evaluation.validation import try_out
from intoer_nav.frame import Frame
from intoer_nav.network.atlas import Atlas
from intoer_nav.papers.choices import USUAL_LENGTHS, Matcher, Method, SpeedRange
from intoer_nav.papers.regressions import softmax_weights
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.vision.features import Models
from intoer_nav.vision.loading import load_models
from intoer_nav.vision.pairs import Pairs

LAMBDAS = (0, 0.001, 0.01, 0.1, 1, 10, 100, 1000)
MATCHER_HEADINGS = ("SeqSLAM AUC", "Cone AUC", "NOSeqSLAM AUC")


class Trip:
    """A walk on a route, seen once and then scored with one projection after another."""

    def __init__(self, bench: Bench, case: Case, models: Models) -> None:
        self.case, self.frames = case, list(bench.frames(case.walk))
        self.atlas = Atlas.open([bench.route(case.route, models)], models)
        self.seen = observe_ours(self.frames, self.atlas)

    def scored(self, projection: np.ndarray | None) -> Evaluation:
        self.atlas.sources[0].projection = projection
        return by_equal_index(self.seen, self.atlas, self.case.tolerance)

    def row(self, projection: np.ndarray | None) -> list[object]:
        scored = self.scored(projection)
        positions = list(map(Localiser(self.atlas).update, self.frames))
        answers = np.array([position.map_frame for position in positions], float).round()
        sureness = np.array([SURENESS[position.state] for position in positions], float)
        return [*_figures(scored), scored.score("tracker", answers, sureness).curve.auc]

    def row_by_class(self, theta: np.ndarray) -> list[object]:
        """The paper's own use of softmax: the association matrix is Θ times the queries."""
        scored = self.scored(None)
        scored.association = Association(scored.association.queries, theta, np.arange(len(theta)))
        return [*_figures(scored), "not used"]


def methods(bench: Bench) -> Tables:
    models = Remembering(load_models())
    cases = {"training walk": NIGHT, "third walk": DAY, "another route": CORRIDOR}
    trips = {name: Trip(bench, case, models) for name, case in cases.items()}
    source, seen = trips["training walk"].atlas.sources[0], trips["training walk"].seen.frames
    pairs = Pairs(
        np.array([frame.descriptor for frame in seen]),
        nearest_keyframe(source.frame, np.array([frame.index for frame in seen])),
        source.descriptors.astype(np.float32),
    )
    learned: dict[str, np.ndarray | None] = {"none": None}
    held_out = []
    for method in Method:
        start_s = time.process_time()
        trial = try_out(Recipe(method), pairs, pairs.at_most(0), None)
        learned[method] = Recipe(method).learn(pairs)
        errors = [trial.before.errors, trial.after.errors]
        used = "yes" if trial.is_better else "no"
        held_out.append([method, *errors, used, f"{time.process_time() - start_s:.1f}"])
    headings = ["Method", "Errors before", "Errors after", "Would be used", "CPU seconds"]
    yield "held out", markdown(headings, held_out)

    headings = ["Method", "Single top 1", "Single AUC", *MATCHER_HEADINGS, "Tracker AUC"]
    theta = softmax_weights(pairs)
    for name, trip in trips.items():
        rows = [[method, *trip.row(matrix)] for method, matrix in learned.items()]
        if trip.case.route == NIGHT.route:  # the classes are this route's keyframes
            rows.append(["softmax, by class", *trip.row_by_class(theta)])
        yield name, markdown(headings, rows)

    sweep = []
    for penalty in LAMBDAS:
        matrix = Recipe(Method.LASSO, penalty).learn(pairs)
        scores = (trip.scored(matrix) for trip in trips.values())
        areas = [[_single(scored).curve.auc, *_areas(scored, 31)] for scored in scores]
        sweep.append([f"{penalty:g}", np.count_nonzero(matrix), *areas])
    yield "lambda", markdown(["Lambda", "Features kept", *map(str.capitalize, trips)], sweep)


def default_adapt(bench: Bench) -> Tables:
    """Through the code of `adapt` itself, with pairs from the tracker's own matches."""
    models = Remembering(load_models())
    day, night = list(bench.frames(DAY.walk)), list(bench.frames(NIGHT.walk))

    def figures(walk: list[Frame], taught: list[Frame]) -> Evaluation:
        with _adapted(bench, models, taught) as atlas:
            seen = observe_ours(walk, atlas, track=True)
        return by_equal_index(seen, atlas, NIGHT.tolerance)

    before, after = (_named(figures(night, taught)) for taught in ([], day))
    rows = [[name, before[name], after[name]] for name in before]
    yield "day for night", markdown(["Figure for the night walk", "Before", "After"], rows)

    half, gap, rows = len(night) // 2, 5, []
    for walk, taught in ((night[half:], night[: half - gap]), (night[:half], night[half + gap :])):
        # Each half keeps its numbers, for the truth, and starts its own clock.
        walk = [replace(frame, time_s=frame.time_s - walk[0].time_s) for frame in walk]
        errors = [_errors(figures(walk, part)) for part in ([], taught)]
        rows.append([f"{walk[0].index} to {walk[-1].index}", *errors])
    yield (
        "night halves",
        markdown(["Frames not learned from", "Errors before", "Errors after"], rows),
    )


@contextmanager
def _adapted(bench: Bench, models: Models, walk: list[Frame]) -> Iterator[Atlas]:
    path = bench.work / "adapted.route"
    shutil.copy(bench.route(DAY.route, models), path)
    if walk:
        with Atlas.open([path], models) as atlas:
            keeping = adaptation.Keeping("walk", searched=False)
            adaptation.adapt(atlas, partial(iter, walk), None, Recipe(), keeping)
    with Atlas.open([path], models) as atlas:
        yield atlas


def _errors(scored: Evaluation) -> int:
    return int((scored.retrieval.errors > scored.tolerance).sum())


def _named(scored: Evaluation) -> dict[str, object]:
    named: dict[str, object] = {"projection": "no" if scored.source.projection is None else "yes"}
    for stage in scored.stages:
        named[f"{stage.name} top {', '.join(map(str, stage.top))}"] = list(stage.top.values())
        curve = [stage.curve.auc, stage.curve.recall_at_full_precision]
        named[f"{stage.name} AUC, recall at 100% precision"] = curve
    named["confirmed and right"] = scored.confirmed_and_right
    named["wrongly confirmed"] = int(scored.wrongly_confirmed.sum())
    return named | dict(zip(MATCHER_HEADINGS, _figures(scored)[2:]))


def _figures(scored: Evaluation) -> list[object]:
    single, areas = _single(scored), [_areas(scored, length) for length in USUAL_LENGTHS]
    return [single.top[1], single.curve.auc, *map(list, zip(*areas))]


def _single(scored: Evaluation) -> Result:
    distances = scored.association.distances(slice(None))
    answers = scored.source.frame[distances.argmin(axis=1)]
    return scored.score("single", answers, -distances.min(axis=1))


def _areas(scored: Evaluation, length: int) -> list[float]:
    return [scored.sequence(matcher, length, SpeedRange()).curve.auc for matcher in Matcher]
