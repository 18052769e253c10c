"""Telling when a step that depth has found is a hazard that somebody marked."""

from intoer_nav.guidance import table
from intoer_nav.guidance.announcement import Announcement
from intoer_nav.guidance.hazards import REACTION_S
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.schedule import Heard
from intoer_nav.guidance.spent import Topic
from intoer_nav.lane.things import STEPS, Thing
from intoer_nav.routes.marks import Hazard

SAME_SPOT_S = 1.5  # of walking
WARNINGS = (table.HAZARD_NOTICE.name, table.HAZARD_CALL.name)


def marked_hazard(key: object) -> Hazard | None:
    """Of which a cue with this key warns."""
    return key.mark.hazard if isinstance(key, Topic) and key.rule in WARNINGS else None


def stands_for(hazard: Hazard | None, thing: Thing) -> bool:
    """Its name is warning enough. "Kerb" is not, for a drop."""
    return hazard is Hazard.STEPS or (hazard is Hazard.KERB and not thing.is_deep)


def warnings_at(reached_s: float, cues: list[Cue]) -> list[Cue]:
    """Those still to be given of the marked hazard that is reached nearest to that time."""

    def apart_s(cue: Cue) -> float:
        return abs(cue.deadline_s + REACTION_S - reached_s)

    near = [cue for cue in cues if marked_hazard(cue.key) and apart_s(cue) <= SAME_SPOT_S]
    return [cue for cue in near if cue.subject == min(near, key=apart_s).subject]


def already_called(thing: Thing, reached_s: float, heard: Heard) -> Announcement | None:
    """The last warning of a marked hazard that is this step, if it has just been given."""
    called_s = reached_s - table.HAZARD_CALL.lead.seconds
    for key, said in heard.items() if thing.kind in STEPS else ():
        is_then = said.kind == Kind.HAZARD and abs(said.start_s - called_s) <= SAME_SPOT_S
        if is_then and stands_for(marked_hazard(key), thing):
            return said
    return None
