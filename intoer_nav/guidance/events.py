"""What goes into the core, besides frames, and what comes out."""

from dataclasses import dataclass
from enum import StrEnum

from intoer_nav.frame import Frame
from intoer_nav.guidance.announcement import Announcement
from intoer_nav.guidance.settings import LaneWarnings
from intoer_nav.lane.things import Thing
from intoer_nav.tracking.position import Position


class Request(StrEnum):
    WHERE_AM_I = "where_am_i"
    REPEAT = "repeat"
    MUTE = "mute"
    UNMUTE = "unmute"
    CHOOSE_ROUTE = "choose_route"  # argument: a route's id, or None for any route
    CHOOSE_DESTINATION = "choose_destination"  # argument: one of a place's ids, or None for none
    PREVIEW = "preview"
    GO_BACK = "go_back"  # switch to the linked return route


class FaultKind(StrEnum):
    NO_CAMERA = "no_camera"
    COVERED_LENS = "covered_lens"
    DARKNESS = "darkness"
    FROZEN_PICTURE = "frozen_picture"
    LOW_BATTERY = "low_battery"
    DISK_FULL = "disk_full"
    DAMAGED_ROUTE = "damaged_route"
    STALLED = "stalled"


@dataclass(frozen=True)
class Tick:
    time_s: float


@dataclass(frozen=True)
class Command:
    time_s: float
    request: Request
    argument: str | None = None
    restored: bool = False  # from before a restart, so it is not answered again


@dataclass(frozen=True)
class Fault:
    time_s: float
    kind: FaultKind
    active: bool = True  # False reports its end
    subject: str | None = None  # which route, for a damaged one
    restored: bool = False


@dataclass(frozen=True)
class Wake:
    """Lets the speech go on between frames. It tells nothing about the walker."""

    time_s: float


@dataclass(frozen=True)
class Hush:
    """A key was pressed, which ends answers and chatter."""

    time_s: float


@dataclass(frozen=True)
class Busy:
    """The voice is slower than planned, or has words of its own, and is not free for this long."""

    time_s: float
    for_s: float


@dataclass(frozen=True)
class Unheard:
    """These announcements were cut off, or the voice was taken, or the headset was away."""

    time_s: float
    starts_s: tuple[float, ...]  # the `start_s` of each
    begun: bool = False  # the wearer heard them up to now


@dataclass(frozen=True)
class Rate:
    time_s: float
    words_a_minute: int


@dataclass(frozen=True)
class LaneChoice:
    """The wearer has chosen how much of the lane is spoken."""

    time_s: float
    warnings: LaneWarnings


VoiceEvent = Wake | Hush | Busy | Unheard | Rate | LaneChoice
Event = Frame | Tick | Command | Fault | VoiceEvent


@dataclass(frozen=True)
class Step:
    position: Position
    said: tuple[Announcement, ...] = ()  # all that has begun since the event before
    wake_s: float | None = None  # when more may begin, if no event comes first
    ahead: tuple[Thing, ...] = ()  # in the lane, spoken or not
    bearing_deg: float | None = None  # of the path, to the right of the camera, while steering
