"""The walker's way through the network: the ground behind them, and the way that they will go on.

With a destination that is the shortest way there. Without one it is the route that they have
been following, or else only as far as the next fork.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from intoer_nav.guidance.catalogue import is_automatic_name
from intoer_nav.guidance.itinerary import NEARBY_S, Ending, Itinerary
from intoer_nav.network.forks import forks
from intoer_nav.network.ground import JUNCTION_S, Link, Network
from intoer_nav.network.paths import Path, Ways, along_route, leading_to, locate
from intoer_nav.network.places import Place, joins, places
from intoer_nav.routes.route import Route

RETRACED_S = 8.0  # a wrong branch may have begun this far behind the last confirmed spot


@dataclass(frozen=True, eq=False)
class Plan:
    """The outcome of planning, which the wearer is told."""

    goal: Place
    legs: tuple[Itinerary, ...]  # none if no recorded way leads there
    off_plan: bool = False
    branch_s: float | None = None  # where the walker left the earlier plan, if they were followed


class Journey:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.itinerary: Itinerary | None = None
        self.along_s = 0.0  # as last confirmed
        self.goal: Place | None = None
        self.plan: Plan | None = None
        self.preferred: Route | None = None
        self._following: frozenset[int] = frozenset()  # routes that hold all the ground walked
        self._since_s, self._stale = 0.0, False
        self.along_route = lru_cache(8)(self._along_route)

    @cached_property
    def joins(self) -> list[Link]:
        return joins(self.network, is_automatic_name)

    @cached_property
    def places(self) -> list[Place]:
        return places(self.network, self.joins, is_automatic_name)

    def reachable(self) -> list[Place]:
        """From the last confirmed spot; before there is one, every place."""
        if self.itinerary is None:
            return self.places
        ways = Ways(self.network, self.itinerary.path.ground_s(self.along_s), self.joins)
        return [place for place in self.places if ways.to(place.spots_s)]

    def head_for(self, goal: Place | None) -> None:
        self.goal, self.plan, self._stale = goal, None, True

    def prefer(self, route: Route | None) -> None:
        self.preferred, self._stale = route, True

    def place(self, route: Route, frame: float) -> tuple[Itinerary, float]:
        """For a position that is not confirmed, and so changes nothing."""
        ground_s = self.network.ground_of(route, frame)
        if self.itinerary and (along_s := self._located(self.itinerary.path, ground_s)) is not None:
            return self.itinerary, along_s
        itinerary = self.along_route(int(self.network.owner(ground_s)))
        return itinerary, itinerary.path.along_s(ground_s, 0, JUNCTION_S) or 0.0

    def follow(self, route: Route, frame: float) -> tuple[Itinerary, float]:
        """For a confirmed position."""
        ground_s, old = self.network.ground_of(route, frame), self.itinerary
        along_s = self._located(old.path, ground_s) if old else None
        if old and along_s is not None and abs(along_s - self.along_s) <= NEARBY_S:
            self.along_s = along_s
            if self._narrowed(old.path) or self._stale:
                old = self._lay_out(old.path.up_to(along_s))
        else:
            old = self._start_from(ground_s, strayed=along_s is None)
        self.itinerary = old
        return old, self.along_s

    def _located(self, path: Path, ground_s: float) -> float | None:
        return locate(self.network, path, ground_s, self.along_s)

    def _narrowed(self, path: Path) -> bool:
        """Goes by ground well behind the walker, as a branch just taken may be mistaken."""
        behind_s = self.along_s - JUNCTION_S
        if len(self._following) < 2 or behind_s < self._since_s:
            return False
        before, over = self._following, self.network.routes_over(path.ground_s(behind_s))
        self._following = before & over or over
        return self._following != before and not (self.plan and self.plan.legs)

    def _start_from(self, ground_s: float, *, strayed: bool) -> Itinerary:
        network, old, plan, walked = self.network, self.itinerary, self.plan, None
        if old and strayed:
            kept = old.path.up_to(self.along_s - RETRACED_S)
            way = Ways(network, kept.pieces[-1][1]).to([ground_s])
            walked = kept + way[0] if way and way[0].length_s < RETRACED_S + NEARBY_S else None
        path, over = walked or leading_to(network, ground_s), network.routes_over(ground_s)
        self._following = (self._following & over if walked else None) or over
        self.along_s = self._since_s = path.length_s
        later = plan.legs[1:] if plan else ()
        expected = not strayed or any(self._located(i.path, ground_s) is not None for i in later)
        off_plan = bool(plan and plan.legs) and not expected
        branch_s = _parting_s(old.path, walked) if old and walked else None
        return self._lay_out(path, off_plan=off_plan, branch_s=branch_s)

    def _lay_out(
        self, walked: Path, *, off_plan: bool = False, branch_s: float | None = None
    ) -> Itinerary:
        self._stale, ground_s = False, walked.pieces[-1][1]
        if self.goal is None:
            return self._unplanned(walked)
        way = Ways(self.network, ground_s, self.joins).to(self.goal.spots_s)
        legs = self._legs([walked + way[0], *way[1:]], self.goal) if way else ()
        self.plan = Plan(self.goal, legs, off_plan, branch_s)
        return legs[0] if legs else self._unplanned(walked)

    def _legs(self, paths: list[Path], goal: Place) -> tuple[Itinerary, ...]:
        """The last goes on past the goal, for the hazards there."""
        *earlier, last = paths
        beyond, route = self._longest(last, self.network.routes_over(last.pieces[-1][1]))
        final = Itinerary(self.network, beyond, route, goal=(goal, last.length_s))
        nexts = [*(self._route_from(path) for path in earlier[1:]), self._route_from(last)]
        legs = (Itinerary(self.network, p, r, Ending.JOIN) for p, r in zip(earlier, nexts))
        return (*legs, final)

    def _unplanned(self, walked: Path) -> Itinerary:
        network, over = self.network, self.network.routes_over(walked.pieces[-1][1])
        chosen = {network.number[self.preferred.id]} & over if self.preferred else None
        candidates = frozenset(chosen or self._following & over or over)
        path, route = self._longest(walked, candidates)
        for fork in forks(network, path) if len(candidates) > 1 else ():
            ahead = fork.along_s > walked.length_s - JUNCTION_S
            if ahead and sum(bool(candidates.intersection(b.routes)) for b in fork.branches) > 1:
                return Itinerary(network, path.up_to(fork.along_s), route, Ending.FORK)
        return Itinerary(network, path, route)

    def _longest(self, walked: Path, numbers: frozenset[int]) -> tuple[Path, Route]:
        """On to the end of whichever of these routes goes furthest."""
        network, ground_s = self.network, walked.pieces[-1][1]
        numbers = numbers or frozenset([int(network.owner(ground_s))])
        ways = {n: along_route(network, n, network.route_s(n, ground_s)) for n in sorted(numbers)}
        number = max(ways, key=lambda n: ways[n].length_s)
        return walked + ways[number], network.routes[number]

    def _route_from(self, path: Path) -> Route:
        return self.network.routes[int(self.network.owner(path.pieces[0][0]))]

    def _along_route(self, number: int) -> Itinerary:
        path = along_route(self.network, number, 0.0)
        return Itinerary(self.network, path, self.network.routes[number])


def _parting_s(planned: Path, walked: Path) -> float:
    along_s = walked.length_s
    while along_s > 0 and planned.along_s(walked.ground_s(along_s), along_s) is None:
        along_s -= 0.5
    return along_s
