import numpy as np
import pytest

from intoer_nav.recording.turns import find_corners
from intoer_nav.routes.marks import Turn
from intoer_nav.simulation import Course, Walk, World


def corners_of(legs_m, turns_deg):
    """Frames count tenths of a metre. The path is rounded, and sways."""
    course = Course(legs_m, turns_deg)
    walk = Walk(World(course), along_m=np.arange(0, course.length_m, 0.5))
    xy = np.array([walk.stance(index).xy for index in range(len(walk))])
    return find_corners(xy + np.random.default_rng(0).normal(0, 0.03, xy.shape), walk.along_m * 10)


@pytest.mark.parametrize(
    ("turn_deg", "turn"),
    [
        (90, Turn.RIGHT),
        (-90, Turn.LEFT),
        (40, Turn.SLIGHT_RIGHT),
        (-40, Turn.SLIGHT_LEFT),
        (-130, Turn.LEFT),
        (180, Turn.AROUND),
    ],
)
def test_a_turn_has_its_place_side_and_angle(turn_deg, turn):
    (corner,) = corners_of([10, 10], [turn_deg])
    assert corner.turn is turn
    assert abs(corner.turn_deg) == pytest.approx(abs(turn_deg), abs=3)
    assert corner.frame == pytest.approx(100, abs=4)


def test_a_dog_leg_is_two_turns():
    assert [c.turn for c in corners_of([10, 3, 10], [-90, 90])] == [Turn.LEFT, Turn.RIGHT]


@pytest.mark.parametrize(
    ("legs_m", "turns_deg"),
    [
        ([30], []),
        ([10, 10], [20]),
        ([10, 1.3, 1.5, 1.3, 10], [45, -45, -45, 45]),
        ([10, 1.4, 10], [50, -50]),
        ([3] * 10, [8] * 9),
    ],
    ids=["straight", "kink", "round an obstacle", "change of side", "wide curve"],
)
def test_these_are_no_turns(legs_m, turns_deg):
    assert corners_of(legs_m, turns_deg) == []


def test_a_path_of_no_length_has_none():
    assert find_corners(np.zeros((3, 2)), np.arange(3)) == []
    assert find_corners(np.zeros((1, 2)), np.arange(1)) == []
