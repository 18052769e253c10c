import shutil

import numpy as np
import pytest

import intoer_nav
from intoer_nav.device.findings import Severity
from intoer_nav.device.route_checks import examine_routes
from intoer_nav.errors import RouteError
from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.routes.store.checksums import PARTS
from intoer_nav.routes.store.reader import RouteReader, read_route
from intoer_nav.routes.store.writer import RouteWriter
from tests.support.commands import short_walk
from tests.support.route_file import add_mark, tamper, upgraded

PAGE_BYTES = 4096


@pytest.fixture
def path(bus):
    with RouteWriter(bus) as writer:
        writer.set_clip(None, b"RIFF the route")
        writer.set_clip(1, b"RIFF the place")
        writer.add_projection("models", "whitening", np.eye(2))
        writer.add_fact("closed", {"frames": [1, 2]})
    return bus


def all_that_guides(path):
    with RouteReader(path) as reader:
        route = reader.route()
        return [
            vars(route) | {"keyframes": None},
            [repr(vars(reader.keyframes(key))) for key in (0, *reader.appearances())],
            reader.appearances(),
            {key: pose.tobytes() for key, pose in reader.poses().items()},
            [reader.clip(key) for key in (None, *(mark.id for mark in route.marks))],
            repr(reader.projection("models", 2)),
            reader.facts("closed"),
        ]


def test_each_flipped_bit_gives_the_same_route_or_says_that_it_is_damaged(path):
    tamper(path, "DELETE FROM views")  # leaves mostly what is protected
    tamper(path, "DELETE FROM points")
    tamper(path, "DELETE FROM descriptors")
    tamper(path, "VACUUM")
    intact, data, random = all_that_guides(path), path.read_bytes(), np.random.default_rng(1)
    used = np.flatnonzero(np.convolve(np.frombuffer(data, np.uint8), np.ones(3), "same"))
    spots = [*range(100), *random.choice(used[used >= PAGE_BYTES], 700), *random.choice(4096, 50)]
    refused = 0
    for spot in spots:
        flipped = bytearray(data)
        flipped[spot] ^= 1 << random.integers(8)
        path.write_bytes(flipped)
        try:
            assert all_that_guides(path) == intact, spot
        except RouteError as error:
            assert "damaged" in str(error), spot
            refused += 1
    assert refused > len(spots) / 2


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE marks SET frame = 7 WHERE id = 2",
        "DELETE FROM marks WHERE id = 2",
        "DELETE FROM marks",
        "INSERT INTO marks (frame, turn) VALUES (1, 'left')",
        "UPDATE marks SET clip = NULL",
        "UPDATE keyframes SET time_s = time_s + 1e-9 WHERE id = 2",
        "UPDATE keyframes SET distance_m = 9 WHERE id = 2",
        "UPDATE route SET finished = 0",
        "DELETE FROM facts",
        "DELETE FROM checksums",
        "DELETE FROM revisions",
    ],
)
def test_damage_is_refused_and_no_edit_hides_it(path, damage):
    tamper(path, damage)
    before = path.read_bytes()
    for action in (read_route, lambda path: add_mark(path, Mark(1, "door"))):
        with pytest.raises(RouteError, match="is damaged"):
            action(path)
    assert path.read_bytes() == before


def test_a_damaged_clip_costs_only_that_clip_and_doctor_finds_it(path, models):
    tamper(path, "UPDATE marks SET clip = x'00' WHERE id = 1")
    with RouteReader(path) as reader:
        assert len(reader.route().marks) == 3 and reader.clip(None)
        with pytest.raises(RouteError, match="is damaged"):
            reader.clip(1)
    findings = examine_routes([path], path.parent, models)
    assert any(f.severity is Severity.PROBLEM and "spoken places" in f.detail for f in findings)


def test_any_statement_of_a_writer_keeps_the_checksums_right(path):
    with RouteWriter(path) as writer:
        with pytest.raises(KeyError), writer.transaction():
            writer.rename("never")
            raise KeyError
        for statement in (
            "UPDATE keyframes SET time_s = -0.0, distance_m = '2' WHERE id = 1",
            "REPLACE INTO marks (id, frame, hazard) VALUES (1, 4.0, 'kerb')",
            "UPDATE marks SET id = id + 10, clip = x'01'",
            "DELETE FROM marks",
        ):
            writer.write(statement)
            writer.verify(*PARTS)
    assert read_route(path).name == "First format"


def test_an_edit_hashes_only_the_rows_that_it_touches(path):
    hashed = []
    with RouteWriter(path) as writer:
        writer.rename("verified")
        writer.database.create_function("row_hash", -1, lambda *row: hashed.append(row) or 1)
        writer.add_keyframe(0, 99, 20.0)
    assert len(hashed) == 1


def test_the_revision_is_equal_exactly_when_the_route_is(bus):
    first = read_route(bus).revision
    assert read_route(upgraded(bus)).revision == first
    edits = (
        lambda writer: writer.save_mark(Mark(3, hazard=Hazard.KERB)),
        lambda writer: writer.set_clip(1, b"another voice"),
        lambda writer: writer.rename("another name"),
        lambda writer: writer.link_return(None),
        lambda writer: writer.add_appearance("night", searched=True),
        lambda writer: writer.add_projection("models", "ridge", np.eye(2)),
    )
    for edit in edits:
        with RouteWriter(shutil.copyfile(bus, bus.with_name("edited"))) as writer:
            edit(writer)
            assert writer.route().revision != first
    with RouteWriter(bus) as writer:
        writer.remove_mark(writer.save_mark(Mark(3, "for a moment")).id)
    assert read_route(bus).revision == first


def test_a_recording_is_one_revision(tmp_path):
    intoer_nav.record(tmp_path / "a.route", short_walk()[:12])
    assert tamper(tmp_path / "a.route", "SELECT number FROM revisions") == [(1,)]
