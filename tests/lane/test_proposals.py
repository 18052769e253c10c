import shutil

import pytest

from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.routes.proposals import open_proposals
from intoer_nav.routes.store.reader import RouteReader, read_route
from intoer_nav.simulation.trial import record_walk
from tests.support.commands import output_of, refusal_of
from tests.support.lane import flight, walk_to

STEPS_M = [(4, -0.14), (9, 0.14), *flight(-0.17, 14), (24.5, -1)]  # it stops short of the last


@pytest.fixture(scope="module")
def walk():
    return walk_to(steps=STEPS_M, until_m=22.5)


@pytest.fixture(scope="module")
def recorded(walk, models, tmp_path_factory):
    path = tmp_path_factory.mktemp("proposals") / "street.route"
    record_walk(path, walk, models, [(9.5, Mark(0, hazard=Hazard.KERB))])
    return path


def test_the_steps_that_were_walked_and_not_marked_are_proposed(walk, recorded):
    with RouteReader(recorded) as reader:
        proposals = open_proposals(reader)
    assert [(one.hazard, one.goes_down) for one in proposals] == [("kerb", True), ("steps", True)]
    assert [walk.along_m[one.frame] for one in proposals] == pytest.approx([3.7, 13.7], abs=0.5)
    assert len(read_route(recorded).marks) == 1


def test_places_lists_accepts_and_rejects_them(recorded, tmp_path):
    path = shutil.copy(recorded, tmp_path)
    listing = output_of("places", path)
    assert "Proposal 1: kerb going down, at frame" in listing and "places accept" in listing
    assert "no proposal 9" in refusal_of("places", "accept", path, 9)
    assert output_of("places", "reject", path, 1).startswith("Rejected. Proposal 1")
    assert "Hazard: steps" in output_of("places", "accept", path)
    assert "Proposal" not in output_of("places", path)
    marks = read_route(tmp_path / recorded.name).marks
    assert [mark.hazard for mark in marks] == ["kerb", "steps"]
