from intoer_nav.device.agenda import Agenda, Utterance
from intoer_nav.guidance.announcement import Priority, Rank


def planned(text, rank=Rank.GUIDANCE, **details):
    return Utterance(text, Priority.GUIDANCE, rank, start_s=0.0, **details)


def playing(*utterances):
    agenda = Agenda()
    for utterance in utterances:
        agenda.add(utterance)
    agenda.advance(0)
    return agenda


def spoken(agenda, now_s=0.0):
    texts = []
    agenda.finish()
    while utterance := agenda.advance(now_s):
        texts.append(utterance.text)
        agenda.finish()
    return texts


def test_a_warning_cuts_off_a_menu_item_which_is_said_once_more():
    agenda = playing(item := Utterance("Power off."))
    for again in (["Power off."], []):
        if agenda.current is None:
            agenda.add(item)
            agenda.advance(0)
        item.heard = True
        agenda.add(planned("steps", Rank.PRESSING))
        assert agenda.advance(0).text == "steps" and not item.heard
        assert spoken(agenda) == again


def test_a_menu_item_waits_for_a_warning_but_cuts_off_a_place_which_the_core_is_told():
    for rank, cuts in ((Rank.PRESSING, False), (Rank.GUIDANCE, True)):
        agenda = playing(first := planned("first", rank))
        agenda.add(Utterance("Mute."))
        assert bool(agenda.advance(0)) == cuts
        assert agenda.cut_off == [first] * cuts


def test_the_cores_announcements_cut_each_other_only_as_it_planned():
    agenda = playing(planned("note", Rank.NOTE))
    assert not agenda.add(planned("door")) and agenda.advance(0) is None
    assert not agenda.add(planned("bear left", Rank.CORRECTION, interrupts=True))
    assert spoken(agenda) == ["bear left"] and not agenda.cut_off


def test_what_cannot_begin_in_time_goes_back_to_the_core():
    agenda = playing(Utterance("Mute."), door := planned("door", expires_s=1))
    assert spoken(agenda, now_s=2) == [] and agenda.never_begun == [door]


def test_a_key_silences_answers_but_not_guidance_or_faults():
    agenda = Agenda()
    for priority in Priority:
        agenda.add(Utterance(priority.name, priority))
    assert not agenda.hush() and spoken(agenda) == ["GUIDANCE", "URGENT"]
