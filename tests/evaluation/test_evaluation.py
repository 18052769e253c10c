import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from intoer_nav.evaluation.association import Association
from intoer_nav.evaluation.evaluation import Evaluation
from intoer_nav.evaluation.observation import observe
from intoer_nav.evaluation.truth import Truth
from intoer_nav.network.atlas import Atlas
from intoer_nav.papers.choices import Matcher, SpeedRange
from intoer_nav.papers.frame_by_frame import FrameByFrame
from intoer_nav.sources.opening import open_source
from tests.support.further_walks import FRAMES, route_and_walk, run

NAME = "<b>图书馆</b>"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    return route_and_walk(tmp_path_factory.mktemp("evaluate"), NAME)


def test_text_names_every_stage_and_matcher(recorded):
    route, walk = recorded
    lines = run("evaluate", route, "--from", walk).stdout.splitlines()
    assert lines[0] == f"Route: {NAME}."
    assert "Wrong confirmations: 0." in lines
    scored = [line.split(":")[0] for line in lines if "recall at 100% precision" in line]
    matchers = [f"{matcher} {length}" for matcher in Matcher for length in (31, 43, 51)]
    assert scored == ["retrieval", "verification", "tracker", *matchers]


def test_json_and_page_show_where_the_truth_disagrees(recorded, tmp_path):
    route, walk = recorded[0], shutil.copytree(recorded[1], tmp_path / "walk")
    (walk / "3.jpg").write_text("spoiled")
    # Frame 20 is said to be elsewhere, 25 to be off the route, and 30 on to be unknown.
    truth = {index: index for index in range(30)} | {20: 5, 25: ""}
    table, page = tmp_path / "truth.csv", tmp_path / "page.html"
    table.write_text("query,reference\n" + "".join(f"{q},{r}\n" for q, r in truth.items()))
    options = ("--truth", table, "--matcher", "cone", "--length", 7, "--json", "--html", page)
    done = run("evaluate", route, "--from", walk, *options)
    report = json.loads(done.stdout)
    assert done.stderr.count("Skipping") == 1
    assert [report[f"frames{part}"] for part in ("", "_scored", "_on_route")] == [FRAMES, 29, 28]
    assert report["wrong_confirmations"] == [20, 25]
    assert report["stages"]["verification"]["top"]["1"] == pytest.approx(27 / 28, abs=0.08)
    assert list(report["matchers"]) == ["cone 7"]
    assert min(report["cpu_ms_a_frame"].values()) > 0

    html = page.read_text()
    assert page.stat().st_mode & 0o077 == 0
    assert NAME not in html and "&lt;b&gt;图书馆" in html
    assert "Frame 20" in html and "Frame 25" in html
    assert all(link.startswith(("data:", "#")) for link in re.findall('(?:src|href)="(.*?)"', html))
    assert all(re.search('alt="[^"]+"', image) for image in re.findall("<img[^>]*>", html))


def test_the_page_never_replaces_an_input(recorded, tmp_path):
    route, walk = recorded
    (tmp_path / "truth.csv").write_text("query,reference\n0,0\n")
    for path in (route, tmp_path / "truth.csv", walk / "0.jpg"):
        before = path.read_bytes()
        done = run(
            "evaluate", route, "--from", walk, "--truth", tmp_path / "truth.csv", "--html", path
        )
        assert done.returncode == 1 and done.stderr.count("\n") == 1
        assert path.read_bytes() == before


@pytest.mark.parametrize("matcher", Matcher)
def test_matchers_keep_pace_with_a_faster_camera(recorded, models, matcher):
    with Atlas.open([recorded[0]], models) as atlas, open_source(recorded[1]) as walk:
        slow = observe(walk, FrameByFrame(atlas), None)
    count, source = 5 * FRAMES, atlas.sources[0]
    frames = [replace(slow.frames[i // 5], index=i, time_s=i / 5) for i in range(count)]
    fast = Evaluation(replace(slow, frames=frames), source, Truth(count))
    expected = Evaluation(slow, source, Truth(count)).sequence(matcher, 9, SpeedRange()).answers
    assert fast.sequence(matcher, 9, SpeedRange()).answers.tolist() == expected.repeat(5).tolist()


def test_appearances_share_a_column_and_the_overview_keeps_the_nearest():
    association = Association(np.eye(4), np.eye(4), first_of_column=np.array([0, 2, 3]))
    assert association.distances(slice(None)).argmin(axis=1).tolist() == [0, 0, 1, 2]
    assert association.overview(2).tolist() == [[0, 1], [1, 0]]
