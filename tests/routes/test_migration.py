import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

from intoer_nav.device.route_checks import examine_routes
from intoer_nav.errors import DiskFull, UserError
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.export import exported
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.store.cache import load_or_derive
from intoer_nav.routes.store.checksums import PARTS
from intoer_nav.routes.store.reader import RouteReader, read_route
from intoer_nav.routes.store.revisions import history
from intoer_nav.routes.store.writer import RouteWriter
from tests.support.commands import output_of, run
from tests.support.route_file import FIRST_FORMAT, add_mark, lasting_tables, tamper, upgraded


def version(path):
    return tamper(path, "PRAGMA user_version")[0][0]


def test_a_route_of_the_second_format_opens_whole(tmp_path):
    """Its checksums pin the hash, which may never change."""
    path = shutil.copyfile(FIRST_FORMAT.with_name("version-2.route"), tmp_path / "a.route")
    with RouteReader(path) as reader:
        route = reader.route()
        reader.verify(*PARTS)
        assert reader.clip(1) == b"place" and len(history(reader).digests) == 2
    assert (route.name, route.length_m, route.replaces) == ("Second format", 1.1, ("0" * 32,))
    assert route.marks == (Mark(1, "图书馆 café", "left", "kerb", "low", 2, -88.5, True, 1),)


def test_migrating_changes_no_row_even_under_a_running_reader(bus):
    tables = lasting_tables(bus)
    with RouteReader(bus) as reader:
        before = exported(reader)
        assert version(upgraded(bus)) == 2 and exported(reader) == before
        reader.verify(*PARTS)
    assert lasting_tables(bus) == tables


def test_only_an_edit_migrates(bus, models):
    tamper(bus, "UPDATE descriptors SET models = x'00'")
    Atlas.open([bus], models).close()
    assert not tamper(bus, "SELECT 1 FROM descriptors WHERE models = x'00'")
    with RouteWriter(bus) as writer, pytest.raises(UserError):
        writer.rename("x" * 600)
    assert version(bus) == 1 and version(add_mark(bus, Mark(1, "door"))) == 2


def test_the_original_survives_a_full_disk(bus):
    with RouteWriter(bus) as writer:
        writer.rows("PRAGMA max_page_count = 1")
        with pytest.raises(DiskFull):
            writer.rename("never")
        assert bus.read_bytes() == FIRST_FORMAT.read_bytes()
        writer.rows("PRAGMA max_page_count = 1000")
        writer.rename("at last")
    assert read_route(bus).name == "at last"


def test_the_original_survives_a_kill(bus):
    script = """
import os, pathlib, sys
from intoer_nav.routes.store.writer import RouteWriter
writer = RouteWriter(pathlib.Path(sys.argv[1]))
writer.database.execute("PRAGMA cache_spill = 1")
with writer.transaction():
    writer.set_clip(2, bytes(1_000_000))
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script, bus]).returncode == -signal.SIGKILL
    assert bus.read_bytes() != FIRST_FORMAT.read_bytes()
    assert len(read_route(bus).marks) == 3 and bus.read_bytes() == FIRST_FORMAT.read_bytes()


def test_doctor_asks_for_an_upgrade_which_goes_on_past_a_bad_file(bus, models):
    def advice():
        return " ".join(map(str, examine_routes([bus], bus.parent, models)))

    assert "routes upgrade" in advice()
    done = run("routes", "upgrade", bus.with_name("none.route"), bus)
    assert done.returncode == 1 and "none.route" in done.stderr
    assert done.stdout == f"Upgraded {bus}.\n" and "routes upgrade" not in advice()
    assert output_of("routes", "upgrade", bus) == f"{bus} is up to date.\n"


def test_what_is_derived_is_kept_until_its_inputs_change_and_is_no_edit(bus, models):
    def derivations(depends_on=""):
        """In two calls."""
        calls = []
        for _ in range(2):
            with RouteReader(bus) as reader:
                values = load_or_derive(
                    reader,
                    reader.route(),
                    "ground",
                    models,
                    (-1, 2),
                    lambda: calls.append(1) or np.eye(2),
                    depends_on,
                )
                assert np.array_equal(values, np.eye(2))
        return len(calls)

    assert derivations() == 2 and bus.read_bytes() == FIRST_FORMAT.read_bytes()
    with RouteWriter(upgraded(bus)):
        assert derivations() == 2
    assert derivations() == 1 and tamper(bus, "SELECT count(*) FROM revisions") == [(1,)]
    add_mark(bus, Mark(1, "door"))
    assert derivations() == 0 and derivations("other") == 1 and derivations() == 1
    for damage in ("data = zeroblob(32)", "data = 'text'", "models = 'other'"):
        tamper(bus, f"UPDATE derived SET {damage}")
        assert derivations() == 1
    with RouteWriter(bus) as writer:
        writer.add_keyframe(0, 99, 20.0)
    assert derivations() == 1
