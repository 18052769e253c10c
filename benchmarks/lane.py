"""The lane in the simulated world: false warnings, warnings in time, and CPU time.

python -m benchmarks.lane FIRST_SEED [--km N] [--approaches N] [--depth-range M] [--speed M_S]
"""

import argparse
import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from intoer_nav.guidance.announcement import Announcement
from intoer_nav.guidance.kinds import Kind
from intoer_nav.guidance.settings import Settings
from intoer_nav.lane.watch import LaneWatch
from intoer_nav.navigator import Navigator
from intoer_nav.simulation import Block, Conditions, Course, Walk, World
from intoer_nav.speech.timer import Timer

WARNINGS = (Kind.OVERHEAD, Kind.STEP_DOWN)
AT_M = 9.0  # where the thing is that an approach leads to
STAIRS = [(AT_M + 0.28 * number, -0.17) for number in range(10)]
# What must be said, from how far at the least, and the steps and blocks that make the scene.
HAZARDS: dict[str, tuple[Kind, float, list[tuple[float, float]], list[Block]]] = {
    "sign": (Kind.OVERHEAD, 2.0, [], [Block(AT_M, (-0.1, 1.2), (1.55, 2.1))]),
    "branch": (Kind.OVERHEAD, 2.0, [], [Block(AT_M, (-2.0, 0.3), (1.6, 1.66))]),
    "tailgate": (Kind.OVERHEAD, 2.0, [], [Block(AT_M, (-1.0, 1.0), (1.1, 1.25), 1.5)]),
    "kerb": (Kind.STEP_DOWN, 1.7, [(AT_M, -0.12)], []),
    "platform": (Kind.STEP_DOWN, 2.0, [(AT_M, -1.0), (AT_M + 3, 1.0)], []),
    "stairs": (Kind.STEP_DOWN, 2.0, STAIRS, []),
}


def wearer(seed: int) -> Conditions:
    rng = np.random.default_rng([seed, 4])
    return Conditions(
        seed=seed,
        light=rng.uniform(0.45, 1),
        height_m=rng.uniform(1.15, 1.5),
        pitch_deg=rng.uniform(8, 18),
        sway_deg=2.0,
        blurred=0.1,
        depth_range_m=8.0,
        wide_depth=True,
        imu=bool(seed % 2),
    )


def glances(seed: int) -> Callable[[float], float]:
    """Up to 35 degrees aside for about two seconds, every ten."""
    angles_deg = np.random.default_rng([seed, 5]).uniform(-35, 35, 100)
    return lambda time_s: float(
        angles_deg[int(time_s / 10) % 100] * np.interp(time_s % 10, (7, 7.6, 9, 9.6), (0, 1, 1, 0))
    )


def harmless_blocks(course: Course, seed: int) -> Iterator[Block]:
    """Lintels and awnings above the head, and signs, bins and poles beside the way."""
    rng = np.random.default_rng([seed, 6])
    for along_m in np.arange(6, course.length_m, 9):
        left_m, right_m = np.sort(
            rng.choice([-1, 1]) * (rng.uniform(0.7, 1.2) + np.array([0, 0.6]))
        )
        choices = (
            Block(along_m, (-2.2, 2.2), (rng.uniform(2.1, 2.4), 2.8), 0.3),
            Block(along_m, (left_m, right_m), (1.5, 2.1)),
            Block(along_m, (left_m, right_m), (0, 1), 0.6),
            Block(along_m, (right_m - 0.3, right_m - 0.2), (0, 3)),
        )
        if np.abs(course.turns_m - along_m).min() > 2:
            yield choices[rng.integers(len(choices))]


def warnings_on(walk: Walk) -> Iterator[tuple[float, Announcement]]:
    """Each with how far along the walker is as it begins."""
    navigator = Navigator(None, Settings(), Timer(Settings()))
    for frame, along_m in zip(walk, walk.along_m):
        yield from (
            (along_m, said) for said in navigator.handle(frame).said if said.kind in WARNINGS
        )


def false_warnings(first_seed: int, km: float) -> None:
    walked_m, false = 0.0, Counter[str]()
    seeds = itertools.count(first_seed)
    while walked_m < 1000 * km:
        course = Course.seeded(seed := next(seeds))
        world = World(course, seed, blocks=list(harmless_blocks(course, seed)))
        walk = Walk(world, replace(wearer(seed), passers_by=8), glance_deg=glances(seed))
        for along_m, said in warnings_on(walk):
            print(f"Seed {seed}, at {along_m:.1f} m: {said.text}", flush=True)
            false[said.kind] += 1
        walked_m += course.length_m
    print(f"{false.total()} false warnings in {walked_m / 1000:.2f} km: {dict(false)}")


def approach(name: str, seed: int, range_m: float, speed_m_s: float) -> Walk:
    _, _, steps_m, blocks = HAZARDS[name]
    world = World(Course([AT_M + 8], steps_m=steps_m), seed, blocks=blocks)
    along_m = np.arange(2 + seed % 5 / 20, AT_M - 0.5, speed_m_s / 5)
    return Walk(world, replace(wearer(seed), depth_range_m=range_m), along_m=along_m)


def true_warnings(first_seed: int, count: int, range_m: float, speed_m_s: float) -> None:
    for name, (kind, in_time_m, _, _) in HAZARDS.items():
        walks = (
            approach(name, seed, range_m, speed_m_s)
            for seed in range(first_seed, first_seed + count)
        )
        heard = [[AT_M - m for m, said in warnings_on(walk) if said.kind == kind] for walk in walks]
        first_m = np.array([max(away_m, default=0) for away_m in heard])
        print(
            f"{name}: {(first_m >= in_time_m).sum()} of {count} in time,"
            f" {(first_m == 0).sum()} missed,"
            f" {sum(len(away_m) > 1 for away_m in heard)} repeated;"
            f" median {np.median(first_m):.1f} m, least {first_m.min():.1f} m"
        )


def cost(seed: int) -> None:
    course = Course.seeded(seed)
    world = World(course, seed, blocks=list(harmless_blocks(course, seed)))
    conditions = replace(wearer(seed), passers_by=8, size_px=(480, 270))
    watch, costs_ms = LaneWatch(), []
    for frame in itertools.islice(Walk(world, conditions), 300):
        assert frame.view.wide  # drawn before the clock starts
        start_s = time.process_time()
        watch.update(frame)
        costs_ms.append(1000 * (time.process_time() - start_s))
    print(f"A look: {np.mean(costs_ms):.2f} ms, and 95% within {np.percentile(costs_ms, 95):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("--km", type=float, default=5.0)
    parser.add_argument("--approaches", type=int, default=20)
    parser.add_argument("--depth-range", type=float, default=8.0, help="on the approaches")
    parser.add_argument("--speed", type=float, default=1.2, help="on the approaches")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    cost(given.first_seed)
    true_warnings(given.first_seed, given.approaches, given.depth_range, given.speed)
    false_warnings(given.first_seed, given.km)


if __name__ == "__main__":
    main()
