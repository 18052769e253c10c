import numpy as np
import pytest

from intoer_nav.odometry.landmarks import directions_of, rays_of
from intoer_nav.simulation import Conditions, Course, Walk, World
from intoer_nav.simulation.walker import Walker

STREET = Course([16, 12], [90], rises_m=[0.5])


def image(world, conditions=None):
    return Walk(world, conditions).frame(5).view.image.astype(int)


@pytest.mark.parametrize("seed", range(12))
def test_seeded_courses_have_the_stated_size(seed):
    course = Course.seeded(seed)
    assert 50 <= course.length_m <= 200
    assert 3 <= len(course.turns_deg) <= 8


def test_a_seed_fixes_every_pixel():
    busy = Conditions(seed=4, passers_by=20, blurred=0.5)
    assert (image(World(STREET, 1), busy) == image(World(STREET, 1), busy)).all()


def test_look_alike_worlds_differ_only_a_little():
    first, twin, other = (image(World(STREET, s, signs=n)) for s, n in ((1, 0), (1, 1), (2, 0)))
    assert 0 < (first != twin).mean() < 0.05
    assert (first != other).mean() > 0.7


def test_depth_and_pose_put_the_ground_on_the_ramp():
    world = World(STREET, 1)
    walk = Walk(world)
    view, pose = walk.frame(20).view, walk.pose(20)
    rows, columns = np.nonzero(view.depth_m[:, 150:270])
    pixels = np.column_stack([columns + 150, rows])[::50]
    points = rays_of(directions_of(pixels, view.intrinsics)) * view.depth_m[*pixels.T[::-1], None]
    points = points @ pose[:3, :3].T + pose[:3, 3]
    above_m = [z - world.ground_height_m(np.array(xy)) for *xy, z in points]
    assert points[:, 2].min() > 0.08
    assert abs(np.mean(above_m)) < 0.01 and 0.003 < np.std(above_m) < 0.03
    assert view.depth_m.max() <= 4


def test_a_blank_stretch_has_no_texture():
    view = Walk(World(Course([40]), blank_m=[(0, 30)])).frame(10).view
    assert view.image[120:].mean(axis=2).std() < 3


def walked(text, steps):
    walker = Walker(World(course := Course([10])), 1, course)
    walker.hear(text, 0.0)
    for _ in range(steps):
        walker.step(0.2)
    return walker


@pytest.mark.parametrize(
    ("text", "turn_deg"),
    [
        ("Turn left.", -90),
        ("Turn slightly right.", 45),
        ("Bear right.", 15),
        ("In 6 metres, turn left.", 0),
    ],
)
def test_the_walker_turns_as_told(text, turn_deg):
    walker = walked(text, 11)
    before = walker.stance.xy
    walker.step(0.2)
    heading_deg = np.degrees(np.arctan2(*(walker.stance.xy - before)))
    assert heading_deg == pytest.approx(turn_deg, rel=0.3, abs=9)


def test_walls_stop_the_walker():
    x, y = walked("", 200).stance.xy
    assert abs(x) < 2.25 and 16 < y < 17
