import pytest

from intoer_nav.guidance.announcement import Clip
from intoer_nav.guidance.events import Request
from intoer_nav.routes.marks import Hazard, Mark, Turn
from intoer_nav.tracking.position import Doubt, State
from tests.support.script import Script, route

DOOR = Mark(40, "library door")


def test_a_place_is_announced_ahead_and_at_it():
    script = Script(route(DOOR, depth=True), fps=5).walk(0, 60)
    assert script.texts() == ["On route campus.", "In 6 metres, library door.", "Library door."]
    assert (40 - script.frames("ahead")[0]) * 1.2 == pytest.approx(6, abs=0.5)
    assert 0 <= (40 - script.frames("at_place")[0]) * 1.2 <= 1
    assert script.said("at_place")[0].place == "library door"


@pytest.mark.parametrize(("depth", "metric"), [(False, False), (True, False)])
def test_no_distance_is_spoken_unless_the_walk_measured_it(depth, metric):
    script = Script(route(DOOR, depth=depth)).walk(30, 37, metric=metric)
    assert script.texts("ahead") == ["Coming up, library door."]
    assert "metre" not in script.ask(Request.WHERE_AM_I).text


def test_no_distance_is_spoken_across_a_break_in_odometry():
    script = Script(route(DOOR, depth=True, break_at=38)).walk(30, 45)
    assert "metre" not in Script(script.route).walk(30, 36).ask(Request.WHERE_AM_I).text
    assert script.texts()[1:] == [
        "The way ahead was not measured. There may be a turn.",
        "Library door.",
    ]
    marked = route(Mark(38, turn=Turn.LEFT), depth=True, break_at=38)
    assert Script(marked).walk(30, 45).texts()[1:] == ["Coming up, turn left.", "Turn left."]


@pytest.mark.parametrize("depth", [False, True])
def test_the_frame_rate_changes_nothing_that_is_said(depth):
    marks = Mark(15, "gate"), Mark(30, turn=Turn.LEFT), Mark(50, "hall", hazard=Hazard.STEPS)
    walks = [
        Script(route(*marks, depth=depth), fps=fps).walk(0, 60).lose(12).walk(72, 99).at(99)
        for fps in (1, 5, 30)
    ]
    assert walks[0].texts() == walks[1].texts() == walks[2].texts()
    assert len(walks[0].texts()) == 12
    for slow, fast in zip(walks[0].said(), walks[2].said()):
        assert slow.start_s == pytest.approx(fast.start_s, abs=1.2)


def test_jitter_and_standing_do_not_repeat_a_place():
    script = Script(route(DOOR)).walk(30, 40).at(*[40, 42, 39, 37, 41, 38] * 30).walk(41, 60)
    assert script.frames("at_place") == [40]
    assert len(script.said("ahead")) == 1
    assert not script.said("wrong_way")


def test_one_stray_position_does_not_rearm_a_place():
    script = Script(route(DOOR)).walk(30, 40).stand(40, 60).at(5).stand(40, 10)
    assert len(script.said("at_place")) == 1


@pytest.mark.parametrize("frame", [2, 40, 98])
def test_each_lap_of_a_loop_is_a_new_pass(frame):
    script = Script(route(Mark(frame, "door"))).walk(0, 100).walk(0, 100)
    assert len(script.said("at_place")) == len(script.said("arrived")) == 2


def test_a_place_stepped_over_or_first_seen_just_behind_is_still_announced():
    stepped, started = Script(route(DOOR)).at(37, 38, 41), Script(route(DOOR)).at(42)
    assert stepped.texts("at_place") == ["Library door."]
    assert started.texts("at_place") == ["Just passed library door."]


def test_places_skipped_by_a_jump_are_not_mentioned():
    script = Script(route(DOOR)).walk(20, 30).walk(50, 60)
    assert script.texts() == ["On route campus."]


def test_a_place_passed_while_in_doubt_is_reported_as_passed():
    script = Script(route(DOOR)).walk(30, 38).coast(38, 44).walk(44, 50)
    assert script.texts("passed") == ["You have passed library door."]
    assert not script.said("at_place")


@pytest.mark.parametrize("doubt", Doubt)
def test_no_place_is_announced_from_an_uncertain_position(doubt):
    script = Script(route(DOOR)).walk(28, 33).walk(33, 43, state=State.UNCERTAIN, doubt=doubt)
    assert script.texts() == ["On route campus."]


def test_walking_back_repeats_no_place_but_walking_on_again_does():
    script = Script(route(DOOR)).walk(20, 60).walk(60, 20)
    assert len(script.said("at_place")) == 1
    assert len(script.walk(20, 60).said("at_place")) == 2


def test_a_place_first_reached_backwards_is_announced():
    assert Script(route(DOOR)).walk(60, 20).frames("at_place") == [40]


@pytest.mark.parametrize(
    ("verbosity", "kinds"),
    [
        ("brief", {"located", "at_place"}),
        ("normal", {"located", "ahead", "at_place", "note"}),
        ("detailed", {"located", "ahead", "at_place", "note", "reassurance"}),
    ],
)
def test_verbosity(verbosity, kinds):
    noted = Mark(40, "door", note="rail on the right.")
    script = Script(route(noted), verbosity=verbosity).walk(0, 60)
    assert {one.kind for one in script.said()} == kinds
    assert set(script.texts("note")) <= {"Rail on the right."}


def test_reassurance_comes_every_ten_metres():
    script = Script(route(depth=True), fps=6, verbosity="detailed").walk(0, 30)
    assert [round(frame * 1.2 / 10) for frame in script.frames("reassurance")] == [1, 2, 3]


@pytest.mark.parametrize(
    "name", ["11.10", "No", "图书馆 café", "<b>", "-v", "[[x]]", "{place}", "{0.x}", "iPhone shop"]
)
def test_names_stay_as_typed(name):
    script = Script(route(Mark(40, name))).walk(30, 45)
    assert script.texts("ahead", "at_place") == [f"Coming up, {name}.", f"{name}."]


def test_a_spoken_name_is_played_from_its_clip():
    script = Script(route(Mark(40, "place 1", has_clip=True), has_clip=True)).walk(30, 45)
    located, *others = script.said()
    assert located.clips == (Clip("campus", None, "campus"),)
    assert [one.clips for one in others] == [(Clip("campus", 1, "place 1"),)] * 2
    assert all("place 1" in one.text for one in others)


def test_arrival_is_said_once_and_offers_the_way_back():
    there = route(depth=True, return_id="home")
    script = Script(there, route(name="home"), fps=5).walk(80, 99).stand(99, 60)
    assert script.texts("ahead", "arrived") == [
        "In 6 metres, the end of the route.",
        "Arrived. End of route campus. A way back is recorded.",
    ]
    assert (99 - script.frames("arrived")[0]) * 1.2 <= 1


def test_the_start_of_a_loop_is_not_taken_for_arrival():
    assert not Script(route()).at(98, 99, 0, 1, 99, 2, 3).said("arrived")


def test_arrival_by_dead_reckoning_is_hedged():
    script = Script(route(depth=True), fps=5).walk(90, 96).coast(96, 99)
    assert script.texts("arrived", "maybe_arrived") == [
        "You may have reached the end of the route."
    ]


def test_a_place_at_the_very_end_is_named_to_a_walker_who_stops_on_arrival():
    script = Script(route(Mark(99, "front door"), depth=True), fps=5).walk(85, 98.4)
    assert [one.kind for one in script.said("at_place", "arrived")] == ["at_place", "arrived"]
