"""Where the walker is, how far that can be trusted, and what it rests on."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

import numpy as np

from intoer_nav.frame import Frame
from intoer_nav.routes.route import Route
from intoer_nav.vision.features import Points
from intoer_nav.vision.geometry import Correspondence


class State(StrEnum):
    CONFIRMED = "confirmed"
    UNCERTAIN = "uncertain"
    LOST = "lost"


class Doubt(StrEnum):
    """Why a position is uncertain."""

    COASTING = "coasting"  # carried on from a recent confirmed position
    UNPROVEN = "unproven"  # one place fits, but has not yet fitted for long enough
    AMBIGUOUS = "ambiguous"  # two places fit


@dataclass(frozen=True, eq=False)
class Match:
    entry: int  # in the atlas
    pairs: Correspondence


@dataclass(frozen=True, eq=False)
class Sighting:
    """What each stage made of one frame."""

    descriptor: np.ndarray
    shortlist: np.ndarray  # atlas entries, the most alike first
    points: Points
    matches: tuple[Match, ...]  # every entry put to RANSAC, the most inliers first


@dataclass(frozen=True, eq=False)
class Metric:
    """The position in metres, where depth has measured it."""

    distance_m: float  # along the route from its start
    offset_m: float  # to the right of the recorded path
    heading_deg: float  # of the camera, to the right of the route's direction
    uncertainty_m: float
    world_t_camera: np.ndarray


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """A place where the walker may well be."""

    route: Route
    map_frame: float
    spread_s: float  # standard deviation along the route, in seconds of recorded walking
    probability: float  # of really being there, and not off the routes or at a look-alike


@dataclass(frozen=True)
class Bearing:
    distance_m: float
    bearing_deg: float  # to the right of the camera


@dataclass(frozen=True, eq=False)
class Position:
    time_s: float
    state: State = State.LOST
    route: Route | None = None  # with `map_frame`, the best estimate in every state
    map_frame: float | None = None
    doubt: Doubt | None = None
    rival: Route | None = None  # where the other place is, when ambiguous
    metric: Metric | None = None
    sighting: Sighting | None = None  # only for a frame that was worked on
    support: tuple[Match, ...] = ()  # the sighting's verified matches at this position, best first
    hypotheses: tuple[Hypothesis, ...] = ()  # every plausible place, the likeliest first
    heading_deg: float | None = None  # as a metric one, but from how the picture is shifted
    known_ground: Bearing | None = None  # by odometry, while the position is not confirmed
    pace: float = 1.0  # as a multiple of the recorded one; 0 while standing


class Tracker(Protocol):
    def update(self, frame: Frame) -> Position:
        """Takes every frame, and chooses by timestamp which to look at. Raises UnreadableFrame."""

    def tick(self, time_s: float) -> Position:
        """Time passes without a usable frame."""

    def choose_route(self, route_id: str | None) -> None:
        """The wearer says which route they expect to be on. All are still searched."""
