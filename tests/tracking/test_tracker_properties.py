from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intoer_nav.frame import Frame, View
from intoer_nav.network.atlas import Atlas
from intoer_nav.simulation import Course, World
from intoer_nav.tracking.confidence import FIX_HOLDS_S, UNCERTAIN_FOR_S
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.position import State
from tests.support.journeys import PACE_M_S, later_walk, record, strolling

gaps_s = st.sampled_from([0, 0.03, 0.2, 1, 4, 600])


@pytest.fixture(scope="module")
def scene(models, tmp_path_factory):
    world = World(Course([30]), seed=31)
    views = [frame.view for frame in later_walk(world, strolling(0, 30, 1), 1)]
    with Atlas.open(
        [record(tmp_path_factory.mktemp("p") / "a.route", models, world)], models
    ) as atlas:
        yield atlas, views


@st.composite
def junk(draw):
    size = draw(st.sampled_from([(16, 16), (17, 900), (240, 424), (500, 31)]))
    spread = draw(st.sampled_from([1, 4, 256]))
    return View(
        np.random.default_rng(draw(st.integers(0, 9))).integers(0, spread, (*size, 3), "u1")
    )


@settings(max_examples=15)
@given(st.lists(st.tuples(gaps_s, junk()), min_size=1, max_size=8))
def test_pictures_of_nothing_end_in_doubt_and_then_loss(scene, later):
    atlas, views = scene
    localiser = Localiser(atlas)
    walked = [localiser.update(Frame.of(i, i, view)) for i, view in enumerate(views[:8])]
    assert walked[-1].state is State.CONFIRMED
    for since_s, (_, view) in zip(accumulate(gap for gap, _ in later), later):
        position = localiser.update(Frame.of(8, 7 + since_s, view))
        assert position.state is not State.CONFIRMED or since_s <= FIX_HOLDS_S
        assert position.state is State.LOST or since_s <= UNCERTAIN_FOR_S
        assert 0 <= position.map_frame <= position.route.last_frame
        chances = [one.probability for one in position.hypotheses]
        assert chances == sorted(chances, reverse=True) and sum(chances) < 1 + 1e-6


@settings(max_examples=12)
@given(st.lists(st.tuples(st.integers(0, 24), st.integers(1, 8)), min_size=1, max_size=4))
def test_however_the_walker_leaps_a_confirmed_position_is_right(scene, runs):
    atlas, views = scene
    localiser = Localiser(atlas)
    path = [index for start, count in runs for index in range(start, min(start + count, 25))]
    for time_s, index in enumerate(path):
        position = localiser.update(Frame.of(time_s, time_s, views[index]))
        if position.state is State.CONFIRMED:
            assert abs(position.map_frame - index) * PACE_M_S < 5
