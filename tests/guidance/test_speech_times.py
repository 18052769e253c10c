"""What is heard, and when, with espeak-ng's real speaking times."""

from itertools import pairwise

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as some

from intoer_nav.guidance.announcement import Phrase
from intoer_nav.guidance.delivery import reworded
from intoer_nav.guidance.events import Busy, Command, Fault, FaultKind, Hush, Rate, Request, Unheard
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.schedule import Schedule
from intoer_nav.routes.crowding import crowded_stretches
from intoer_nav.routes.marks import Hazard, Mark, Turn
from intoer_nav.tracking.position import Doubt, State
from tests.support.script import Script, route

WARNINGS = "hazard", "hazard_ahead"
LONG_NOTE = (
    "the button is on the right-hand post at waist height, just behind the bin by the railing,"
    " and has a turning cone under it"
)


def whole(script):
    """What was heard to its last word."""
    said = script.said()
    return [a for a, b in pairwise([*said, None]) if b is None or a.end_s <= b.start_s]


@some.composite
def marked_walks(draw):
    frame, marks = 20, []
    for number in range(draw(some.integers(1, 9))):
        frame += draw(some.sampled_from([0, 1, 1, 2, 3, 4, 6, 9]))
        hazard = draw(some.sampled_from([*Hazard, *Hazard, None, None, None]))
        turn = draw(some.sampled_from([None, None, None, Turn.LEFT, Turn.SLIGHT_RIGHT]))
        note = draw(some.sampled_from([None, "rail", LONG_NOTE, "x" * 60]))
        marks.append(Mark(frame, f"door {number}", turn, hazard, note))
    return route(*marks, frames=frame + 4, depth=draw(some.booleans()))


@given(
    marked_walks(),
    some.sampled_from(["en", "zh"]),
    some.sampled_from([(80, 1), (120, 1), (180, 1), (180, 2), (450, 2), (180, 0.4)]),
    some.sampled_from([1, 4]),
    some.sampled_from([None, Request.MUTE, Request.PREVIEW, Request.WHERE_AM_I]),
)
@settings(max_examples=150)
def test_every_hazard_is_heard_before_it_is_reached(marked, language, rate_and_pace, fps, asked):
    assume(not crowded_stretches(marked))
    rate, pace = rate_and_pace
    script = Script(marked, fps=fps, language=language, speech_rate_wpm=rate)
    for step in range(int(marked.last_frame * fps / pace)):
        script.at(step * pace / fps, pace=pace)
        if asked and step % (7 * fps) == 0:
            script.tell(script.position, command=Command(script.position.time_s, asked))
    heard = whole(script)
    for mark in (mark for mark in marked.marks if mark.hazard):
        ends_s = [one.end_s for one in heard if one.kind in WARNINGS and one.place == mark.name]
        assert min(ends_s, default=1e9) <= mark.frame / pace, script.texts()
    assert all(one in heard for one in script.said(*WARNINGS, "turn"))


def test_a_long_note_gives_way_to_the_next_hazard_and_resumes():
    marks = Mark(20, hazard=Hazard.KERB, note=LONG_NOTE), Mark(28, hazard=Hazard.STEPS)
    script = Script(route(*marks), fps=5).walk(10, 40)
    warnings = [one.text for one in whole(script) if one.kind in WARNINGS]
    assert warnings == ["Kerb ahead.", "Caution, kerb.", "Steps ahead.", "Caution, steps."]
    first, *resumed = script.texts("note")
    assert first == LONG_NOTE.capitalize() + "."
    assert resumed and all("button" not in text for text in resumed)
    assert any(one.text.endswith("cone under it.") for one in whole(script))


@pytest.mark.parametrize("depth", [False, True])
@pytest.mark.parametrize("fps", [1, 5])
def test_a_turn_at_steps_with_a_note_is_called_on_time(depth, fps):
    note = "the rail is on the right and it ends early"
    marked = route(Mark(20, None, Turn.LEFT, Hazard.STEPS, note), depth=depth)
    heard = {one.kind: one for one in whole(Script(marked, fps=fps).walk(0, 30))}
    assert heard["turn"].start_s >= 18.7 and heard["turn"].end_s <= 21
    assert heard["hazard_ahead"].end_s < 17
    assert note[1:] in heard["note"].text


def test_close_hazards_are_merged():
    marks = Mark(20, hazard=Hazard.KERB), Mark(22, hazard=Hazard.STEPS)
    first, second = Script(route(*marks), fps=5).walk(0, 30).said("hazard_ahead")
    assert (first.text, second.text) == ("Kerb ahead.", "Then steps.")
    assert 0 <= second.start_s - first.end_s < 0.2


def test_a_list_of_damaged_routes_waits_for_a_kerb():
    script = Script(route(Mark(6, hazard=Hazard.KERB)), fps=5)
    names = ["bank", "school", "park", "gym", "market"]
    script.tell(script.position, faults=[Fault(0, FaultKind.DAMAGED_ROUTE, True, n) for n in names])
    heard = whole(script.walk(0, 30))
    assert [one.end_s < 6 for one in heard if one.kind in WARNINGS] == [True, True]
    assert [one.text.split()[1] for one in heard if one.kind == "fault"] == names


def test_nothing_starts_over_and_over():
    script = Script(route(Mark(20, "gate", note="x" * 90)), fps=5).walk(15, 21)
    for _ in range(10):
        script.stand(21, 2).tell(script.position, command=Command(0, Request.UNMUTE))
    assert len(script.said("note")) == 2


def test_a_place_gets_through_a_long_preview_which_then_goes_on():
    script = Script(route(*(Mark(f, f"door {f}") for f in range(20, 90, 7)))).walk(10, 17)
    script.tell(script.position, command=Command(0, Request.PREVIEW))
    script.walk(17, 24).stand(24, 30)
    first, rest = script.texts("preview")
    assert script.frames("at_place") == [20]
    assert first.endswith(rest) and "Route campus" not in rest and "door 34" in rest


def test_an_answer_cut_off_by_a_turn_does_not_send_the_walker_round_again():
    script = Script(route(Mark(20, turn=Turn.LEFT)), fps=5).walk(10, 18)
    script.tell(script.position, command=Command(0, Request.WHERE_AM_I))
    cut_off, again = script.walk(18, 30).texts("where_am_i")
    assert "turn left" in cut_off and "turn" not in again


def test_a_key_ends_an_answer_but_not_a_warning():
    script = Script(route(Mark(20, hazard=Hazard.KERB)), fps=5).walk(0, 12)
    script.tell(script.position, command=Command(0, Request.PREVIEW))
    script.voice(Hush(12)).walk(12, 15).voice(Hush(15)).walk(15, 25)
    assert script.texts()[2:] == ["Kerb ahead.", "Caution, kerb."]


def test_a_warning_played_to_no_headset_is_given_again_only_while_it_is_ahead():
    for back_at, again in ((17, ["Kerb ahead."]), (30, [])):
        script = Script(route(Mark(20, hazard=Hazard.KERB)), fps=5).walk(0, back_at)
        starts_s = tuple(one.start_s for one in script.said(*WARNINGS))
        script.voice(Unheard(script.position.time_s, starts_s)).walk(back_at, 40)
        assert script.texts("hazard_ahead") == ["Kerb ahead.", *again]


def test_a_recovery_that_was_not_heard_is_said_again():
    script = Script(route()).walk(0, 5).lose(10).walk(5, 15)
    (found,) = script.said("found")
    assert len(script.voice(Unheard(25, (found.start_s,))).walk(15, 20).said("found")) == 2


def test_a_busy_voice_holds_back_a_place_but_not_a_warning():
    script = Script(route(Mark(14, "gate"), Mark(20, hazard=Hazard.KERB)), fps=5).walk(0, 13)
    script.voice(Busy(13, 3.0)).walk(13, 17)
    assert script.said("hazard_ahead")[0].start_s < 15
    assert script.said("at_place")[0].start_s >= 16


def test_a_change_of_rate_changes_the_plan():
    usual, fast = Script(route()).at(0), Script(route()).voice(Rate(-1, 360)).at(0)
    assert fast.said()[0].end_s < 0.65 * usual.said()[0].end_s


@pytest.mark.parametrize("before_end", [0, 1, 2, 3])
def test_the_destination_is_named_before_or_with_the_arrival(before_end):
    texts = (
        Script(route(Mark(99 - before_end, "home")), fps=5)
        .walk(85, 99)
        .texts("at_place", "arrived")
    )
    assert texts[0] == "Home."
    assert texts[1] in ("Arrived. End of route campus.", "Arrived at home. End of route campus.")


def test_a_route_that_was_cut_short_says_so_even_when_muted():
    script = Script(route(finished=False)).walk(85, 96)
    script.ask(Request.MUTE)
    assert script.walk(96, 100).texts("ahead", "arrived", "recording_ends") == [
        "Coming up, the end of the recording.",
        "The recording ends here. It was cut short, so there is no more guidance.",
    ]


@pytest.mark.parametrize(
    ("frame", "opening"),
    [(39, "You are at the crossing."), (47, "You may still be on the crossing.")],
)
def test_where_am_i_begins_with_a_crossing_whose_end_is_not_marked(frame, opening):
    script = Script(route(Mark(10, "gate"), Mark(40, hazard=Hazard.CROSSING))).walk(30, frame + 1)
    assert script.ask(Request.WHERE_AM_I).text.startswith(opening)


def test_steps_a_stride_from_a_place_that_is_not_proved_are_hedged_once():
    script = Script(route(Mark(1, hazard=Hazard.STEPS)))
    script.stand(0, 60, state=State.UNCERTAIN, doubt=Doubt.UNPROVEN)
    assert script.texts("maybe_hazard") == ["Caution, steps may be close."]
    assert script.said()[0].start_s == 0


def test_what_is_resumed_is_worded_afresh():
    rest = Phrase("It is 5 metres back. Stop.")
    assert reworded(rest, Phrase("Wrong way. It is 9 metres back. Stop.")).text == (
        "It is 9 metres back. Stop."
    )


def test_a_loss_that_was_cut_short_is_not_finished_after_the_recovery():
    schedule = Schedule(lambda phrase: len(phrase.text) / 10)
    offers = [
        (0, Cue.of(Kind.LOST, Phrase("Position lost. It seems to be at 7 o'clock."), key="told")),
        (2, Cue.of(Kind.HAZARD, Phrase("Caution, kerb."), key="kerb")),
        (5, Cue.of(Kind.FOUND, Phrase("Position found."), key="told")),
    ]
    said = []
    for time_s, cue in offers:
        schedule.offer([cue], time_s, confirmed=cue.kind is Kind.FOUND)
        said += schedule.advance(time_s)
    assert said[-1].text == "Position found."
