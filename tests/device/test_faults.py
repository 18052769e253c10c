"""Each fault, injected into the running service."""

import os
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

from intoer_nav.device import supervisor
from intoer_nav.device.audio import tones
from intoer_nav.guidance.catalogue import load_catalogue
from intoer_nav.guidance.settings import Settings
from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.speech.rendering import Speech
from tests.support.sound import find, wait_for
from tests.support.wearable import NEXT, SELECT, Wearable, descendants

SPEECH = Speech(Settings())


def said_once(wearable, *lines):
    return all(sum(line in said for said in wearable.said) == 1 for line in lines)


def test_the_camera_is_waited_for_and_brought_back(tmp_path, no_sound):
    with Wearable(tmp_path, "unplugged") as wearable:
        wearable.hears("No camera.")
        wearable.camera.set("standing")
        wearable.hears("Camera connected.")
        for failure in ("unplugged", "hung"):
            first = descendants(os.getpid())["camera"]
            wearable.camera.set(failure)
            wearable.hears("No camera.")
            wearable.camera.set("standing")
            wearable.hears("Camera connected.")
            assert descendants(os.getpid())["camera"] != first
    assert (tmp_path / "camera.was-reset").exists()
    assert sum("No camera." in line for line in wearable.said) == 3


def test_bad_pictures_are_spoken_once_and_so_is_their_end(tmp_path, no_sound):
    faults = {"covered": "covered_lens", "dark": "darkness", "frozen": "frozen_picture"}
    say = load_catalogue("en").say
    phrases = {state: (say(f"fault.{k}"), say(f"recovered.{k}")) for state, k in faults.items()}
    with Wearable(tmp_path) as wearable:
        for state, (fault, recovery) in phrases.items():
            wearable.camera.set(state)
            wearable.hears(fault)
            wearable.camera.set("standing")
            wearable.hears(recovery)
    assert all(said_once(wearable, *pair) for pair in phrases.values())


def test_a_localiser_that_hangs_or_dies_is_heard_and_replaced(tmp_path, pulse, campus):
    sink, wearable = pulse.plug_in("headset"), Wearable(tmp_path)
    shutil.copy(campus, wearable.routes)
    (wearable.routes / "market.route").write_text("junk")
    with wearable:
        wearable.hears("Route market is damaged")
        wearable.choose("Mute")
        wearable.hears("Muted.")
        for failure in (signal.SIGSTOP, signal.SIGKILL):
            before = descendants(os.getpid())
            os.kill(before["localiser"], failure)
            wearable.hears("Guidance has stopped working.")
            wearable.hears("Guidance is working again.")
            assert not {*before.values()} & {*descendants(os.getpid()).values()}
        sink.wait_to_hear(SPEECH.render("Guidance has stopped working."))
        wearable.choose("Unmute")
        wearable.camera.set("walking")
        wearable.hears("Library door.")
    assert said_once(wearable, "Route market is damaged")


def test_a_route_found_damaged_during_the_walk_is_given_up(tmp_path, no_sound, campus):
    wearable = Wearable(tmp_path, "walking")
    with closing(sqlite3.connect(shutil.copy(campus, wearable.routes))) as database, database:
        database.execute("UPDATE points SET packed = x'00'")
    with wearable:
        wearable.hears("Route campus is damaged")
        wearable.press(SELECT)
        wearable.hears("No route is loaded.")


def test_a_low_battery_is_spoken_through_the_mute(tmp_path, no_sound):
    def charge(percent, status="Discharging"):
        (battery / "status").write_text(status)
        (battery / "capacity").write_text(f"{percent}\n")

    (battery := tmp_path / "battery").mkdir()
    charge(60)
    with Wearable(tmp_path) as wearable:
        wearable.choose("Battery")
        wearable.hears("Battery 60 percent.")
        wearable.choose("Mute")
        wearable.hears("Muted.")
        charge(14)
        wearable.hears("Battery low.")
        charge(4)
        wearable.hears("Battery almost empty.")
        charge(4, "Charging")
        wearable.hears("Battery no longer low.")
    assert said_once(wearable, "Battery low.", "almost empty")


def test_speech_never_follows_a_lost_headset_to_the_loudspeaker(tmp_path, pulse, campus):
    headset, room = pulse.plug_in("first"), pulse.plug_in("second")
    wearable = Wearable(tmp_path, "walking")
    shutil.copy(campus, wearable.routes)
    with wearable:
        wearable.hears("On route campus.")
        wearable.press(SELECT)
        wearable.hears("library door")
        headset.unplug()
        wearable.press(SELECT)
        room.wait_to_hear(tones.ALARM)

        headset = pulse.plug_in("first")
        headset.wait_to_hear(SPEECH.render("Headset connected."))
        wearable.hears("Headset connected.")
        wearable.hears("route campus")
        wait_for(lambda: find(headset.played(), tones.TICK))
    loud = abs(room.played()) > 0.01
    assert loud.sum() <= len(tones.ALARM) * 2
    assert abs(loud.argmax() / 22050 - find(room.played(), tones.ALARM)) < 0.05
    assert all(find(room.played(), SPEECH.render(line)) is None for line in wearable.said)


def test_a_camera_that_stops_in_mid_picture_is_not_taken_for_stalled_guidance(
    tmp_path, no_sound, monkeypatch
):
    monkeypatch.setattr(supervisor, "STALLED_AFTER_S", 1.2)  # less than a picture is waited for
    with Wearable(tmp_path) as wearable:
        wearable.camera.set("no picture")
        wearable.hears("No camera.")
    assert "Guidance has stopped working." not in wearable.said


def test_routes_that_are_added_edited_and_removed_are_followed_and_spoken(
    tmp_path, no_sound, campus
):
    with Wearable(tmp_path) as wearable:
        path = Path(shutil.copy(campus, wearable.routes))
        wearable.hears("New route loaded: campus.")
        wearable.choose("Mute")
        with RouteWriter(path) as writer:
            writer.save_mark(Mark(55, hazard=Hazard.KERB))
        wearable.hears("Route campus has been updated.")
        wearable.camera.set("walking")
        wearable.hears("Caution, kerb.")
        path.unlink()
        wearable.hears("Route campus has been removed.")
    assert "Library door." not in wearable.said  # the mute has held
    assert said_once(wearable, "New route", "updated", "removed")


def test_while_the_headset_is_away_play_chooses_nothing_and_a_fault_is_kept(tmp_path, pulse):
    headset, _ = pulse.plug_in("first"), pulse.plug_in("second")
    with Wearable(tmp_path) as wearable:
        headset.wait_to_hear(tones.READY)
        headset.unplug()
        wearable.camera.set("covered")
        fault = wearable.hears("Camera sees nothing.")
        for key in (NEXT, SELECT):
            wearable.press(key)
            wearable.hears("Menu. Mute.")
        pulse.plug_in("first").wait_to_hear(SPEECH.render(fault))
    assert not any("Muted" in line for line in wearable.said)
