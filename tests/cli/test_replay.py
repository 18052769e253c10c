import json
import re
import shutil
import subprocess
import sys
import wave
from pathlib import Path

import cv2
import numpy as np
import pytest

from intoer_nav import record
from intoer_nav.device.walks import WalkSaver
from intoer_nav.frame import Frame
from intoer_nav.guidance.events import Command, Fault, FaultKind, Request
from intoer_nav.guidance.log import rows
from intoer_nav.guidance.settings import Settings
from intoer_nav.navigator import Navigator
from intoer_nav.network.atlas import Atlas
from intoer_nav.simulation import Conditions, Course, Walk, World
from intoer_nav.speech.timer import Timer
from tests.support.commands import assert_same_rows

WORLD = World(Course([24], []), seed=3)
FRAMES = 18


def frames(seed):
    walk = Walk(WORLD, Conditions(seed=seed, depth=False), fps=1, offset_m=0.05 * seed)
    return [walk.frame(index) for index in range(FRAMES)]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    for seed, name in enumerate(("first", "walk")):
        (folder / name).mkdir()
        for frame in frames(seed):
            cv2.imwrite(str(folder / name / f"{frame.index}.jpg"), frame.view.image)
    (folder / "places.yaml").write_text("- {frame: 11, name: library door}")
    record(folder / "campus.route", folder / "first", places=folder / "places.yaml")
    return folder


@pytest.fixture
def replay(recorded, tmp_path, monkeypatch):
    shutil.copytree(recorded, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))

    def run(*options, source="walk", route="campus.route"):
        command = [Path(sys.executable).with_name("intoer-nav"), "replay", source, "--map", route]
        return subprocess.run([*command, *options], capture_output=True, text=True)

    return run


def read_rows():
    return [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]


def test_a_walk_is_printed_logged_and_spoken_despite_a_bad_frame(replay):
    Path("walk/15.jpg").write_bytes(b"not a picture")
    done = replay("--jsonl", "out.jsonl", "--wav", "out.wav")
    assert done.returncode == 0
    assert done.stdout.count("Library door.") == 1
    assert "15.jpg" in done.stderr and len(done.stderr.splitlines()) == 1
    logged = read_rows()
    assert [row["frame"] for row in logged] == list(range(FRAMES))
    (at,) = (row for row in logged for said in row["said"] if said["kind"] == "at_place")
    assert (at["state"], at["route"]) == ("confirmed", "campus")
    assert abs(at["frame"] - 11) <= 2
    with wave.open("out.wav") as sound:
        assert sound.getsampwidth() == 2
        sound.setpos(at["frame"] * sound.getframerate())
        assert np.frombuffer(sound.readframes(3 * sound.getframerate()), "<i2").max() > 3000


def test_a_destination_is_planned_and_reached(replay):
    printed = replay("--to", "Library  Door").stdout
    assert re.search("To library door, about.*Library door.*Arrived.\n", printed, re.DOTALL), (
        printed
    )


def test_options_reach_the_core(replay):
    Path("mine.yaml").write_text("language: zh\ntick: no")
    done = replay(
        "--config", "mine.yaml", "--geometry", "homography", "--fps", "0.8", "--jsonl", "out.jsonl"
    )
    assert "library door。" in done.stdout.lower()
    assert read_rows()[4]["time_s"] == 5


def test_a_saved_walk_replays_exactly(replay, models, tmp_path):
    settings = Settings(verbosity="brief", language="zh")
    saver, steps = WalkSaver(tmp_path / "walks", settings), []
    events = [saver.prepare(Frame.of(f.index, 5000 + f.time_s, f.view)) for f in frames(2)]
    events.insert(9, Command(5008.5, Request.WHERE_AM_I))
    events.append(Fault(5030, FaultKind.NO_CAMERA))
    with Atlas.open([Path("campus.route")], models) as atlas:
        navigator = Navigator(atlas, settings, Timer(settings))
        for event, step in navigator.follow(events):
            steps.append((event, step))
            saver.save(event)
    saver.close()
    done = replay("--jsonl", "out.jsonl", source=saver.folder)
    assert_same_rows(read_rows(), list(rows(steps)))
    assert "0:30 没有摄像头" in done.stdout


def test_the_paper_preset_says_that_it_rejects_nothing(replay, shared):
    for number in range(1, FRAMES):
        Path(f"walk/{number}.jpg").unlink()
    record("one.route", "walk")
    done = replay("--preset", "paper", "--models", shared / "weights", route="one.route")
    assert "never rejects a match" in done.stderr
    assert "1 confirmed" in done.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--jsonl", "campus.route"), "is a route"),
        (("--wav", "walk/3.jpg"), "is an input"),
        (("--jsonl", "places.yaml", "--config", "places.yaml"), "is an input"),
        (("--jsonl", "out", "--wav", "out"), "its own file"),
        (("--to", "the moon", "--jsonl", "out"), "library door"),
        (("--wav", "nowhere/out.wav"), "no folder nowhere"),
        (("--map", "absent.route", "--jsonl", "places.yaml"), "no route file at absent.route"),
    ],
)
def test_a_refusal_is_one_line_and_changes_no_file(replay, tmp_path, options, cause):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before, done = contents(), replay(*options)
    assert done.returncode == 1
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1
    assert contents() == before


def test_a_source_with_no_readable_frame_fails(replay):
    for path in Path("walk").iterdir():
        path.write_bytes(b"not a picture")
    done = replay()
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
