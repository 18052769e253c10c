from dataclasses import replace

import numpy as np
import pytest

from intoer_nav.odometry.ground import down_in
from intoer_nav.odometry.odometry import Odometry
from intoer_nav.odometry.pose import difference
from intoer_nav.simulation import Conditions, Course, Walk, World

WORLD = World(Course([8, 6], [90]), seed=3)


def track(walk, spoil=lambda index, view: view):
    odometry = Odometry()
    return [odometry.update(spoil(frame.index, frame.view), frame.time_s) for frame in walk]


def error(walk, poses):
    return difference(walk.pose(0) @ poses[-1].origin_t_camera, walk.pose(len(walk) - 1))


def test_it_follows_a_turn_through_blur_and_passers_by():
    walk = Walk(WORLD, Conditions(blurred=0.15, passers_by=15))
    poses = track(walk)
    metres, degrees = error(walk, poses)
    assert poses[-1].segment == 0 and metres < 0.25 and degrees < 2


def test_standing_still_adds_no_drift():
    walk = Walk(WORLD, along_m=[2.0] * 40)
    assert error(walk, track(walk))[0] < 0.005


@pytest.mark.parametrize(("hidden", "segment"), [(3, 0), (15, 1)])
def test_only_a_short_gap_is_measured_across(hidden, segment):
    walk = Walk(WORLD, along_m=np.arange(30) * 0.2)

    def covered(index, view):
        return replace(view, image=view.image * 0) if 5 <= index < 5 + hidden else view

    poses = track(walk, covered)
    assert poses[5 : 5 + hidden] == [None] * hidden
    assert poses[-1].segment == segment


def test_parallax_keeps_the_scale_for_a_few_metres_only():
    walk = Walk(World(Course([20]), seed=3))
    poses = track(walk, lambda i, view: replace(view, depth_m=view.depth_m * (i < 8)))
    assert difference(walk.pose(0) @ poses[20].origin_t_camera, walk.pose(20))[0] < 0.15
    assert poses[-1] is None


@pytest.mark.parametrize("pitch_deg", [8, 25, 50])
def test_the_ground_shows_which_way_is_down(pitch_deg):
    walk = Walk(WORLD, Conditions(pitch_deg=pitch_deg, sway_deg=3), offset_m=1.0)
    assert down_in(walk.frame(9).view) @ -walk.pose(9)[2, :3] > np.cos(np.radians(2))


def test_a_wall_is_not_taken_for_the_ground_and_an_imu_needs_neither():
    def facing_wall(imu):
        return Walk(WORLD, Conditions(imu=imu), offset_m=1.0, glance_deg=lambda _: 90).frame(3).view

    assert down_in(facing_wall(imu=False)) is None
    assert down_in(facing_wall(imu=True))[1] > 0.9
