from hypothesis import given
from hypothesis import strategies as st

from intoer_nav.device.agenda import Agenda, Utterance
from intoer_nav.guidance.announcement import Priority

CHATTER, GUIDANCE, ANSWER, URGENT = Priority


def agenda_of(*utterances):
    agenda = Agenda()
    for utterance in utterances:
        agenda.add(utterance)
    return agenda


def spoken(agenda, now_s=0.0, confirmed=True):
    texts = []
    agenda.finish()
    while utterance := agenda.advance(now_s, confirmed):
        texts.append(utterance.text)
        agenda.finish()
    return texts


def test_the_most_urgent_comes_first_and_equals_keep_their_order():
    said = [("soon", CHATTER), ("door", GUIDANCE), ("steps", URGENT), ("note", GUIDANCE)]
    assert spoken(agenda_of(*(Utterance(*one) for one in said))) == [
        "steps",
        "door",
        "note",
        "soon",
    ]


def test_a_hazard_interrupts_and_the_place_is_said_again_only_if_still_fresh():
    for later_s, again in ((1, ["door"]), (9, [])):
        agenda = agenda_of(Utterance("door", GUIDANCE, expires_s=4))
        agenda.advance(0, True)
        agenda.add(Utterance("steps", URGENT))
        assert agenda.advance(0, True).text == "steps"
        assert spoken(agenda, later_s) == again


def test_an_advance_notice_cut_off_by_its_turn_is_not_resumed():
    agenda = agenda_of(Utterance("in 6 metres", CHATTER, expires_s=9))
    agenda.advance(0, True)
    agenda.add(Utterance("turn", GUIDANCE))
    assert agenda.advance(0, True).text == "turn" and spoken(agenda) == []


def test_a_turn_does_not_wait_behind_an_answer_but_does_behind_a_hazard():
    for priority, interrupts in ((ANSWER, True), (URGENT, False)):
        agenda = agenda_of(Utterance("long", priority))
        agenda.advance(0, True)
        agenda.add(Utterance("turn", GUIDANCE, cannot_wait=True))
        assert bool(agenda.advance(0, True)) == interrupts


def test_a_place_gets_through_a_long_preview():
    sentences = [f"After {number} metres, turn left at the railing." for number in range(9)]
    agenda = agenda_of(Utterance(" ".join(sentences), expires_s=10))
    assert agenda.advance(0, True).text == sentences[0]
    agenda.add(Utterance("door", GUIDANCE))
    assert spoken(agenda, 60) == ["door", *sentences[1:]]


def test_a_key_silences_answers_but_not_guidance_or_faults():
    agenda = agenda_of(*(Utterance(priority.name, priority) for priority in Priority))
    assert not agenda.hush() and spoken(agenda) == ["URGENT", "GUIDANCE"]


UTTERANCES = st.builds(
    Utterance, st.just("x"), st.sampled_from(Priority), st.floats(0, 20), st.booleans()
)


@given(st.lists(st.tuples(UTTERANCES, st.booleans(), st.booleans()), max_size=20))
def test_nothing_stale_or_unconfirmed_ever_starts(steps):
    agenda = Agenda()
    for now_s, (utterance, confirmed, finished) in enumerate(steps):
        agenda.add(utterance)
        if finished:
            agenda.finish()
        if started := agenda.advance(now_s, confirmed):
            assert now_s <= started.expires_s and (confirmed or not started.needs_confirmed)
