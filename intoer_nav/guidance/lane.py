"""Warning of what depth finds in the lane: each thing once, and as one with its marked hazard."""

from collections.abc import Iterator
from typing import NamedTuple

from intoer_nav.guidance import table
from intoer_nav.guidance.announcement import Announcement, Phrase
from intoer_nav.guidance.hazards import REACTION_S
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.schedule import Heard
from intoer_nav.guidance.settings import LaneWarnings
from intoer_nav.guidance.spent import Topic
from intoer_nav.guidance.wording import Wording
from intoer_nav.lane.things import STEPS, Outlook, Side, Thing, ThingKind
from intoer_nav.routes.marks import Hazard
from intoer_nav.routes.route import WALKING_PACE_M_S

SPOKEN = {
    LaneWarnings.OFF: (),
    LaneWarnings.DEFAULT: (ThingKind.OVERHEAD, ThingKind.STEP_DOWN),
    LaneWarnings.EVERYTHING: tuple(ThingKind),
}
MARKED_STEPS = (Hazard.STEPS, Hazard.KERB)
SAME_SPOT_S = 1.5  # of walking
REMEMBERED_S = 600.0
NO_DEPTH = "no_depth"  # the key of the fault's cue


class _Key(NamedTuple):
    thing_number: int


class LaneCues:
    def __init__(self, words: Wording, heard: Heard, warnings: LaneWarnings) -> None:
        self.outlook, self.warnings = Outlook(), warnings
        self._words, self._heard = words, heard
        self._seen_s: dict[_Key, float] = {}

    def merged(self, cues: list[Cue], time_s: float) -> list[Cue]:
        """`cues` with the lane's own, less the marked hazards' that those stand for."""
        for thing in self.outlook.things:
            if thing.kind in SPOKEN[self.warnings]:
                cues = self._with_warning(thing, cues, time_s)
        for key in [key for key, seen_s in self._seen_s.items() if time_s - seen_s > REMEMBERED_S]:
            del self._seen_s[key]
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
        marked = self._marked(cues, reached_s) if thing.kind in STEPS else []
        others = [cue for cue in cues if cue not in marked]
        if key not in heard and thing.kind in STEPS and (call := self._called(reached_s)):
            heard[key] = call
        if key in heard:
            if heard[key].kind != thing.kind or heard[key].start_s < time_s - SAME_SPOT_S:
                return cues  # a hazard that comes up later is another one
            heard.update({cue.key: heard[key] for cue in marked})
            return others
        warning = Cue.of(
            Kind(thing.kind),
            self._warning(thing, marked),
            key=key,
            deadline_s=reached_s - REACTION_S,
            expires_s=reached_s + REACTION_S,
        )
        if marked:
            warning.place, warning.subject = marked[0].place, marked[0].subject
        return [*others, warning]

    def _marked(self, cues: list[Cue], reached_s: float) -> list[Cue]:
        """The warnings still due for the marked steps or kerb nearest to that spot."""

        def apart_s(cue: Cue) -> float:
            return abs(cue.deadline_s + REACTION_S - reached_s)

        near = [cue for cue in cues if _is_about_steps(cue.key) and apart_s(cue) <= SAME_SPOT_S]
        return [cue for cue in near if cue.subject == min(near, key=apart_s).subject]

    def _called(self, reached_s: float) -> Announcement | None:
        """The last warning of marked steps at that spot, if it has just been given."""
        called_s = reached_s - table.HAZARD_CALL.lead.seconds
        warnings = (said for key, said in self._heard.items() if _is_about_steps(key))
        calls = (said for said in warnings if said.kind == Kind.HAZARD)
        return next((said for said in calls if abs(said.start_s - called_s) <= SAME_SPOT_S), None)

    def _warning(self, thing: Thing, marked: list[Cue]) -> Phrase:
        words = self._words
        if marked and isinstance(topic := marked[0].key, Topic):
            return words.tell(f"lane.marked_{thing.kind}", what=words.hazard(topic.mark))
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


def _is_about_steps(key: object) -> bool:
    warnings = (table.HAZARD_NOTICE.name, table.HAZARD_CALL.name)
    return isinstance(key, Topic) and key.rule in warnings and key.mark.hazard in MARKED_STEPS
