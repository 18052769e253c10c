"""Scoring each stage, the tracker and the sequence matchers against the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from intoer_nav.errors import UserError
from intoer_nav.evaluation.association import Association
from intoer_nav.evaluation.metrics import Curve, precision_recall, top_k
from intoer_nav.evaluation.observation import Observation
from intoer_nav.evaluation.truth import Truth
from intoer_nav.network.atlas import OpenRoute
from intoer_nav.papers.choices import Matcher, SpeedRange
from intoer_nav.papers.matchers import match_sequence
from intoer_nav.routes.route import Route
from intoer_nav.tracking.position import State

KS = (1, 3, 5, 7, 10)
TOLERANCE_KEYFRAMES = 3
SURENESS = {State.LOST: 0, State.UNCERTAIN: 1, State.CONFIRMED: 2}


@dataclass(frozen=True, eq=False)
class Result:
    name: str
    top: dict[int, float]
    curve: Curve
    answers: np.ndarray  # a frame of the route for each frame seen
    errors: np.ndarray  # of those, in frames; infinite off the route, or with no answer


class Evaluation:
    """One walk on one route. Shares are of the frames that are truly on the route."""

    def __init__(
        self, walk: Observation, source: OpenRoute, truth: Truth, tolerance: int | None = None
    ) -> None:
        truth.check_walk(walk.last_index)
        self.walk, self.source, self.truth = walk, source, truth
        self.tolerance = usual_tolerance(source.route) if tolerance is None else tolerance
        spans = [truth.spans(seen.index) for seen in walk.frames]
        self.scored = np.array([known is not None for known in spans])
        self.on_route = sum(map(bool, spans))
        if not self.scored.any():
            raise UserError("The truth covers none of the walk's readable frames.")

    @cached_property
    def retrieval(self) -> Result:
        ranked, similarity = zip(*((s.retrieved, s.similarity) for s in self.walk.frames))
        return self.score("retrieval", np.array(ranked), np.array(similarity))

    @cached_property
    def verification(self) -> Result:
        ranked, inliers = zip(*((s.verified, s.inliers) for s in self.walk.frames))
        return self.score("verification", np.array(ranked), np.array(inliers, float))

    @cached_property
    def tracker(self) -> Result | None:
        sureness = [SURENESS[seen.state] for seen in self.walk.frames if seen.state]
        answers = np.array([seen.map_frame for seen in self.walk.frames]).round()
        return self.score("tracker", answers, np.array(sureness, float)) if sureness else None

    @property
    def stages(self) -> list[Result]:
        return [self.retrieval, self.verification, *filter(None, [self.tracker])]

    @cached_property
    def confirmed(self) -> np.ndarray:
        """The published method has no tracker, and stands by every answer."""
        sure = [seen.state in (State.CONFIRMED, None) for seen in self.walk.frames]
        return np.array(sure) & self.scored

    @cached_property
    def wrongly_confirmed(self) -> np.ndarray:
        return self.confirmed & (self.stages[-1].errors > self.tolerance)

    @property
    def confirmed_and_right(self) -> float:
        return int((self.confirmed & ~self.wrongly_confirmed).sum()) / max(self.on_route, 1)

    @cached_property
    def association(self) -> Association:
        descriptors = np.array([seen.descriptor for seen in self.walk.frames])
        return Association.of(descriptors, self.source, self.source.projection)

    def sequence(self, matcher: Matcher, length: int, speeds: SpeedRange) -> Result:
        """`speeds` is relative to the recording's pace. A fast camera is thinned to match it."""
        keyframes, count = self.source.route.keyframes, len(self.walk.frames)
        pace = _usual_gap([seen.time_s for seen in self.walk.frames]) / _usual_gap(keyframes.time_s)
        every = max(1, round(1 / pace))
        pace *= every
        sampled = np.arange(0, count, every)
        columns, confidence = match_sequence(
            lambda rows: self.association.distances(sampled[rows]),
            len(sampled),
            matcher,
            length,
            SpeedRange(
                speeds.slowest * pace,
                speeds.fastest * pace,
                max(1, round(speeds.max_advance * pace)),
            ),
        )
        latest = np.arange(count) // every
        return self.score(
            f"{matcher} {length}", keyframes.frame[columns[latest]], confidence[latest]
        )

    def score(self, name: str, answers: np.ndarray, confidence: np.ndarray) -> Result:
        """`answers` holds one frame of the route for each frame seen, or a ranked row of them."""
        ranked = answers.reshape(len(answers), -1)
        errors = np.array([self.truth.error(s.index, r) for s, r in zip(self.walk.frames, ranked)])
        right = errors[self.scored] <= self.tolerance
        return Result(
            name,
            top_k(right, KS if answers.ndim > 1 else KS[:1], self.on_route),
            precision_recall(right[:, 0], confidence[self.scored], self.on_route),
            ranked[:, 0],
            errors[:, 0],
        )


def usual_tolerance(route: Route) -> int:
    """In frames: three of them at one frame a keyframe, and more for a route from a video."""
    return round(TOLERANCE_KEYFRAMES * _usual_gap(route.keyframes.frame))


def _usual_gap(values: Sequence[float] | np.ndarray) -> float:
    return max(float(np.median(np.diff(values))), 1e-3) if len(values) > 1 else 1.0
