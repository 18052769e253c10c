"""The whole product in a closed loop: record a simulated route, then guide a walker along it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from intoer_nav.frame import Frame
from intoer_nav.guidance.announcement import Announcement
from intoer_nav.guidance.settings import Settings
from intoer_nav.navigator import Navigator
from intoer_nav.network.atlas import Atlas
from intoer_nav.recording.recorder import Recorder
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.route import Route
from intoer_nav.routes.store.writer import new_route
from intoer_nav.simulation import Camera, Conditions, Course, Walk, World
from intoer_nav.simulation.walker import Walker
from intoer_nav.speech.timer import Timer
from intoer_nav.tracking.position import Position, State
from intoer_nav.vision.features import Models

FPS = 5.0
LANE_WIDTH_M = 6.0  # wide enough that walls cannot stand in for steering
PATIENCE_S_M, PATIENCE_S = 2.0, 30.0  # a walker gives up after this long in all,
LOST_PATIENCE_S = 45.0  # or after this long without a position


@dataclass(frozen=True, eq=False)
class Moment:
    time_s: float
    xy: np.ndarray  # where the walker truly is
    position: Position
    said: tuple[Announcement, ...]  # begun since the moment before
    heard: tuple[Announcement, ...]  # to their last word, which is when the walker takes them in


def first_visit(seed: int) -> Conditions:
    pitch_deg = np.random.default_rng([seed, 2]).uniform(6, 20)
    return Conditions(seed=2 * seed, pitch_deg=pitch_deg, blurred=0.08, passers_by=3)


def later_visit(seed: int) -> Conditions:
    """Another wearer, in other light."""
    rng = np.random.default_rng([seed, 3])
    return Conditions(
        seed=2 * seed + 1,
        light=rng.uniform(0.45, 0.9),
        shadows=rng.uniform(0.2, 0.35),
        height_m=rng.uniform(1.2, 1.5),
        pitch_deg=rng.uniform(6, 20),
        sway_deg=2.0,
        blurred=0.1,
        passers_by=4,
    )


def record_walk(
    path: Path, walk: Walk, models: Models, marks: Sequence[tuple[float, Mark]] = ()
) -> Route:
    """Each mark is put at its distance along the course."""
    placed = [replace(mark, frame=walk.index_at(along_m)) for along_m, mark in marks]
    with new_route(path) as writer:
        recorder = Recorder(writer, models)
        for frame in walk:
            here = [writer.save_mark(mark) for mark in placed if mark.frame == frame.index]
            recorder.add(frame, marked=bool(here))
        return recorder.finish()


def guide_walker(
    world: World,
    atlas: Atlas,
    settings: Settings,
    seed: int,
    course: Course | None = None,
    to: str | None = None,
) -> Iterator[Moment]:
    """From the start of `course`, until the walker is told that they have arrived, or gives up."""
    course = course or world.course
    navigator, walker = (
        Navigator(atlas, settings, Timer(settings, atlas.files)),
        Walker(world, seed, course),
    )
    speaking: Announcement | None = None
    camera, placed_s = Camera(world, later_visit(seed)), 0.0
    for index in range(round(FPS * (PATIENCE_S + PATIENCE_S_M * course.length_m))):
        stance, time_s = walker.stance, walker.time_s
        asked = navigator.handle(navigator.destination(to, time_s)).said if to and not index else ()
        step = navigator.handle(Frame(index, time_s, partial(camera.view, stance, time_s)))
        heard = []
        for said in (*asked, *step.said, None):
            if speaking and speaking.end_s <= (said.start_s if said else time_s):
                heard.append(speaking)
                walker.hear(speaking.text, speaking.end_s)
                speaking = None
            speaking = said or speaking
        yield Moment(time_s, stance.xy, step.position, asked + step.said, tuple(heard))
        if step.position.state is State.CONFIRMED:
            placed_s = time_s
        if walker.has_stopped or time_s - placed_s > LOST_PATIENCE_S:
            return
        walker.step(1 / FPS)
