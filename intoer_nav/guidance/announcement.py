"""One thing said, with the time during which it is heard."""

from dataclasses import dataclass
from enum import IntEnum, auto


class Priority(IntEnum):
    """What the wearer can silence: a key ends answers and chatter, and mute hides guidance."""

    CHATTER = 0  # reassurance and advance notices
    GUIDANCE = 1  # places, turns, loss and recovery
    ANSWER = 2  # what the wearer asked for
    URGENT = 3  # hazards and faults


class Rank(IntEnum):
    """The order of speaking. Each cuts those below it short, but nothing cuts the last two."""

    CHATTER = auto()
    NOTE = auto()  # and lists, which can stop and resume
    NOTICE = auto()
    GUIDANCE = auto()
    CORRECTION = auto()
    ANSWER = auto()
    FAULT = auto()
    REMINDER = auto()  # of a hazard that has been warned of
    PRESSING = auto()  # a hazard's first warning, or a turn call


@dataclass(frozen=True)
class Clip:
    """A recorded name that is played in place of `stands_for` in an announcement's text."""

    route_id: str
    mark_id: int | None  # None for the route's own name
    stands_for: str


@dataclass(frozen=True)
class Phrase:
    text: str
    clips: tuple[Clip, ...] = ()


@dataclass(frozen=True)
class Announcement:
    kind: str
    text: str
    priority: Priority
    rank: Rank
    start_s: float  # on the events' clock
    end_s: float  # as planned: the start of the next one cuts it short
    place: str | None = None
    clips: tuple[Clip, ...] = ()
    interrupts: bool = False  # the one before it has not ended
