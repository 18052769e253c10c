"""What recording makes of depth."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from benchmarks import depth
from intoer_nav.frame import Frame
from intoer_nav.odometry.odometry import Pose
from intoer_nav.odometry.pose import rigid
from intoer_nav.recording.recorder import Recorder
from intoer_nav.recording.spacing import Spacing
from intoer_nav.recording.vertical import Vertical
from intoer_nav.routes.marks import Mark, Turn
from intoer_nav.routes.store.reader import RouteReader, read_route
from intoer_nav.routes.store.writer import new_route
from intoer_nav.simulation import Conditions, Course, Walk, World
from intoer_nav.simulation.trial import record_walk
from intoer_nav.sources.opening import open_source

CORNER = World(Course([6, 6], [-90]), seed=2)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.route"


def test_a_route_is_level_and_measured_and_a_glance_is_no_turn(path, models):
    walk = Walk(
        World(Course([18, 8], [90], rises_m=[0.7]), seed=1),
        Conditions(pitch_deg=25, blurred=0.1, imu=True),
        glance_deg=lambda time_s: -70 * np.exp(-((time_s - 5) ** 2)),
    )
    route = record_walk(path, walk, models)
    assert route.length_m == pytest.approx(25.6, abs=0.5)
    assert route.keyframes.frame[-1] == len(walk) - 1
    assert np.diff(route.keyframes.distance_m).max() < 1.8
    assert path.stat().st_size / route.length_m < 80_000
    (turn,) = route.marks
    assert (turn.turn, turn.turn_deg) == (Turn.RIGHT, pytest.approx(90, abs=3))
    assert walk.along_m[turn.frame] == pytest.approx(18, abs=0.4)
    with RouteReader(path) as reader:
        end = reader.poses()[route.keyframes.id[-1]]
    assert end[2, 3] == pytest.approx(0.7, abs=0.15)


def test_a_blank_stretch_is_a_break_with_no_distance_across_it(path, models, caplog):
    walk = Walk(World(Course([12]), seed=1))

    def fogged(frame):
        view = frame.view
        image = np.full_like(view.image, 128) if 15 <= frame.index < 30 else view.image
        return Frame.of(frame.index, frame.time_s, replace(view, image=image))

    with new_route(path) as writer:
        recorder = Recorder(writer, models)
        for frame in walk:
            recorder.add(fogged(frame))
        route = recorder.finish()
    assert route.metres_between(0, 14) == pytest.approx(14 * 0.24, abs=0.1)
    assert route.metres_between(14, 30) is None
    assert "Frames 14 to 30 could not be measured" in caplog.text
    assert route.metres_between(30, 50) == pytest.approx(20 * 0.24, abs=0.1)


def test_without_depth_nothing_is_measured(path, models):
    route = record_walk(path, Walk(CORNER, Conditions(depth=False)), models)
    assert route.length_m is None and not route.marks
    assert len(route.keyframes) > 10


@pytest.mark.parametrize(("said", "degrees"), [(Turn.LEFT, -90), (Turn.RIGHT, None)])
@pytest.mark.parametrize("at_m", [5.0, 8.5], ids=["before it is found", "after it is found"])
def test_a_turn_that_the_user_marked_is_not_doubled(path, models, said, degrees, at_m):
    walk = Walk(CORNER)
    (mark,) = record_walk(path, walk, models, [(at_m, Mark(0, "gate", said))]).marks
    assert (mark.frame, mark.name, mark.turn) == (walk.index_at(at_m), "gate", said)
    assert mark.turn_deg == (degrees and pytest.approx(degrees, abs=4))


def test_an_unfinished_recording_has_its_turns_so_far(path, models):
    with new_route(path) as writer:
        recorder = Recorder(writer, models)
        for frame in islice(Walk(CORNER), 40):
            recorder.add(frame)
        assert [mark.turn for mark in read_route(path).marks] == [Turn.LEFT]


def test_large_keyframes_are_spaced_wider_to_keep_the_budget():
    spacing, view, total_bytes = Spacing(), Walk(CORNER).frame(0).view, 0
    for step in range(10_000):
        pose = Pose(0, step / 12, rigid(np.zeros(3), np.array([0, 0, step / 10])))
        if spacing.is_due(pose):
            spacing.keep(pose, view, 140_000)
            total_bytes += 140_000
    assert 60e6 < total_bytes < 80e6


def test_drifting_odometry_cannot_tilt_a_long_route():
    vertical, pose = Vertical(), np.eye(4)
    for _ in range(1000):
        pose = pose @ rigid(np.array([0.001, 0, 0]), np.array([0, 0, 1.0]))  # 57 degrees in all
        vertical.observe(np.array([0, 1.0, 0]), pose, 1.0)
    assert (vertical.world_t_origin @ pose)[2, 1] < -np.cos(np.radians(3))


def test_real_keyframes_follow_the_motion_capture(path, models, shared):
    folder = shared / "data/tum_fr1_desk"
    with open_source(folder, full_size=True) as source:
        recording = depth.record(path, source, models)
    assert recording.breaks == 0
    assert depth.keyframe_rms_m(recording.keyframes, depth.true_poses(folder)) < 0.04
