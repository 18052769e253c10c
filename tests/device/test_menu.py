"""Everything that three keys reach, in the running service."""

import os
import shutil
import threading
from dataclasses import replace

import pytest

from intoer_nav.device.audio.tones import SPEAK_NOW
from intoer_nav.device.controls import menu
from intoer_nav.device.preferences import Preferences
from intoer_nav.guidance.settings import Settings
from intoer_nav.routes.marks import Hazard, Turn
from intoer_nav.routes.store.reader import RouteReader, read_route
from intoer_nav.speech.rendering import Speech
from intoer_nav.speech.samples import from_wav, seconds, to_wav
from tests.support.sound import PATIENCE_S, find, likeness, wait_for
from tests.support.wearable import NEXT, PREVIOUS, SELECT, Wearable


@pytest.fixture
def systemctl(tmp_path, monkeypatch):
    """Stands in for the real one, refuses, and notes what it was asked."""
    (script := tmp_path / "systemctl").write_text('#!/bin/sh\necho "$@" > "$0.log"\nexit 1\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return tmp_path / "systemctl.log"


def test_the_walking_menu(tmp_path, no_sound, campus, systemctl, monkeypatch):
    wearable = Wearable(tmp_path)
    shutil.copy(campus, wearable.routes)
    with wearable:
        wearable.choose("Choose a route", "campus")
        wearable.hears("Route campus chosen.")
        wearable.choose("Where to?", "library door")
        wearable.hears("Destination: library door.")
        wearable.choose("Preview")
        wearable.hears("library door")
        wearable.press(PREVIOUS)
        wearable.hears("Route campus, from")
        wearable.choose("way back")
        wearable.hears("No way back")
        wearable.choose("Speech rate", "Faster")
        wearable.hears("210 words a minute.")
        wearable.press(SELECT)
        wearable.hears("240 words a minute.")
        wearable.press(PREVIOUS)
        wearable.hears("Close the menu.")
        with monkeypatch.context() as impatient:
            impatient.setattr(menu, "CLOSES_AFTER_S", 0.2)
            wearable.hears("Menu closed.")
        wearable.choose("Power off", "No, stay on")
        wearable.hears("Menu closed.")
        wearable.choose("Power off", "Yes")
        wearable.thread.join(PATIENCE_S)
        assert not wearable.thread.is_alive() and not systemctl.exists()
    assert Preferences(wearable.settings).settings.speech_rate_wpm == 240
    reconfigured = wearable.settings.model_copy(update={"speech_rate_wpm": 300})
    assert Preferences(reconfigured).settings.speech_rate_wpm == 300


def test_power_off_asks_systemd_and_says_if_it_refuses(tmp_path, no_sound, systemctl):
    wearable = Wearable(tmp_path, "unplugged")
    wearable.may_power_off = True
    with wearable:
        wearable.choose("Record a route")
        wearable.hears("Nothing can be recorded without the camera.")
        wearable.choose("Power off", "Yes")
        wearable.hears("Could not power off.")
    assert "poweroff" in systemctl.read_text()


def test_the_menu_speaks_mandarin(tmp_path, no_sound):
    with Wearable(tmp_path, "unplugged", language="zh") as wearable:
        wearable.press(NEXT)
        wearable.hears("菜单")


def test_a_route_is_recorded_marked_and_linked_hands_free(tmp_path, no_sound, campus):
    wearable = Wearable(tmp_path)
    shutil.copy(campus, wearable.routes)
    with wearable:
        wearable.choose("Record a route")
        wearable.hears("Recording route number 1.")
        wearable.camera.set("walking")
        for number in (1, 2):
            wearable.press(SELECT)
            wearable.hears(f"Marked place {number}.")
        wearable.choose("Undo")
        wearable.hears("Removed place 2.")
        wearable.choose("Mark a turn", "turn right")
        wearable.hears("Marked turn right.")
        wearable.choose("Mark a hazard", "crossing")
        wearable.hears("Marked crossing.")
        path = wearable.routes / "route-1.route"
        wait_for(lambda: (route := read_route(path)).last_frame > route.marks[-1].frame + 30)
        wearable.choose("end of the hazard")
        wearable.hears("Marked the end of the crossing.")
        wearable.choose("Finish")
        wearable.hears("Saved route number 1.")
        assert "metres. Places: 1. Turns: 1. Hazards: 1." in wearable.hears("Places")
        wearable.hears("Is it the way back of another route?")
        wearable.choose("campus", opened=True)
        wearable.hears("Linked as the way back.")
        wearable.choose("Choose a route", "campus")
        wearable.hears("chosen")
        wearable.choose("way back")
        wearable.hears("Going back by route number 1.")
    route = read_route(path)
    assert route.finished and read_route(wearable.routes / campus.name).return_id == route.id
    place, turn, crossing = route.marks
    assert (place.name, turn.turn, crossing.hazard) == ("place 1", Turn.RIGHT, Hazard.CROSSING)
    assert place.frame <= turn.frame <= crossing.frame < crossing.end_frame


def test_a_spoken_name_is_kept_and_played_back(tmp_path, pulse):
    headset, _ = pulse.plug_in("headset"), pulse.plug_in("mouth")
    name = Speech(Settings(language="zh")).render("图书馆大门")
    (tmp_path / "name.wav").write_bytes(to_wav(0.2 * name))

    def speak_once_listened_to():
        wait_for(lambda: len(pulse.pactl("list", "short", "source-outputs").splitlines()) > 2)
        pulse.spawn("paplay", "--device=mouth", tmp_path / "name.wav").wait()

    with Wearable(tmp_path, microphone="mouth") as wearable:
        wearable.choose("Record a route")
        wearable.hears("Say its name.")
        wearable.hears("No name heard.")
        wait_for(lambda: "naming" not in [thread.name for thread in threading.enumerate()])
        wearable.press(SELECT)
        wearable.hears("Say its name.")
        speak_once_listened_to()
        wearable.hears("Named place 1.")
        headset.wait_to_hear(name)
    assert find(headset.played(), SPEAK_NOW) is not None
    with RouteReader(wearable.routes / "route-1.route") as reader:
        clip = from_wav(reader.clip(reader.marks()[0].id), 10)
        assert reader.clip(None) is None and reader.route().finished
    assert likeness(clip, name).max() > 0.9 and seconds(clip) < seconds(name) + 0.5


def test_play_does_not_choose_an_item_that_waited_behind_a_fault(tmp_path, no_sound):
    with Wearable(tmp_path, "unplugged", speech_rate_wpm=100) as wearable:
        wearable.hears("No camera.")
        wearable.press(NEXT)
        wearable.press(SELECT)
        wearable.hears("Menu. Mute.")
        assert not any("Muted" in line for line in wearable.said)
        wearable.press(SELECT)
        wearable.hears("Muted.")


def test_obstacle_warnings_are_chosen_and_found_steps_are_offered(tmp_path, no_sound):
    wearable = Wearable(tmp_path, lane="off", speech_rate_wpm=400)
    wearable.camera = replace(wearable.camera, steps_m=((5, -0.14), (10, 0.14)))
    wearable.plan = replace(wearable.plan, feed=wearable.camera)
    with wearable:
        wearable.choose("Obstacle warnings", "Overhangs and steps down")
        wearable.hears("Overhangs and steps down are spoken.")
        wearable.choose("Record a route")
        wearable.hears("Recording route number 1.")
        wearable.camera.set("walking")
        wearable.hears("Step down ahead.")
        path = wearable.routes / "route-1.route"
        wait_for(lambda: (read_route(path).length_m or 0) > 11)
        wearable.choose("Finish")
        wearable.hears("seen and are not marked: 2.")
        wearable.choose("Go through them", "Leave it out", "Mark the kerb going up", opened=True)
        wearable.hears("Marks added: 1.")
    assert [mark.hazard for mark in read_route(path).marks] == [Hazard.KERB]
    assert Preferences(wearable.settings).settings.lane == "default"
