"""What the service and the localiser's process tell each other. Times are monotonic."""

from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from intoer_nav.device.agenda import Utterance
from intoer_nav.device.settings import DeviceSettings
from intoer_nav.device.worker.feed import Feed
from intoer_nav.guidance.announcement import Clip
from intoer_nav.guidance.events import Command, Fault, VoiceEvent
from intoer_nav.routes.marks import Hazard, Turn
from intoer_nav.routes.route import Route


@dataclass(frozen=True)
class Plan:
    settings: DeviceSettings
    feed: Feed
    maps: tuple[Path, ...] = ()  # in place of the routes folder's
    models: Path | None = None
    to: str | None = None  # a place's name
    under_way: bool = False  # it has started once, so a fault is now spoken rather than fatal


class Do(Enum):
    LIST_PLACES = auto()
    START_RECORDING = auto()
    PIN = auto()  # the next mark belongs here, however long the wearer takes to choose its kind
    END_HAZARD = auto()
    UNDO = auto()
    FINISH = auto()
    STOP = auto()


@dataclass(frozen=True)
class AddMark:
    what: Turn | Hazard | None = None  # None is a place


@dataclass(frozen=True)
class KeepName:
    mark_id: int | None  # None is the route
    wav: bytes


@dataclass(frozen=True)
class LinkBack:
    outward_id: str
    return_id: str


class Settle(NamedTuple):
    """The wearer's answer about a route's proposed marks, by their ids."""

    route_id: str
    accepted: tuple[int, ...] = ()
    rejected: tuple[int, ...] = ()


Order = Command | Fault | VoiceEvent | Do | AddMark | KeepName | LinkBack | Settle


@dataclass(frozen=True)
class Status:
    """Doubles as the heartbeat, and holds what a new process needs to carry on."""

    tracking: bool = False  # confirmed, or recording usable pictures
    recording: bool = False
    muted: bool = False
    has_choice: bool = False  # at the first fix there were several places to go to, and no goal
    bearing_deg: int | None = None  # of the path, while the steering tone should sound
    in_force: tuple[Command | Fault, ...] = ()  # choices and faults that still hold
    playing_since_s: float | None = None


@dataclass(frozen=True)
class Report:
    status: Status
    said: tuple[Utterance, ...] = ()


@dataclass(frozen=True)
class Alive:
    """A heartbeat from the middle of a frame's work."""


@dataclass(frozen=True)
class Loading:
    """A route is being finished, or routes read: there is no heartbeat until the next Report."""


@dataclass(frozen=True)
class Library:
    routes: tuple[Route, ...] = ()
    files: dict[str, Path] = field(default_factory=dict)


@dataclass(frozen=True)
class Destination:
    ids: tuple[str, ...]
    name: Clip
    route: Clip | None  # where another place has the same name


@dataclass(frozen=True)
class Destinations:
    places: tuple[Destination, ...]


@dataclass(frozen=True)
class NameWanted:
    mark_id: int | None


@dataclass(frozen=True)
class Recorded:
    route_id: str
    proposals: dict[int, str] = field(default_factory=dict)  # each in words, by its id


@dataclass(frozen=True)
class Ended:
    error: str | None = None  # None at the end of a recording that stood in for the camera
