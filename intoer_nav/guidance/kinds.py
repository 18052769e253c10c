"""Every kind of announcement, and the cue that asks for one."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from intoer_nav.guidance.announcement import Phrase, Priority, Rank


class Kind(StrEnum):
    AT_PLACE = "at_place"
    PASSED = "passed"
    TURN = "turn"
    NOTE = "note"
    AHEAD = "ahead"
    ARRIVED = "arrived"
    RECORDING_ENDS = "recording_ends"
    FORK = "fork"
    JOIN = "join"
    OFF_PLAN = "off_plan"
    STEER = "steer"
    REASSURANCE = "reassurance"
    HAZARD = "hazard"
    HAZARD_AHEAD = "hazard_ahead"
    HAZARD_PASSED = "hazard_passed"
    OVERHEAD = "overhead"
    STEP_DOWN = "step_down"
    OBSTACLE = "obstacle"
    STEP_UP = "step_up"
    MAYBE_HAZARD = "maybe_hazard"
    MAYBE_TURN = "maybe_turn"
    MAYBE_ARRIVED = "maybe_arrived"
    MAYBE_STEER = "maybe_steer"
    NEAR_TURN = "near_turn"
    MISSED_TURN = "missed_turn"
    WRONG_WAY = "wrong_way"
    OFF_ROUTE = "off_route"
    LOCATED = "located"
    MAYBE_LOCATED = "maybe_located"
    UNRECOGNISED = "unrecognised"
    LOST = "lost"
    FOUND = "found"
    WHERE_AM_I = "where_am_i"
    PREVIEW = "preview"
    REPEAT = "repeat"
    ANSWER = "answer"
    FAULT = "fault"
    RECOVERED = "recovered"


_USUALLY = {
    (Priority.CHATTER, Rank.CHATTER): (Kind.AHEAD, Kind.REASSURANCE),
    (Priority.GUIDANCE, Rank.NOTE): (Kind.NOTE,),
    (Priority.GUIDANCE, Rank.NOTICE): (Kind.FORK,),
    (Priority.URGENT, Rank.CORRECTION): (Kind.OFF_PLAN,),
    (Priority.GUIDANCE, Rank.CORRECTION): (
        *(Kind.STEER, Kind.MAYBE_STEER, Kind.NEAR_TURN),
        *(Kind.MISSED_TURN, Kind.WRONG_WAY, Kind.OFF_ROUTE),
    ),
    (Priority.GUIDANCE, Rank.PRESSING): (Kind.TURN, Kind.MAYBE_TURN),
    (Priority.ANSWER, Rank.NOTE): (Kind.PREVIEW,),
    (Priority.ANSWER, Rank.ANSWER): (Kind.WHERE_AM_I, Kind.REPEAT, Kind.ANSWER),
    (Priority.URGENT, Rank.GUIDANCE): (Kind.RECORDING_ENDS, Kind.JOIN),
    (Priority.URGENT, Rank.FAULT): (Kind.FAULT, Kind.RECOVERED, Kind.OBSTACLE, Kind.STEP_UP),
    (Priority.URGENT, Rank.PRESSING): (
        *(Kind.HAZARD, Kind.HAZARD_AHEAD, Kind.MAYBE_HAZARD),
        *(Kind.OVERHEAD, Kind.STEP_DOWN),
    ),
}
_HANDLING = {kind: handling for handling, kinds in _USUALLY.items() for kind in kinds}


@dataclass(eq=False)
class Cue:
    """Something to say. Times are on the events' clock."""

    kind: Kind
    phrase: Phrase
    priority: Priority
    rank: Rank
    place: str | None = None
    key: Hashable = None  # names a cue that is offered again and again until it is heard
    subject: Hashable = None  # the mark that it is about
    heading: Phrase | None = None  # said first, unless the subject was the last one spoken of
    follows: Hashable = None  # straight after a cue about this subject,
    sequel: Phrase | None = None  # these words are enough
    due_s: float = -math.inf  # later than now, it only keeps the voice free
    deadline_s: float = math.inf  # it should have been heard by then
    expires_s: float = math.inf  # it is never begun after that
    needs_confirmed: bool = False

    @staticmethod
    def of(kind: Kind, phrase: Phrase, **details: Any) -> "Cue":
        """With the priority and rank of its kind, unless `details` give others."""
        priority, rank = _HANDLING.get(kind, (Priority.GUIDANCE, Rank.GUIDANCE))
        usual: dict[str, Any] = {"priority": priority, "rank": rank}
        return Cue(kind, phrase, **usual | details)
