"""Guidance over a network of scripted routes."""

import numpy as np
import pytest

from intoer_nav.errors import UserError
from intoer_nav.guidance.choices import place_called
from intoer_nav.guidance.events import Command, Request
from intoer_nav.network.ground import Overlap
from intoer_nav.routes.marks import Hazard, Mark, Turn
from intoer_nav.tracking.position import Bearing, Doubt, Position, State
from tests.support.script import Script, route

GATE, KERB = Mark(10, "gate"), Mark(20, hazard=Hazard.KERB)


def shared(onto, first, last, onto_first):
    own_s = np.array([first, last], float)
    return Overlap(onto, own_s, own_s - first + onto_first)


def from_one_door(depth=False, **options):
    """They part at 40. Each marks something on the shared ground that the other does not."""
    bus = route(
        GATE, KERB, Mark(40, turn=Turn.LEFT), Mark(55, hazard=Hazard.PLATFORM),
        Mark(79, "bus stop"), frames=80, name="bus", depth=depth,
    )  # fmt: skip
    shop = route(
        Mark(11, "Gate"), Mark(21, hazard=Hazard.KERB, note="high"), Mark(30, hazard=Hazard.STEPS),
        Mark(40, turn=Turn.RIGHT), Mark(69, "shop"),
        frames=70, name="shop", depth=depth,
    )  # fmt: skip
    return Script(bus, shop, overlaps={"shop": [shared("bus", 0, 39.5, 0)]}, **options), bus, shop


def on(script, other):
    script.route = other
    return script


def head_for(script, name):
    place = place_called(script.dialogue.journey, name)
    script.tell(script.position, command=Command(0, Request.CHOOSE_DESTINATION, place.ids[0]))
    return script


def test_what_is_marked_on_either_route_is_said_once_and_the_fork_is_offered():
    script, _, shop = from_one_door()
    on(script.walk(0, 41), shop).walk(41, 70)
    assert script.texts("at_place", "hazard_ahead", "note", "fork", "turn", "arrived") == [
        "Gate.",
        "Kerb ahead.",
        "High.",
        "Steps ahead.",
        "Fork ahead: left for bus stop, right for shop.",
        "Shop.",
        "Arrived. End of route shop.",
    ]
    assert len(script.said("located")) == 1


@pytest.mark.parametrize(("to", "call"), [("bus stop", "Turn left."), ("SHOP", "Turn right.")])
@pytest.mark.parametrize("depth", [False, True])
def test_with_a_destination_only_its_turn_is_called(to, call, depth):
    script, bus, shop = from_one_door(depth, fps=4)
    taken = bus if to == "bus stop" else shop
    head_for(script, to).walk(0, 41.5)  # the tracker is slow to see which branch was taken
    on(script, taken).walk(41.5, taken.last_frame).stand(taken.last_frame, 8)
    assert script.texts("turn", "fork", "off_plan", "arrived") == [call, "Arrived."]
    assert 38.5 < script.frames("turn")[0] < 39.5
    assert script.dialogue.journey.goal is None


def test_a_plan_is_previewed_with_its_length_and_hazards():
    for depth, length in ((True, "95 metres"), (False, "about 80 seconds")):
        script = head_for(from_one_door(depth)[0], "bus stop").walk(0, 9)
        hazards = "Hazards on the way: kerb, steps, platform."
        assert script.texts("preview")[0] == f"To bus stop, {length}. {hazards}"


def test_a_wrong_branch_is_said_promptly_with_how_far_back_it_was():
    script = head_for(from_one_door(depth=True)[0], "shop").walk(0, 80)
    assert script.frames("off_plan")[0] <= 44
    assert script.texts("off_plan", "arrived", "recording_ends") == [
        "Wrong way. The branch was 4 metres back. The way back is not recorded.",
        "The recorded way ends here. This is not your destination.",
    ]
    assert "Platform" in "".join(script.texts("hazard_ahead")).title()


def test_hazards_passed_on_a_wrong_branch_are_named():
    script = head_for(from_one_door()[0], "shop").walk(0, 40).coast(40, 47).lose(9).walk(57, 65)
    assert "Hazards passed since: platform." in script.texts("off_plan")[0]


def test_a_wrong_branch_is_planned_anew_where_the_ways_meet_again():
    short = route(Mark(20, turn=Turn.LEFT), Mark(59, "home"), frames=60, name="short")
    long = route(Mark(60, turn=Turn.RIGHT), frames=80, name="long")
    overlaps = {"long": [shared("short", 0, 20, 0), shared("short", 60, 79, 40)]}
    script = head_for(Script(short, long, overlaps=overlaps), "home").walk(0, 21)
    on(on(script, long).walk(21, 61), short).walk(41, 60)
    assert script.texts("turn", "off_plan", "arrived") == [
        "Turn left.",
        "Wrong way. There is another way to home, about 55 seconds.",
        "Turn right.",
        "Arrived.",
    ]


def test_a_route_that_was_plainly_followed_has_its_turns_called_and_not_the_others():
    one = route(Mark(20, turn=Turn.LEFT), Mark(50, turn=Turn.LEFT), frames=70, name="one")
    two = route(Mark(15, turn=Turn.RIGHT), Mark(45, turn=Turn.RIGHT), frames=70, name="two")
    script = Script(one, two, overlaps={"two": [shared("one", 15, 45, 20)]})
    on(on(on(script, two).walk(0, 15), one).walk(20, 50), two).walk(45, 60)
    assert script.texts("turn") == ["Turn right."] * 2
    assert script.texts("fork") == ["Fork ahead: left for route one, right for route two."]


def test_a_chosen_route_settles_the_fork_but_locks_out_nothing():
    script, _, _ = from_one_door()
    script.ask(Request.CHOOSE_ROUTE, "shop")
    script.walk(0, 80)
    assert script.texts("turn", "arrived") == ["Turn right.", "Arrived. End of route bus."]


def test_a_hazard_just_down_any_branch_is_hedged_before_the_fork():
    one = route(frames=60, name="one")
    two = route(Mark(32, hazard=Hazard.STEPS), frames=60, name="two")
    script = Script(one, two, overlaps={"two": [shared("one", 0, 30, 0)]}).walk(0, 50)
    assert script.frames("maybe_hazard")[0] < 30 and not script.said("hazard", "hazard_ahead")


def test_a_way_over_three_recordings_has_no_end_until_its_goal():
    one = route(Mark(39, "corner"), frames=40, name="one")
    two = route(Mark(20, turn=Turn.LEFT), frames=40, name="two")
    three = route(Mark(30, "library"), frames=40, name="three")
    overlaps = {"two": [shared("one", 0, 9, 30)], "three": [shared("two", 0, 9, 30)]}
    script = head_for(Script(one, two, three, overlaps=overlaps), "library").walk(0, 39)
    on(on(script, two).walk(9, 39), three).walk(9, 33)
    assert script.texts("at_place", "turn", "arrived") == [
        "Corner.",
        "Turn left.",
        "Library.",
        "Arrived.",
    ]
    assert not any("end of" in text.lower() for text in script.texts())


@pytest.mark.parametrize(
    ("ends_at", "starts_at", "linked", "is_joined"),
    [
        ("bus stop", "Bus stop", {}, True),
        ("place 1", "place 1", {}, False),
        ("地点1", "地点1", {}, False),
        ("bus stop", "station", {}, False),
        ("bus stop", "station", {"return_id": "one"}, True),
        ("bus stop", "station", {"begins_at": ("one", 39)}, True),
    ],
)
def test_routes_that_share_no_picture(ends_at, starts_at, linked, is_joined):
    one = route(Mark(39, ends_at), frames=40, name="one")
    two = route(
        Mark(0, starts_at),
        Mark(6, turn=Turn.LEFT),
        Mark(39, "library"),
        frames=40,
        name="two",
        **linked,
    )
    script = head_for(Script(one, two), "library").walk(0, 40).stand(39, 6).lose(5)
    assert ("library" in [p.mark.name for p in script.dialogue.journey.reachable()]) == is_joined
    assert ("No recorded way leads from here to library." in script.texts()) != is_joined
    if is_joined:
        (only,) = script.texts("join", "turn", "lost", "arrived")
        assert only.startswith("Route two must be found here. I can give no direction until it is.")
        on(script, two).walk(2, 40)
        assert [one.kind for one in script.said("turn", "off_plan", "arrived")] == [
            "turn",
            "arrived",
        ]
        assert sum("bus stop" in text.lower() for text in script.texts("at_place")) == 1


def test_a_name_must_mean_one_place():
    routes = (route(Mark(20, "stop"), Mark(30, name), name=name) for name in ("east", "west"))
    journey = Script(*routes).dialogue.journey
    assert place_called(journey, "Stop on West").route.name == "west"
    with pytest.raises(UserError, match='"stop on east", or "stop on west"'):
        place_called(journey, "stop")
    with pytest.raises(UserError, match="The places are: east, stop, west"):
        place_called(journey, "moon")
    assert len(from_one_door()[0].dialogue.journey.places) == 3  # the gate is one place


def test_somebody_found_facing_aside_is_told_where_the_way_goes():
    script = Script(route(depth=True)).stand(10, 3, heading_deg=-60)
    assert script.texts() == ["On route campus. The route is at 2 o'clock."]
    assert "10 o'clock" in script.at(10, heading_deg=55).ask(Request.WHERE_AM_I).text
    assert "o'clock" not in script.at(10, heading_deg=10).ask(Request.WHERE_AM_I).text


def test_somebody_who_has_strayed_is_told_where_the_last_known_ground_lies():
    script = Script(route(GATE)).walk(5, 11)
    script.tell(Position(9, known_ground=Bearing(6.2, -150)))
    assert script.texts("lost") == [
        "Position lost. Last confirmed at gate. It seems to be about 6 metres away, at 7 o'clock."
    ]


@pytest.mark.parametrize(
    ("steering", "expected"), [(True, pytest.approx(-18, abs=1)), (False, None)]
)
def test_the_bearing_for_the_tone_needs_steering_and_metres(steering, expected):
    script = Script(route(Mark(40, hazard=Hazard.CROSSING), depth=True), steering=steering)
    assert script.walk(5, 10, offset_m=2).dialogue.bearing_deg == expected
    assert script.at(10, metric=False).dialogue.bearing_deg is None
    rough = {"state": State.UNCERTAIN, "doubt": Doubt.COASTING, "uncertainty_m": 2}
    assert script.at(11, offset_m=2, **rough).dialogue.bearing_deg is None
    assert script.walk(12, 42, offset_m=2).dialogue.bearing_deg is None
