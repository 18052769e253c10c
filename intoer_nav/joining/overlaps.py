"""Deciding which stretches of a route are ground that was recorded before.

A false junction sends somebody down the wrong corridor, so a stretch must pass every test: the
tracker confirms each route on the other, the matches are better than with other places on it, and
the things that match are near as well as far.
"""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from intoer_nav.joining.ties import Tie, Tier
from intoer_nav.network.atlas import Atlas, OpenRoute
from intoer_nav.network.ground import JUNCTION_S, Network, Overlap
from intoer_nav.network.waypoints import SIDES
from intoer_nav.routes.route import Route

LONGEST_GAP_S = 12.0  # with no match, between two parts of one stretch
PACES = (0.4, 2.5)  # of one recorder, as a multiple of the other's
MOST_REMOTE, LEAST_CONTRAST = 1.35, 1.5
MEASURED_PACE = 0.6  # the least, where both were measured
JUDGED_OVER = 6  # ties either side


def find_overlaps(source: OpenRoute, atlas: Atlas) -> list[Overlap]:
    route, count, tier = source.route, len(source.route.keyframes), Tier(source, atlas)
    runs = list(filter(_stand_out, _runs(route, atlas.network, list(tier.confirmed(range(count))))))
    for n in range(len(runs)):
        runs[n] = tier.extended(runs[n], -1, runs[n - 1][-1].number if n else -1)
        runs[n] = tier.extended(runs[n], 1, runs[n + 1][0].number if runs[n + 1 :] else count)
    ties = _on_same_ground([tie for run in runs for tie in run])
    runs = [
        run
        for run in map(_advancing, _runs(route, atlas.network, ties))
        if _span_s(run) >= JUNCTION_S
    ]
    alone = Atlas([source], atlas.models)
    chains = (chain for chain in _chains(runs) if any(_is_mutual(alone, atlas, r) for r in chain))
    return [_overlap(atlas.network, run) for chain in chains for run in chain]


def _runs(route: Route, network: Network, ties: list[Tie]) -> Iterator[list[Tie]]:
    run: list[Tie] = []
    for tie in ties:
        if run and not _goes_on(route, network, run[-1], tie):
            yield run
            run = []
        run.append(tie)
    yield from filter(None, [run])


def _goes_on(route: Route, network: Network, before: Tie, tie: Tie) -> bool:
    """Across a gap, both routes must have gone about as far, and turned alike."""
    gap_s, covered_s = tie.route_s - before.route_s, tie.ground_s - before.ground_s
    keeps_up = PACES[0] * gap_s - 2 <= covered_s <= PACES[1] * gap_s + 2
    if (
        gap_s > LONGEST_GAP_S
        or not keeps_up
        or network.stretch(tie.ground_s) != network.stretch(before.ground_s)
    ):
        return False
    owner = int(network.owner(tie.ground_s))
    theirs_s = np.array([before.ground_s, tie.ground_s]) - network.start_s[owner]
    own = _turns(route, before.route_s, tie.route_s)
    return gap_s <= JUNCTION_S or own == _turns(network.routes[owner], *theirs_s)


def _turns(route: Route, first_s: float, last_s: float) -> list[int]:
    between = (m for m in route.marks if first_s - 1 <= route.walking_s(m.frame) <= last_s + 1)
    return [SIDES[mark.turn] for mark in between if mark.turn]


def _stand_out(ties: list[Tie]) -> bool:
    """Two streets of like houses match a little all along."""
    return float(np.median([tie.contrast for tie in ties])) >= LEAST_CONTRAST


def _on_same_ground(ties: list[Tie]) -> list[Tie]:
    def is_near(number: int) -> bool:
        around = ties[max(0, number - JUDGED_OVER) : number + JUDGED_OVER + 1]
        measured = [tie.remoteness for tie in around if tie.remoteness is not None]
        return _stand_out(around) and float(np.median(measured or np.inf)) <= MOST_REMOTE

    return [tie for number, tie in enumerate(ties) if is_near(number)]


def _advancing(run: list[Tie]) -> list[Tie]:
    """Beyond a fork, and before a merge, the junction's last view still matches for a while."""

    def stalls(first: Tie, last: Tie) -> bool:
        measured = first.aside_m is not None and last.aside_m is not None
        least_pace = MEASURED_PACE if measured else PACES[0]
        return last.ground_s - first.ground_s < least_pace * (last.route_s - first.route_s)

    def is_doubtful(tie: Tie) -> bool:
        return tie.contrast < LEAST_CONTRAST or (mostly_measured and tie.aside_m is None)

    mostly_measured = 2 * sum(tie.aside_m is not None for tie in run) > len(run)
    while len(run) > 2 and (stalls(*run[-2:]) or is_doubtful(run[-1])):
        run = run[:-1]
    while len(run) > 2 and (stalls(*run[:2]) or is_doubtful(run[0])):
        run = run[1:]
    return run


def _span_s(run: list[Tie]) -> float:
    return min(run[-1].route_s - run[0].route_s, run[-1].ground_s - run[0].ground_s)


def _chains(runs: list[list[Tie]]) -> Iterator[list[list[Tie]]]:
    """Runs that follow straight on, as the route passes from one earlier route to another."""
    breaks = np.cumsum(
        [
            n > 0 and run[0].route_s - runs[n - 1][-1].route_s > JUNCTION_S
            for n, run in enumerate(runs)
        ]
    )
    return (
        [run for _, run in chain] for _, chain in groupby(zip(breaks, runs), lambda pair: pair[0])
    )


def _is_mutual(alone: Atlas, atlas: Atlas, run: list[Tie]) -> bool:
    owner = int(atlas.network.owner(run[0].ground_s))
    ground_s = atlas.routes[owner].keyframe_walking_s + atlas.network.start_s[owner]
    numbers = np.flatnonzero((ground_s >= run[0].ground_s - 1) & (ground_s <= run[-1].ground_s + 1))
    back = Tier(atlas.sources[owner], alone).confirmed(numbers.tolist())
    return any(run[0].route_s - 2 <= tie.ground_s <= run[-1].route_s + 2 for tie in back)


def _overlap(network: Network, run: list[Tie]) -> Overlap:
    owner, (first_s, last_s) = int(network.owner(run[0].ground_s)), network.stretch(run[0].ground_s)
    route_s, ground_s = np.array([(tie.route_s, tie.ground_s) for tie in run]).T
    rising_s = (np.maximum.accumulate(ground_s) + np.minimum.accumulate(ground_s[::-1])[::-1]) / 2
    onto_s = rising_s.clip(first_s, last_s) - network.start_s[owner]
    return Overlap(network.routes[owner].id, route_s.round(2), onto_s.round(2))
