import json
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from intoer_nav.errors import RouteError
from intoer_nav.routes.store.reader import read_route
from tests.support.commands import (
    AS_ORDINARY_USER,
    COMMAND,
    output_of,
    refusal_of,
    run,
    short_walk,
    write_images,
    write_tum,
)
from tests.support.route_file import FIRST_FORMAT, copy_of_fixture
from tests.support.sound import wait_for


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    return write_images(tmp_path_factory.mktemp("walks") / "图书馆 walk")


@pytest.fixture(scope="module")
def endless(tmp_path_factory):
    return write_images(tmp_path_factory.mktemp("walks") / "long", 20_000)


@pytest.fixture
def route(tmp_path):
    return tmp_path / "campus.route"


def places(folder, text):
    (folder / "places.yaml").write_text(text)
    return folder / "places.yaml"


@contextmanager
def recording(route, source, *options):
    """Enters once the new route holds a few keyframes."""

    def under_way():
        with suppress(RouteError):
            now = read_route(Path(f"{route}.unfinished-1") if "--force" in options else route)
            return now.name == "campus" and len(now.keyframes) > 5

    words = [*COMMAND, "record", route, "--from", source, *options]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as one:
        try:
            wait_for(under_way)
            yield one
        finally:
            one.kill()


def test_a_folder_is_recorded_with_places_by_frame_and_time(walk, route):
    text = """
    - {time: 5.5, name: last}
    - {frame: 2, name: door}
    - {time: "0:02", end_time: "0:04", hazard: steps}
    """
    options = ("--places", places(route.parent, text), "--fps", 2, "--name", "-v")
    said = output_of("record", route, "--from", walk, *options)
    recorded = read_route(route)
    assert [(m.frame, m.end_frame) for m in recorded.marks] == [(2, None), (4, 8), (11, None)]
    assert (recorded.name, recorded.finished, recorded.duration_s) == ("-v", True, 5.5)
    assert "from 12 frames" in said and "2 places, 0 turns and 1 hazard" in said


@pytest.mark.parametrize("kind", ["tum", "db3"])
def test_depth_gives_a_length_and_positions(route, kind):
    frames, source = short_walk()[:21], route.with_suffix(f".{kind}")
    if kind == "db3":
        pytest.importorskip("tests.support.realsense").write_db3(source, frames)
    else:
        write_tum(source, frames)
    output_of("record", route, "--from", source)
    described = json.loads(output_of("info", route, "--json"))
    assert described["length_m"] == pytest.approx(4.8, abs=0.3)
    assert all(len(keyframe["position_m"]) == 3 for keyframe in described["keyframes"])


def test_a_bad_frame_is_skipped_with_a_warning_and_the_numbering_kept(walk, route):
    damaged = shutil.copytree(walk, route.parent / "damaged")
    (damaged / "3.jpg").write_bytes((walk / "3.jpg").read_bytes()[:900])
    done = run("record", route, "--from", damaged)
    assert done.returncode == 0 and len(done.stderr.splitlines()) == 1 and "3.jpg" in done.stderr
    frames = read_route(route).keyframes.frame.tolist()
    assert 3 not in frames and frames[-1] == 11


@pytest.mark.parametrize(
    "entry",
    ["{frame: 12, name: x}", "{time: 13, name: x}", "{frame: 1, end_frame: 12, hazard: lift}"],
)
def test_a_place_beyond_the_end_is_refused_before_anything_is_lost(walk, route, entry):
    copy_of_fixture(route)
    listed = places(route.parent, f"- {entry}")
    said = refusal_of("record", route, "--from", walk, "--places", listed, "--force")
    assert "beyond the end" in said and "last frame is 11" in said
    assert route.read_bytes() == FIRST_FORMAT.read_bytes()


def test_a_place_found_only_at_last_to_be_beyond_the_end_loses_nothing_either(route):
    source = route.with_suffix(".db3")
    pytest.importorskip("tests.support.realsense").write_db3(source, short_walk()[:5])
    listed = places(copy_of_fixture(route).parent, "- {frame: 5, name: x}")
    assert "beyond" in refusal_of("record", route, "--from", source, "--places", listed, "--force")
    assert route.read_bytes() == FIRST_FORMAT.read_bytes()
    assert len(list(route.parent.glob("campus.route*"))) == 1


def test_what_cannot_be_recorded_gets_one_line_and_leaves_no_file(walk, route, tmp_path):
    listed = places(tmp_path, "[]")
    assert "holds no images" in refusal_of("record", route, "--from", tmp_path)
    assert "Cannot create" in refusal_of("record", tmp_path / "no/a.route", "--from", walk)
    assert "is an input" in refusal_of(
        "record", listed, "--from", walk, "--places", listed, "--force"
    )
    assert list(tmp_path.iterdir()) == [listed] and listed.read_text() == "[]"


def test_a_read_only_folder_can_be_read_but_not_changed(walk, route):
    copy_of_fixture(route).parent.chmod(0o555)
    try:
        for words in (
            ("record", route.with_name("new.route"), "--from", walk),
            ("record", route, "--from", walk, "--force"),
            ("places", "add", route, "door", "--frame", 1),
        ):
            said = refusal_of(*words, before=AS_ORDINARY_USER)
            assert "Permission denied" in said or "its folder" in said
        assert run("replay", walk, "--map", route, before=AS_ORDINARY_USER).returncode == 0
    finally:
        route.parent.chmod(0o755)
    assert route.read_bytes() == FIRST_FORMAT.read_bytes()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_what_was_recorded_and_names_the_places_left_out(endless, route, number):
    listed = places(route.parent, "[{frame: 1, name: near}, {frame: 19999, name: far}]")
    with recording(route, endless, "--places", listed) as process:
        process.send_signal(number)
        said, warned = process.communicate(timeout=120)
    assert process.returncode == 130 and "cut short" in said
    assert warned == '"far" at frame 19999 was not reached, and is left out.\n'
    assert [mark.name for mark in read_route(route).marks] == ["near"]


def test_after_a_kill_the_old_route_is_in_place_and_the_new_one_beside_it(endless, route):
    listed = places(copy_of_fixture(route).parent, "[{frame: 1, name: near}]")
    with recording(route, endless, "--places", listed, "--force"):
        assert "another program" in refusal_of("places", "add", route, "door", "--frame", 1)
    assert route.read_bytes() == FIRST_FORMAT.read_bytes()
    assert "is kept as campus.route.unfinished-1." in output_of("info", route)
    said = output_of("info", f"{route}.unfinished-1")
    assert "cut short" in said and "near" in said


def test_an_interrupted_forced_recording_says_where_it_is(endless, route):
    with recording(copy_of_fixture(route), endless, "--force") as process:
        process.send_signal(signal.SIGINT)
        said, warned = process.communicate(timeout=120)
    assert process.returncode == 130 and f"in {route}.unfinished-1." in said
    assert f"{route} is unchanged" in warned and route.read_bytes() == FIRST_FORMAT.read_bytes()


def test_with_the_paper_preset_every_frame_is_a_keyframe(route, shared):
    options = ("--fps", 30, "--preset", "paper", "--models", shared / "weights")
    output_of("record", route, "--from", write_images(route.parent / "three", 3), *options)
    assert read_route(route).keyframes.frame.tolist() == [0, 1, 2]


def test_marks_too_close_to_be_warned_of_in_time_are_named(tmp_path):
    walk, places = write_images(tmp_path / "walk"), tmp_path / "places.yaml"
    for count, crowded in ((3, False), (6, True)):
        places.write_text("".join(f"- {{frame: {3 + n}, hazard: kerb}}\n" for n in range(count)))
        printed = output_of(
            "record", tmp_path / f"{count}.route", "--from", walk, "--places", places
        )
        assert ("frame 3 to 8, time 0:03 to 0:08 are too close" in printed) == crowded
