"""The lane's size, and what can be found in it."""

from dataclasses import dataclass
from enum import StrEnum

HALF_WIDTH_M, HEADROOM_M, RANGE_M = 0.3, 1.9, 3.0
SEARCHED_M = 3.7  # so that a thing has been seen several times when it comes within range
DEEPEST_KERB_M = 0.25


class ThingKind(StrEnum):
    OVERHEAD = "overhead"
    STEP_DOWN = "step_down"
    OBSTACLE = "obstacle"
    STEP_UP = "step_up"


STEPS = (ThingKind.STEP_DOWN, ThingKind.STEP_UP)


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"


@dataclass(frozen=True)
class Thing:
    kind: ThingKind
    distance_m: float  # along the ground, from below the camera
    free_side: Side | None = None  # where ground was seen beside it, with nothing on it
    rise_m: float = 0.0  # of a step or a flight, as far as it shows; negative going down
    number: int = 0  # the same for as long as it is followed

    @property
    def is_deep(self) -> bool:
        """More than a kerb or a single step."""
        return abs(self.rise_m) > DEEPEST_KERB_M


@dataclass(frozen=True)
class Outlook:
    """What depth shows at one moment. No thing in it never means that the way is clear."""

    things: tuple[Thing, ...] = ()  # the nearest first
    depth_failed: bool = False  # there was depth, and there has been none for long
