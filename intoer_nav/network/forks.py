"""Where the routes over a path's ground go different ways."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from intoer_nav.network.ground import JUNCTION_S, Network
from intoer_nav.network.paths import Path, along_route
from intoer_nav.network.waypoints import SAME_SPOT_S, Waypoint, waypoints
from intoer_nav.routes.marks import Mark

INTO_BRANCH_S = 6.0  # by then, the pictures have shown which branch was taken


@dataclass(eq=False)
class Branch:
    routes: list[int]
    path: Path  # of the first of them, from the fork to its end
    turn: Mark | None
    is_straight: bool  # it was measured, and has no turn


@dataclass(frozen=True, eq=False)
class Fork:
    network: Network
    ground_s: float
    along_s: float

    @cached_property
    def waypoint(self) -> Waypoint:
        return Waypoint(("fork", round(self.ground_s)), self.along_s)

    @cached_property
    def branches(self) -> list[Branch]:
        """There may turn out to be only one, where a route hands over to another at its end."""
        network, before_s, branches = self.network, self.ground_s - 1, list[Branch]()
        for number in sorted(network.routes_over(before_s)):
            route, route_s = network.routes[number], network.route_s(number, before_s) + 1
            path = along_route(network, number, route_s)
            if path.length_s < JUNCTION_S:
                continue
            beyond_s = path.ground_s(INTO_BRANCH_S)
            same = (b for b in branches if b.path.along_s(beyond_s, 0, 1) is not None)
            if branch := next(same, None):
                branch.routes.append(number)
                continue
            near = [
                m for m in route.marks if abs(route.walking_s(m.frame) - route_s) <= SAME_SPOT_S
            ]
            turn = next((mark for mark in near if mark.turn), None)
            ends = (route.frame_at(route_s + side * SAME_SPOT_S) for side in (-1, 1))
            branches.append(
                Branch([number], path, turn, not turn and bool(route.metres_between(*ends)))
            )
        return branches

    @cached_property
    def hazards(self) -> list[Waypoint]:
        """Those so close after it that the walker may be upon them before the branch is known."""
        ways = (branch.path.up_to(INTO_BRANCH_S) for branch in self.branches)
        marks = {mark: None for way in ways for mark in waypoints(self.network, way) if mark.hazard}
        return [replace(mark, along_s=mark.along_s + self.along_s) for mark in marks]


def forks(network: Network, path: Path) -> Iterator[Fork]:
    last_s = -JUNCTION_S
    for (first_s, end_s), offset_s in zip(path.pieces, path.offsets_s):
        for link in network.links:
            along_s = offset_s + link.from_s - first_s
            if first_s <= link.from_s <= end_s + 1 and along_s - last_s >= JUNCTION_S:
                last_s = along_s
                yield Fork(network, link.from_s, along_s)
