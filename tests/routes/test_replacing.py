import errno
import os
import shutil
import stat

import pytest

import intoer_nav
from intoer_nav.errors import RouteBusy, RouteError, SourceError
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.routes.store.reader import RouteReader, read_route
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.routes.summary import overview
from tests.support.commands import short_walk
from tests.support.further_walks import write_walk
from tests.support.route_file import FIRST_FORMAT, add_mark, copy_of_fixture, die_while_saving


def force(path, source=None, **options):
    return intoer_nav.record(path, source or short_walk()[:3], force=True, **options)


def loaded(folder, models):
    with Atlas.open(sorted(folder.glob("*.route")), models) as atlas:
        return {source.reader.path.name: source.route for source in atlas.sources}


@pytest.fixture(scope="module")
def walks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walks")
    intoer_nav.record(folder / "park.route", write_walk(folder / "first"))
    write_walk(folder / "dusk", seed=2, light=0.6, offset_m=0.2)
    write_walk(folder / "elsewhere", world_seed=2)
    return folder


@pytest.fixture
def park(walks, bus):
    """Linked both ways with the bus route, and then backed up."""
    path = shutil.copyfile(walks / "park.route", bus.with_name("park.route"))
    for one, other in ((path, bus), (bus, path)):
        with RouteWriter(one) as writer:
            writer.link_return(read_route(other).id)
    shutil.copyfile(path, bus.with_name("backup.route"))
    return path


def test_a_route_is_replaced_only_when_forced_and_with_a_private_one(tmp_path):
    intoer_nav.record(path := tmp_path / "a.route", short_walk()[:2])
    with pytest.raises(RouteError, match="Use --force"):
        intoer_nav.record(path, short_walk()[:3])
    assert force(path).route.last_frame == 2
    assert list(tmp_path.iterdir()) == [path]  # the old one held no marks
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_the_path_names_the_whole_old_route_until_the_new_one_is_whole(bus):
    with RouteReader(bus) as reader:

        def frames():
            for frame in short_walk()[:8]:
                yield frame
                assert bus.read_bytes() == FIRST_FORMAT.read_bytes()

        force(bus, frames())
        assert reader.route().name == "First format" and read_route(bus).name == "bus"


@pytest.mark.parametrize("has_links", [True, False])
def test_what_is_dropped_is_named_and_can_be_had_back(bus, caplog, monkeypatch, has_links):
    def no_links(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not has_links:
        monkeypatch.setattr(os, "link", no_links)
    (places := bus.with_name("places.yaml")).write_text("- {frame: 1, turn: left}")
    force(bus, places=places)
    for dropped in ("图书馆 café", "Hazard: crossing", "the walk dusk", "lost its way back"):
        assert dropped in caplog.text
    assert "Turn left" not in caplog.text
    assert f"rename {bus}.replaced-1 to bus.route" in caplog.text
    force(bus)
    assert bus.with_name("bus.route.replaced-1").read_bytes() == FIRST_FORMAT.read_bytes()
    assert read_route(bus.with_name("bus.route.replaced-2")).marks[0].turn == "left"


@pytest.mark.parametrize("frames_before_failure", [0, 8])
def test_a_failed_recording_loses_neither_route(bus, caplog, frames_before_failure):
    def failing():
        yield from short_walk()[:frames_before_failure]
        raise SourceError("The camera has stopped.")

    with pytest.raises(SourceError):
        force(bus, failing())
    assert bus.read_bytes() == FIRST_FORMAT.read_bytes()
    partial = [other for other in bus.parent.iterdir() if other != bus]
    assert [read_route(one).finished for one in partial] == [False] * bool(frames_before_failure)
    assert all(str(one) in caplog.text for one in partial)


def test_a_route_that_is_being_changed_is_not_replaced(bus):
    with RouteWriter(bus), pytest.raises(RouteBusy):
        force(bus)
    assert list(bus.parent.iterdir()) == [bus]


def test_the_old_routes_journal_goes_into_the_old_route(bus):
    die_while_saving(bus)
    assert not force(bus).route.marks
    assert len(read_route(bus.with_name("bus.route.replaced-1")).marks) == 3


def test_a_damaged_route_is_replaced_but_no_other_kind_of_file(tmp_path):
    for name in ("a.route", "thesis.docx"):
        (tmp_path / name).write_text("not a route")
    force(tmp_path / "a.route")
    with pytest.raises(RouteError, match="leaves it alone"):
        force(tmp_path / "thesis.docx")
    for name in ("a.route.replaced-1", "thesis.docx"):
        assert (tmp_path / name).read_text() == "not a route"


def test_a_symbolic_link_still_leads_to_the_route(tmp_path):
    (link := tmp_path / "link.route").symlink_to(path := copy_of_fixture(tmp_path / "a.route"))
    force(link)
    assert link.is_symlink() and read_route(path).name == "link"


def test_the_same_way_anew_keeps_its_links_and_outranks_a_backup(park, bus, walks, models):
    for walk in ("dusk", "first"):
        assert not force(park, walks / walk).weak_stretches
        routes = loaded(park.parent, models)
        assert set(routes) == {"park.route", "bus.route"}
        assert routes["bus.route"].return_id == routes["park.route"].id
        assert routes["park.route"].return_id == routes["bus.route"].id
    assert "The way back is park, in park.route." in overview(read_route(bus), bus)
    backup = add_mark(park.with_name("backup.route"), Mark(3, hazard=Hazard.KERB))
    assert backup.name in loaded(park.parent, models)  # or its kerb would be lost


def test_a_floor_that_looks_alike_is_not_the_same_way(shared, tmp_path):
    intoer_nav.record(path := tmp_path / "a.route", shared / "data/tower/floor12_left")
    assert not force(path, shared / "data/tower/floor15_left").route.replaces


def test_another_way_under_the_same_name_takes_nothing_over(park, walks, models, caplog):
    force(park, walks / "elsewhere")
    routes = loaded(park.parent, models)
    assert routes["bus.route"].return_id == routes["backup.route"].id
    assert routes["park.route"].return_id is None
    assert "no longer the way back from bus.route" in caplog.text
