import pytest

from intoer_nav.guidance.announcement import Priority
from intoer_nav.guidance.events import Request
from intoer_nav.routes.marks import Hazard, Mark, Turn
from intoer_nav.tracking.position import Doubt, State
from tests.support.script import Script, route

STEPS = Mark(40, hazard=Hazard.STEPS, note="rail on the right")
CROSSING = Mark(40, hazard=Hazard.CROSSING, end_frame=70)
WARNINGS = "hazard", "hazard_ahead", "maybe_hazard"


def test_a_hazard_is_spoken_whatever_the_mute_and_verbosity():
    script = Script(route(Mark(20, "gate"), STEPS, depth=True), fps=5, verbosity="brief")
    script.ask(Request.MUTE)
    script.walk(0, 60)
    assert script.texts()[1:] == ["In 6 metres, steps.", "Rail on the right.", "Caution, steps."]
    assert {one.priority for one in script.said(*WARNINGS)} == {Priority.URGENT}
    assert (40 - script.frames("hazard")[0]) * 1.2 == pytest.approx(2, abs=0.3)


def test_without_depth_a_hazard_has_no_distance():
    script = Script(route(Mark(40, "the hall", hazard=Hazard.KERB))).walk(30, 50)
    assert script.texts()[1:] == ["Kerb ahead.", "Caution, kerb.", "The hall."]


def test_standing_at_a_kerb_does_not_repeat_it():
    script = Script(route(STEPS)).walk(30, 39).at(*[39, 37, 40, 38] * 50)
    assert len(script.said(*WARNINGS)) == 2


def test_a_hazard_is_spoken_from_the_other_side_too():
    script = Script(route(STEPS, depth=True), fps=5).walk(30, 60).walk(60, 35)
    assert [round(frame) for frame in script.frames(*WARNINGS)] == [35, 38, 45, 42]


def test_in_doubt_a_hazard_is_hedged_and_early_even_if_the_estimate_stands_still():
    script = Script(route(STEPS)).walk(25, 32)
    script.stand(31, 8, state=State.UNCERTAIN, doubt=Doubt.COASTING)
    assert script.texts(*WARNINGS) == ["Steps may be ahead.", "Caution, steps may be close."]


def test_loss_names_the_hazard_ahead_even_when_muted():
    script = Script(route(Mark(20, "gate"), STEPS)).walk(15, 30)
    script.ask(Request.MUTE)
    (lost,) = script.lose(20).said("lost")
    assert lost.text == "Position lost. Steps were ahead. Last confirmed after gate."
    assert lost.priority is Priority.URGENT
    assert script.walk(10, 14).said("found")


@pytest.mark.parametrize("start", [0, 45])
def test_loss_names_no_hazard_that_is_far_off_or_behind(start):
    script = Script(route(STEPS)).walk(start, start + 5).lose(5)
    assert script.texts("lost") == ["Position lost. Last confirmed on route campus."]


def test_a_hazard_is_spoken_afresh_after_a_loss():
    script = Script(route(STEPS)).walk(30, 39).lose(60).walk(38, 45)
    assert len(script.said("hazard")) == 2


def test_the_end_of_a_stretch_is_said_once_well_past_it():
    script = Script(route(CROSSING)).walk(30, 74).at(72, 73, 72, 74).walk(74, 80)
    assert script.texts()[1:] == ["Crossing ahead.", "Caution, crossing.", "Past the crossing."]
    assert script.frames("hazard_passed") == [73]


def test_being_found_or_lost_in_the_middle_of_a_stretch_says_so():
    script = Script(route(CROSSING)).walk(65, 68)
    assert script.texts("hazard") == ["Caution, crossing."]
    assert script.ask(Request.WHERE_AM_I).text.startswith("You are at the crossing.")
    assert "You were at the crossing." in script.lose(3).texts("lost")[0]


@pytest.mark.parametrize("doubt", [Doubt.UNPROVEN, Doubt.AMBIGUOUS])
def test_a_look_alike_elsewhere_does_not_silence_the_hazard_ahead(doubt):
    script = Script(route(STEPS)).walk(25, 34).coast(34, 36)
    script.walk(80, 85, state=State.UNCERTAIN, doubt=doubt)
    assert script.texts(*WARNINGS) == ["Steps may be ahead.", "Caution, steps may be close."]


@pytest.mark.parametrize("turned_at", [42, 43, 44, 48])
def test_turning_back_towards_a_hazard_just_passed_warns_in_time(turned_at):
    script = Script(route(STEPS, depth=True), fps=5).walk(30, turned_at)
    script.coast(turned_at, 41, heading_deg=180)
    assert script.texts("maybe_hazard").count("Caution, steps may be close.") == 1


def test_a_walker_twice_as_fast_as_the_recorder_has_as_long_to_react():
    script = Script(route(Mark(40, hazard=Hazard.STEPS)), fps=5).at(
        *(0.4 * step for step in range(125)), pace=2
    )
    assert [(40 - frame) / 2 for frame in script.frames(*WARNINGS)] == pytest.approx(
        [5.5, 2.5], abs=0.5
    )


def test_somebody_about_to_cut_a_corner_is_warned_sooner_of_what_lies_beyond_it():
    def warned_at(offset_m):
        marked = route(Mark(38, turn=Turn.RIGHT), Mark(44, hazard=Hazard.STEPS), depth=True)
        return Script(marked, fps=5).walk(20, 44, offset_m=offset_m).frames("hazard_ahead")[0]

    assert warned_at(2.4) < warned_at(-2.4) - 1.5
