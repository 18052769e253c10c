"""Metres along a path, where odometry measured its ground."""

from functools import cached_property

import numpy as np

from intoer_nav.network.ground import Network
from intoer_nav.network.paths import Path


class Measures:
    def __init__(self, network: Network, path: Path) -> None:
        knots_s, steps_m = [np.zeros(1)], [np.empty(0)]
        for (first_s, last_s), offset_s in zip(path.pieces, path.offsets_s):
            owner = int(network.owner(first_s))
            keyframes = network.routes[owner].keyframes
            ground_s = network.routes[owner].keyframe_walking_s + network.start_s[owner]
            measured = (keyframes.segment[1:] >= 0) & (np.diff(keyframes.segment) == 0)
            speeds = np.where(measured, np.diff(keyframes.distance_m), np.nan) / np.diff(
                ground_s
            ).clip(1e-9)
            cuts_s = np.concatenate(
                [[first_s], ground_s[(ground_s > first_s) & (ground_s < last_s)], [last_s]]
            )
            within = (ground_s.searchsorted(cuts_s[:-1], "right") - 1).clip(0, len(speeds) - 1)
            steps_m.append(np.append(speeds, np.nan)[within] * np.diff(cuts_s))
            knots_s.append(cuts_s[1:] - first_s + offset_s)
        self._knots_s, steps = np.concatenate(knots_s), np.concatenate(steps_m)
        self._unmeasured = np.isnan(steps)
        self._metres = np.append(0, np.nan_to_num(steps).cumsum())
        self._breaks = np.append(0, self._unmeasured.cumsum())

    def metres_between(self, from_s: float, to_s: float) -> float | None:
        """Signed; None unless all of it was measured."""
        knots_s, last = self._knots_s, len(self._knots_s) - 1
        first = min(max(int(knots_s.searchsorted(min(from_s, to_s), "right")) - 1, 0), last - 1)
        after = min(max(int(knots_s.searchsorted(max(from_s, to_s))), first + 1), last)
        if self._breaks[after] != self._breaks[first]:
            return None
        from_m, to_m = np.interp((from_s, to_s), knots_s, self._metres)
        return float(to_m - from_m)

    @cached_property
    def breaks_s(self) -> list[tuple[float, float]]:
        """Where each unmeasured part begins and ends that lies between two measured ones."""
        changes = np.diff(self._unmeasured.astype(int))
        firsts, lasts = (self._knots_s[1:-1][changes == way].tolist() for way in (1, -1))
        return list(zip(firsts, lasts[int(self._unmeasured[0]) :]))
