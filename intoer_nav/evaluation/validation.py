"""Judging a way of learning on stretches of the walk that it never saw."""

from dataclasses import dataclass

import numpy as np

from intoer_nav.evaluation.association import projected
from intoer_nav.evaluation.learning import Recipe
from intoer_nav.vision.pairs import SAME_PLACE_KEYFRAMES, Pairs

STRETCHES = 4
GUARD_KEYFRAMES = 3  # next to a held-out stretch the camera sees the same things
LEAST_STANDARD_ERRORS = 1.28  # chance does as well one time in ten
# Fitting one light costs a little in others, which a slight gain does not pay for.
MOST_LOSS_LEFT = 0.8
SHARPNESSES = np.geomspace(1, 32, 11, dtype=np.float32)
LEAST_CHANCE = 1e-3  # so that one hopeless frame cannot decide
ROWS_A_BLOCK = 256


@dataclass(frozen=True, eq=False)
class Showing:
    """How a projection did on some frames."""

    wrong: np.ndarray  # the nearest keyframe is at another place
    losses: np.ndarray  # [frame, sharpness] minus the log of the right place's softmax share

    @property
    def errors(self) -> int:
        return int(self.wrong.sum())

    @property
    def log_loss(self) -> np.ndarray:
        """At the sharpness that suits it best, as projections spread their scores differently."""
        return self.losses[:, self.losses.mean(axis=0).argmin()]

    @staticmethod
    def joined(parts: list["Showing"]) -> "Showing":
        return Showing(np.hstack([p.wrong for p in parts]), np.vstack([p.losses for p in parts]))


@dataclass(frozen=True)
class Trial:
    before: Showing
    after: Showing

    @property
    def is_better(self) -> bool:
        """A short walk has too few errors to show a gain, so the finer log loss must show it."""
        gain = self.before.log_loss - self.after.log_loss
        clear = gain.mean() > LEAST_STANDARD_ERRORS * gain.std() / np.sqrt(len(gain))
        large = self.after.log_loss.mean() <= MOST_LOSS_LEFT * self.before.log_loss.mean()
        return bool(clear and large) and self.before.errors >= max(self.after.errors, 1)


def try_out(recipe: Recipe, new: Pairs, earlier: Pairs, current: np.ndarray | None) -> Trial:
    """Holds out each stretch of the new walk in turn, and learns from all that lies elsewhere."""
    everything, order, parts = new.joined(earlier), np.argsort(new.keyframes, kind="stable"), []
    for stretch in np.array_split(order, STRETCHES):
        first, last = new.keyframes[stretch[[0, -1]]]
        away = np.abs(everything.keyframes - everything.keyframes.clip(first, last))
        rest = everything.some(away > GUARD_KEYFRAMES)
        parts.append(showing(new.some(stretch), recipe.learn(rest) if len(rest) else current))
    return Trial(showing(new.some(order), current), Showing.joined(parts))


def showing(pairs: Pairs, projection: np.ndarray | None) -> Showing:
    """Each query is sought on the whole route."""
    queries, references = (projected(v, projection) for v in (pairs.queries, pairs.references))
    parts = []
    for start in range(0, len(pairs), ROWS_A_BLOCK):
        rows = slice(start, start + ROWS_A_BLOCK)
        scores = queries[rows] @ references.T
        away = np.abs(np.arange(len(references)) - pairs.keyframes[rows, None])
        parts.append(_scored(scores, away <= SAME_PLACE_KEYFRAMES))
    return Showing.joined(parts)


def _scored(scores: np.ndarray, right: np.ndarray) -> Showing:
    behind = (scores - scores.max(axis=1, keepdims=True)) / (scores.std(axis=1)[:, None] + 1e-9)
    odds = (np.exp(np.maximum(sharpness * behind, -30)) for sharpness in SHARPNESSES)
    shares = np.column_stack([(o * right).sum(axis=1) / o.sum(axis=1) for o in odds])
    wrong = ~right[np.arange(len(scores)), scores.argmax(axis=1)]
    return Showing(wrong, -np.log(np.maximum(shares, LEAST_CHANCE)))
