"""Each matcher against a case worked out by hand, and against a plain search of every path."""

import itertools
import statistics

import numpy as np
import pytest

from intoer_nav.papers import matchers
from intoer_nav.papers.choices import Matcher, SpeedRange
from intoer_nav.papers.matchers import (
    cone_seqslam,
    contrast_normalised,
    match_sequence,
    noseqslam,
    seqslam,
)


def nearest_at(columns, width):
    return 1 - np.eye(width, dtype=np.float32)[columns]


def random_distances(queries, references):
    return np.random.default_rng(0).random((queries, references), np.float32)


def test_contrast_is_the_standard_score_among_eleven_neighbours():
    distances = random_distances(2, 16)
    for (row, column), value in np.ndenumerate(contrast_normalised(distances)):
        near = distances[row, max(0, column - 5) : column + 6].tolist()
        expected = (distances[row, column] - statistics.mean(near)) / statistics.pstdev(near)
        assert value == pytest.approx(expected, abs=1e-4)


def test_seqslam_by_hand():
    # Each row of (0, 1, 1) has mean 2/3 and spread √2/3, so it becomes (-√2, 1/√2, 1/√2).
    scores = seqslam(nearest_at([0, 1, 2], 3), 3, SpeedRange(1, 1))
    assert scores[2] == pytest.approx([-(0.5**0.5) / 3, -2 * 0.5**0.5 / 3, 2**0.5])


def test_seqslam_takes_the_best_of_every_line():
    distances = random_distances(9, 20)
    enhanced, scores = contrast_normalised(distances), seqslam(distances, 5, SpeedRange(0.5, 2.5))
    for (query, end), score in np.ndenumerate(scores):
        ages = range(min(5, query + 1))
        lines = [[(query - a, end - round(v * a)) for a in ages] for v in (0.5, 1, 1.5, 2, 2.5)]
        best = min(sum(enhanced[at] for at in line if at[1] >= 0) for line in lines)
        assert score == pytest.approx(-best / 5, abs=1e-5)


def test_cone_by_hand():
    # At speeds 1 to 2, the best matches 0, 6, 3 and 4 put the end at 3-6, 8-10, 4-5 and 4.
    scores = cone_seqslam(nearest_at([0, 6, 3, 4], 9), 4, SpeedRange(1, 2))
    assert (4 * scores[3]).tolist() == [0, 0, 0, 1, 3, 2, 1, 0, 1]


def test_noseqslam_by_hand():
    distances = np.array([[1, 5, 5, 5], [5, 5, 2, 0], [5, 5, 1, 4]], np.float32)
    # Two steps at most: 0, 2, 2 costs 4, and the free cell is three from the start.
    assert -3 * noseqslam(distances, 3, SpeedRange(max_advance=2))[2] == pytest.approx(
        [11, 11, 4, 7]
    )
    assert -3 * noseqslam(distances, 3, SpeedRange(max_advance=3))[2, 3] == pytest.approx(5)


def test_noseqslam_takes_the_best_of_every_path():
    distances = random_distances(7, 8)
    for (query, end), score in np.ndenumerate(noseqslam(distances, 4, SpeedRange(max_advance=2))):
        count, costs = min(4, query + 1), []
        for steps in itertools.product(range(3), repeat=count - 1):
            columns = end - np.cumsum([0, *steps])
            if columns[-1] >= 0:
                costs.append(distances[query - np.arange(count), columns].sum() / 4)
        assert score == pytest.approx(-min(costs), abs=1e-5)


@pytest.mark.parametrize("matcher", Matcher)
def test_a_sequence_finds_the_way_where_single_frames_fail(matcher):
    distances = 1 + 0.1 * random_distances(60, 100)
    distances[np.arange(60), 20 + np.arange(60)] = 0.8
    distances[1::3, 5] = 0.7  # a look-alike wins every third frame
    best, _ = match_sequence(distances.__getitem__, 60, matcher, 31, SpeedRange())
    assert np.abs(best[31:] - np.arange(51, 80)).max() <= 1


@pytest.mark.parametrize("matcher", Matcher)
def test_blocks_give_the_same_answers_as_the_whole(matcher, monkeypatch):
    distances = random_distances(70, 30)
    whole = match_sequence(distances.__getitem__, 70, matcher, 5, SpeedRange())
    monkeypatch.setattr(matchers, "VALUES_A_BLOCK", 1)
    np.testing.assert_allclose(
        match_sequence(distances.__getitem__, 70, matcher, 5, SpeedRange()), whole
    )


@pytest.mark.parametrize("matcher", Matcher)
@pytest.mark.parametrize("shape", [(1, 1), (3, 1), (1, 3)])
def test_a_window_may_be_longer_than_walk_and_route(matcher, shape):
    distances = random_distances(*shape)
    best, confidence = match_sequence(distances.__getitem__, shape[0], matcher, 51, SpeedRange())
    assert best.tolist() == distances.argmin(axis=1).tolist()
    assert np.isfinite(confidence).all()
