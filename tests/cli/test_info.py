import json
import re
import stat
import subprocess
import sys
from html import escape

import pytest

from intoer_nav.cli import COMMANDS
from intoer_nav.pages.route_plan import Plan
from intoer_nav.routes.store.reader import RouteReader
from tests.support.commands import ODD_NAMES, output_of, refusal_of
from tests.support.route_file import FIRST_FORMAT, copy_of_fixture, tamper

HEAVY = {"cv2", "onnxruntime", "faiss", "pyrealsense2", "pyttsx3", "PIL", "scipy", "sklearn"}
HEAVY |= {"jinja2", "yaml", "tqdm", "rich"}
WITHOUT_DEPTH = "UPDATE keyframes SET segment = NULL, distance_m = NULL, pose = NULL"


@pytest.fixture
def route(tmp_path):
    return copy_of_fixture(tmp_path / "campus.route")


def test_it_says_what_the_route_is(route):
    assert output_of("info", route).splitlines()[:6] == [
        "Route: First format",
        "6 keyframes from 17 frames, lasting 0:03.",
        "3.8 metres long.",
        "1 place, 1 turn and 1 hazard.",
        "It is linked to a way back that is not in this folder.",
        "Also recognised from the walk dusk.",
    ]


def test_json_has_metres_only_where_they_were_measured(route):
    measured = json.loads(output_of("info", route, "--json"))
    assert measured["length_m"] == 3.845 and measured["places"][0]["name"] == "图书馆 café"
    assert measured["keyframes"][1]["position_m"] == [0.0179, 0.4794, -0.0289]
    tamper(route, WITHOUT_DEPTH)
    plain = json.loads(output_of("info", route, "--json"))
    assert plain["length_m"] is None
    assert [(one["frame"], one["position_m"]) for one in plain["keyframes"][:2]] == [
        (0, None),
        (2, None),
    ]


@pytest.mark.parametrize("depth", [True, False])
def test_the_page_is_private_and_self_contained_and_keeps_names_as_text(route, depth):
    for name in ODD_NAMES:
        tamper(route, "INSERT INTO marks (frame, name) VALUES (9, ?)", name)
    tamper(route, "UPDATE route SET name = '</title><script>'")
    if not depth:
        tamper(route, WITHOUT_DEPTH)
    output_of("info", route, "--html", path := route.with_suffix(".html"))
    page = path.read_text()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert all(f". {escape(name)}</h3>" in page for name in ODD_NAMES)
    assert "<script" not in page and "<b>" not in page
    links = re.findall(r'(?:src|href)="(.{5})', page)
    assert set(links) == {"data:"} and len(links) == page.count(" alt=") >= len(ODD_NAMES) + 3
    assert ("The path from above" in page) == depth


def test_the_plan_sets_off_upwards_to_scale_and_shows_a_break(route):
    tamper(route, "UPDATE keyframes SET segment = 1 WHERE frame > 6 AND appearance = 0")
    with RouteReader(route) as reader:
        plan = Plan(reader.route(), reader.poses())
    metres, across = plan.scale_bar()
    climbed = plan.spot(0)[1] - plan.spot(16)[1]
    assert climbed / across * float(metres) == pytest.approx(3.84, abs=0.01)
    assert [kind for kind, _ in plan.lines()] == ["path", "path", "gap"]


def test_a_bad_route_or_page_path_gets_one_line(route):
    assert "is a route" in refusal_of("info", route, "--html", route)
    assert route.read_bytes() == FIRST_FORMAT.read_bytes()
    assert "no route file" in refusal_of("info", route.parent)
    route.write_text("not a database, whatever its name says" * 9)
    assert "not a route file" in refusal_of("info", route)


@pytest.mark.parametrize(
    ("words", "unused"),
    [
        ("--help", HEAVY | {"numpy"}),
        ("places change --help", HEAVY | {"numpy"}),
        ("info ROUTE", HEAVY),
        ("info ROUTE --json", HEAVY),
        ("places add ROUTE door --time 1", HEAVY),
    ],
)
def test_light_commands_load_no_heavy_library(route, words, unused):
    words = [route if word == "ROUTE" else word for word in words.split()]
    command = [sys.executable, "-X", "importtime", "-m", "intoer_nav", *words]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = set(re.findall(r"\| +(\w+)", imports))
    assert "typer" in loaded and not loaded & unused


def test_help_lists_every_command_in_plain_text():
    said = output_of("--help")
    assert "..." not in said.partition("Commands:")[2]  # no summary is cut off
    assert all(f"\n  {name} " in said for name in COMMANDS) and said.isascii()
