from dataclasses import replace

import numpy as np
import pytest

from intoer_nav.frame import Frame, View
from intoer_nav.lane.things import Side
from intoer_nav.lane.watch import LaneWatch
from intoer_nav.simulation import Block, Course, Walk, World
from tests.support.lane import (
    AT_M,
    KERB_DOWN,
    SIGN,
    WORN,
    edited,
    flight,
    kinds_found,
    steps_of,
    texts,
    walk_to,
)

THINGS = {
    "sign": ("overhead", [SIGN], ()),
    "tailgate": ("overhead", [Block(AT_M, (-1, 1), (1.05, 1.2), 1.5)], ()),
    "pole": ("obstacle", [Block(AT_M, (0, 0.1), (0, 3))], ()),
    "sign on a post": (
        "obstacle",
        [Block(AT_M, (0, 0.1), (0, 2)), Block(AT_M, (-0.2, 0.3), (1.4, 2))],
        (),
    ),
    "table": ("obstacle", [Block(AT_M, (-1, 1), (0.68, 0.74), 1.0)], ()),
    "kerb down": ("step_down", [], KERB_DOWN),
    "stairs down": ("step_down", [], flight(-0.17)),
    "kerb up": ("step_up", [], [(AT_M, 0.13)]),
    "stairs up": ("step_up", [], flight(0.17)),
}


@pytest.mark.parametrize("imu", [False, True])
@pytest.mark.parametrize("name", THINGS)
def test_each_thing_is_found_in_time_and_where_it_is(name, imu):
    kind, blocks, steps_m = THINGS[name]
    walk = walk_to(*blocks, steps=steps_m, imu=imu)
    steps = steps_of(walk)
    found = [(AT_M - m, step.ahead[0]) for m, step in zip(walk.along_m, steps) if step.ahead]
    assert found[0][0] > 2.4 and found[-1][0] < 1
    assert {thing.kind for _, thing in found} == {kind}
    assert all(thing.distance_m == pytest.approx(away_m, abs=0.3) for away_m, thing in found)
    assert len(texts(steps)) == (kind in ("overhead", "step_down"))


def test_the_free_side_is_one_that_was_seen_to_be_free():
    def side(*blocks):
        return next(step.ahead[0].free_side for step in steps_of(walk_to(*blocks)) if step.ahead)

    assert side(SIGN) is Side.LEFT
    assert side(Block(AT_M, (-1.2, 0.1), (0, 1))) is Side.RIGHT
    assert side(SIGN, Block(AT_M, (-0.8, -0.6), (0, 1))) is None


def test_ramps_and_doorways_are_nothing():
    door = [
        Block(3, x, z) for x, z in (((-2, -0.5), (0, 3)), ((0.5, 2), (0, 3)), ((-1, 1), (2.05, 3)))
    ]
    world = World(Course([13, 13], [45], rises_m=[0.33, -0.33]), 2, blocks=door)
    steps = steps_of(Walk(world, WORN, along_m=np.arange(0, 24, 0.24)))
    assert not kinds_found(steps)


@pytest.mark.parametrize("seems", [0.0, 2.0], ids=["no depth", "a reflection"])
def test_a_puddle_is_no_drop(seems):
    walk = walk_to()

    def wet(index, view):
        depth_m, lens, pose = view.wide.depth_m, view.wide.intrinsics, walk.pose(index)
        v, u = np.indices(depth_m.shape)
        rays = np.dstack([(u - lens.cx) / lens.fx, (v - lens.cy) / lens.fy, np.ones(u.shape)])
        x, y, _ = (rays * depth_m[..., None] @ pose[:3, :3].T + pose[:3, 3]).transpose(2, 0, 1)
        factor = np.where(np.hypot(x, y - AT_M) < 0.6, seems, 1).astype(np.float32)
        return replace(view, wide=replace(view.wide, depth_m=depth_m * factor))

    assert not kinds_found(steps_of(edited(walk, wet)))


@pytest.mark.parametrize("start_m", [0, AT_M - 0.3], ids=["walked up to", "switched on at"])
def test_a_table_is_not_taken_for_the_ground(start_m):
    along_m = [*np.arange(start_m, AT_M - 0.3, 0.24), *[AT_M - 0.3] * 80]
    table = Block(AT_M, (-2.2, 2.2), (0.0, 0.72), 2.0)
    assert kinds_found(steps_of(walk_to(table, along_m=along_m))) <= {"obstacle"}


def test_a_bed_is_not_taken_for_the_ground():
    along_m = [*np.arange(0, AT_M - 0.3, 0.24), *[AT_M - 0.3] * 80]
    bed = Block(AT_M, (-2.2, 2.2), (0.0, 0.45), 2.0)
    assert "step_down" not in kinds_found(steps_of(walk_to(bed, along_m=along_m)))


def test_a_camera_that_is_moved_learns_its_new_height():
    high, low = (
        walk_to(height_m=1.5),
        walk_to(steps=KERB_DOWN, height_m=1.0, along_m=np.arange(-2, 5, 0.24)),
    )
    views = [frame.view for frame in (*list(high)[:10], *low)]
    assert texts(steps_of(Frame.of(n, n / 5, view) for n, view in enumerate(views))) == [
        "Step down ahead."
    ]


def test_the_lane_follows_the_way_and_not_a_glance():
    def glance_deg(time_s):
        return np.interp(time_s, (1.2, 1.8), (0, 25))

    beside = Block(AT_M, (0.8, 2.2), (1.5, 2))
    assert not kinds_found(steps_of(walk_to(beside, glance_deg=glance_deg)))
    ahead = Block(AT_M, (-0.4, 0.2), (1.5, 2))
    assert kinds_found(steps_of(walk_to(ahead, glance_deg=glance_deg))) == {"overhead"}


def test_the_whole_field_of_view_finds_what_the_picture_leaves_out():
    sign = Block(AT_M, (-1, 1), (1.7, 2.2))
    assert kinds_found(steps_of(walk_to(sign, pitch_deg=18))) == {"overhead"}
    assert not kinds_found(steps_of(walk_to(sign, pitch_deg=18, wide_depth=False)))


def test_passers_by_are_obstacles_and_no_more():
    walk = Walk(World(Course([30]), 3), replace(WORN, passers_by=40))
    assert kinds_found(steps_of(walk)) == {"obstacle"}


def test_without_depth_no_frame_is_decoded():
    watch, view = LaneWatch(), View(np.zeros((48, 64, 3), np.uint8))
    frames = [Frame.of(n, n / 5, view) for n in range(50)]
    assert frames[0].view is view
    for frame in frames:
        watch.update(frame)
    assert not any(frame.is_decoded for frame in frames[1:])
    assert not watch.outlook(10).depth_failed


@pytest.mark.parametrize("shape", [(1, 1), (3, 200), (48, 64)])
@pytest.mark.parametrize("odd", [np.nan, np.inf, -1.0, 1e30])
def test_odd_depth_finds_no_step(shape, odd):
    view, rng = walk_to().frame(0).view, np.random.default_rng(0)
    depths_m = rng.uniform(0, 8, (8, *shape)).astype(np.float32)
    depths_m[rng.random(depths_m.shape) < 0.3] = odd
    views = [replace(view, depth_m=depth_m, wide=None) for depth_m in depths_m]
    assert kinds_found(steps_of(Frame.of(n, n / 5, v) for n, v in enumerate(views))) <= {"obstacle"}


def test_somebody_whose_trousers_give_no_depth_is_no_overhang():
    trunk, legs = (Block(AT_M, (-0.1, 0.4), above_m) for above_m in ((0.9, 1.7), (0, 0.9)))
    without_legs = walk_to(trunk)

    def in_black(index, view):
        depth_m, behind_m = view.wide.depth_m, without_legs.frame(index).view.wide.depth_m
        return replace(view, wide=replace(view.wide, depth_m=depth_m * (depth_m == behind_m)))

    assert kinds_found(steps_of(without_legs)) == {"overhead"}
    assert kinds_found(steps_of(edited(walk_to(trunk, legs), in_black))) == {"obstacle"}
