import shutil
import zlib

import cv2
import numpy as np
import pytest

import intoer_nav
from intoer_nav.errors import RouteError, UnreadableFrame
from intoer_nav.evaluation import adaptation
from intoer_nav.evaluation.adaptation import Keeping
from intoer_nav.evaluation.learning import Recipe
from intoer_nav.evaluation.truth import Truth
from intoer_nav.frame import Frame
from intoer_nav.network.atlas import Atlas
from intoer_nav.papers.frame_by_frame import FrameByFrame
from intoer_nav.routes.store.reader import read_route
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.sources.opening import open_source
from intoer_nav.vision.descriptor import COLUMNS, ROWS
from intoer_nav.vision.features import unit_length
from tests.support.further_walks import FRAMES, lasting_contents, route_and_walk, run, write_walk


class Dazzled:
    """Describes by a thumbnail, plus two channels that are loud and mean nothing."""

    def __init__(self, models, version):
        self.find_points = models.find_points
        self.fingerprint = f"dazzled {version}"

    def describe(self, picture):
        small = cv2.resize(picture.grey, (16, ROWS * COLUMNS), interpolation=cv2.INTER_AREA).astype(
            float
        )
        regions = unit_length(small - small.mean(axis=1, keepdims=True))
        noise = np.random.default_rng(zlib.crc32(picture.grey.tobytes())).normal(
            size=(len(regions), 2)
        )
        return unit_length(np.hstack([regions, 1.3 * noise]).ravel()).astype(np.float32)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    return route_and_walk(tmp_path_factory.mktemp("adapt"))


@pytest.fixture
def route(recorded, tmp_path):
    return shutil.copy(recorded[0], tmp_path / "park.route")


@pytest.fixture
def dusk(recorded):
    return recorded[1]


def mosaics(folder, seed):
    """A walk whose places share nothing, so that only the dazzle can confuse them."""
    folder.mkdir()
    for place in range(FRAMES):
        tiles = np.random.default_rng(place).uniform(0, 240, (8, 16)).repeat(12, 0).repeat(12, 1)
        cv2.imwrite(str(folder / f"{place}.png"), (tiles + seed).astype(np.uint8))
    return folder


@pytest.fixture
def mosaic_route(tmp_path):
    intoer_nav.record(tmp_path / "mosaic.route", mosaics(tmp_path / "first", 0))
    return tmp_path / "mosaic.route"


def adapt(route, models, walk):
    with Atlas.open([route], models) as atlas:
        return adaptation.adapt(atlas, walk, Truth(FRAMES - 1), Recipe(), Keeping("dusk", False))


def projection(route, models):
    with Atlas.open([route], models) as atlas:
        return atlas.sources[0].projection


def retrieval_errors(route, models, walk):
    with Atlas.open([route], models) as atlas, open_source(walk) as frames:
        first = [atlas.frame[FrameByFrame(atlas).sight(frame).shortlist[0]] for frame in frames]
    return (np.abs(np.array(first) - np.arange(FRAMES)) > 2).sum()


def test_a_projection_helps_a_third_walk_outlives_new_models_and_can_be_undone(
    mosaic_route, models, tmp_path, caplog
):
    old, new = Dazzled(models, 1), Dazzled(models, 2)
    route, dusk, third = mosaic_route, mosaics(tmp_path / "b", 5), mosaics(tmp_path / "c", 10)
    before = retrieval_errors(route, old, third)
    assert adapt(route, old, lambda: open_source(dusk)).is_better
    assert retrieval_errors(route, old, third) < before / 2

    assert projection(route, new) is None
    assert "--relearn" in caplog.text
    with Atlas.open([route], new) as atlas:
        assert len(atlas) == len(atlas.routes[0].keyframes)  # the kept views are not searched
        assert adaptation.relearn(atlas, Recipe()).is_better
    assert retrieval_errors(route, new, third) < before / 2

    assert adaptation.undo(route) == "dusk"
    assert projection(route, new) is None and projection(route, old) is None
    with pytest.raises(RouteError, match="nothing to undo"):
        adaptation.undo(route)


def test_a_failure_while_storing_leaves_the_route_as_it_was(mosaic_route, models, tmp_path):
    route, dusk, passes = mosaic_route, mosaics(tmp_path / "b", 5), []

    def unreadable():
        raise UnreadableFrame("The card was pulled out.")

    def walk():
        passes.append(1)
        for frame in open_source(dusk):
            spoiled = len(passes) == 2 and frame.index == 20
            yield Frame(frame.index, frame.time_s, unreadable) if spoiled else frame

    dazzled = Dazzled(models, 1)
    assert projection(route, dazzled) is None
    before = lasting_contents(route)
    with pytest.raises(UnreadableFrame):
        adapt(route, dazzled, walk)
    assert lasting_contents(route) == before


def test_without_a_gain_the_file_is_untouched(route, recorded):
    before = route.read_bytes()
    done = run("adapt", route, "--from", recorded[0].with_name("first"), "--method", "lasso")
    assert "is unchanged" in done.stdout, done.stderr
    assert route.read_bytes() == before


def test_a_second_appearance_is_searched_keeps_the_places_and_can_be_undone(route, dusk, models):
    marks = read_route(route).marks
    assert run("adapt", route, "--from", dusk, "--appearance", "黄昏 <b>").returncode == 0
    with Atlas.open([route], models) as atlas, open_source(dusk) as frames:
        assert atlas.routes[0].marks == marks
        found = np.array([FrameByFrame(atlas).sight(frame).matches[0].entry for frame in frames])
        assert np.count_nonzero(atlas.appearance[found]) >= adaptation.MIN_PAIRS
        assert atlas.frame[atlas.appearance > 0].min() <= 1  # from before the first confirmation
        assert np.abs(atlas.frame[found] - np.arange(FRAMES)).max() <= 3
    assert "already has" in run("adapt", route, "--from", dusk, "--appearance", "黄昏 <b>").stderr
    assert "黄昏 <b>" in run("adapt", route, "--undo").stdout
    with Atlas.open([route], models) as atlas:
        assert not atlas.appearance.any()


def test_refusals_are_one_line_and_change_nothing(route, dusk, tmp_path):
    other, before = write_walk(tmp_path / "other", world_seed=9), route.read_bytes()
    (tmp_path / "shifted.csv").write_text(
        "query,reference\n" + "".join(f"{i},{(i + 18) % FRAMES}\n" for i in range(FRAMES))
    )
    keep = ("--appearance", "x")
    for arguments, cause in [
        ((), "Give one of"),
        (("--from", other, *keep), "could be paired"),
        (("--from", dusk, "--truth", tmp_path / "shifted.csv", *keep), "Check that the truth"),
        (("--relearn",), "keeps no walk"),
    ]:
        done = run("adapt", route, *arguments)
        assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1
    with RouteWriter(route):
        assert "another program" in run("adapt", route, "--from", dusk).stderr
    assert route.read_bytes() == before
