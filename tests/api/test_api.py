import json
from threading import Event

import pytest

import intoer_nav
from intoer_nav.errors import UserError
from intoer_nav.routes.store.reader import read_route
from tests.support.commands import assert_same_rows, output_of, short_walk, write_images


@pytest.fixture
def places(tmp_path):
    (tmp_path / "places.yaml").write_text("- {frame: 7, name: door}")
    return tmp_path / "places.yaml"


def test_localise_gives_the_rows_that_replay_writes(tmp_path, places):
    walk, route, log = write_images(tmp_path / "walk"), tmp_path / "a.route", tmp_path / "a.jsonl"
    recording = intoer_nav.record(str(route), str(walk), places=str(places))
    rows = list(intoer_nav.localise(str(walk), str(route)))
    output_of("replay", walk, "--map", route, "--jsonl", log)
    assert recording.route.name == "a"
    assert_same_rows(rows, [json.loads(line) for line in log.read_text().splitlines()])
    assert [s["place"] for row in rows for s in row["said"] if s["kind"] == "at_place"] == ["door"]


def test_a_row_waits_for_the_next_frame_only_while_speech_is_waiting(tmp_path):
    (places := tmp_path / "places.yaml").write_text("- {frame: 30, name: door, note: a long way}")
    intoer_nav.record(tmp_path / "a.route", short_walk(), places=places)
    given, lags = [], []
    frames = (given.append(frame) or frame for frame in short_walk())
    for row in intoer_nav.localise(frames, tmp_path / "a.route"):
        lags.append(given[-1].index - row["frame"])
        for said in row["said"] if row["frame"] < len(short_walk()) - 1 else ():
            assert 0 <= said["start_s"] - row["time_s"] <= 0.2 < said["end_s"] - said["start_s"]
    assert set(lags) == {0, 1} and sum(lags) < len(lags) / 2


def test_a_live_recording_commits_places_as_it_goes_and_is_finished_by_stopping(tmp_path, places):
    route, stop = tmp_path / "a.route", Event()

    def camera():
        for frame in short_walk():
            assert len(read_route(route).marks) == (frame.index > 7)
            if frame.index == 10:
                stop.set()
            yield intoer_nav.Frame(frame.index, 5000 + frame.time_s, frame.load)

    recorded = intoer_nav.record(route, camera(), places=places, stop=stop).route
    assert recorded.finished and recorded.last_frame == 10
    assert recorded.duration_s == pytest.approx(2)


def test_faults_are_user_errors(tmp_path):
    with pytest.raises(intoer_nav.UserError, match="no frames"):
        intoer_nav.record(tmp_path / "a.route", [])
    with pytest.raises(intoer_nav.UserError, match="no route file"):
        next(intoer_nav.localise(short_walk(), tmp_path / "a.route"))


def test_everything_exported_exists():
    assert all(callable(getattr(intoer_nav, name)) for name in intoer_nav.__all__)
    assert not hasattr(intoer_nav, "nothing")


def test_frames_that_go_back_in_time_are_refused(tmp_path):
    with pytest.raises(UserError, match="time of frame 0"):
        intoer_nav.record(tmp_path / "a.route", short_walk()[1::-1])
