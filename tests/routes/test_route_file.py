import shutil

import numpy as np
import onnx
import pytest

import intoer_nav
from intoer_nav.errors import DiskFull, RouteBusy, RouteError
from intoer_nav.frame import Frame
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.store import reader as reader_module
from intoer_nav.routes.store.derived import add_view, is_current
from intoer_nav.routes.store.reader import RouteReader, read_route
from intoer_nav.routes.store.views import load_view
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.vision.loading import load_models
from intoer_nav.vision.models import BUNDLED, PLACE_FILE
from tests.support.commands import short_walk
from tests.support.route_file import copy_of_fixture, lasting_tables, tamper


@pytest.fixture
def path(tmp_path):
    return copy_of_fixture(tmp_path / "old #1?.route")


def test_a_route_of_the_first_format_opens_whole(path, models):
    with RouteReader(path) as reader:
        route = reader.route()
        views = [load_view(reader, key) for key in route.keyframes.id]
        assert reader.clip(1).startswith(b"RIFF") and reader.appearances() == {1: ("dusk", True)}
        assert reader.poses()[6][:3, 3] == pytest.approx([-0.037, 3.841, -0.031], abs=1e-3)
    assert (route.name, route.return_id, route.finished) == ("First format", "0" * 32, True)
    assert route.keyframes.frame.tolist() == [0, 2, 6, 11, 14, 16]
    assert route.length_m == pytest.approx(3.845, abs=1e-3)
    assert route.marks == (
        Mark(2, "图书馆 café", note="rail on the right", has_clip=True, id=1),
        Mark(6, hazard="crossing", end_frame=12, id=2),
        Mark(14, turn="left", id=3),
    )
    assert all(v.image.shape == (180, 320, 3) and v.depth_m.max() > 1 for v in views)
    frames = [Frame.of(index, float(index), view) for index, view in enumerate(views)]
    last = list(intoer_nav.localise(frames, path))[-1]
    assert last["route"] == "First format" and last["map_frame"] >= 14


def test_features_are_derived_again_when_the_models_change(tmp_path, models, caplog):
    path = tmp_path / "a.route"
    intoer_nav.record(path, short_walk()[:15])
    network = onnx.load(shutil.copytree(BUNDLED, tmp_path / "other") / PLACE_FILE)
    tensor = max(network.graph.initializer, key=lambda tensor: np.prod(tensor.dims))
    shuffled = np.roll(onnx.numpy_helper.to_array(tensor), 1, axis=0)
    tensor.CopyFrom(onnx.numpy_helper.from_array(shuffled, tensor.name))
    onnx.save(network, tmp_path / "other" / PLACE_FILE)
    lasting, descriptors = lasting_tables(path), []
    for weights in (models, load_models(tmp_path / "other"), models, models):
        with Atlas.open([path], weights) as atlas:
            descriptors.append(atlas.index.vectors(np.arange(len(atlas))))
            assert is_current(atlas.sources[0].reader, weights)
    assert not np.allclose(descriptors[0], descriptors[1])
    assert np.array_equal(descriptors[0], descriptors[2])
    assert lasting_tables(path) == lasting and caplog.text.count("Updating") == 2


def test_a_route_that_is_being_written_is_brought_up_to_date_in_memory(path, models):
    tamper(path, "UPDATE descriptors SET models = x'00'")
    with RouteWriter(path), Atlas.open([path], models) as atlas:
        assert len(atlas) == 7 and not is_current(atlas.sources[0].reader, models)


@pytest.mark.parametrize("kept_bytes", [0, 50, 4096, 100_000, 40 * 4096, -4096, -1])
def test_a_truncated_route_is_refused_and_left_alone(path, kept_bytes):
    cut = path.read_bytes()[:kept_bytes]
    path.write_bytes(cut)
    with pytest.raises(RouteError, match=r"cut short|not a route"):
        RouteWriter(path)
    assert path.read_bytes() == cut


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA application_id = 0", "not a route file"),
        ("PRAGMA user_version = 999", "newer version"),
        ("CREATE TRIGGER t AFTER UPDATE ON marks BEGIN DELETE FROM views; END", "its tables"),
        ("CREATE VIEW v AS SELECT 1", "its tables"),
        ("DROP TABLE marks", "its tables"),
        ("DELETE FROM route", "damaged"),
        ("UPDATE marks SET name = printf('%.600c', 'x')", "too long"),
    ],
)
def test_a_foreign_or_newer_file_is_refused(path, statement, cause):
    tamper(path, statement)
    with pytest.raises(RouteError, match=cause):
        read_route(path)


def test_sizes_in_the_file_are_not_trusted(path, monkeypatch):
    ((jpeg,),) = tamper(path, "SELECT image FROM views WHERE keyframe = 1")
    size_at = jpeg.index(b"\xff\xc0") + 5
    tamper(path, "UPDATE views SET image = ?", jpeg[:size_at] + b"\x20" * 4 + jpeg[size_at + 4 :])
    tamper(path, "UPDATE marks SET clip = zeroblob(17000000) WHERE id = 1")
    monkeypatch.setattr(reader_module, "MAX_KEYFRAMES", 5)
    with RouteReader(path) as reader:
        with pytest.raises(RouteError, match="over 4096 pixels"):
            load_view(reader, 1)
        with pytest.raises(RouteError, match="too big"):
            reader.clip(1)
        with pytest.raises(RouteError, match="limit of 5 keyframes"):
            reader.route()


def test_there_is_one_writer_at_a_time_and_readers_are_welcome(path):
    with RouteWriter(path) as writer:
        writer.rename("first")
        with pytest.raises(RouteBusy, match="being changed by another program"):
            RouteWriter(path, patience_s=0)
        assert read_route(path).name == "first"
    RouteWriter(path).close()


def test_a_full_disk_loses_only_what_did_not_fit(path, models):
    before = lasting_tables(path)
    with RouteWriter(path) as writer, pytest.raises(DiskFull):
        writer.rows("PRAGMA max_page_count = 1")  # that is, no more than it has
        add_view(writer, models, 0, 99, 20.0, short_walk()[0].view)
    assert lasting_tables(path) == before


def test_a_removed_name_is_gone_from_the_file(path):
    with RouteWriter(path) as writer:
        writer.remove_mark(1)
    assert "图书馆".encode() not in path.read_bytes()
