"""Every kind of announcement: how much it matters, how long it keeps, and what it rests on."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from intoer_nav.guidance.announcement import Announcement, Priority
from intoer_nav.guidance.wording import Phrase


class Kind(StrEnum):
    AT_PLACE = "at_place"
    PASSED = "passed"
    TURN = "turn"
    NOTE = "note"
    AHEAD = "ahead"
    ARRIVED = "arrived"
    STEER = "steer"
    REASSURANCE = "reassurance"
    HAZARD = "hazard"
    HAZARD_AHEAD = "hazard_ahead"
    HAZARD_PASSED = "hazard_passed"
    MAYBE_HAZARD = "maybe_hazard"
    MAYBE_TURN = "maybe_turn"
    MAYBE_ARRIVED = "maybe_arrived"
    MAYBE_STEER = "maybe_steer"
    NEAR_TURN = "near_turn"
    MISSED_TURN = "missed_turn"
    WRONG_WAY = "wrong_way"
    OFF_ROUTE = "off_route"
    LOCATED = "located"
    UNRECOGNISED = "unrecognised"
    LOST = "lost"
    FOUND = "found"
    WHERE_AM_I = "where_am_i"
    PREVIEW = "preview"
    REPEAT = "repeat"
    ANSWER = "answer"
    FAULT = "fault"
    RECOVERED = "recovered"


class Handling(NamedTuple):
    priority: Priority
    keeps_s: float
    needs_confirmed: bool = False


# A hazard is spoken even if the position wavers while it waits, so it needs no confirmation then.
HANDLING = {
    Kind.AT_PLACE: Handling(Priority.GUIDANCE, 4, True),
    Kind.PASSED: Handling(Priority.GUIDANCE, 5, True),
    Kind.TURN: Handling(Priority.GUIDANCE, 3, True),
    Kind.NOTE: Handling(Priority.GUIDANCE, 6, True),
    Kind.AHEAD: Handling(Priority.CHATTER, 2.5, True),
    Kind.ARRIVED: Handling(Priority.GUIDANCE, 8, True),
    Kind.STEER: Handling(Priority.GUIDANCE, 1.5, True),
    Kind.REASSURANCE: Handling(Priority.CHATTER, 1, True),
    Kind.HAZARD: Handling(Priority.URGENT, 5),
    Kind.HAZARD_AHEAD: Handling(Priority.URGENT, 4),
    Kind.HAZARD_PASSED: Handling(Priority.GUIDANCE, 4, True),
    Kind.MAYBE_HAZARD: Handling(Priority.URGENT, 5),
    Kind.MAYBE_TURN: Handling(Priority.GUIDANCE, 3),
    Kind.MAYBE_ARRIVED: Handling(Priority.GUIDANCE, 4),
    Kind.MAYBE_STEER: Handling(Priority.GUIDANCE, 1.5),
    Kind.NEAR_TURN: Handling(Priority.GUIDANCE, 3),
    Kind.MISSED_TURN: Handling(Priority.GUIDANCE, 4),
    Kind.WRONG_WAY: Handling(Priority.GUIDANCE, 4),
    Kind.OFF_ROUTE: Handling(Priority.GUIDANCE, 3),
    Kind.LOCATED: Handling(Priority.GUIDANCE, 8, True),
    Kind.UNRECOGNISED: Handling(Priority.GUIDANCE, 5),
    Kind.LOST: Handling(Priority.GUIDANCE, 15),
    Kind.FOUND: Handling(Priority.GUIDANCE, 10, True),
    Kind.WHERE_AM_I: Handling(Priority.ANSWER, 5),
    Kind.PREVIEW: Handling(Priority.ANSWER, 10),
    Kind.REPEAT: Handling(Priority.ANSWER, 5),
    Kind.ANSWER: Handling(Priority.ANSWER, 10),
    Kind.FAULT: Handling(Priority.URGENT, 60),
    Kind.RECOVERED: Handling(Priority.URGENT, 60),
}


@dataclass(frozen=True)
class Message:
    """An announcement that has no time yet."""

    kind: Kind
    phrase: Phrase
    place: str | None = None
    urgent: bool = False  # more so than its kind

    def at(self, time_s: float) -> Announcement:
        priority, keeps_s, needs_confirmed = HANDLING[self.kind]
        return Announcement(
            self.kind.value,
            self.phrase.text,
            Priority.URGENT if self.urgent else priority,
            time_s,
            time_s + keeps_s,
            self.place,
            self.phrase.clips,
            needs_confirmed,
        )
