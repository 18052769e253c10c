import numpy as np
import pytest

from intoer_nav.odometry.landmarks import UNKNOWN_INVERSE_DEPTH, UNKNOWN_SD, Landmarks
from intoer_nav.odometry.pose import difference, rigid, solve_pose
from intoer_nav.odometry.pose_chain import WINDOW, PoseChain

NOISE = 0.003
TRUE = rigid(np.array([0.03, -0.2, 0.05]), np.array([0.6, 0.05, 0.4]))


def scene(range_m):
    """Points 2 to 15 m away, with depth for those in range, and their directions from TRUE."""
    rng = np.random.default_rng(0)
    rays = np.column_stack([rng.uniform(-0.6, 0.6, (150, 2)), np.ones(150)])
    depth_m = rng.uniform(2, 15, 150)
    x, y, z = ((rays * depth_m[:, None] - TRUE[:3, 3]) @ TRUE[:3, :3]).T
    seen = (x + 1j * y) / z + rng.normal(0, NOISE / 2, (150, 2)) @ (1, 1j)
    known = depth_m < range_m
    inverse_depth, sd = (
        np.where(known, 1 / depth_m, UNKNOWN_INVERSE_DEPTH),
        np.where(known, 0.006, UNKNOWN_SD),
    )
    return Landmarks(np.zeros((150, 3)), rays, inverse_depth, sd), seen, depth_m


def test_few_near_points_and_many_wrong_matches_give_the_pose():
    landmarks, seen, _ = scene(range_m=4)
    seen[:50] = seen[:50][::-1].copy()
    fit = solve_pose(landmarks, seen, NOISE)
    metres, degrees = difference(fit.world_t_camera, TRUE)
    assert fit.has_scale and metres < 0.02 and degrees < 0.2
    assert 95 <= len(fit.inliers) <= 105


def test_without_depth_only_the_rotation_is_claimed():
    landmarks, seen, _ = scene(range_m=0)
    guess = TRUE @ rigid(np.array([0, 0.02, 0]), np.array([0, 0, 0.05]))
    fit = solve_pose(landmarks, seen, NOISE, guess)
    assert not fit.has_scale
    assert difference(fit.world_t_camera, TRUE)[1] < 0.5


def test_unrelated_points_give_no_pose():
    landmarks, seen, _ = scene(range_m=20)
    assert solve_pose(landmarks, np.roll(seen, 1), NOISE) is None


def test_a_second_view_gives_depth_beyond_the_range():
    landmarks, seen, depth_m = scene(range_m=0)
    found = landmarks.triangulated(np.arange(150), seen, NOISE, TRUE)
    assert found.measured.mean() > 0.8
    assert (found.inverse_depth * depth_m)[found.measured] == pytest.approx(1, abs=0.15)


def drifted_circle(steps, laps=1):
    step = rigid(np.array([0, 2 * np.pi / steps, 0]), np.array([0, 0, 0.3]))
    drift, chain = rigid(np.array([0, 0.002, 0]), np.array([0.002, 0, 0])), PoseChain()
    chain.extend(np.eye(4), measured=False)
    for _ in range(steps * laps):
        chain.extend(step @ drift, measured=True)
    return chain, step


@pytest.mark.parametrize("laps", [1, WINDOW // 40 + 1])
def test_a_revisit_spreads_the_drift_round_the_loop(laps):
    chain, step = drifted_circle(40, laps)
    start = 40 * (laps - 1)

    def error_m(after):
        true = chain.poses[start] @ np.linalg.matrix_power(step, after)
        return difference(chain.poses[start + after], true)[0]

    before_m = error_m(20), error_m(40)
    assert chain.revisit(start, np.eye(4))
    assert error_m(20) < before_m[0] / 2 and error_m(40) < before_m[1] / 5


def test_a_revisit_that_drift_cannot_explain_is_refused():
    chain, _ = drifted_circle(40)
    before = np.array(chain.poses)
    assert not chain.revisit(0, rigid(np.zeros(3), np.array([3.0, 0, 0])))
    assert (np.array(chain.poses) == before).all()
