import json
import shutil

import numpy as np
import pytest

import intoer_nav
from intoer_nav.errors import ModelError
from intoer_nav.network.atlas import Atlas
from intoer_nav.papers.frame_by_frame import FrameByFrame
from intoer_nav.papers.preset import Preset, models_for
from intoer_nav.papers.published_matching import correspond_by_ratio
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.sources.opening import open_source
from intoer_nav.tracking.position import State
from intoer_nav.vision.features import Points, unit_length
from intoer_nav.vision.geometry import Geometry, correspond
from intoer_nav.vision.loading import load_models
from intoer_nav.vision.models import BUNDLED
from intoer_nav.vision.picture import Picture
from tests.support.further_walks import lasting_contents, run, write_walk
from tests.support.published import write_bing, write_networks


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    return write_bing(write_networks(tmp_path_factory.mktemp("weights")))


def thinned(source, folder, names):
    folder.mkdir()
    for index, name in enumerate(names):
        shutil.copy(sorted(source.iterdir())[name], folder / f"{index}.jpg")
    return folder


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walk")
    return thinned(write_walk(folder / "all"), folder / "some", (0, 10, 20, 30))


@pytest.mark.parametrize("recorded_as_published", [False, True])
def test_a_route_replays_with_the_other_method_and_loses_nothing(
    recorded_as_published, weights, walk, models, tmp_path
):
    route, log = tmp_path / "a.route", tmp_path / "walk.jsonl"
    paper = ("--preset", "paper", "--models", weights)
    first, second = (paper, ()) if recorded_as_published else ((), paper)
    assert run("record", route, "--from", walk, *first).returncode == 0
    with RouteWriter(route) as writer:
        writer.add_projection(
            models.fingerprint,
            "test",
            np.eye(len(models.describe(Picture.of(np.zeros((9, 9, 3), np.uint8))))),
        )
    before = lasting_contents(route)
    for options in (second, first):
        done = run("replay", walk, "--map", route, "--jsonl", log, *options)
        assert done.returncode == 0, done.stderr
        if options:
            rows = [json.loads(line) for line in log.read_text().splitlines()]
            assert [row["map_frame"] for row in rows] == [0, 1, 2, 3]
    assert lasting_contents(route) == before


def test_frame_by_frame_never_rejects(weights, walk, tmp_path, capfd):
    intoer_nav.record(tmp_path / "a.route", walk, models=weights, preset=Preset.PAPER)
    elsewhere = thinned(write_walk(tmp_path / "all", world_seed=9), tmp_path / "one", [5])
    with (
        Atlas.open([tmp_path / "a.route"], models_for(weights, Preset.PAPER)) as atlas,
        open_source(elsewhere) as frames,
    ):
        (position,) = map(FrameByFrame(atlas).update, frames)
    assert position.state is State.CONFIRMED
    assert position.support[0].pairs.inliers == max(
        m.pairs.inliers for m in position.sighting.matches
    )
    assert capfd.readouterr().out == ""  # OpenCV's BING prints


@pytest.mark.parametrize("preset", [None, *Preset])
@pytest.mark.parametrize("shape", [(1, 1, 3), (20, 900, 3)])
def test_blank_and_odd_pictures_give_no_points(weights, preset, shape):
    models, picture = models_for(weights, preset), Picture.of(np.zeros(shape, np.uint8))
    assert np.isfinite(models.describe(picture)).all()
    assert len(models.find_points(picture)) == 0


def test_patch_networks_may_have_their_channel_first_or_last(weights, walk, tmp_path):
    with open_source(walk) as frames:
        picture = Picture.of(next(iter(frames)).view.image)
    folders = (weights, write_networks(tmp_path, channels_last=True))
    first, last = (load_models(folder).find_points(picture) for folder in folders)
    assert correspond(first, last).inliers > 0.9 * len(first) > 50


def test_each_way_of_running_has_its_own_fingerprint(weights, models, tmp_path):
    assert (
        load_models(shutil.copytree(BUNDLED, tmp_path / "ours")).fingerprint == models.fingerprint
    )
    others = {models_for(weights, preset).fingerprint for preset in (None, *Preset)}
    assert len(others - {models.fingerprint}) == 3


def test_unusable_folders_are_named(tmp_path):
    def garbled_bing():
        folder = write_bing(write_networks(tmp_path / "garbled"))
        (folder / "bing" / "ObjNessB2W8I.wS1.yml.gz").write_text("no model")
        return folder

    for folder, cause in [
        (None, "add --models DIR"),
        (tmp_path / "absent", "no folder of models"),
        (tmp_path, "no model named googlenet_3a.onnx"),
        (write_networks(tmp_path / "a", layers=(64,)), "must give inception_3a/3x3"),
        (write_networks(tmp_path / "b", dimensions=64), "must give 128 numbers"),
        (write_networks(tmp_path / "c"), "BING model .* is missing"),
        (garbled_bing(), "not a usable BING model"),
    ]:
        with pytest.raises(ModelError, match=cause):
            models_for(folder, Preset.PAPER)


@pytest.mark.parametrize("preset", [None, Preset.PAPER])
def test_real_weights_find_real_places(shared, preset, tmp_path):
    places, walks = (30, 70, 110, 150), shared / "data" / "gardens_point"
    route = thinned(walks / "day_right", tmp_path / "route", places)
    intoer_nav.record(tmp_path / "a.route", route, models=shared / "weights", preset=preset)
    with (
        Atlas.open([tmp_path / "a.route"], models_for(shared / "weights", preset)) as atlas,
        open_source(thinned(walks / "day_left", tmp_path / "walk", places[::-1])) as frames,
    ):
        assert [FrameByFrame(atlas).update(frame).map_frame for frame in frames] == [3, 2, 1, 0]


def test_the_ratio_test_drops_a_point_with_a_twin():
    xy_px = np.random.default_rng(0).uniform(-100, 100, (31, 2)).astype(np.float32)
    descriptors = np.eye(128, dtype=np.float32)[[*range(30), 0]]
    query = Points(xy_px[:30] + 5, unit_length(descriptors[:30] + 0.01))
    pairs = correspond_by_ratio(query, Points(xy_px, descriptors), Geometry.HOMOGRAPHY)
    assert pairs.query_index.tolist() == list(range(1, 30))
