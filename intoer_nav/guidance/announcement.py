"""One thing to say. Announcements are data: whoever plays them decides by priority and expiry."""

from dataclasses import dataclass
from enum import IntEnum


class Priority(IntEnum):
    CHATTER = 0  # reassurance and advance notices
    GUIDANCE = 1  # places, turns, loss and recovery
    ANSWER = 2  # what the wearer asked for
    URGENT = 3  # hazards and faults: they interrupt, and mute never hides them


@dataclass(frozen=True)
class Clip:
    """A recorded name that is played in place of `stands_for` in an announcement's text."""

    route_id: str
    mark_id: int | None  # None for the route's own name
    stands_for: str


@dataclass(frozen=True)
class Announcement:
    kind: str
    text: str
    priority: Priority
    time_s: float  # on the frames' clock
    expires_s: float  # never start to play it after this time
    place: str | None = None
    clips: tuple[Clip, ...] = ()
    needs_confirmed: bool = False  # drop it if the position is no longer confirmed at its turn
