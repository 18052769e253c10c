"""A route that other programs write, replace or leave half saved while it is read."""

import os

import pytest

import intoer_nav
from intoer_nav.device.worker.library import open_routes
from intoer_nav.device.worker.route_files import RouteFiles
from intoer_nav.errors import RouteBusy, RouteError
from intoer_nav.guidance.announcement import Clip
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.store.derived import add_view, dimensions_of, load_descriptors
from intoer_nav.routes.store.locks import locked
from intoer_nav.routes.store.reader import RouteReader, read_route
from intoer_nav.routes.store.writer import RouteWriter, new_route
from intoer_nav.speech.rendering import recorded_names
from tests.support.commands import AS_ORDINARY_USER, refusal_of, short_walk
from tests.support.route_file import (
    FIRST_FORMAT,
    add_mark,
    copy_of_fixture,
    die_while_saving,
    tamper,
)


def put_another_in_place_of(path):
    """Returns the new name of the file that was there."""
    old = path.rename(path.with_name("old"))
    add_mark(copy_of_fixture(path), Mark(1, "newer"))
    return old


def test_a_reader_takes_back_an_interrupted_commit(bus):
    with RouteReader(bus) as running:
        for reader in (running.route, lambda: read_route(bus)):
            journal = die_while_saving(bus)
            assert len(reader().marks) == 3 and not journal.exists()


def test_a_reader_takes_nothing_back_without_the_writers_lock(bus):
    journal, lock = die_while_saving(bus), locked(bus)
    before = bus.read_bytes()
    with pytest.raises(RouteBusy):
        read_route(bus)
    os.close(lock)
    assert journal.exists() and bus.read_bytes() == before


def test_a_half_saved_route_that_cannot_be_mended_is_not_read(bus):
    die_while_saving(bus)
    bus.chmod(0o400)
    assert "read-only" in refusal_of("places", bus, before=AS_ORDINARY_USER)


def test_the_journal_of_a_newer_file_is_nothing_to_a_running_reader(bus):
    with RouteReader(bus) as reader:
        before = reader.route()
        old = put_another_in_place_of(bus)
        journal = die_while_saving(bus)
        assert reader.route().revision == before.revision and reader.clip(1)
    assert journal.exists() and old.read_bytes() == FIRST_FORMAT.read_bytes()
    assert read_route(bus).marks[0].name == "newer"


def test_a_writer_stops_once_its_file_is_replaced(bus):
    with RouteWriter(bus) as writer:
        old = put_another_in_place_of(bus)
        journal = die_while_saving(bus)
        for action in (writer.route, lambda: writer.rename("late")):
            with pytest.raises(RouteError, match="moved or replaced"):
                action()
    assert journal.exists() and old.read_bytes() == FIRST_FORMAT.read_bytes()


def test_a_reader_stores_no_features_in_a_file_that_took_its_name(bus, models):
    tamper(bus, "UPDATE descriptors SET models = x'00'")
    with RouteReader(bus) as reader:
        put_another_in_place_of(bus)
        tamper(bus, "UPDATE descriptors SET models = x'00'")
        before, ids = bus.read_bytes(), reader.route().keyframes.id
        assert load_descriptors(reader, models, ids, dimensions_of(models)).any(axis=1).all()
    assert bus.read_bytes() == before


def test_a_name_is_never_spoken_from_a_route_that_took_the_files_name(bus):
    route_id = read_route(bus).id
    clips = [Clip(route_id=route_id, mark_id=1, stands_for="library")]
    assert recorded_names(clips, {route_id: bus})
    tamper(bus, "UPDATE route SET id = 'another'")
    assert not recorded_names(clips, {route_id: bus})


def test_a_long_edit_does_not_shut_readers_out(bus):
    with RouteWriter(bus) as writer, writer.transaction():
        writer.set_clip(2, bytes(8_000_000))
        assert not read_route(bus).marks[1].has_clip


def test_a_route_being_recorded_is_neither_loaded_nor_called_damaged(bus, models):
    path = bus.with_name("new.route")
    with new_route(path) as writer:
        for frame in short_walk()[:2]:  # with no keyframe yet, and with one
            opened, failed = open_routes([bus, path], models)
            assert [source.reader.path for source in opened] == [bus]
            assert isinstance(failed[path], RouteBusy)
            add_view(writer, models, 0, frame.index, frame.time_s, frame.view)
        assert not any(RouteFiles((), bus.parent, models).load(strictly=False)[1].values())
    assert len(open_routes([bus, path], models)[0]) == 2


def test_a_route_stays_in_use_while_it_is_recorded_over(bus, models):
    tamper(bus, "UPDATE route SET finished = 0")
    before = read_route(bus)

    def frames():
        yield from short_walk()[:3]
        (source,), failed = open_routes([bus], models)
        assert source.route.revision == before.revision and not failed

    assert intoer_nav.record(bus, frames(), force=True).route.name == "bus"
