import pytest

from intoer_nav.routes.marks import Hazard, Mark, Turn
from intoer_nav.tracking.position import Doubt, State
from tests.support.script import Script, route

LEFT = Mark(40, turn=Turn.LEFT)
COASTING = {"state": State.UNCERTAIN, "doubt": Doubt.COASTING}


def veer(script, offsets_m, start=10, **how):
    for step, offset_m in enumerate(offsets_m):
        script.at(start + step, offset_m=offset_m, **how)
    return script


@pytest.mark.parametrize("fps", [1, 5, 30])
def test_a_turn_is_announced_ahead_and_its_call_ends_within_a_metre_of_it(fps):
    marked = route(Mark(40, "the railing", Turn.LEFT), depth=True)
    script = Script(marked, fps=fps, verbosity="brief").walk(30.3, 50.3)
    assert script.texts()[1:] == [
        "In 6 metres, turn left at the railing.",
        "Turn left.",
        "The railing.",
    ]
    assert 0 <= (40 - 30.3 - script.said("turn")[0].end_s) * 1.2 < 1


@pytest.mark.parametrize(
    ("turn", "degrees", "sides", "clock"),
    [
        (Turn.LEFT, None, "Turn left.", "Turn to 9 o'clock."),
        (Turn.RIGHT, 65, "Turn right.", "Turn to 2 o'clock."),
        (Turn.RIGHT, 140, "Turn sharply right.", "Turn to 5 o'clock."),
        (Turn.SLIGHT_LEFT, -32, "Turn slightly left.", "Turn to 11 o'clock."),
        (Turn.AROUND, -175, "Turn around.", "Turn around."),
        (Turn.LEFT, 140, "Turn left.", "Turn to 9 o'clock."),  # corrected by hand
    ],
)
def test_directions(turn, degrees, sides, clock):
    marked = route(Mark(40, turn=turn, turn_deg=degrees))
    for directions, text in (("sides", sides), ("clock", clock)):
        assert Script(marked, directions=directions).walk(35, 45).texts("turn") == [text]


def test_units_language_and_uncertainty():
    def notice(uncertainty_m=0.1, **settings):
        script = Script(route(LEFT, depth=True), **settings)
        return script.walk(30, 37, uncertainty_m=uncertainty_m).texts("ahead")

    assert notice(units="feet") == ["In 20 feet, turn left."]
    assert notice(language="zh") == ["前方6米，左转。"]
    assert notice(uncertainty_m=1.5) == ["In about 6 metres, turn left."]


def test_the_second_of_two_close_turns_waits_for_the_first():
    script = Script(route(LEFT, Mark(43, turn=Turn.RIGHT), depth=True), fps=5).walk(30, 50)
    assert script.texts()[1:] == [
        "In 6 metres, turn left.",
        "Turn left.",
        "In 4 metres, turn right.",
        "Turn right.",
    ]


def test_a_turn_already_taken_is_not_called():
    assert not Script(route(LEFT)).walk(41, 50).said("turn")
    script = Script(route(LEFT)).walk(30, 38).coast(38, 41).walk(41, 50)
    assert script.texts("turn", "near_turn") == ["You may be near the place to turn left."]


def test_dead_reckoning_calls_a_turn_once_and_hedged():
    script = Script(route(LEFT, depth=True), fps=5).walk(30, 38).coast(38, 40).walk(40, 45)
    assert script.texts("turn", "maybe_turn") == ["This may be the place to turn left."]


def test_a_turn_is_hedged_when_the_metres_are_rough():
    script = Script(route(LEFT, depth=True)).walk(30, 45, uncertainty_m=2)
    assert script.texts("turn", "maybe_turn") == ["This may be the place to turn left."]


def test_a_turn_is_called_again_for_somebody_who_goes_back_and_retries():
    script = Script(route(LEFT, depth=True), fps=5).walk(30, 41).walk(41, 34).walk(34, 45)
    assert script.texts("turn", "wrong_way") == [
        "Turn left.",
        "You seem to have turned around.",
        "Turn left.",
    ]


@pytest.mark.parametrize("how", [{}, COASTING])
def test_going_straight_on_is_a_missed_turn(how):
    script = Script(route(LEFT, depth=True)).walk(30, 41)
    for offset_m in (1, 2.2, 3.4, 4.6, 5.8):
        script.at(40.3, offset_m=offset_m, heading_deg=80, **how)
    assert script.texts("missed_turn") == ["You may have passed the turn. The route went left."]


def test_a_wide_turn_is_not_a_missed_one():
    script = Script(route(LEFT, depth=True)).walk(30, 40).walk(40, 45, offset_m=2.5)
    assert not script.said("missed_turn")


def test_somebody_called_from_outside_the_corner_is_not_told_to_turn_twice():
    script = Script(route(LEFT, depth=True), fps=5).walk(30, 40, offset_m=2.5)
    script.stand(40, 10, offset_m=2.8, heading_deg=60)
    assert script.texts("turn", "missed_turn") == ["Turn left."]


def test_a_walker_far_inside_the_corner_is_called_on_meeting_the_next_leg():
    def calls(heading_deg):
        script = Script(route(LEFT, depth=True), fps=5).walk(30, 38, offset_m=-3)
        return script.at(43, heading_deg=heading_deg).texts("turn")

    assert calls(heading_deg=85) == ["Turn left."]
    assert calls(heading_deg=10) == []


def test_a_moment_without_metres_calls_no_turn():
    script = Script(route(LEFT, depth=True), fps=5).walk(30, 36).at(40, metric=False).walk(36, 45)
    assert script.frames("turn") == [pytest.approx(38.8, abs=0.11)]


def test_without_depth_a_turn_seems_missed_when_the_route_is_not_seen_again():
    assert Script(route(LEFT)).walk(30, 41).coast(41, 47).said("missed_turn")
    assert not Script(route(LEFT)).walk(30, 41).coast(41, 43).walk(43, 50).said("missed_turn")
    assert not Script(route(LEFT)).walk(30, 44).coast(44, 51).said("missed_turn")


@pytest.mark.parametrize("depth", [False, True])
def test_the_wrong_way_is_said_once_and_calls_no_turn(depth):
    script = Script(route(LEFT, depth=depth)).walk(50, 60).walk(60, 20)
    assert script.texts()[1:] == ["You seem to have turned around."]


def test_facing_back_is_the_wrong_way_but_a_glance_is_not():
    script = Script(route(depth=True), fps=5).walk(10, 20).walk(20, 22, heading_deg=170)
    assert not script.walk(22, 30, heading_deg=80).said("wrong_way")
    assert len(script.stand(30, 6, heading_deg=175, **COASTING).said("wrong_way")) == 1


def test_steering_is_off_by_default():
    assert not veer(Script(route(depth=True)), [0, 1, 2, 3, 3]).said("steer")


@pytest.mark.parametrize(("sign", "back", "on"), [(1, "left", "right"), (-1, "right", "left")])
def test_steering_brings_a_veering_walker_back(sign, back, on):
    offsets_m = [0.3, 0.6, 0.9, 1.2, 1.5, 1.5, 1.2, 0.8, 0.4, 0.3, 0.3]
    script = veer(Script(route(depth=True), steering=True), [sign * m for m in offsets_m])
    assert script.texts("steer") == [f"Bear {back}.", f"Back on the path. Straighten {on}."]
    assert script.frames("steer")[0] == 13  # before they are 1.5 m aside


def test_a_steep_veer_gets_a_turn():
    script = veer(Script(route(depth=True), steering=True), [0, 0.8, 1.6])
    assert script.texts("steer") == ["Off the path. Turn slightly left."]


@pytest.mark.parametrize(
    ("turn", "drift_m", "call"),
    [
        (Turn.SLIGHT_LEFT, 0, "Turn slightly left."),
        (Turn.SLIGHT_LEFT, 0.7, "Turn left."),
        (Turn.SLIGHT_RIGHT, 0.7, "Turn slightly right."),
    ],
)
def test_with_steering_a_call_allows_for_arriving_askew(turn, drift_m, call):
    script = Script(route(Mark(14, turn=turn), depth=True), steering=True)
    assert veer(script, [drift_m * (n - 2) for n in range(5)]).texts("turn") == [call]


def test_steering_repeats_only_for_somebody_who_walks_on():
    script = veer(Script(route(depth=True), steering=True), [2] * 8)
    assert script.frames("steer") == [12, 16]
    assert len(script.stand(17, 60, offset_m=2).said("steer")) == 2


@pytest.mark.parametrize(
    ("uncertainty_m", "texts"), [(0.3, ["You seem to be drifting. Bear left."]), (1, [])]
)
def test_steering_by_dead_reckoning_is_hedged_and_stops_when_rough(uncertainty_m, texts):
    script = Script(route(depth=True), steering=True).walk(5, 10, offset_m=1.5)
    veer(script, [1.7, 1.9, 2.1], uncertainty_m=uncertainty_m, **COASTING)
    assert script.texts()[1:] == texts


def test_somebody_heading_into_a_wall_is_turned_from_it():
    script = veer(Script(route(depth=True), steering=True), [2, 2, 2], heading_deg=40)
    assert script.texts("steer") == ["Off the path. Turn slightly left."]


@pytest.mark.parametrize("hazard", [Hazard.CROSSING, Hazard.PLATFORM])
@pytest.mark.parametrize("end_frame", [None, 22])
def test_a_crossing_or_platform_has_no_steering_and_no_chat(hazard, end_frame):
    marked = route(Mark(10, hazard=hazard, end_frame=end_frame), Mark(24, "shop"), depth=True)
    script = Script(marked, steering=True, verbosity="detailed")
    veer(script, [2, 3, 4, 5, 6, 7, 7, 7, 7, 7, 7, 7])
    assert [one.kind for one in script.said()] == ["hazard", "located"]


def test_far_from_the_path_is_said_every_ten_seconds_at_most():
    script = veer(Script(route(depth=True)), [6.5] * 15)
    assert script.texts("off_route") == ["The route seems to be on your left."] * 2


@pytest.mark.parametrize("dropped_at", [38.2, 38.6, 39.0, 39.4])
def test_a_turn_is_called_though_metres_drop_out_just_before_it(dropped_at):
    script = Script(route(LEFT, depth=True), fps=5).walk(30, dropped_at)
    (called_at,) = script.walk(dropped_at, 45, metric=False).frames("turn")
    assert 38.7 <= called_at <= 40.3
