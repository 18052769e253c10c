"""How much a view's descriptor stands out at each place. In snow, that outlasts the points."""

import numpy as np

from intoer_nav.network.atlas import COMMON_SHARE, Atlas
from intoer_nav.vision.descriptor import with_pitches

COMMON_OVER_S = 20.0
NEARBY_S = np.array([0, -3, -1.5, 1.5, 3])
SURROUNDINGS_S = np.array([-15, -10, -5, 5, 10, 15])
MOST_DEVIATIONS = 1.4
SAME_WALK_S = 1.5  # a walk shows the places this near to one of its keyframes


class Resemblance:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas, self._common, self._walked_s = atlas, atlas.typical_descriptor, 2.0

    def at(self, axis_s: np.ndarray, descriptor: np.ndarray, new_s: float) -> np.ndarray:
        """In standard deviations above the routes at large, and above the ground around the place.

        All woods look alike, so only the second shows that a walk follows the route through them.
        """
        atlas, queries = self._atlas, with_pitches(descriptor - COMMON_SHARE * self._common)
        self._walked_s = min(self._walked_s + new_s, COMMON_OVER_S)
        self._common = self._common + (descriptor - self._common) * (new_s / self._walked_s)
        places_s = atlas.within_route(axis_s, np.append(NEARBY_S, SURROUNDINGS_S))
        entries = atlas.around(places_s.ravel())
        own = atlas.standard_scores(queries, entries)
        scores = np.interp(places_s, atlas.axis_s[entries], own)
        # Where several walks show a place, it is as alike as the best of them.
        walks = atlas.walk[entries]
        if (walks != atlas.network.owner(atlas.axis_s[entries])).any():
            for kept in walks == np.unique(walks)[:, None]:
                known_s = atlas.axis_s[entries[kept]]
                after = known_s.searchsorted(places_s - SAME_WALK_S).clip(max=len(known_s) - 1)
                shown = np.abs(known_s[after] - places_s) <= SAME_WALK_S
                scores[shown] = np.maximum(scores, np.interp(places_s, known_s, own[kept]))[shown]
        nearby, surroundings = scores[:, : len(NEARBY_S)], scores[:, len(NEARBY_S) :]
        # The bound lowers a whole peak, so that its shape still tells where along the route.
        usual = np.maximum(surroundings.mean(axis=1).clip(0), nearby.max(axis=1) - MOST_DEVIATIONS)
        return nearby[:, 0] - usual
