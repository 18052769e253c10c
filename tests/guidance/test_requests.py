import pytest

from intoer_nav.guidance.announcement import Priority
from intoer_nav.guidance.events import Fault, FaultKind, Request
from intoer_nav.routes.marks import Hazard, Mark, Turn
from intoer_nav.tracking.position import Doubt, State
from tests.support.script import Script, route

MARKS = Mark(20, "gate"), Mark(40, "railing", Turn.LEFT), Mark(60, hazard=Hazard.STEPS)
CAMPUS, MEASURED, PARK = route(*MARKS), route(*MARKS, depth=True), route(name="park")


def where(script):
    return script.ask(Request.WHERE_AM_I).text


def test_where_am_i_gives_the_last_place_the_next_and_the_distance_left():
    assert where(Script(MEASURED).walk(25, 31)) == (
        "After gate. Next, in 12 metres, turn left at railing. 85 metres to go. On route campus."
    )
    assert where(Script(CAMPUS).walk(35, 41)) == "At railing. Next, steps. On route campus."
    assert where(Script(PARK).walk(95, 100)) == "The end of the route. On route park."


def test_where_am_i_is_hedged_when_in_doubt():
    assert where(Script(CAMPUS).walk(25, 30).coast(30, 32)) == (
        "Position uncertain. Last confirmed after gate."
    )
    unsure = {"state": State.UNCERTAIN, "doubt": Doubt.AMBIGUOUS}
    assert where(Script(CAMPUS, PARK).at(20, rival=PARK, **unsure)) == (
        "This looks like route campus or route park. Choose a route to settle it."
    )
    assert where(Script(CAMPUS).at(20, state=State.UNCERTAIN, doubt=Doubt.UNPROVEN)) == (
        "This looks like gate, but I'm not sure. Stop somewhere safe, and turn slowly."
    )


def test_where_am_i_when_lost_tells_how_to_be_found():
    advice = "Stop somewhere safe, and turn slowly."
    assert where(Script(CAMPUS).lose(1)) == f"I don't recognise this place. {advice}"
    assert where(Script(CAMPUS).walk(18, 21).lose(9)) == (
        f"Position lost. Last confirmed at gate. {advice}"
    )


def test_an_old_instruction_is_not_repeated_as_a_new_one():
    script = Script(CAMPUS)
    assert script.ask(Request.REPEAT).text == "Nothing to repeat."
    assert script.walk(35, 40).ask(Request.REPEAT).text == "Turn left."
    script.walk(40, 45)
    for _ in range(2):
        assert script.ask(Request.REPEAT).text == "Earlier I said: Railing."


def test_mute_hides_guidance_but_no_answer():
    script = Script(route(*MARKS[:2])).walk(0, 5)
    script.ask(Request.MUTE)
    script.walk(5, 30).lose(10).walk(30, 33)
    assert where(script).startswith("After gate.")
    script.ask(Request.UNMUTE)
    kinds = [one.kind for one in script.walk(33, 45).said()]
    assert kinds == ["located", "answer", "where_am_i", "answer", "ahead", "turn", "at_place"]


def test_a_chosen_destination_is_counted_down_and_arrived_at():
    script = Script(MEASURED, fps=5).walk(0, 10)
    assert script.ask(Request.CHOOSE_DESTINATION, "campus/2").text == "Destination: railing."
    assert "35 metres to go." in where(script)
    script.walk(10, 50)
    assert script.texts("arrived") == ["Arrived."]
    assert script.texts("at_place", "arrived")[-2:] == ["Railing.", "Arrived."]
    assert "60 metres to go." in where(script)


def test_a_destination_behind_or_unknown_is_said_to_be_so():
    script = Script(CAMPUS).walk(45, 50)
    script.ask(Request.CHOOSE_DESTINATION, "campus/1")
    assert (
        script.at(50).texts()[-1] == "Gate is behind you. No recorded way leads from here to gate."
    )
    assert "Gate is behind you." in where(script)
    assert script.ask(Request.CHOOSE_DESTINATION, "9").text == "That place is not on any route."
    assert script.ask(Request.CHOOSE_DESTINATION).text == "No destination."
    assert "behind" not in where(script)


def test_preview():
    assert Script(MEASURED).ask(Request.PREVIEW).text == (
        "Route campus, from the start. 120 metres to go. After 25 metres, gate."
        " After 25 metres, turn left at railing. After 25 metres, steps."
        " After 45 metres, the end of the route."
    )
    assert Script(CAMPUS).walk(45, 50).ask(Request.PREVIEW).text == (
        "Route campus, from here. Then steps. Then the end of the route."
    )


def test_a_long_preview_is_cut_short():
    many = route(*(Mark(frame, f"door {frame}") for frame in range(1, 50)))
    assert Script(many).ask(Request.PREVIEW).text.endswith("Then door 12. And 38 more.")


def test_choosing_a_route():
    script = Script(CAMPUS, PARK).lose(1)
    assert script.ask(Request.PREVIEW).text == "Choose a route first."
    assert script.ask(Request.CHOOSE_ROUTE, "moon").text == "That route is not loaded."
    assert script.ask(Request.CHOOSE_ROUTE, "park").text == "Route park chosen."
    assert script.dialogue.choices.route is PARK
    assert script.ask(Request.CHOOSE_ROUTE).text == "Any route."
    assert script.chosen == [None, "park", None]


@pytest.mark.parametrize(("there", "back"), [("home", None), (None, "campus")])
def test_going_back_switches_to_the_linked_route_without_a_loss(there, back):
    home = route(name="home", return_id=back)
    script = Script(route(return_id=there), home).walk(90, 100)
    assert script.ask(Request.GO_BACK).text == "Going back by route home."
    assert script.chosen == [None, "home"]
    script.route = home
    assert script.lose(5).walk(0, 5).texts()[-2:] == ["Going back by route home.", "On route home."]


def test_going_back_without_a_link():
    script = Script(route(return_id="not loaded")).walk(90, 100)
    assert script.ask(Request.GO_BACK).text == "No way back is loaded for this route."


@pytest.mark.parametrize("kind", FaultKind)
def test_a_fault_and_its_end_are_each_spoken_once_even_when_muted(kind):
    script = Script(CAMPUS)
    script.ask(Request.MUTE)
    for active in (False, True, True, False, False):
        script.tell(script.position, faults=[Fault(0, kind, active, "park")])
        script.walk(5, 10)
    assert [(one.kind, one.priority) for one in script.said()[1:]] == [
        ("fault", Priority.URGENT),
        ("recovered", Priority.URGENT),
    ]


def test_a_standing_fault_leads_the_answer_and_explains_the_silence():
    script = Script(CAMPUS)
    script.tell(script.position, faults=[Fault(0, FaultKind.NO_CAMERA)])
    assert not script.lose(60).said("unrecognised")
    assert where(script).startswith("No camera.")
