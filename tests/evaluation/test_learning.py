"""Learning and judging projections, on made-up descriptors whose nuisance is known."""

import numpy as np
import pytest

from intoer_nav.evaluation.learning import Recipe
from intoer_nav.evaluation.validation import Showing, Trial, showing, try_out
from intoer_nav.papers.choices import Method
from intoer_nav.vision.descriptor import COLUMNS, ROWS
from intoer_nav.vision.features import unit_length
from intoer_nav.vision.pairs import Pairs

PLACES, DIMENSIONS = 120, 4 * ROWS * COLUMNS


def walk(nuisance, seed=0):
    """Places that differ everywhere, seen again with noise of the given spread by dimension."""
    references = unit_length(np.random.default_rng(7).normal(size=(PLACES, DIMENSIONS)))
    noise = np.random.default_rng(seed).normal(size=references.shape) * nuisance
    queries = unit_length(references + noise)
    return Pairs(queries.astype(np.float32), np.arange(PLACES), references.astype(np.float32))


ONE_CHANNEL = np.tile([1.0, 0.03, 0.03, 0.03], DIMENSIONS // 4)


@pytest.mark.parametrize(
    "method", [Method.WHITENING, Method.CONTRASTIVE, Method.TRIPLET, Method.LMNN]
)
def test_a_steady_nuisance_is_learned_and_the_gain_carries_over(method):
    pairs, another = walk(ONE_CHANNEL), walk(ONE_CHANNEL, seed=1)
    assert try_out(Recipe(method), pairs, pairs.at_most(0), None).is_better
    assert (
        showing(another, Recipe(method).learn(pairs)).errors < showing(another, None).errors * 2 / 3
    )


@pytest.mark.parametrize("method", Method)
def test_every_method_gives_a_matrix_that_a_route_can_keep(method):
    matrix = Recipe(method).learn(walk(0.4))
    assert np.isfinite(matrix).all() and len(matrix) <= matrix.shape[1] == DIMENSIONS


def test_noise_that_cannot_be_learned_passes_about_one_time_in_ten_at_most():
    walks = (walk(0.4, seed) for seed in range(40))
    assert sum(try_out(Recipe(), pairs, pairs.at_most(0), None).is_better for pairs in walks) <= 6


def test_the_projection_in_use_is_the_one_to_beat():
    pairs, perfect = walk(ONE_CHANNEL), np.diag(ONE_CHANNEL < 1).astype(np.float32)
    assert not try_out(Recipe(), pairs, pairs.at_most(0), perfect).is_better


def test_nothing_near_a_held_out_stretch_is_learned_from():
    learned_from = []

    class Watched(Recipe):
        def learn(self, pairs):
            learned_from.append(set(pairs.keyframes.tolist()))
            return super().learn(pairs)

    try_out(Watched(), walk(0.1), walk(0.1, seed=1), None)
    assert learned_from[1] == set(range(PLACES)) - set(range(27, 63))


@pytest.mark.parametrize(
    ("errors", "gains", "better"),
    [
        ((2, 1), [0.4, 0.2, 0.5, 0], True),
        ((2, 1), [0.2, 0.1, 0.3, 0], False),  # too slight
        ((2, 1), [0.9, -0.5, 0.3, -0.4], False),  # could be chance
        ((1, 2), [0.4, 0.2, 0.5, 0], False),
        ((0, 0), [0.4, 0.2, 0.5, 0], False),  # nothing to mend
    ],
)
def test_a_gain_must_be_beyond_chance_and_add_no_errors(errors, gains, better):
    before = Showing(np.arange(4) < errors[0], np.ones((4, 1)))
    after = Showing(np.arange(4) < errors[1], 1 - np.array(gains)[:, None])
    assert Trial(before, after).is_better is better
