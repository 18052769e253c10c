"""The localiser's side of the service, driven directly."""

import shutil
import time
from dataclasses import replace

import pytest

from intoer_nav.device import storage
from intoer_nav.device.messages import AddMark, Do, Library, Plan
from intoer_nav.device.settings import DeviceSettings, load_config
from intoer_nav.device.walks import EVENTS_FILE, SETTINGS_FILE, read_walk
from intoer_nav.device.worker.feed import LiveCamera
from intoer_nav.device.worker.session import Session
from intoer_nav.errors import RouteError, SourceError
from intoer_nav.guidance.events import Command, FaultKind, Request, Tick
from intoer_nav.navigator import Navigator
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.marks import Hazard
from intoer_nav.routes.store.reader import read_route
from intoer_nav.speech.timer import Timer
from tests.support.wearable import short_walk


@pytest.fixture
def start(tmp_path, models):
    def started(maps=(), sent=None, **settings):
        plan = Plan(DeviceSettings(routes=tmp_path, **settings), LiveCamera(), tuple(maps))
        return Session(plan, models, (), (sent if sent is not None else []).append)

    return started


def from_now(frames):
    now_s = time.monotonic()
    return (replace(frame, time_s=now_s + frame.time_s) for frame in frames)


def said(session):
    """With what the core has yet to begin."""
    while wake_s := session.wake_s:
        session.speak_on(wake_s + 1e-6)
    return [utterance.text for utterance in session.take_said()]


def test_a_full_disk_ends_the_recording_and_keeps_it(start, tmp_path):
    session, frames = start(), from_now(short_walk())
    session.obey(Do.START_RECORDING)
    database = session.capture.writer.database
    database.execute("PRAGMA max_page_count = 100")
    for frame in frames:
        session.see(frame)
        if session.capture is None:
            break
    session.see(Tick(frame.time_s + 60))
    assert [line for line in said(session) if line.startswith(("Storage", "Recording has"))] == [
        "Storage full. Nothing more can be saved.",
        "Recording has stopped. The route is kept up to here.",
        "Storage has room again.",
    ]
    kept = read_route(tmp_path / "route-1.route")
    assert len(kept.keyframes) > 1 and kept.duration_s > frame.index / 5 - 2


def test_recording_does_not_start_on_a_full_disk(start, tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "RESERVE_BYTES", 10**18)
    session = start()
    for _ in range(2):
        session.obey(Do.START_RECORDING)
        session.see(Tick(time.monotonic() + 60))
    assert [line[:12] for line in said(session)] == ["Storage full", *["That could n"] * 2]
    assert not list(tmp_path.iterdir())


def test_a_recording_with_no_picture_leaves_no_route(start, tmp_path):
    session = start()
    for order in (Do.START_RECORDING, Do.UNDO, Do.END_HAZARD, Do.FINISH):
        session.obey(order)
    assert said(session)[1:] == [
        "Nothing to undo.",
        "No hazard to end here.",
        "No picture could be used. Nothing was recorded.",
    ]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("has_twin", [False, True])
def test_a_finished_route_says_which_it_meets(start, tmp_path, campus, has_twin):
    if has_twin:
        shutil.copy(campus, tmp_path)
    session = start()
    session.obey(Do.START_RECORDING)
    for frame in from_now(short_walk()):
        session.see(frame)
    session.obey(Do.FINISH)
    assert (said(session)[-1] == "It meets route campus.") == has_twin


def test_a_mark_stays_where_the_key_was_first_pressed(start):
    session, frames = start(), list(from_now(short_walk()))
    session.obey(Do.START_RECORDING)
    for frame in frames[2:14]:
        session.see(frame)
        if frame.index == 6:
            session.obey(Do.PIN)
    for order in (AddMark(Hazard.STEPS), Do.PIN, Do.END_HAZARD):
        session.obey(order)
    assert [(mark.frame, mark.end_frame) for mark in session.capture.writer.marks()] == [(4, 11)]
    session.obey(Do.UNDO)
    assert [(mark.frame, mark.end_frame) for mark in session.capture.writer.marks()] == [(4, None)]
    session.close()


def test_the_folder_loads_each_route_once_and_nothing_else(start, tmp_path, campus):
    for name in ("campus.route", "campus copy.ROUTE"):
        shutil.copy(campus, tmp_path / name)
    for name in ("._campus.route", "notes.txt", "campus.route-journal"):
        (tmp_path / name).write_bytes(b"\0" * 9)
    session = start(sent=(sent := []))
    assert [len(m.routes) for m in sent if isinstance(m, Library)] == [1] and not said(session)


def test_of_named_routes_a_damaged_one_is_spoken_and_a_missing_one_refused(start, tmp_path, campus):
    (junk := tmp_path / "market.route").write_text("junk")
    assert said(start([campus, junk])) == ["Route market is damaged and was not loaded."]
    with pytest.raises(RouteError, match="no route file"):
        start([campus, tmp_path / "typo.route"])


def test_a_saved_walk_replays_exactly(start, tmp_path, campus, models, monkeypatch):
    def outcome(step):
        metric = step.position.metric
        return step.said, step.position.state, step.position.map_frame, metric and metric.offset_m

    live, handle = [], Navigator.handle
    with monkeypatch.context() as spying:
        session = start([campus], save_walks=tmp_path / "walks", units="feet")
        spying.setattr(Navigator, "handle", lambda *given: live.append(handle(*given)) or live[-1])
        for frame in from_now(short_walk(fps=10, light=0.7)):
            if frame.index in (70, 80):
                session.fault(FaultKind.NO_CAMERA, active=frame.index == 70)
            if frame.index == 40:
                session.obey(Command(frame.time_s, Request.WHERE_AM_I))
            session.see(Tick(frame.time_s) if 70 <= frame.index < 80 else frame)
        session.close()
    (walk,) = (tmp_path / "walks").iterdir()
    with Atlas.open([campus], models) as atlas:
        navigator = Navigator(atlas, settings := load_config(walk / SETTINGS_FILE), Timer(settings))
        replayed = [outcome(navigator.handle(event)) for event in read_walk(walk)]
    assert replayed == list(map(outcome, live))
    assert any("feet" in line for line in said(session))

    whole = (walk / EVENTS_FILE).read_bytes()
    (walk / EVENTS_FILE).write_bytes(whole[:-9])
    assert len(list(read_walk(walk))) == len(live) - 1
    (walk / EVENTS_FILE).write_bytes(b"[]\n" + whole)
    with pytest.raises(SourceError, match="Line 1"):
        list(read_walk(walk))


def test_guidance_goes_on_when_the_walk_cannot_be_saved(start, tmp_path, campus, monkeypatch):
    session, frames = start([campus], save_walks=tmp_path / "walks"), from_now(short_walk())
    monkeypatch.setattr(storage, "RESERVE_BYTES", 10**18)
    for frame in frames:
        session.see(frame)
    assert {"Storage full. Nothing more can be saved.", "Library door."} <= set(said(session))
