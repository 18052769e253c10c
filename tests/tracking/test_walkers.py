"""What walkers do, on one route."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from intoer_nav.recording.recorder import Recorder
from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.routes.store.writer import RouteWriter, new_route
from intoer_nav.simulation import Conditions, Course, World
from intoer_nav.tracking.position import State
from tests.support.journeys import LATER, edited, later_walk, record, strolling, travel

COURSE = Course([24, 24], [90])
DOORS = ["door 12", "door 30", "door 42"]
NEAR_M = 3.0


@pytest.fixture(scope="module")
def world():
    return World(COURSE, seed=11)


@pytest.fixture(scope="module")
def go(world, models, tmp_path_factory):
    path = record(
        tmp_path_factory.mktemp("walkers") / "way.route", models, world, None, (12, 30, 42)
    )
    return lambda walk, frames=None: travel([path], models, walk, frames)


def test_the_frame_rate_does_not_change_what_is_said(world, go):
    journeys = [go(later_walk(world, strolling(0, 48, fps), fps)) for fps in (1, 5, 30)]
    for journey in journeys:
        assert journey.places == DOORS
        assert journey.kinds == journeys[0].kinds
        assert journey.worst_error_m < NEAR_M
        assert journey.confirmed.mean() > 0.8


def test_starting_anywhere(world, go):
    journey = go(later_walk(world, strolling(33, 48, 2), 2))
    assert journey.places == ["door 42"]
    assert journey.worst_error_m < NEAR_M


def test_standing_for_minutes_holds_the_position_and_rests_the_processor(world, go):
    before, stop = strolling(0, 12.5, 5), [12.5] * 600
    journey = go(later_walk(world, before + stop + strolling(12.5, 33, 5), 5))
    standing = slice(len(before) + 25, len(before) + len(stop))
    assert journey.confirmed[standing].all()
    assert np.mean([step.position.sighting is not None for step in journey.steps[standing]]) < 0.3
    assert journey.places == DOORS[:2]
    assert journey.worst_error_m < NEAR_M


def test_one_view_seen_many_times_proves_nothing(world, go):
    journey = go(later_walk(world, [12.0] * 900, 30))
    assert not journey.confirmed.any()
    assert journey.steps[-1].position.state is State.LOST


def test_changing_pace(world, go):
    along_m = strolling(0, 14, 3, 0.7) + strolling(14, 36, 3, 2.4) + strolling(36, 48, 3)
    journey = go(later_walk(world, along_m, 3))
    assert journey.places == DOORS
    assert journey.worst_error_m < NEAR_M


def test_a_glance_aside_is_no_loss(world, go):
    walk = later_walk(world, strolling(0, 34, 3), 3, glance_deg=lambda t: 80 * (12 < t < 15))
    journey = go(walk)
    assert not journey.confirmed[38:44].all()
    assert "lost" not in journey.kinds
    assert journey.places == DOORS[:2]


def test_being_blocked_is_uncertain_and_then_lost(world, go):
    along_m = strolling(0, 16, 2) + [16] * 30 + strolling(16, 34, 2)
    walk = later_walk(world, along_m, 2)
    coat = cv2.resize(np.random.default_rng(0).integers(40, 200, (20, 30, 3), "u1"), (424, 240))
    frames = [edited(f, lambda _: coat) if 27 <= f.index < 57 else f for f in walk]
    journey = go(walk, frames)
    states = [step.position.state for step in journey.steps]
    assert (states[26], states[32], states[56]) == (State.CONFIRMED, State.UNCERTAIN, State.LOST)
    assert [kind for kind in journey.kinds if kind in ("lost", "found")] == ["lost", "found"]
    assert journey.places == DOORS[:2]


def test_passers_by(world, go):
    journey = go(later_walk(world, strolling(0, 48, 3), 3, replace(LATER, passers_by=20)))
    assert journey.places == DOORS
    assert journey.worst_error_m < NEAR_M


def test_leaving_and_rejoining(world, go):
    along_m = strolling(0, 15, 2) + strolling(0, 18, 2) + strolling(33, 48, 2)
    walk, away = later_walk(world, along_m, 2), later_walk(World(COURSE, seed=12), along_m, 2)
    journey = go(walk, [(away if 25 <= i < 55 else walk).frame(i) for i in range(len(walk))])
    assert not journey.confirmed[27:55].any()
    assert journey.places == ["door 12", "door 42"]


def test_turning_back_and_setting_off_again(world, go):
    out, back = strolling(0, 20, 2), strolling(1, 20, 2)[::-1]
    turned_s = (len(out) / 2, (len(out) + len(back)) / 2)
    walk = later_walk(
        world,
        out + back + strolling(1, 34, 2),
        2,
        glance_deg=lambda t: 180 * (turned_s[0] <= t < turned_s[1]),
    )
    journey = go(walk)
    assert not journey.confirmed[len(out) + 2 : len(out) + len(back)].any()
    assert journey.places == ["door 12", "door 12", "door 30"]
    assert journey.worst_error_m < NEAR_M


def tilted(image):
    return cv2.warpAffine(image, cv2.getRotationMatrix2D((212, 120), 35, 1.2), (424, 240))


@pytest.mark.parametrize(
    "camera",
    [
        tilted,
        lambda image: image[30:-30, 53:-53],
        lambda image: cv2.resize(image[:, 52:-52], (640, 480)),
    ],
    ids=["tilted", "narrower lens", "other shape and size"],
)
def test_another_camera(world, go, camera):
    walk = later_walk(world, strolling(0, 48, 2), 2)
    journey = go(walk, [edited(frame, camera) for frame in walk])
    assert journey.places == DOORS
    assert journey.worst_error_m < 1.5 * NEAR_M


def test_a_camera_worn_at_another_pitch(world, go):
    journey = go(later_walk(world, strolling(0, 48, 2), 2, replace(LATER, pitch_deg=0)))
    assert journey.places == DOORS


def test_a_long_wait_while_recording_does_not_hide_what_is_there(world, models, tmp_path):
    along_m = strolling(0, 16, 2) + [16] * 80 + strolling(16, 24, 2)
    waiting = later_walk(
        world,
        along_m,
        2,
        Conditions(depth=False),
        glance_deg=lambda t: 8 * np.sin(t) * (14 < t < 53),
    )
    with new_route(tmp_path / "wait.route") as writer:
        writer.save_mark(Mark(70, "kerb side"))
        recorder = Recorder(writer, models)
        for frame in waiting:
            recorder.add(frame)
        route = recorder.finish()
    assert route.walking_s(route.last_frame) < 28
    journey = travel([tmp_path / "wait.route"], models, later_walk(world, strolling(0, 24, 2), 2))
    assert journey.places == ["kerb side"]


def test_after_a_lift_the_position_is_proved_again(world, models, tmp_path):
    path, walk = (
        record(tmp_path / "a.route", models, world),
        later_walk(world, strolling(0, 24, 2), 2),
    )
    assert travel([path], models, walk).confirmed[8:].all()
    with RouteWriter(path) as writer:
        writer.save_mark(Mark(8, hazard=Hazard.LIFT))
    confirmed = travel([path], models, walk).confirmed
    assert not confirmed[20:25].all()
    assert confirmed[30:].all()
