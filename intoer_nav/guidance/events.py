"""What goes into the core, besides frames, and what comes out."""

from dataclasses import dataclass
from enum import StrEnum

from intoer_nav.frame import Frame
from intoer_nav.guidance.announcement import Announcement
from intoer_nav.tracking.position import Position


class Request(StrEnum):
    WHERE_AM_I = "where_am_i"
    REPEAT = "repeat"
    MUTE = "mute"
    UNMUTE = "unmute"
    CHOOSE_ROUTE = "choose_route"  # argument: a route's id, or None for any route
    CHOOSE_DESTINATION = "choose_destination"  # argument: a mark's id, or None for the end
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


@dataclass(frozen=True)
class Fault:
    time_s: float
    kind: FaultKind
    active: bool = True  # False reports its end
    subject: str | None = None  # which route, for a damaged one


Event = Frame | Tick | Command | Fault


@dataclass(frozen=True)
class Step:
    position: Position
    said: tuple[Announcement, ...] = ()
