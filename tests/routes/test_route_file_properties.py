"""Whatever is in a route file, the result is a usable route or one clear line."""

import json
import shutil
import sqlite3
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import intoer_nav
from intoer_nav.errors import UserError
from intoer_nav.frame import Frame, Intrinsics, View
from intoer_nav.joining.review import review
from intoer_nav.network.atlas import Atlas
from intoer_nav.pages.route_page import route_page
from intoer_nav.routes.export import exported
from intoer_nav.routes.marks import Hazard, Mark, Turn
from intoer_nav.routes.store.reader import RouteReader, read_route
from intoer_nav.routes.store.views import load_view, save_view
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.routes.summary import line_of, overview
from tests.support.route_file import copy_of_fixture, tamper

COLUMNS = {
    "route": "id name clip return_id finished last_frame duration_s",
    "appearances": "id name searched",
    "keyframes": "id appearance frame time_s segment distance_m pose",
    "views": "keyframe intrinsics down image depth",
    "marks": "id frame name turn hazard note end_frame turn_deg clip",
    "descriptors": "models vector",
    "points": "models packed",
}
CELLS = [(table, column) for table, columns in COLUMNS.items() for column in columns.split()]
ODD_VALUES = [
    None,
    0,
    -1,
    2**62,
    10**9,
    0.5,
    float("inf"),
    "",
    "left",
    "x" * 600,
    b"",
    b"\xff" * 32,
]
ODD_VALUES += [bytes(32), bytes(128), np.full(16, 1e300).tobytes(), np.full(4, 1e-9).tobytes()]

texts = st.none() | st.text(st.characters(codec="utf-8"), max_size=500)
frame_numbers = st.integers(0, 10**9)
marks = st.builds(
    Mark,
    frame_numbers,
    texts,
    st.none() | st.sampled_from(Turn),
    st.none() | st.sampled_from(Hazard),
    texts,
    st.none() | frame_numbers,
    st.none() | st.floats(-360, 360),
)


@pytest.fixture(scope="module")
def fresh(tmp_path_factory, models):
    """Makes a copy of a route of format 1, where no checksum stops odd values at the door."""
    original = copy_of_fixture(tmp_path_factory.mktemp("original") / "a.route")
    Atlas.open([original], models).close()
    path = tmp_path_factory.mktemp("copy") / "a.route"
    return lambda: shutil.copyfile(original, path)


@pytest.fixture(scope="module")
def use(fresh, models):
    with RouteReader(fresh()) as reader:
        walk = [Frame.of(n, float(n), load_view(reader, n + 1)) for n in range(4)]

    def describe(path):
        with RouteReader(path) as reader:
            route = reader.route()
            assert overview(route, path) and all(line_of(route, mark) for mark in route.marks)
            json.dumps(exported(reader), allow_nan=False)
            route_page(reader, review(path, models).weak_stretches)

    def follow(path):
        json.dumps(list(intoer_nav.localise(walk, path)), allow_nan=False)

    def use(path):
        for action in (describe, follow):
            with suppress(UserError):
                action(path)

    describe(fresh())  # an intact route must not be refused, or the tests would prove nothing
    follow(fresh())
    return use


@given(saved=st.lists(marks, max_size=5))
def test_marks_come_back_as_they_were_saved(fresh, saved):
    with RouteWriter(path := fresh()) as writer, writer.transaction():
        writer.write("DELETE FROM marks")
        for mark in saved:
            writer.save_mark(mark)
    in_order = sorted(saved, key=lambda mark: mark.frame)
    assert [replace(mark, id=0) for mark in read_route(path).marks] == in_order


@given(width=st.integers(16, 900), height=st.integers(16, 900), depth_m=st.floats(0.1, 60))
def test_a_view_keeps_its_shade_depth_and_field_of_view(fresh, width, height, depth_m):
    depth = np.full((height, width), depth_m, np.float32)
    depth[: height // 2] = 0
    lens = Intrinsics(width, width, width / 2, height / 2)
    with RouteWriter(fresh()) as writer:
        save_view(writer, 99, View(np.full((height, width, 3), 77, np.uint8), depth, lens))
        view = load_view(writer, 99)
    assert view.image.mean() == pytest.approx(77, abs=1)
    assert view.intrinsics.fx == pytest.approx(view.image.shape[1])
    assert not view.depth_m[0].any() and view.depth_m[-1] == pytest.approx(depth_m, rel=2e-3)


@settings(max_examples=60)
@given(seed=st.integers(0, 10**6), count=st.sampled_from([1, 8, 300]), in_tables=st.booleans())
def test_corrupted_bytes_never_crash(fresh, use, seed, count, in_tables):
    random, data = np.random.default_rng(seed), np.fromfile(path := fresh(), np.uint8)
    spots = random.integers(0, len(data), count)
    if in_tables:  # rows fill each of the first pages from its end
        spots = 4096 * random.integers(1, 11, count) - random.integers(1, 400, count)
    data[spots] = random.integers(0, 256, count)
    data.tofile(path)
    use(path)


@settings(max_examples=100)
@given(cell=st.sampled_from(CELLS), value=st.sampled_from(ODD_VALUES), row=st.integers(0, 3))
def test_tampered_values_never_crash(fresh, use, cell, value, row):
    statement = "UPDATE {} SET {} = ? WHERE ? IN (0, rowid)".format(*cell)
    path = fresh()
    with suppress(sqlite3.IntegrityError):
        tamper(path, statement, value, row)
    use(path)
