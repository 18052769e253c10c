"""Evidence and distance come from ground covered, not from frames or from what passes by."""

import cv2
import numpy as np
import pytest

from intoer_nav.network.atlas import Atlas
from intoer_nav.recording.recorder import Recorder
from intoer_nav.routes.store.writer import RouteWriter, new_route
from intoer_nav.simulation import Conditions, Course, World
from intoer_nav.tracking.position import Doubt
from tests.support.journeys import PACE_M_S, edited, later_walk, record, strolling, travel

COURSE = Course([48])
WORLD, ELSEWHERE = World(COURSE, seed=11), World(COURSE, seed=12)


@pytest.fixture(scope="module")
def go(models, tmp_path_factory):
    path = record(tmp_path_factory.mktemp("ground") / "way.route", models, WORLD)
    return lambda walk, frames=None: travel([path], models, walk, frames)


def record_frames(path, models, frames):
    with new_route(path) as writer:
        recorder = Recorder(writer, models)
        for frame in frames:
            recorder.add(frame)
        return recorder.finish()


def with_traffic(frame):
    def edit(image):
        rng, image = np.random.default_rng(frame.index), image.copy()
        left = rng.integers(0, 212)
        image[40:, left : left + 212] = cv2.resize(
            rng.integers(0, 255, (12, 16, 3), "u1"), (212, 200)
        )
        return image

    return edited(frame, edit)


def with_caption(frame):
    def edit(image):
        image = image.copy()
        image[185:] = 0
        for line, text in enumerate(("BODYCAM X4 UNIT 0731 REC", "N 27.4771 E 153.0283 WDR")):
            cv2.putText(image, text, (5, 207 + 26 * line), 0, 0.9, (255,) * 3, 2)
        return image

    return edited(frame, edit)


def test_standing_at_the_start_gives_a_likely_place_but_no_proof(go):
    journey = go(later_walk(WORLD, [0.5] * 20, 5))
    position = journey.steps[-1].position
    assert not journey.confirmed.any()
    assert position.doubt is Doubt.UNPROVEN and position.pace < 0.1
    assert position.hypotheses[0].probability > 0.5 and position.hypotheses[0].map_frame < 3


def test_another_street_gives_no_likely_place(go):
    steps = go(later_walk(ELSEWHERE, strolling(0, 48, 1), 1)).steps
    assert max(sum(one.probability for one in step.position.hypotheses) for step in steps) < 0.5


@pytest.mark.parametrize("fps", [1, 5])
def test_after_facing_the_traffic_the_same_view_confirms_without_a_step(go, fps):
    along_m = strolling(0, 12, fps) + [12] * 30 * fps
    walk = later_walk(WORLD, along_m, fps, glance_deg=lambda t: (130 + 4 * t % 40) * (12 < t < 32))
    confirmed = go(walk).confirmed
    assert not confirmed[16 * fps : 32 * fps].any()
    assert confirmed[35 * fps :].all()


def test_traffic_passing_a_walker_who_stands_proves_nothing(go):
    walk = later_walk(WORLD, [12] * 40, 1)
    assert not go(walk, [with_traffic(f) if f.index else f for f in walk]).confirmed.any()


def test_walking_up_to_a_poster_proves_nothing(go):
    walk = later_walk(WORLD, [12] * 40, 2)

    def nearer(frame):
        zoom = cv2.getRotationMatrix2D((212, 120), 0, 1.025**frame.index)
        return edited(frame, lambda image: cv2.warpAffine(image, zoom, (424, 240)))

    assert not go(walk, list(map(nearer, walk))).confirmed.any()


@pytest.mark.parametrize(("pace", "settled_s"), [(2, 5), (1 / 3, 8)])
def test_the_pace_is_found(go, pace, settled_s):
    journey = go(later_walk(WORLD, strolling(0, 22 * pace, 3, pace * PACE_M_S), 3))
    paces = [step.position.pace for step in journey.steps[3 * settled_s :]]
    assert np.abs(np.array(paces) - pace).max() < 0.35
    assert journey.confirmed[-9:].all() and journey.worst_error_m < 3


def test_a_wait_behind_traffic_adds_no_distance_to_a_route(models, tmp_path):
    along_m = strolling(0, 12, 1) + [12] * 21 + strolling(13.2, 30, 1)
    walk = later_walk(WORLD, along_m, 1, Conditions(depth=False))
    frames = (with_traffic(f) if 10 < f.index <= 30 else f for f in walk)
    record_frames(path := tmp_path / "wait.route", models, frames)
    for _ in range(2):  # found, and then read back
        with Atlas.open([path], models) as atlas:
            (route,) = atlas.routes
            assert len(route.keyframes) > 30
            assert route.walking_s(route.last_frame) == pytest.approx(24, abs=1.5)
    with RouteWriter(path) as writer:
        assert writer.rows("SELECT name FROM derived") == [("waits",)]


def test_a_caption_is_no_scenery(models, tmp_path):
    first = later_walk(WORLD, strolling(0, 48, 1), 1, Conditions(depth=False))
    route = record_frames(path := tmp_path / "caption.route", models, map(with_caption, first))
    assert len(route.keyframes) > 30
    with Atlas.open([path], models) as atlas:
        assert not atlas.routes[0].waits
    walk, away = (later_walk(world, strolling(0, 48, 1), 1) for world in (WORLD, ELSEWHERE))
    frames = [with_caption((walk if n < 20 else away).frame(n)) for n in range(len(walk))]
    confirmed = travel([path], models, walk, frames).confirmed
    assert confirmed[10:20].all() and not confirmed[22:].any()
