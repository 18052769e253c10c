"""Routes that share a stretch, loop, or pass one spot twice."""

import shutil

import cv2
import numpy as np
import pytest

from intoer_nav.guidance.events import Command, Request
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.store.reader import read_route
from intoer_nav.simulation import Conditions, Course, World
from tests.support.journeys import edited, later_walk, record, strolling, travel

LEFT, RIGHT = Course([24, 24], [-90]), Course([24, 24], [90])


@pytest.fixture(scope="module")
def fork(models, tmp_path_factory):
    world, folder = World(LEFT, seed=21, others=[RIGHT]), tmp_path_factory.mktemp("fork")
    ways = {"left": LEFT, "right": RIGHT}
    return world, [
        record(folder / f"{n}.route", models, world, c, (12, 40)) for n, c in ways.items()
    ]


@pytest.mark.parametrize("chosen", [None, 0, 1])
def test_a_shared_stretch_is_one_place_whichever_route_is_chosen(fork, models, chosen):
    world, routes = fork
    first = (
        [] if chosen is None else [Command(0, Request.CHOOSE_ROUTE, read_route(routes[chosen]).id)]
    )
    walk = later_walk(world, strolling(0, 48, 2), 2, course=RIGHT)
    journey = travel(routes, models, walk, first=first)
    assert journey.confirmed[(journey.truth_m > 6) & (journey.truth_m < 21)].all()
    assert journey.steps[-1].position.route.name == "right"
    assert journey.places == ["door 12", "door 40"] and journey.worst_error_m < 4


def test_a_street_of_like_houses_is_not_taken_for_the_route(models, tmp_path):
    """The walker turns off where the route goes straight on."""
    straight, turning = Course([60], []), Course([14, 46], [90])
    world = World(straight, seed=100, others=[turning], width_m=6)
    route = record(tmp_path / "straight.route", models, world)
    walk = later_walk(
        world, strolling(0, 60, 1), 1, Conditions(seed=2, depth=False), course=turning
    )
    journey = travel([route], models, walk)
    assert journey.confirmed.any() and not journey.confirmed[journey.truth_m > 18].any()


def test_taking_the_other_branch_is_not_followed(fork, models):
    world, routes = fork
    journey = travel(routes[:1], models, later_walk(world, strolling(0, 48, 2), 2, course=RIGHT))
    assert not journey.confirmed[journey.truth_m > 27].any()
    assert journey.places == ["door 12"]


def test_each_lap_of_a_loop_announces_its_places(models, tmp_path):
    world = World(Course([14] * 4, [90] * 3), seed=22)
    route = record(tmp_path / "loop.route", models, world, None, (20, 48))
    journey = travel([route], models, later_walk(world, strolling(0, 56, 2) * 2, 2))
    assert journey.places == ["door 20", "door 48"] * 2


def test_a_stretch_passed_twice_is_told_apart_by_the_way_there(models, tmp_path):
    # The last leg runs along the second again.
    course = Course([14, 16, 12, 16, 12, 16], [90, -90, -90, -90, -90])
    world = World(course, seed=23)
    route = record(tmp_path / "twice.route", models, world, None, (22, 50, 78))
    journey = travel([route], models, later_walk(world, strolling(0, 86, 2), 2))
    assert journey.places == ["door 22", "door 50", "door 78"]
    assert journey.worst_error_m < 4


def test_a_copy_of_a_route_is_no_rival(fork, models, tmp_path):
    world, routes = fork
    copy = shutil.copy(routes[0], tmp_path / "copy.route")
    journey = travel([routes[0], copy], models, later_walk(world, strolling(0, 15, 2), 2))
    assert journey.places == ["door 12"]


def test_neighbours_never_cross_from_one_route_to_the_next(fork, models):
    with Atlas.open(fork[1], models) as atlas:
        for entry in range(len(atlas)):
            assert set(atlas.route_number[atlas.beside(entry)]) == {atlas.route_number[entry]}


@pytest.mark.parametrize("right_deg", [-25, 25])
def test_without_depth_the_heading_comes_from_how_the_picture_is_shifted(fork, models, right_deg):
    def turned(image):
        height, width = image.shape[:2]
        lens = np.array([[0.73 * width, 0, width / 2], [0, 0.73 * width, height / 2], [0, 0, 1]])
        turn = cv2.Rodrigues(np.radians([0, -right_deg, 0]))[0]
        return cv2.warpPerspective(image, lens @ turn @ np.linalg.inv(lens), (width, height))

    walk = later_walk(fork[0], strolling(0, 18, 2), 2, Conditions(seed=2, depth=False))
    journey = travel(fork[1][:1], models, walk, [edited(frame, turned) for frame in walk])
    headings_deg = [step.position.heading_deg for step in journey.steps]
    assert np.median(list(filter(None, headings_deg))) == pytest.approx(right_deg, abs=6)
