"""The loaded routes as one map: each spot on the ground once, and the junctions between stretches.

Ground is measured on one axis of walking time, on which the routes lie far apart. Where a route
runs over ground that an earlier one recorded, it takes that one's part of the axis.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from intoer_nav.routes.route import Route

GAP_BETWEEN_ROUTES_S = 1e4
JUNCTION_S = 3.0  # pictures place a junction no better than this, and nothing shorter is a stretch


@dataclass(frozen=True, eq=False)
class Overlap:
    """Rising walking times of a route, and of the earlier route at the same spots."""

    onto_id: str
    route_s: np.ndarray
    onto_s: np.ndarray


class Run(NamedTuple):
    """A part of a route that is unbroken on the axis."""

    route_s: np.ndarray
    ground_s: np.ndarray


class Link(NamedTuple):
    """Some route goes on from one spot of the axis at another."""

    from_s: float
    to_s: float


class Network:
    def __init__(
        self, routes: Sequence[Route], overlaps: Mapping[str, Sequence[Overlap]] | None = None
    ) -> None:
        """`overlaps` are by route id, in walking order."""
        self.routes, self.number = tuple(routes), {r.id: n for n, r in enumerate(routes)}
        lengths_s = np.array([route.keyframe_walking_s[-1] for route in routes])
        self.start_s = np.append(0, np.cumsum(lengths_s + GAP_BETWEEN_ROUTES_S))[:-1]
        self.end_s = self.start_s + lengths_s
        self.runs = [self._runs(r, (overlaps or {}).get(r.id, ())) for r in routes]
        spans = [(n, *run.ground_s[[0, -1]]) for n, runs in enumerate(self.runs) for run in runs]
        self._spans = np.reshape(spans, (-1, 3))
        self.stretches = self._spans[self.owner(self._spans[:, 1]) == self._spans[:, 0], 1:]
        self._between_stretches_s = (self.stretches[:-1, 1] + self.stretches[1:, 0]) / 2
        self.links = self._links()
        self._link_ends_s = np.reshape([(link, link[::-1]) for link in self.links], (-1, 2))

    def owner(self, ground_s: np.ndarray | float) -> np.ndarray:
        """The number of the route that recorded this ground first."""
        return self.start_s.searchsorted(np.add(ground_s, GAP_BETWEEN_ROUTES_S / 2)) - 1

    def ground_s(self, number: int, route_s: float) -> float:
        runs = self.runs[number]
        run = next((run for run in runs if route_s <= run.route_s[-1]), runs[-1])
        return float(np.interp(route_s, *run))

    def all_ground_s(self, number: int, route_s: np.ndarray) -> np.ndarray:
        """For rising walking times."""
        runs = self.runs[number]
        parts = np.split(route_s, route_s.searchsorted([r.route_s[-1] for r in runs[:-1]], "right"))
        return np.concatenate([np.interp(part, *run) for part, run in zip(parts, runs)])

    def route_s(self, number: int, ground_s: float) -> float:
        """Where a route comes nearest to this ground."""
        run = min(self.runs[number], key=lambda run: _outside_s(ground_s, *run.ground_s[[0, -1]]))
        return float(np.interp(ground_s, run.ground_s, run.route_s))

    def ground_of(self, route: Route, frame: float) -> float:
        return self.ground_s(self.number[route.id], route.walking_s(frame))

    def routes_over(self, ground_s: float) -> frozenset[int]:
        number, first_s, last_s = self._spans.T
        over = (first_s - 0.5 <= ground_s) & (ground_s <= last_s + 0.5)
        return frozenset(number[over].astype(int).tolist())

    def stretch(self, ground_s: float) -> tuple[float, float]:
        """The ends of the unbroken ground nearest to this spot."""
        first_s, last_s = self.stretches_at(np.array([ground_s]))[0]
        return float(first_s), float(last_s)

    def stretches_at(self, ground_s: np.ndarray) -> np.ndarray:
        return self.stretches[self._between_stretches_s.searchsorted(ground_s)]

    def apart_s(
        self, ground_s: np.ndarray, from_s: float, reach_s: float = JUNCTION_S
    ) -> np.ndarray:
        """How far on from a spot others lie, also through the junctions within reach of it."""
        apart_s, aliases_s = ground_s - from_s, [from_s]
        for _ in range(2):  # two branches are joined by way of their trunk
            near = np.abs(self._link_ends_s[:, :1] - aliases_s) <= reach_s
            if not near.any():
                break
            ends_s, beyond_s = self._link_ends_s.T[..., None]
            aliases_s = np.unique((beyond_s - ends_s + aliases_s)[near].round(2)).tolist()
            for alias_s in aliases_s:
                closer = np.abs(ground_s - alias_s) < np.abs(apart_s)
                apart_s = np.where(closer, ground_s - alias_s, apart_s)
        return apart_s

    def along_s(self, ground_s: np.ndarray, from_s: float) -> np.ndarray:
        """Like `apart_s`, but one branch of a junction does not lead to another."""
        apart_s = ground_s - from_s
        for link in self._links_near(from_s):
            if abs(from_s - link.to_s) <= JUNCTION_S:
                through_s, is_on = ground_s - link.from_s + link.to_s, ground_s <= link.from_s
                is_on &= from_s >= link.to_s
            else:
                through_s, is_on = ground_s - link.to_s + link.from_s, ground_s >= link.to_s
                is_on &= from_s <= link.from_s
            closer = is_on & (np.abs(through_s - from_s) < np.abs(apart_s))
            apart_s = np.where(closer, through_s - from_s, apart_s)
        return apart_s

    def branches_s(self, ground_s: float) -> list[float]:
        """The spots as far along as this one: one on each branch, just past a fork."""
        trunk_s = ground_s
        for link in self._links_near(ground_s):
            is_branch = link.to_s <= self.stretch(link.to_s)[0] + 0.5
            if abs(ground_s - link.to_s) <= JUNCTION_S and is_branch:
                trunk_s = ground_s - link.to_s + link.from_s
        passed = [
            link for link in self._links_near(trunk_s) if 0 < trunk_s - link.from_s <= JUNCTION_S
        ]
        spots_s = [trunk_s - link.from_s + link.to_s for link in passed]
        goes_on = not passed or trunk_s <= self.stretch(passed[0].from_s)[1]
        return sorted([trunk_s] * goes_on + spots_s, key=lambda spot_s: abs(spot_s - ground_s))

    def parting(self, ground_s: float, within_s: float) -> frozenset[int]:
        """The routes over this spot that hold the ways on from the junctions just ahead."""
        ahead_s = [link.to_s for link in self.links if -1 <= link.from_s - ground_s <= within_s]
        owners = self.owner(np.array([ground_s, *ahead_s])).tolist()
        return self.routes_over(ground_s).intersection(owners) if ahead_s else frozenset()

    def _links_near(self, ground_s: float) -> list[Link]:
        near = np.flatnonzero(np.abs(self._link_ends_s[:, 0] - ground_s) <= JUNCTION_S)
        return [self.links[n // 2] for n in near]

    def _runs(self, route: Route, overlaps: Sequence[Overlap]) -> list[Run]:
        start_s, length_s = self.start_s[self.number[route.id]], route.keyframe_walking_s[-1]
        runs, reached_s = [], 0.0
        for overlap in overlaps:
            onto = self.number[overlap.onto_id]
            run = Run(overlap.route_s, overlap.onto_s + self.start_s[onto])
            if run.route_s[0] - reached_s >= JUNCTION_S:
                own_s = np.array([reached_s, run.route_s[0]])
                runs.append(Run(own_s, own_s + start_s))
            else:
                run = self._extended(run, reached_s)
            runs.append(run)
            reached_s = run.route_s[-1]
        if runs and length_s - reached_s < JUNCTION_S:
            return [*runs[:-1], self._extended(runs[-1], length_s)]
        own_s = np.array([reached_s, length_s])
        return [*runs, Run(own_s, own_s + start_s)]

    def _extended(self, run: Run, route_s: float) -> Run:
        end = 0 if route_s <= run.route_s[0] else -1
        owner = self.owner(run.ground_s[0])
        ground_s = run.ground_s[end] + route_s - run.route_s[end]
        ground_s = np.clip(ground_s, self.start_s[owner], self.end_s[owner])
        at = len(run.route_s) if end else 0
        return Run(np.insert(run.route_s, at, route_s), np.insert(run.ground_s, at, ground_s))

    def _links(self) -> list[Link]:
        links: list[Link] = []
        for runs in self.runs:
            for before, after in pairwise(runs):
                link = Link(float(before.ground_s[-1]), float(after.ground_s[0]))
                near = (o for o in links if abs(o.to_s - link.to_s) < JUNCTION_S)
                known = any(abs(other.from_s - link.from_s) < JUNCTION_S for other in near)
                if abs(link.to_s - link.from_s) >= JUNCTION_S and not known:
                    links.append(link)
        return sorted(links)


def _outside_s(spot_s: float, first_s: np.ndarray, last_s: np.ndarray) -> np.ndarray:
    return np.maximum(first_s - spot_s, spot_s - last_s).clip(0)
