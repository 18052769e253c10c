"""A network of routes, made and used with the three keys."""

import shutil
import time

import numpy as np
import pytest

from intoer_nav.device import steering_tone
from intoer_nav.device.steering_tone import SteeringTone
from intoer_nav.routes.marks import Mark
from tests.support.route_file import add_mark
from tests.support.sound import wait_for
from tests.support.wearable import SELECT, Wearable

WALK_FRAMES = 23 / 1.2 * 15


def record_to_a_place(wearable, side):
    camera = wearable.camera
    camera.stand_at_the_door(side)
    wearable.choose("Record a route")
    wearable.hears("Recording route")
    camera.set("walking")
    started = camera.count("frames")
    wait_for(lambda: camera.count("frames") > started + WALK_FRAMES)
    wearable.press(SELECT)
    wearable.hears("Marked place 1.")
    wearable.choose("Finish")
    wearable.hears("Saved route")


def test_two_routes_are_recorded_and_a_place_on_one_is_reached(tmp_path, no_sound):
    with Wearable(tmp_path) as wearable:
        record_to_a_place(wearable, "left")
        record_to_a_place(wearable, "right")
        wearable.hears("It meets route number 1.")
        wearable.hears("Is it the way back of another route?")
        wearable.choose("No", opened=True)
        wearable.camera.stand_at_the_door("right")
        wearable.choose("Where to?", "on route number 2")
        wearable.hears("Destination: place 1.")
        since = len(wearable.said)
        wearable.camera.set("walking")
        for words in ("To place 1", "Turn right.", "Arrived"):
            wearable.hears(words)
        assert not any("left" in line or "Fork" in line for line in wearable.said[since:])
        wearable.camera.stand_at_the_door("left")
        wearable.camera.set("walking")
        assert "left for" in wearable.hears("Fork ahead")  # arriving cleared the destination


def test_it_is_offered_after_the_first_fix_and_remembers_the_choice(tmp_path, no_sound, campus):
    wearable = Wearable(tmp_path)
    shutil.copy(campus, wearable.routes)
    for mark in (Mark(60, "pond"), Mark(64, "well")):
        add_mark(wearable.routes / campus.name, mark)
    with wearable:
        wearable.camera.set("walking")
        wearable.hears("On route campus.")
        wearable.camera.set("standing")
        wearable.hears("Where to? To choose")
        wearable.choose("Where to?", "well")
        wearable.hears("To well")
        wearable.choose("Where to?")
        assert wearable.hears("").lower() == "well."


@pytest.mark.parametrize(("bearing_deg", "louder"), [(-40, 0), (40, 1)])
def test_the_tone_comes_from_the_side_of_the_path(bearing_deg, louder):
    (tone := SteeringTone()).point(bearing_deg)
    levels = np.abs(tone.due()).max(axis=0)
    assert levels[louder] > 3 * levels[1 - louder]


def test_the_tone_is_silent_on_course_and_when_stale():
    (tone := SteeringTone()).point(5)
    assert tone.due() is None
    tone.point(40)
    time.sleep(steering_tone.STALE_AFTER_S)
    assert tone.due() is None
