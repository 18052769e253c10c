import os
import shutil
from itertools import permutations

import pytest

from intoer_nav.device.findings import Severity
from intoer_nav.device.route_checks import examine_routes
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.routes.store.reader import read_route
from intoer_nav.routes.store.writer import RouteWriter
from tests.support.route_file import add_mark, tamper, upgraded

KERB, STEPS = Mark(3, hazard=Hazard.KERB), Mark(15, "shop", hazard=Hazard.STEPS, note="down")


def copy(path, name="bus-backup.route"):
    return shutil.copyfile(path, path.with_name(name))


@pytest.fixture
def choice(models):
    """The file and the route that are loaded, whatever the order."""

    def choice(*paths):
        chosen = []
        for order in permutations(paths):
            with Atlas.open(order, models) as atlas:
                (source,) = atlas.sources
                chosen.append((source.reader.path, source.route))
        assert len({(path, route.revision) for path, route in chosen}) == 1
        return chosen[0]

    return choice


def hazards(route):
    return [mark.hazard for mark in route.marks if mark.hazard]


def doctor(folder, models, severity):
    return " ".join(str(f) for f in examine_routes((), folder, models) if f.severity is severity)


@pytest.mark.parametrize("migrated", ["neither", "before", "the backup", "each"])
@pytest.mark.parametrize("name", ["a.route", "z.route"])
def test_the_later_edit_wins_and_doctor_names_the_copy(bus, choice, models, migrated, name):
    backup = copy(upgraded(bus) if migrated == "before" else bus, name)
    for path in {"the backup": [backup], "each": [backup, bus]}.get(migrated, []):
        upgraded(path)
    os.utime(add_mark(bus, KERB), (0, 0))
    path, route = choice(bus, backup)
    assert path == bus and hazards(route) == ["kerb", "crossing"]
    assert f"{backup} is an older copy of {bus}" in doctor(bus.parent, models, Severity.NOTE)


def test_a_hazard_that_was_removed_does_not_come_back_from_a_backup(bus, choice):
    first = copy(bus, "first.route")
    backup = copy(add_mark(bus, KERB))
    with RouteWriter(bus) as writer:
        writer.remove_mark(4)
    assert choice(bus, backup, first)[0] == bus and hazards(choice(bus, backup)[1]) == ["crossing"]


def test_copies_that_have_diverged_warn_of_the_hazards_of_both(bus, choice, models):
    backup = add_mark(copy(bus), STEPS)
    add_mark(backup, Mark(6, hazard=Hazard.CROSSING, end_frame=14, note="two lanes", id=2))
    for mark in (KERB, Mark(1, "door"), Mark(5, "gate")):
        add_mark(bus, mark)
    path, route = choice(bus, backup)
    assert path == bus and hazards(route) == ["kerb", "crossing", "steps"]
    crossing, steps = (mark for mark in route.marks if mark.hazard in ("crossing", "steps"))
    assert (crossing.end_frame, crossing.note, steps.note) == (14, "two lanes", "down")
    assert len({mark.id for mark in route.marks}) == len(route.marks)
    assert route.revision != read_route(bus).revision
    assert "hazards of both" in doctor(bus.parent, models, Severity.PROBLEM)


def test_of_equally_many_edits_the_later_wins(bus, choice):
    backup = copy(bus)
    add_mark(bus, KERB)
    assert choice(bus, add_mark(backup, STEPS))[0] == backup


@pytest.mark.parametrize("migrated", [(), (0,), (1,), (0, 1)])
@pytest.mark.parametrize(
    "edit",
    [
        "INSERT INTO marks (frame, hazard) VALUES (3, 'kerb')",
        "UPDATE marks SET turn = 'right'",
        "DELETE FROM marks WHERE turn NOT NULL",
    ],
)
def test_an_edit_that_format_1_did_not_count_still_wins(bus, choice, edit, migrated):
    choice(bus)  # brings its features up to date, as they are in a route that is in use
    paths = bus, copy(bus, "a.route")
    tamper(bus, edit)
    for number in migrated:
        upgraded(paths[number])
    path, route = choice(*paths)
    assert path == bus and route.marks == read_route(bus).marks


def test_the_hazards_of_two_copies_of_format_1_are_both_kept(bus, choice):
    backup = copy(bus)
    for path, hazard in ((bus, "kerb"), (backup, "steps")):
        tamper(path, "INSERT INTO marks (frame, hazard) VALUES (3, ?)", hazard)
    assert sorted(hazards(choice(bus, backup)[1])) == ["crossing", "kerb", "steps"]


def test_deriving_features_is_no_edit(bus, choice, models):
    backup = copy(upgraded(bus))
    tamper(backup, "UPDATE descriptors SET models = x'00'")
    assert choice(bus, backup)[1].revision == read_route(bus).revision
    assert tamper(backup, "SELECT count(*) FROM revisions") == [(1,)]
    assert f"{backup} is a copy of {bus}" in doctor(bus.parent, models, Severity.NOTE)
