import re

import pytest

from intoer_nav.guidance.events import Request
from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.tracking.position import Doubt, State
from tests.support.script import Script, route

CAMPUS = route(Mark(20, "the gate"), Mark(60, "the hall"))


@pytest.mark.parametrize(
    ("frame", "where"), [(10, "before the gate"), (21, "at the gate"), (40, "after the gate")]
)
def test_loss_is_said_once_with_the_last_confirmed_place(frame, where):
    script = Script(CAMPUS).walk(0, frame + 1).coast(frame, frame + 5).lose(300)
    assert script.texts("lost") == [f"Position lost. Last confirmed {where}."]


def test_recovery_is_said_once():
    script = Script(CAMPUS).walk(25, 30).lose(20).walk(30, 50)
    assert script.texts("found") == ["Position found. After the gate."]


def test_short_doubts_are_not_spoken():
    script = Script(CAMPUS, fps=5)
    for frame in range(25, 49, 4):
        script.walk(frame, frame + 1).coast(frame + 1, frame + 3)
        script.walk(frame + 3, frame + 4).lose(1)
    assert script.texts() == ["On route campus."]


def test_a_flickering_position_does_not_flap():
    script = Script(CAMPUS).walk(25, 30).lose(10)
    for _ in range(20):
        script.at(35).lose(3)
    assert [one.kind for one in script.said()] == ["located", "lost"]


def test_recovery_does_not_wait_when_a_place_is_announced():
    script = Script(CAMPUS).walk(25, 30).lose(20).at(60)
    assert script.texts()[-2:] == ["Position found.", "The hall."]


def test_a_lasting_doubt_is_spoken_and_its_turning_into_loss_is_not():
    script = Script(CAMPUS).walk(25, 30)
    script.stand(30, 30, state=State.UNCERTAIN, doubt=Doubt.AMBIGUOUS).lose(30)
    assert script.texts()[1:] == ["Position uncertain. Last confirmed after the gate."]


def test_an_unknown_place_is_not_called_lost():
    script = Script(CAMPUS).lose(120).walk(30, 35)
    assert script.texts() == ["I don't recognise this place.", "On route campus."]


def test_somebody_who_stands_waiting_is_told_once_what_the_place_looks_like():
    script = Script(CAMPUS).stand(19, 60, state=State.UNCERTAIN, doubt=Doubt.UNPROVEN)
    (guess,) = script.said()
    assert (guess.kind, guess.text) == (
        "maybe_located",
        "This looks like the gate, but I'm not sure.",
    )
    assert guess.start_s < 4
    assert script.ask(Request.WHERE_AM_I).text.startswith(guess.text)


def test_somebody_who_is_found_at_once_hears_no_guess():
    script = Script(CAMPUS).walk(0, 2, state=State.UNCERTAIN, doubt=Doubt.UNPROVEN).walk(2, 9)
    assert script.texts() == ["On route campus."]


@pytest.mark.parametrize("doubt", [None, *Doubt])
def test_nobody_is_told_to_walk_in_order_to_be_found(doubt):
    script = Script(route(Mark(30, hazard=Hazard.CROSSING))).walk(20, 30).lose(10)
    script.stand(29, 20, state=State.UNCERTAIN if doubt else State.LOST, doubt=doubt)
    assert "You were at the crossing." in script.ask(Request.WHERE_AM_I).text
    assert not re.search(r"(?i)\b(steps?|walk|move|go)\b", " ".join(script.texts()))


def test_starting_where_two_routes_fit_is_not_met_with_silence():
    park = route(name="park")
    script = Script(CAMPUS, park)
    script.walk(0, 40, state=State.UNCERTAIN, doubt=Doubt.AMBIGUOUS, rival=park)
    assert script.texts() == ["Position uncertain. More than one route seems to fit."]


def test_a_change_of_route_is_said_once_it_lasts():
    other = route(name="park")
    script = Script(CAMPUS, other).walk(25, 30)
    script.route = other
    assert len(script.at(5).said()) == 1
    assert script.walk(6, 20).texts() == ["On route campus.", "On route park."]
