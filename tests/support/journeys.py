"""Recording and walking in the simulated world without depth, so that pictures alone decide."""

from dataclasses import dataclass, replace

import numpy as np

from intoer_nav.frame import Frame
from intoer_nav.guidance.settings import Settings
from intoer_nav.joining.assembly import open_network
from intoer_nav.navigator import Navigator
from intoer_nav.recording.recorder import Recorder
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.store.writer import new_route
from intoer_nav.simulation import Conditions, Walk
from intoer_nav.speech.timer import Timer
from intoer_nav.tracking.position import State

PACE_M_S = 1.2
LATER = Conditions(seed=2, light=0.7, shadows=0.25, pitch_deg=8, depth=False)


def record(path, models, world, course=None, places_m=()):
    """One frame a second, so a map frame is 1.2 m."""
    walk = Walk(world, Conditions(depth=False), course=course, fps=1)
    with new_route(path) as writer:
        recorder = Recorder(writer, models)
        for along_m in places_m:
            writer.save_mark(Mark(walk.index_at(along_m), f"door {along_m}"))
        for frame in walk:
            recorder.add(frame)
        recorder.finish()
    return path


def strolling(start_m, end_m, fps, pace_m_s=PACE_M_S):
    return np.arange(start_m, end_m, pace_m_s / fps).tolist()


def later_walk(world, along_m, fps, conditions=LATER, **options):
    return Walk(world, conditions, fps=fps, along_m=along_m, offset_m=0.3, **options)


def edited(frame, edit):
    def load():
        return replace(frame.view, image=edit(frame.view.image), intrinsics=None)

    return Frame(frame.index, frame.time_s, load)


@dataclass
class Journey:
    steps: list
    truth_m: np.ndarray

    @property
    def confirmed(self):
        return np.array([step.position.state is State.CONFIRMED for step in self.steps])

    @property
    def worst_error_m(self):
        """Among the confirmed positions."""
        found_m = np.array([(step.position.map_frame or 0) * PACE_M_S for step in self.steps])
        return np.abs(found_m - self.truth_m)[self.confirmed].max(initial=0)

    @property
    def places(self):
        return [one.place for step in self.steps for one in step.said if one.kind == "at_place"]

    @property
    def kinds(self):
        return [one.kind for step in self.steps for one in step.said]

    def routes_confirmed(self):
        return {step.position.route.name for step, sure in zip(self.steps, self.confirmed) if sure}


def travel(routes, models, walk, frames=None, first=()):
    with open_network(routes, models) as atlas:
        navigator = Navigator(atlas, Settings(), Timer(Settings()))
        for event in first:
            navigator.handle(event)
        return Journey(_steps(navigator, frames or walk), walk.along_m)


def _steps(navigator, frames):
    """One a frame. What is said after the last joins it."""
    steps = []
    for event, step in navigator.follow(frames):
        if not isinstance(event, Frame):
            step = replace(step, said=steps.pop().said + step.said)
        steps.append(step)
    return steps
