"""The named places of all routes, and the joins that pictures do not show."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

from intoer_nav.network.ground import JUNCTION_S, Link, Network
from intoer_nav.network.waypoints import SAME_SPOT_S, Marked, Waypoint, marks_on_ground, waypoint
from intoer_nav.routes.route import Route
from intoer_nav.typed.values import plain

AT_END_S = 2 * JUNCTION_S  # a recording goes on for a few steps after its last place


@dataclass(frozen=True, eq=False)
class Place:
    """One spot, however many routes name it."""

    mark: Waypoint
    route: Route
    ids: tuple[str, ...]  # of its marks, each as "route id/mark id"
    spots_s: tuple[float, ...]  # on the ground; several where routes join there


def way_back(network: Network, route: Route) -> Route | None:
    """A link counts from either end."""
    linked = (r for r in network.routes if r.id == route.return_id or r.return_id == route.id)
    return max(linked, key=lambda other: other.id == route.return_id, default=None)


def joins(network: Network, is_automatic: Callable[[str], bool]) -> list[Link]:
    """Where one route is said to lead on to another, which must then be found by sight."""
    starts_s = [network.ground_s(n, 0) for n in range(len(network.routes))]
    ends_s = [network.ground_s(n, float("inf")) for n in range(len(network.routes))]
    found = []
    for number, route in enumerate(network.routes):
        if (back := way_back(network, route)) and route.finished:
            found.append(Link(ends_s[number], starts_s[network.number[back.id]]))
        if route.begins_at and route.begins_at[0] in network.number:
            other = network.routes[network.number[route.begins_at[0]]]
            found.append(Link(network.ground_of(other, route.begins_at[1]), starts_s[number]))
    for namesakes in _by_name(network, is_automatic):
        for last, first in product(namesakes, repeat=2):
            left_s = network.routes[last.route].keyframe_walking_s[-1] - last.route_s
            if last.route != first.route and max(left_s, first.route_s) <= AT_END_S:
                found.append(Link(ends_s[last.route], starts_s[first.route]))
    return sorted({link for link in found if abs(link.to_s - link.from_s) > JUNCTION_S})


def meetings(network: Network, joined: list[Link], number: int) -> list[Route]:
    """The other routes that share ground with this one, or are joined to it."""
    spans_s = [run.ground_s[[0, -1]] for run in network.runs[number]]
    met = {
        other
        for other, runs in enumerate(network.runs)
        for run in runs
        for first_s, last_s in spans_s
        if min(last_s, run.ground_s[-1]) > max(first_s, run.ground_s[0])
    }
    for link in joined:
        sides = [network.routes_over(spot_s) for spot_s in link]
        met |= {other for own, others in (sides, sides[::-1]) if number in own for other in others}
    return [network.routes[other] for other in sorted(met - {number})]


def places(
    network: Network, joined: list[Link], is_automatic: Callable[[str], bool]
) -> list[Place]:
    """Marks of one name are one place if they lie together, or on either side of a join."""

    def together(one: Marked, other: Marked) -> bool:
        spots_s = one.ground_s, other.ground_s
        across = (
            abs(from_s - before_s) <= AT_END_S and abs(to_s - after_s) <= AT_END_S
            for from_s, to_s in joined
            for before_s, after_s in (spots_s, spots_s[::-1])
        )
        return abs(one.ground_s - other.ground_s) <= 2 * SAME_SPOT_S or any(across)

    groups = [[one] for one in marks_on_ground(network) if is_automatic(one.mark.name or "")]
    for namesakes in _by_name(network, is_automatic):
        own: list[list[Marked]] = []
        for one in namesakes:
            linked = [group for group in own if any(together(one, other) for other in group)]
            own = [group for group in own if group not in linked]
            own.append([*(member for group in linked for member in group), one])
        groups += own
    return sorted((_place(network, g) for g in groups), key=lambda p: plain(p.mark.name))


def _by_name(network: Network, is_automatic: Callable[[str], bool]) -> Iterator[list[Marked]]:
    named = defaultdict(list)
    for one in marks_on_ground(network):
        if one.mark.name and not is_automatic(one.mark.name):
            named[plain(one.mark.name)].append(one)
    yield from named.values()


def _place(network: Network, group: list[Marked]) -> Place:
    first = max(group, key=lambda one: one.mark.has_clip)
    ids = tuple(f"{network.routes[one.route].id}/{one.mark.id}" for one in group)
    spots_s = tuple(one.ground_s for one in group)
    return Place(waypoint(network, first, 0.0), network.routes[first.route], ids, spots_s)
