"""Walkers who choose a destination in a recorded neighbourhood, and act only on what they hear.

python -m benchmarks.network_walker FIRST_SEED NEIGHBOURHOODS WALKS_IN_EACH [--no-steering]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.depth_walker import Outcome, scored, summarise, warning_times_s
from intoer_nav.guidance.settings import Settings
from intoer_nav.joining.assembly import open_network
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.simulation import Course, Walk
from intoer_nav.simulation.neighbourhood import Corner, Neighbourhood
from intoer_nav.simulation.trial import LANE_WIDTH_M, first_visit, guide_walker, record_walk
from intoer_nav.vision.features import Models
from intoer_nav.vision.loading import load_models

ON_IT_M, APART_M = 0.5, 6.0

Hazards = list[tuple[np.ndarray, Mark]]


def name_of(corner: Corner) -> str:
    return "house {} {}".format(*corner)


def record_all(
    streets: Neighbourhood, seed: int, folder: Path, models: Models, fps: float
) -> Hazards:
    """Each route marks its own end, and up to two hazards that no other route marks."""
    rng, hazards = np.random.default_rng([seed, 6]), Hazards()
    for number, way in enumerate(streets.ways):
        course = streets.course(way)
        marks = [(course.length_m, Mark(0, name_of(way[-1])))]
        for along_m in rng.uniform(12, course.length_m - 3, 2):
            if all(np.linalg.norm(xy - course.xy_at(along_m)) > APART_M for xy, _ in hazards):
                mark = Mark(0, hazard=(Hazard.KERB, Hazard.STEPS)[len(hazards) % 2])
                hazards.append((course.xy_at(along_m), mark))
                marks.append((along_m, mark))
        walk = Walk(streets.world, first_visit(10 * seed + number), course=course, fps=fps)
        record_walk(folder / f"{number}.route", walk, models, marks)
    return hazards


def trial(
    streets: Neighbourhood, atlas: Atlas, hazards: Hazards, settings: Settings, seed: int
) -> Outcome:
    """It is scored against whichever true way to the destination the walker kept closest to."""
    rng = np.random.default_rng([seed, 7])
    ways = list(streets.ways_on(streets.ways[rng.integers(len(streets.ways))][:2]))
    ends = sorted({way[-1] for way in ways})
    end = ends[rng.integers(len(ends))]
    courses = [streets.course(way) for way in ways if way[-1] == end]
    moments = list(guide_walker(streets.world, atlas, settings, seed, courses[0], name_of(end)))
    course = min(courses, key=lambda c: sum(_off_m(c, moment.xy) for moment in moments[::5]))
    passed = [(course.locate(xy)[0], mark) for xy, mark in hazards if _off_m(course, xy) < ON_IT_M]
    passed.sort(key=lambda hazard: hazard[0])
    return scored(course, moments, 0, warning_times_s(course, moments, passed))


def _off_m(course: Course, xy: np.ndarray) -> float:
    return float(np.linalg.norm(course.xy_at(course.locate(xy)[0]) - xy))


def main() -> None:
    parser = argparse.ArgumentParser(description="Guides simulated walkers to chosen places.")
    for name in ("first_seed", "neighbourhoods", "walks_in_each"):
        parser.add_argument(name, type=int)
    parser.add_argument("--record-fps", type=float, default=15)
    parser.add_argument("--no-steering", action="store_true")
    given, models, outcomes = parser.parse_args(), load_models(), []
    settings = Settings(steering=not given.no_steering)
    for seed in range(given.first_seed, given.first_seed + given.neighbourhoods):
        streets = Neighbourhood(seed, LANE_WIDTH_M)
        with tempfile.TemporaryDirectory() as folder:
            hazards = record_all(streets, seed, Path(folder), models, given.record_fps)
            with open_network(sorted(Path(folder).iterdir()), models) as atlas:
                for walker in range(1000 * seed, 1000 * seed + given.walks_in_each):
                    outcomes.append(trial(streets, atlas, hazards, settings, walker))
                    print(f"Walker {walker}, {outcomes[-1]}", flush=True)
    summarise(outcomes)


if __name__ == "__main__":
    main()
