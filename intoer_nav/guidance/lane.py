"""Warning of what depth finds in the lane: each thing once, and as one with its marked hazard."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from intoer_nav.guidance.announcement import Phrase
from intoer_nav.guidance.hazards import REACTION_S
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.lane_marks import already_called, marked_hazard, stands_for, warnings_at
from intoer_nav.guidance.schedule import Heard
from intoer_nav.guidance.settings import LaneWarnings
from intoer_nav.guidance.wording import Wording
from intoer_nav.lane.things import STEPS, Outlook, Side, Thing, ThingKind
from intoer_nav.routes.marks import Hazard
from intoer_nav.routes.route import WALKING_PACE_M_S

SPOKEN = {
    LaneWarnings.OFF: (),
    LaneWarnings.DEFAULT: (ThingKind.OVERHEAD, ThingKind.STEP_DOWN),
    LaneWarnings.EVERYTHING: tuple(ThingKind),
}
REMEMBERED_S = 600.0
NO_DEPTH = "no_depth"  # the key of the fault's cue


class _Key(NamedTuple):
    thing_number: int


class LaneCues:
    def __init__(self, words: Wording, heard: Heard, warnings: LaneWarnings) -> None:
        self.outlook, self.warnings = Outlook(), warnings
        self._words, self._heard = words, heard
        self._seen_s: dict[_Key, float] = {}
        self._merged: dict[_Key, Hashable] = {}  # the mark that a warning named

    def merged(self, cues: list[Cue], time_s: float) -> list[Cue]:
        """`cues` with the lane's own, less the marked hazards' that those stand for."""
        for thing in self.outlook.things:
            if thing.kind in SPOKEN[self.warnings]:
                cues = self._with_warning(thing, cues, time_s)
        for key in [key for key, seen_s in self._seen_s.items() if time_s - seen_s > REMEMBERED_S]:
            del self._seen_s[key]
            self._merged.pop(key, None)
            self._heard.pop(key, None)
        return [*cues, *self._fault()]

    def in_the_way(self) -> list[Phrase]:
        """For "where am I". Where nothing was found, nothing is said."""
        words = self._words
        if self.outlook.depth_failed and self.warnings is not LaneWarnings.OFF:
            return [words.tell("fault.no_depth")]
        return [
            words.tell("lane.at", what=self._name(thing), distance=words.distance(thing.distance_m))
            for thing in self.outlook.things[:2]
        ]

    def _with_warning(self, thing: Thing, cues: list[Cue], time_s: float) -> list[Cue]:
        key, heard = _Key(thing.number), self._heard
        reached_s = time_s + thing.distance_m / WALKING_PACE_M_S
        self._seen_s[key] = time_s
        if key not in heard and (call := already_called(thing, reached_s, heard)):
            heard[key] = call
        marked = warnings_at(reached_s, cues) if thing.kind in STEPS else []
        others = [cue for cue in cues if cue not in marked]
        if said := heard.get(key):
            spent = [cue for cue in marked if self._merged.get(key) == cue.subject]
            heard.update({cue.key: said for cue in spent})
            return [cue for cue in cues if cue not in spent]
        warning = Cue.of(
            Kind(thing.kind),
            self._warning(thing, marked_hazard(marked[0].key) if marked else None),
            key=key,
            deadline_s=reached_s - REACTION_S,
            expires_s=reached_s + REACTION_S,
        )
        if marked:
            first = max(marked, key=lambda cue: cue.rank)
            warning.place, warning.subject = first.place, first.subject
            warning.rank = max(warning.rank, first.rank)
        self._merged[key] = warning.subject
        return [*others, warning]

    def _warning(self, thing: Thing, hazard: Hazard | None) -> Phrase:
        words = self._words
        if hazard:
            key = f"lane.marked_{thing.kind}" if stands_for(hazard, thing) else "lane.marked_and"
            return words.tell(key, what=words.say(f"hazard.{hazard}"), thing=self._name(thing))
        if thing.free_side is None:
            return words.tell("mark.hazard_ahead", what=self._name(thing))
        # It says where the thing is: to name the other side would be to call that way clear.
        side = words.side(1 if thing.free_side is Side.LEFT else -1)
        return words.tell("lane.ahead_on_side", what=self._name(thing), side=side)

    def _name(self, thing: Thing) -> Phrase:
        return self._words.say(f"lane.{'deep_' * thing.is_deep}{thing.kind}")

    def _fault(self) -> Iterator[Cue]:
        said = self._heard.get(NO_DEPTH)
        failed, was_told = self.outlook.depth_failed, bool(said and said.kind == Kind.FAULT)
        if failed != was_told and self.warnings is not LaneWarnings.OFF:
            kind = Kind.FAULT if failed else Kind.RECOVERED
            yield Cue.of(kind, self._words.tell(f"{kind}.{NO_DEPTH}"), key=NO_DEPTH)
