import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks import depth
from intoer_nav.frame import Frame
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.store.derived import add_view
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.simulation import Conditions, Course, Walk, World
from intoer_nav.simulation.trial import record_walk
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.metric import MetricTracker
from intoer_nav.tracking.position import Doubt, State

STRAIGHT_ON = Course([19])
WORLD = World(Course([14, 8], [90]), seed=5)
DUSK = Conditions(seed=1, light=0.7, shadows=0.2)


@pytest.fixture(scope="module")
def atlas(tmp_path_factory, models):
    path = tmp_path_factory.mktemp("metric") / "corner.route"
    record_walk(path, Walk(WORLD), models)
    with Atlas.open([path], models) as atlas:
        yield atlas


def track(atlas, frames):
    tracker = MetricTracker(Localiser(atlas), atlas)
    return [tracker.update(frame) for frame in frames]


def spoilt(walk, change, first=0, last=np.inf):
    for frame in walk:
        hit = first <= frame.index < last
        yield Frame.of(frame.index, frame.time_s, change(frame.view)) if hit else frame


def blank(view):
    return replace(view, image=np.full_like(view.image, 128))


@pytest.mark.parametrize("has_depth", [True, False])
def test_distance_offset_and_heading(atlas, has_depth):
    conditions = replace(DUSK, depth=has_depth, sway_deg=0)
    walk = Walk(
        WORLD, conditions, along_m=np.arange(1, 11, 0.22), offset_m=-0.7, glance_deg=lambda _: 10
    )
    positions = track(atlas, walk)
    for position, along_m in list(zip(positions, walk.along_m))[-20:]:
        metric = position.metric
        assert metric.distance_m == pytest.approx(along_m, abs=0.3)
        assert position.route.metres_between(0, position.map_frame) == pytest.approx(
            metric.distance_m
        )
        assert metric.offset_m == pytest.approx(-0.7, abs=0.2)
        assert metric.heading_deg == pytest.approx(10, abs=3)


def test_skipped_frames_carry_a_current_estimate(atlas):
    walk = Walk(WORLD, DUSK, fps=30, along_m=np.arange(1, 8, 0.04))
    skipped = [(p, m) for p, m in zip(track(atlas, walk), walk.along_m) if not p.sighting][-30:]
    errors_m = np.array([position.metric.distance_m - along_m for position, along_m in skipped])
    assert len(errors_m) == 30 and abs(errors_m.mean()) < 0.08


def test_a_blank_stretch_is_reckoned_ever_less_surely_and_then_not_at_all(atlas):
    walk = Walk(WORLD, DUSK)
    positions = track(atlas, spoilt(walk, blank, first=25))
    assert positions[40].state is State.UNCERTAIN
    assert positions[40].metric.distance_m == pytest.approx(walk.along_m[40], abs=0.5)
    assert (np.diff([position.metric.uncertainty_m for position in positions[24:41]]) > 0).all()
    assert positions[-1].metric is None


def test_odometry_alone_confirms_nothing(atlas):
    walk = Walk(
        WORLD,
        DUSK,
        along_m=np.arange(0, 12, 0.24),
        glance_deg=lambda t: np.clip(90 * (t - 6), 0, 170),
    )
    states = [position.state for position in track(atlas, walk)]
    assert states[29] is State.CONFIRMED
    assert State.CONFIRMED not in states[44:]


def test_odometry_carries_the_filter_while_the_route_is_out_of_sight(atlas):
    """The walker faces backwards and slows down, which no picture of the route can show."""
    along_m = np.append(np.arange(0, 7, 0.24), np.arange(7, 12, 0.09))
    walk = Walk(WORLD, DUSK, along_m=along_m, glance_deg=lambda t: np.clip(60 * (t - 6), 0, 170))
    position = track(atlas, walk)[-1]
    assert (position.state, position.doubt) == (State.UNCERTAIN, Doubt.COASTING)
    assert position.hypotheses[0].map_frame == position.map_frame
    assert position.hypotheses[0].probability > 0.5
    assert position.metric.distance_m == pytest.approx(along_m[-1], abs=0.8)


def test_going_straight_on_shows_outside_the_corner(atlas):
    walk = Walk(WORLD, DUSK, course=STRAIGHT_ON, along_m=np.arange(5, 17.1, 0.24))
    metric = track(atlas, walk)[-1].metric
    assert metric.distance_m == pytest.approx(14, abs=0.6)
    assert metric.offset_m == pytest.approx(-3, abs=0.5)
    assert metric.heading_deg < -35


def test_the_distance_does_not_jump_on_the_inside_of_a_corner(atlas):
    walk = Walk(WORLD, DUSK, course=STRAIGHT_ON, along_m=np.arange(3, 13.5, 0.24), offset_m=1.2)
    assert track(atlas, walk)[-1].metric.distance_m == pytest.approx(walk.along_m[-1], abs=0.4)


@pytest.mark.parametrize("has_depth", [True, False])
def test_turning_round_shows_in_the_heading(atlas, has_depth):
    walk = Walk(
        WORLD,
        replace(DUSK, depth=has_depth),
        along_m=np.minimum(np.arange(50) * 0.24, 7),
        glance_deg=lambda time_s: np.clip(60 * (time_s - 6.6), 0, 180),
    )
    assert abs(track(atlas, walk)[-1].metric.heading_deg) > 160


def test_a_further_appearance_still_gives_fixes(atlas, tmp_path, models):
    path = Path(shutil.copy(atlas.sources[0].reader.path, tmp_path))
    walk = Walk(WORLD, DUSK, along_m=np.arange(0, 9, 0.24))
    with RouteWriter(path) as writer:
        dusk = writer.add_appearance("dusk", searched=True)
        for frame in list(walk)[::2]:
            add_view(writer, models, dusk, frame.index, frame.time_s, frame.view)
    with Atlas.open([path], models) as both:
        position = track(both, walk)[-1]
        assert both.appearance[position.support[0].entry] == dusk
    assert position.metric.uncertainty_m < 0.12


def test_a_camera_of_unknown_lens_gets_no_metres(atlas):
    walk = Walk(WORLD, DUSK, along_m=np.arange(0, 7, 0.24))
    positions = track(
        atlas, spoilt(walk, lambda view: replace(view, depth_m=None, intrinsics=None))
    )
    assert positions[-1].state is State.CONFIRMED
    assert not any(position.metric for position in positions)


def test_real_frames_left_out_of_a_route_are_located(tmp_path, models, shared):
    folder = shared / "data/tum_fr1_desk"
    keyframes, walk = depth.left_out(folder, tmp_path / "even.route", models)
    errors = depth.errors_from_route(keyframes, walk, depth.true_poses(folder))
    assert len(walk) > 80
    assert (np.median(errors, axis=0) < (0.05, 2)).all()
