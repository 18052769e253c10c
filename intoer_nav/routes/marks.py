"""What people mark along a route: places, turns and hazards."""

from dataclasses import dataclass
from enum import StrEnum

from intoer_nav.typed.values import one_of


class Turn(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    SLIGHT_LEFT = "slight left"
    SLIGHT_RIGHT = "slight right"
    AROUND = "around"


class Hazard(StrEnum):
    STEPS = "steps"
    KERB = "kerb"
    CROSSING = "crossing"
    PLATFORM = "platform"
    LIFT = "lift"


OTHER_HAZARD_WORDS = {
    "stairs": Hazard.STEPS,
    "step": Hazard.STEPS,
    "curb": Hazard.KERB,
    "crosswalk": Hazard.CROSSING,
    "elevator": Hazard.LIFT,
}


@dataclass(frozen=True)
class Mark:
    """One spot that is a place (it has a name), a turn, a hazard, or several of these at once."""

    frame: int  # counts the frames of the route's source
    name: str | None = None
    turn: Turn | None = None
    hazard: Hazard | None = None
    note: str | None = None
    end_frame: int | None = None  # a hazard that lasts, such as a crossing, ends here
    turn_deg: float | None = None  # measured from the path walked; right is positive
    has_clip: bool = False  # its name was spoken, and the route file holds the sound
    id: int = 0  # given by the route file, and never reused


def parse_turn(typed: object) -> Turn:
    return one_of(Turn, typed, {})


def parse_hazard(typed: object) -> Hazard:
    return one_of(Hazard, typed, OTHER_HAZARD_WORDS)
