"""Steps and kerbs that depth found during the recording. None is spoken until it is accepted."""

from collections.abc import Collection
from dataclasses import dataclass

from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.routes.route import Route
from intoer_nav.routes.store.database import explained
from intoer_nav.routes.store.reader import RouteReader
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.routes.summary import where

PROPOSED_MARK = "proposed_mark"  # a kind of fact
SAME_SPOT_S = 2.5  # of walking
COVERED_BY = {
    Hazard.STEPS: (Hazard.STEPS,),
    Hazard.KERB: (Hazard.KERB, Hazard.STEPS, Hazard.CROSSING),
}


@dataclass(frozen=True)
class Proposal:
    frame: int
    hazard: Hazard
    goes_down: bool
    id: int = 0  # that of its fact


def propose(writer: RouteWriter, proposal: Proposal) -> None:
    values = {"frame": proposal.frame, "hazard": proposal.hazard, "down": proposal.goes_down}
    writer.add_fact(PROPOSED_MARK, values)


def open_proposals(reader: RouteReader) -> list[Proposal]:
    """In walking order, less those that a mark already warns of."""
    route = reader.route()
    with explained(reader.path):
        proposals = [
            Proposal(
                int(fact.get("frame", -1)),
                Hazard(fact.get("hazard", "")),
                bool(fact.get("down")),
                id_,
            )
            for id_, fact in reader.facts(PROPOSED_MARK).items()
        ]
    return sorted(
        (
            one
            for one in proposals
            if 0 <= one.frame <= route.last_frame and not _is_marked(route, one)
        ),
        key=lambda one: one.frame,
    )


def settle(writer: RouteWriter, accepted: Collection[int], rejected: Collection[int]) -> list[Mark]:
    """By their ids. Returns the new marks."""
    with writer.transaction():
        chosen = [one for one in open_proposals(writer) if one.id in (*accepted, *rejected)]
        for one in chosen:
            writer.remove_fact(one.id)
        marks = (Mark(one.frame, hazard=one.hazard) for one in chosen if one.id in accepted)
        return [writer.save_mark(mark) for mark in marks]


def proposal_line(route: Route, one: Proposal) -> str:
    way = "down" if one.goes_down else "up"
    return f"Proposal {one.id}: {one.hazard} going {way}, at {where(route, one.frame)}."


def _is_marked(route: Route, one: Proposal) -> bool:
    at_s, kinds = route.walking_s(one.frame), COVERED_BY.get(one.hazard, (one.hazard,))
    return any(
        route.walking_s(mark.frame) - SAME_SPOT_S
        <= at_s
        <= route.walking_s(mark.end_frame or mark.frame) + SAME_SPOT_S
        for mark in route.marks
        if mark.hazard in kinds
    )
