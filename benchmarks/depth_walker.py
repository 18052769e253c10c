"""A drifting walker who acts only on the announcements, on seeded simulated routes.

python -m benchmarks.depth_walker FIRST_SEED COUNT [--record-fps N] [--no-steering] [--rate WPM]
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
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.routes.route import WALKING_PACE_M_S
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
from intoer_nav.simulation.walker import REACTION_S, TURN, meant_deg
from intoer_nav.vision.features import Models
from intoer_nav.vision.loading import load_models

ARRIVED_WITHIN_M = 3.0
STEERED = Settings(steering=True)
WARNINGS = (Kind.HAZARD_AHEAD, Kind.HAZARD, Kind.MAYBE_HAZARD)
NOTE = "the rail is on the right, and it ends before the last step"
FURTHEST_WARNING_M = 20.0


@dataclass(frozen=True)
class Outcome:
    course: Course
    arrived: bool
    call_errors_m: list[float]  # positive is late
    wrong_side: int
    uncalled: int  # turns of the course, whether or not the walker reached them
    kinds: Counter[str]
    route_bytes: int
    warnings_s: list[float]  # for each hazard reached, how long before that its warning had ended

    def __str__(self) -> str:
        return (
            f"{self.course.length_m:.0f} m: {'arrived' if self.arrived else 'did not arrive'}."
            f" Calls late by {np.round(self.call_errors_m, 1).tolist()} m;"
            f" {self.uncalled} turns not called, {self.wrong_side} to the wrong side."
            f" Warned {np.round(self.warnings_s, 1).tolist()} s ahead."
        )


def hazards_on(course: Course, seed: int) -> list[tuple[float, Mark]]:
    """About one in 20 metres, some with a note, and some close behind another."""
    rng, along_m = np.random.default_rng([seed, 4]), 12.0
    hazards: list[tuple[float, Mark]] = []
    while along_m < course.length_m - 3:
        hazard = (Hazard.KERB, Hazard.STEPS)[len(hazards) % 2]
        hazards.append((along_m, Mark(0, hazard=hazard, note=NOTE if rng.random() < 0.5 else None)))
        along_m += (
            rng.uniform(1.5, 6) if len(hazards) % 2 and rng.random() < 0.5 else rng.uniform(15, 35)
        )
    return hazards


def trial(
    seed: int, models: Models, record_fps: float = FPS, settings: Settings = STEERED
) -> Outcome:
    world = World(Course.seeded(seed), seed, width_m=LANE_WIDTH_M)
    hazards = hazards_on(world.course, seed)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trial.route")
        record_walk(path, Walk(world, first_visit(seed), fps=record_fps), models, hazards)
        with Atlas.open([path], models) as atlas:
            moments = list(guide_walker(world, atlas, settings, seed))
        warnings_s = warning_times_s(world.course, moments, hazards)
        return scored(world.course, moments, path.stat().st_size, warnings_s)


def warning_times_s(
    course: Course, moments: Sequence[Moment], hazards: Sequence[tuple[float, Mark]]
) -> list[float]:
    """By the truth, from warnings heard whole. Each serves one hazard; none gives -inf."""
    path_m = np.arange(0, course.length_m, 0.1)
    path_xy = np.array([course.xy_at(along_m) for along_m in path_m])
    walked_m = np.array([path_m[np.linalg.norm(path_xy - m.xy, axis=1).argmin()] for m in moments])
    times_s = []
    for number, (along_m, mark) in enumerate(hazards):
        if not (reached := np.flatnonzero(walked_m >= along_m)).size:
            break
        same_kind_m = [m for m, other in hazards[:number] if other.hazard is mark.hazard]
        from_m = max([along_m - FURTHEST_WARNING_M, *same_kind_m])
        ends_s = [
            said.end_s
            for moment, at_m in zip(moments, walked_m)
            for said in moment.heard
            if said.kind in WARNINGS and str(mark.hazard) in said.text.lower() and at_m > from_m
        ]
        times_s.append(moments[reached[0]].time_s - min(ends_s, default=np.inf))
    return times_s


def scored(
    course: Course, moments: Sequence[Moment], route_bytes: int, warnings_s: list[float]
) -> Outcome:
    """A call belongs to the nearest true corner, and should end a reaction time before it."""
    corners_xy, errors_m, wrong_side, called = course.corners_xy[1:-1], [], 0, set()
    for moment in moments:
        for said in moment.heard:
            if said.kind in (Kind.TURN, Kind.MAYBE_TURN) and not len(corners_xy):
                wrong_side += 1
            elif said.kind in (Kind.TURN, Kind.MAYBE_TURN):
                corner = int(np.linalg.norm(corners_xy - moment.xy, axis=1).argmin())
                past_m = (moment.xy - corners_xy[corner]) @ direction(course.headings_deg[corner])
                errors_m.append(float(past_m + REACTION_S * WALKING_PACE_M_S))
                words = TURN.search(said.text)
                wrong_side += words is None or meant_deg(words) * course.turns_deg[corner] < 0
                called.add(corner)
    kinds = Counter(said.kind for moment in moments for said in moment.said)
    left_m = np.linalg.norm(moments[-1].xy - course.corners_xy[-1])
    arrived = bool(kinds[Kind.ARRIVED] and left_m < ARRIVED_WITHIN_M)
    uncalled = len(corners_xy) - len(called)
    return Outcome(course, arrived, errors_m, wrong_side, uncalled, kinds, route_bytes, warnings_s)


def main() -> None:
    parser = argparse.ArgumentParser(description="Guides a simulated walker along seeded routes.")
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--record-fps", type=float, default=FPS)
    parser.add_argument("--no-steering", action="store_true")
    parser.add_argument("--rate", type=int, default=STEERED.speech_rate_wpm)
    arguments, models, outcomes = parser.parse_args(), load_models(), []
    settings = Settings(steering=not arguments.no_steering, speech_rate_wpm=arguments.rate)
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.count):
        outcome = trial(seed, models, arguments.record_fps, settings)
        outcomes.append(outcome)
        print(f"Seed {seed}, {outcome}", flush=True)
    summarise(outcomes)
    length_m = sum(outcome.course.length_m for outcome in outcomes)
    print(f"Route files: {sum(o.route_bytes for o in outcomes) / length_m / 1e3:.0f} MB a km.")


def summarise(outcomes: Sequence[Outcome]) -> None:
    errors_m = np.abs(np.concatenate([outcome.call_errors_m for outcome in outcomes]))
    length_m = sum(outcome.course.length_m for outcome in outcomes)
    print(f"Arrived: {sum(o.arrived for o in outcomes)} of {len(outcomes)}, over {length_m:.0f} m.")
    print(f"Turn calls: {len(errors_m)}. To the wrong side: {sum(o.wrong_side for o in outcomes)}.")
    print(f"Within 1 m: {(errors_m <= 1).sum()}. Median error: {np.median(errors_m):.2f} m.")
    print(f"Turns not called: {sum(outcome.uncalled for outcome in outcomes)}.")
    warnings_s = np.concatenate([outcome.warnings_s for outcome in outcomes])
    print(f"Hazards reached: {len(warnings_s)}. Heard in time: {(warnings_s >= 0).sum()}.")
    print(f"Time to react: median {np.median(warnings_s):.1f} s, least {warnings_s.min():.1f} s.")
    print("Said:", dict(sum((outcome.kinds for outcome in outcomes), Counter())))


if __name__ == "__main__":
    main()
