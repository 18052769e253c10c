"""Scripted walks: positions are dictated, and what the wearer would hear is collected."""

from dataclasses import replace

import numpy as np

from intoer_nav.guidance.announcement import Priority
from intoer_nav.guidance.dialogue import Dialogue
from intoer_nav.guidance.events import Command, Wake
from intoer_nav.guidance.settings import Settings
from intoer_nav.network.ground import Network
from intoer_nav.routes.route import WALKING_PACE_M_S, Keyframes, Route
from intoer_nav.speech.timer import Timer
from intoer_nav.tracking.position import Doubt, Hypothesis, Metric, Position, State

PROBABILITY = {
    State.CONFIRMED: 0.99,
    Doubt.COASTING: 0.6,
    Doubt.UNPROVEN: 0.6,
    Doubt.AMBIGUOUS: 0.45,
    State.LOST: 0,
}


def route(*marks, frames=100, depth=False, break_at=None, name="campus", **fields):
    """One keyframe a second. With depth, each is one pace (1.2 m) from the last."""
    frame = np.arange(frames)
    segment = (frame >= (break_at or frames)).astype(int) if depth else np.full(frames, -1)
    distance_m = np.where(segment >= 0, frame * WALKING_PACE_M_S, np.nan)
    keyframes = Keyframes(frame + 1, frame, frame.astype(float), segment, distance_m)
    numbered = tuple(replace(mark, id=number) for number, mark in enumerate(marks, 1))
    plain = Route(name, name, False, None, True, frames - 1, frames - 1.0, keyframes, numbered)
    return replace(plain, **fields)


class Script:
    def __init__(self, *routes, fps=1, overlaps=None, **settings):
        self.route, self.fps = routes[0] if routes else None, fps
        self.chosen, settings = [], Settings(**settings)
        self.dialogue = Dialogue(settings, Timer(settings), self.chosen.append)
        self.dialogue.use(Network(routes, overlaps))
        self.position = Position(-1 / fps)
        self.heard = []  # of (position, announcement)

    def at(
        self, *frames, state=State.CONFIRMED, metric=True, rival=None, doubt=None, pace=1.0, **pose
    ):
        """One position for each of the map frames."""
        for frame in frames:
            measured = self._metric(frame, **pose) if metric and self.route.length_m else None
            time_s = self.position.time_s + 1 / self.fps
            probability = PROBABILITY[doubt or state]
            places = (Hypothesis(self.route, frame, 0.5, probability),) if probability else ()
            where = time_s, state, self.route, frame, doubt, rival, measured
            self.tell(Position(*where, hypotheses=places, pace=pace))
        return self

    def walk(self, start, end, **how):
        """At the recorded pace, from `start` up to but not including `end`."""
        return self.at(*np.linspace(start, end, round(abs(end - start) * self.fps), False), **how)

    def coast(self, start, end, **how):
        return self.walk(start, end, state=State.UNCERTAIN, doubt=Doubt.COASTING, **how)

    def stand(self, frame, seconds, **how):
        return self.at(*[frame] * round(seconds * self.fps), **{"pace": 0.0} | how)

    def lose(self, seconds):
        return self.stand(self.position.map_frame or 0, seconds, state=State.LOST, metric=False)

    def ask(self, request, argument=None):
        """The walker waits for the voice to be free, and for the whole answer."""
        position = replace(self.position, time_s=self._wait())
        before = len(self.heard)
        self.tell(position, command=Command(position.time_s, request, argument))
        self.position = replace(position, time_s=self._wait())
        return next(
            (one for _, one in self.heard[before:] if one.priority is Priority.ANSWER), None
        )

    def _wait(self):
        while (wake_s := self.dialogue.schedule.wake_s) is not None:
            self.voice(Wake(wake_s))
        return max([self.position.time_s, *(one.end_s + 0.2 for _, one in self.heard[-1:])])

    def voice(self, event):
        self.heard += [(self.position, one) for one in self.dialogue.follow_voice(event)]
        return self

    def tell(self, position, **events):
        before, self.position = self.position, position
        said = self.dialogue.respond(position, **events)
        self.heard += [(before if one.start_s < position.time_s else position, one) for one in said]
        return said

    def said(self, *kinds):
        """With what is still waiting."""
        self._wait()
        return [one for _, one in self.heard if not kinds or one.kind in kinds]

    def texts(self, *kinds):
        return [one.text for one in self.said(*kinds)]

    def frames(self, *kinds):
        self._wait()
        return [position.map_frame for position, one in self.heard if one.kind in kinds]

    @staticmethod
    def _metric(frame, offset_m=0.0, heading_deg=0.0, uncertainty_m=0.1):
        return Metric(frame * WALKING_PACE_M_S, offset_m, heading_deg, uncertainty_m, np.eye(4))
