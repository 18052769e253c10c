"""A path as guidance sees it, and a place on it where the walker may be."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from intoer_nav.guidance.gaps import Gap, Reach
from intoer_nav.network.forks import Fork, forks
from intoer_nav.network.ground import JUNCTION_S, Network
from intoer_nav.network.measures import Measures
from intoer_nav.network.paths import Path
from intoer_nav.network.places import Place
from intoer_nav.network.waypoints import SAME_SPOT_S, Waypoint, waypoints
from intoer_nav.routes.marks import Hazard
from intoer_nav.routes.route import Route
from intoer_nav.tracking.position import Position, State
from intoer_nav.typed.values import plain

NEARBY_S = 20.0  # of walking: no rule looks further
SILENT_HAZARDS = (Hazard.CROSSING, Hazard.PLATFORM)
UNMARKED_STRETCH = Reach(15, 12)  # how long a crossing or platform with no end is taken to last
CORNER, PAST_CORNER = Reach(2, 2), Reach(1, 2)
BENDS_S = (-0.9, 1.7)  # the same, in walking time
AT_HAZARD = Reach(2, 2.5)


class Ending(Enum):
    ROUTE = auto()  # the end of `route`
    FORK = auto()  # at which the walker's way is not known
    JOIN = auto()  # where `route` is to be found


class Itinerary:
    def __init__(
        self,
        network: Network,
        path: Path,
        route: Route,
        ending: Ending = Ending.ROUTE,
        goal: tuple[Place, float] | None = None,
    ) -> None:
        """`goal` comes with how far along it is. Itineraries of one id count from one spot."""
        self.network, self.path, self.route, self.ending = network, path, route, ending
        owner = int(network.owner(start_s := path.pieces[0][0]))
        self.id = f"{network.routes[owner].id} {start_s - network.start_s[owner]:.0f}"
        self.marks, self.forks = waypoints(network, path), list(forks(network, path))
        self.hazards = [mark for mark in self.marks if mark.hazard]
        self.end = Waypoint((ending, route.id), path.length_s)
        self.destination = self._marking(*goal) if goal else self.end
        self._measures = Measures(network, path)
        self.metres_between = self._measures.metres_between

    @cached_property
    def unmeasured(self) -> list[Waypoint]:
        """The breaks in odometry at which nobody has marked a turn."""
        return [
            Waypoint(("break", round(self.path.ground_s(first_s))), first_s)
            for first_s, last_s in self._measures.breaks_s
            if not any(m.turn for m in self.between(first_s - JUNCTION_S, last_s + JUNCTION_S))
        ]

    def between(self, first_s: float, last_s: float) -> list[Waypoint]:
        first = bisect_left(self.marks, first_s, key=lambda mark: mark.along_s)
        return self.marks[first : bisect_right(self.marks, last_s, key=lambda mark: mark.along_s)]

    def _marking(self, goal: Place, along_s: float) -> Waypoint:
        near = self.between(along_s - 2 * SAME_SPOT_S, along_s + 2 * SAME_SPOT_S)
        named = (mark for mark in near if plain(mark.name) == plain(goal.mark.name))
        return next(named, replace(goal.mark, along_s=along_s))


@dataclass(eq=False)
class Fix:
    """One place on an itinerary where the walker is, or may well be."""

    itinerary: Itinerary
    position: Position
    along_s: float
    probability: float = 1.0
    slack_s: float = 0.0  # of walking: they may be this much further on
    followed: bool = True  # confirmed, or carried on from a position that was

    def __post_init__(self) -> None:
        first_s, last_s = self.along_s - NEARBY_S, self.along_s + NEARBY_S
        self.time_s, itinerary = self.position.time_s, self.itinerary
        self.confirmed = self.position.state is State.CONFIRMED
        self.metric = self.position.metric if self.followed else None
        self.uncertainty_m = self.metric.uncertainty_m if self.metric else 0.0
        self.marks = itinerary.between(first_s, last_s)
        self.hazards = [m for m in itinerary.hazards if m.along_s <= last_s and first_s <= m.end_s]
        self.forks: list[Fork] = [f for f in itinerary.forks if first_s <= f.along_s <= last_s]
        self._gaps: dict[float, Gap] = {}

    @cached_property
    def routes(self) -> frozenset[int]:
        """The numbers of those that run over this ground."""
        return self.itinerary.network.routes_over(self.itinerary.path.ground_s(self.along_s))

    @cached_property
    def route(self) -> Route:
        """The one to name."""
        network, own = self.itinerary.network, self.itinerary.route
        is_here = not self.routes or network.number[own.id] in self.routes
        return own if is_here else network.routes[min(self.routes)]

    def gap(self, along_s: float) -> Gap:
        if along_s not in self._gaps:
            metres = self.itinerary.metres_between(self.along_s, along_s) if self.metric else None
            self._gaps[along_s] = Gap(metres, along_s - self.along_s)
        return self._gaps[along_s]

    def gap_to_stretch(self, mark: Waypoint) -> Gap:
        """To the nearer end of a mark that lasts; nothing while on it."""
        return self.gap(min(max(self.along_s, mark.along_s), mark.end_s))

    @property
    def at_fork(self) -> bool:
        return any(-JUNCTION_S <= fork.along_s - self.along_s <= JUNCTION_S for fork in self.forks)

    @property
    def is_measured_from_a_branch(self) -> bool:
        """Offset and heading are those of a recording that joins or leaves the way just here."""
        route, frame, itinerary = self.position.route, self.position.map_frame, self.itinerary
        if route is None or frame is None:
            return False
        number, route_s = itinerary.network.number[route.id], route.walking_s(frame)
        around_s = (itinerary.network.ground_s(number, route_s + s) for s in BENDS_S)
        return any(itinerary.path.along_s(s, self.along_s, 0.5) is None for s in around_s)

    @property
    def at_corner(self) -> bool:
        """Heading and offset swing here, whatever the walker does."""
        turns = (mark for mark in self.marks if mark.turn)
        turning = any(self.gap(mark.along_s).within(PAST_CORNER, CORNER) for mark in turns)
        return turning or self.is_measured_from_a_branch

    @property
    def at_hazards(self) -> list[Waypoint]:
        """Those that the walker is on, or about to step on."""
        return [m for m in self.hazards if self.gap_to_stretch(m).within(_tail_of(m), AT_HAZARD)]

    @property
    def on_silent_stretch(self) -> bool:
        """On a crossing or a platform, or about to be, where the wearer must hear the traffic."""
        return any(mark.hazard in SILENT_HAZARDS for mark in self.at_hazards)


def _tail_of(hazard: Waypoint) -> Reach:
    endless = hazard.hazard in SILENT_HAZARDS and not hazard.length_s
    return UNMARKED_STRETCH if endless else Reach(1, 1)
