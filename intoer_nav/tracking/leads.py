"""Where to look for a walker who is not placed, besides the places that retrieval ranks first."""

from itertools import cycle, islice

import numpy as np

from intoer_nav.network.atlas import Atlas

ARRIVAL_CHANCE = 0.001  # a second, at any one place
# It is this many times more on switching on, near a route's start, and on a chosen route.
START_FACTOR, OPENING_S = 10, 5.0
ROUTES_A_LOOK = 2


class Leads:
    def __init__(self, atlas: Atlas) -> None:
        self.preferred_route: int | None = None
        # One look at a high frame rate is too little evidence to earn a place the next.
        self.promising: list[int] = []
        last_frames = np.array([route.frame_at(OPENING_S) for route in atlas.routes])
        self._atlas, self._is_opening = atlas, atlas.frame <= last_frames[atlas.route_number]
        self._openings = np.flatnonzero(self._is_opening)
        self._turns = cycle(range(len(atlas.routes)) if len(atlas.routes) > 1 else ())

    def worth_verifying(self, queries: np.ndarray) -> list[int]:
        """Routes recorded in like light, or at a like pitch, can fill the shortlist.

        So each route has its turn, and the wearer's choice has one at every look.
        """
        entries = list(self.promising)
        for number in {*islice(self._turns, ROUTES_A_LOOK), self.preferred_route}:
            if number is not None:
                entries += [self._atlas.best_of(number, queries), self.opening(queries, number)]
        return entries

    def opening(self, queries: np.ndarray, route_number: int | None = None) -> int:
        """The most alike keyframe near the start of this route, or of any."""
        entries = self._openings
        if route_number is not None:
            entries = entries[self._atlas.route_number[entries] == route_number]
        return int(entries[self._atlas.similarity(queries, entries).argmax()])

    def arrival_chances(self, entries: np.ndarray, just_started: bool) -> np.ndarray:
        chosen = self._atlas.route_number[entries] == self.preferred_route
        return ARRIVAL_CHANCE * START_FACTOR ** (
            self._is_opening[entries] + int(just_started) + chosen
        )
