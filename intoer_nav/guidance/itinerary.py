"""A route as guidance sees it, and how far its marks are from the walker."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.routes.route import WALKING_PACE_M_S, Route
from intoer_nav.tracking.position import Position, State

NEARBY_S = 20.0  # of walking: no rule looks further
SILENT_HAZARDS = (Hazard.CROSSING, Hazard.PLATFORM)


class Reach(NamedTuple):
    """A limit in metres where depth measured the way, and in seconds of walking elsewhere."""

    metres: float
    seconds: float


HERE = Reach(0, 0)
UNMARKED_STRETCH = Reach(15, 12)  # how long a crossing or platform with no end is taken to last
CORNER = Reach(2, 2)
AT_HAZARD = Reach(2, 2.5)


class Gap(NamedTuple):
    """How far ahead something is; negative behind. Only `metres` may be spoken."""

    metres: float | None
    seconds: float

    def ahead_by(self, reach: Reach) -> bool:
        return self.seconds > reach.seconds if self.metres is None else self.metres > reach.metres

    def behind_by(self, reach: Reach) -> bool:
        return self.reversed().ahead_by(reach)

    def within(self, behind: Reach, ahead: Reach) -> bool:
        return not (self.ahead_by(ahead) or self.behind_by(behind))

    def reversed(self) -> "Gap":
        return self.divided(-1)

    def divided(self, factor: float) -> "Gap":
        return Gap(None if self.metres is None else self.metres / factor, self.seconds / factor)

    def less(self, seconds: float) -> "Gap":
        metres = None if self.metres is None else self.metres - seconds * WALKING_PACE_M_S
        return Gap(metres, self.seconds - seconds)

    def seconds_until(self, reach: Reach) -> float:
        """At the recorded pace, until it is only that far ahead."""
        if self.metres is None:
            return self.seconds - reach.seconds
        return (self.metres - reach.metres) / WALKING_PACE_M_S


class Itinerary:
    def __init__(self, route: Route) -> None:
        self.route = route
        self.end = Mark(int(route.keyframes.frame[-1]), id=-1)
        self.walking_s = lru_cache(256)(route.walking_s)
        self._mark_s = [route.walking_s(mark.frame) for mark in route.marks]
        self.hazards = [mark for mark in route.marks if mark.hazard]
        self._hazard_s = [route.walking_s(mark.frame) for mark in self.hazards]
        lengths_s = [route.walking_s(end_of(m)) - s for m, s in zip(self.hazards, self._hazard_s)]
        self._longest_hazard_s = max(lengths_s, default=0.0)

    def marks_near(self, walking_s: float) -> tuple[Mark, ...]:
        first = bisect_left(self._mark_s, walking_s - NEARBY_S)
        return self.route.marks[first : bisect_right(self._mark_s, walking_s + NEARBY_S)]

    def hazards_near(self, walking_s: float) -> list[Mark]:
        first = bisect_left(self._hazard_s, walking_s - NEARBY_S - self._longest_hazard_s)
        return self.hazards[first : bisect_right(self._hazard_s, walking_s + NEARBY_S)]


@dataclass(eq=False)
class Fix:
    """One place on an itinerary where the walker is, or may well be."""

    itinerary: Itinerary
    position: Position
    frame: float
    probability: float = 1.0
    slack_s: float = 0.0  # of walking: they may be this much further on
    followed: bool = True  # confirmed, or carried on from a position that was

    def __post_init__(self) -> None:
        self.route, self.metric = (
            self.itinerary.route,
            self.position.metric if self.followed else None,
        )
        self.time_s = self.position.time_s
        self.confirmed = self.position.state is State.CONFIRMED
        self.uncertainty_m = self.metric.uncertainty_m if self.metric else 0.0
        self.walking_s = self.route.walking_s(self.frame)
        self.marks = self.itinerary.marks_near(self.walking_s)
        self.hazards = self.itinerary.hazards_near(self.walking_s)
        self._gaps: dict[float, Gap] = {}

    def gap(self, frame: float) -> Gap:
        if frame not in self._gaps:
            metres = self.route.metres_between(self.frame, frame) if self.metric else None
            self._gaps[frame] = Gap(metres, self.itinerary.walking_s(frame) - self.walking_s)
        return self._gaps[frame]

    def gap_to_stretch(self, mark: Mark) -> Gap:
        """To the nearer end of a mark that lasts; nothing while on it."""
        return self.gap(min(max(self.frame, mark.frame), end_of(mark)))

    @property
    def at_corner(self) -> bool:
        """Heading and offset swing here, whatever the walker does."""
        return any(m.turn and self.gap(m.frame).within(CORNER, CORNER) for m in self.marks)

    @property
    def at_hazards(self) -> list[Mark]:
        """Those that the walker is on, or about to step on."""
        return [m for m in self.hazards if self.gap_to_stretch(m).within(_tail_of(m), AT_HAZARD)]

    @property
    def on_silent_stretch(self) -> bool:
        """On a crossing or a platform, or about to be, where the wearer must hear the traffic."""
        return any(mark.hazard in SILENT_HAZARDS for mark in self.at_hazards)


def _tail_of(hazard: Mark) -> Reach:
    endless = hazard.hazard in SILENT_HAZARDS and not hazard.end_frame
    return UNMARKED_STRETCH if endless else Reach(1, 1)


def end_of(mark: Mark) -> int:
    return max(mark.frame, mark.end_frame or 0)
