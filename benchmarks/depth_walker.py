"""A drifting walker who acts only on the announcements, on seeded simulated routes.

python -m benchmarks.depth_walker FIRST_SEED COUNT [--record-fps N]
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from intoer_nav.guidance.kinds import Kind
from intoer_nav.guidance.settings import Settings
from intoer_nav.guidance.turns import CALL
from intoer_nav.network.atlas import Atlas
from intoer_nav.simulation import Course, Walk, World
from intoer_nav.simulation.course import direction
from intoer_nav.simulation.trial import (
    FPS,
    LANE_WIDTH_M,
    Moment,
    first_visit,
    guide_walker,
    record_walk,
)
from intoer_nav.simulation.walker import TURN, meant_deg
from intoer_nav.vision.features import Models
from intoer_nav.vision.loading import load_models

ARRIVED_WITHIN_M = 3.0


@dataclass(frozen=True)
class Outcome:
    course: Course
    arrived: bool
    call_errors_m: list[float]  # positive is late
    wrong_side: int
    uncalled: int  # turns of the course, whether or not the walker reached them
    kinds: Counter[str]
    route_bytes: int


def trial(seed: int, models: Models, record_fps: float = FPS) -> Outcome:
    world = World(Course.seeded(seed), seed, width_m=LANE_WIDTH_M)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trial.route")
        record_walk(path, Walk(world, first_visit(seed), fps=record_fps), models)
        with Atlas.open([path], models) as atlas:
            moments = list(guide_walker(world, atlas, Settings(steering=True), seed))
        return scored(world.course, moments, path.stat().st_size)


def scored(course: Course, moments: Sequence[Moment], route_bytes: int) -> Outcome:
    """A call belongs to the nearest true corner, and is due on a line just before it."""
    corners_xy, errors_m, wrong_side, called = course.corners_xy[1:-1], [], 0, set()
    for moment in moments:
        for said in moment.said:
            if said.kind in (Kind.TURN, Kind.MAYBE_TURN):
                corner = int(np.linalg.norm(corners_xy - moment.xy, axis=1).argmin())
                past_m = (moment.xy - corners_xy[corner]) @ direction(course.headings_deg[corner])
                errors_m.append(float(past_m + CALL.metres))
                words = TURN.search(said.text)
                wrong_side += words is None or meant_deg(words) * course.turns_deg[corner] < 0
                called.add(corner)
    kinds = Counter(said.kind for moment in moments for said in moment.said)
    left_m = np.linalg.norm(moments[-1].xy - course.corners_xy[-1])
    arrived = bool(kinds[Kind.ARRIVED] and left_m < ARRIVED_WITHIN_M)
    uncalled = len(corners_xy) - len(called)
    return Outcome(course, arrived, errors_m, wrong_side, uncalled, kinds, route_bytes)


def main() -> None:
    parser = argparse.ArgumentParser(description="Guides a simulated walker along seeded routes.")
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--record-fps", type=float, default=FPS)
    arguments, models, outcomes = parser.parse_args(), load_models(), []
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.count):
        outcome = trial(seed, models, arguments.record_fps)
        outcomes.append(outcome)
        print(
            f"Seed {seed}, {outcome.course.length_m:.0f} m:",
            "arrived." if outcome.arrived else "did not arrive.",
            f"Calls late by {np.round(outcome.call_errors_m, 1).tolist()} m;",
            f"{outcome.uncalled} turns not called.",
            flush=True,
        )
    _summarise(outcomes)


def _summarise(outcomes: Sequence[Outcome]) -> None:
    errors_m = np.abs(np.concatenate([outcome.call_errors_m for outcome in outcomes]))
    length_m = sum(outcome.course.length_m for outcome in outcomes)
    print(f"Arrived: {sum(o.arrived for o in outcomes)} of {len(outcomes)}, over {length_m:.0f} m.")
    print(f"Turn calls: {len(errors_m)}. To the wrong side: {sum(o.wrong_side for o in outcomes)}.")
    print(f"Within 1 m: {(errors_m <= 1).sum()}. Median error: {np.median(errors_m):.2f} m.")
    print(f"Turns not called: {sum(outcome.uncalled for outcome in outcomes)}.")
    print(f"Route files: {sum(o.route_bytes for o in outcomes) / length_m / 1e3:.0f} MB a km.")
    print("Said:", dict(sum((outcome.kinds for outcome in outcomes), Counter())))


if __name__ == "__main__":
    main()
