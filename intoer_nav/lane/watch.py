"""Frames in, and out what is in the lane."""

from intoer_nav.frame import Frame
from intoer_nav.lane.things import Outlook


class LaneWatch:
    def update(self, frame: Frame) -> None:
        """Takes every frame, and chooses which to look at. Raises UnreadableFrame."""

    def outlook(self, time_s: float) -> Outlook:
        return Outlook()
