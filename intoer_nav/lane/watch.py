"""Frames in, and out what is in the lane. It needs no route, and no light."""

import math

import numpy as np

from intoer_nav.frame import DepthImage, Frame, View
from intoer_nav.lane.finding import find_things
from intoer_nav.lane.flow import Flow
from intoer_nav.lane.following import Following
from intoer_nav.lane.ground import GroundTracker
from intoer_nav.lane.things import Outlook, Thing
from intoer_nav.lane.travel import Travel

LOOK_EVERY_S = 0.19
STALE_AFTER_S = 1.0
LEAST_KNOWN_SHARE = 0.1  # of the lowest third of the depth image, where the ground is
FAILED_AFTER_S, RECOVERED_AFTER_S = 5.0, 3.0


class LaneWatch:
    def __init__(self) -> None:
        self._flow, self._ground = Flow(), GroundTracker()
        self._travel, self._following = Travel(), Following()
        self._things: tuple[Thing, ...] = ()
        self._looked_s = -math.inf
        self._has_had_depth = self._failed = False
        self._otherwise_s = 0.0  # for how long the depth has belied `_failed`

    def update(self, frame: Frame) -> None:
        """Takes every frame, and chooses which to look at. Raises UnreadableFrame."""
        elapsed_s = frame.time_s - self._looked_s
        if elapsed_s < LOOK_EVERY_S or not (self._has_had_depth or frame.is_decoded):
            return
        depth = frame.view.whole_depth
        self._has_had_depth |= depth is not None
        if self._has_had_depth:
            self._looked_s = frame.time_s
            self._judge_depth(depth, min(elapsed_s, STALE_AFTER_S))
            self._look(frame.view, depth, frame.time_s)

    def outlook(self, time_s: float) -> Outlook:
        is_fresh = time_s - self._looked_s <= STALE_AFTER_S
        return Outlook(self._things if is_fresh else (), self._failed)

    def _look(self, view: View, depth: DepthImage | None, time_s: float) -> None:
        travel, following = self._travel, self._following
        if depth is None:
            following.move(None, 0.0, time_s)
        else:
            motion = self._flow.update(view)
            rotation = motion.rotation if motion else None
            ground = self._ground.update(depth, view.down, rotation, standing=travel.is_standing)
            move = travel.update(motion, ground.axes(), time_s)
            following.move(move, travel.heading_rad, time_s)
            following.see(find_things(depth, ground, travel.heading_rad))
        self._things = following.things()

    def _judge_depth(self, depth: DepthImage | None, elapsed_s: float) -> None:
        """It fails and recovers only once that has lasted, so that it does not flap."""
        low = depth.depth_m[-len(depth.depth_m) // 3 :: 4, ::4] if depth else np.zeros(1)
        failing = int(np.count_nonzero(low > 0)) < LEAST_KNOWN_SHARE * low.size
        change_s = elapsed_s if failing != self._failed else -elapsed_s
        self._otherwise_s = max(self._otherwise_s + change_s, 0)
        if self._otherwise_s >= (RECOVERED_AFTER_S if self._failed else FAILED_AFTER_S):
            self._failed, self._otherwise_s = failing, 0.0
