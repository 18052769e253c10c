import wave

import numpy as np
import pytest

from intoer_nav.device.audio import tones
from intoer_nav.device.soundtrack import play_wav, write_wav
from intoer_nav.guidance.announcement import Announcement, Priority, Rank
from intoer_nav.guidance.settings import Settings
from intoer_nav.speech.espeak import SpeechError, synthesise
from intoer_nav.speech.rendering import Speech, by_voice
from intoer_nav.speech.samples import from_wav, seconds, to_wav
from tests.support.sound import find

ENGLISH, MANDARIN = Speech(Settings()), Speech(Settings(language="zh"))
LONG = "The button is on the right-hand post, just behind the bin by the railing."


def announcement(time_s, text):
    return Announcement("at_place", text, Priority.GUIDANCE, Rank.GUIDANCE, time_s, time_s + 3)


def test_a_phrase_is_told_from_another():
    door = ENGLISH.render("Library door.")
    assert find(synthesise("Library door.", "en-gb", 180), door) is not None
    assert find(ENGLISH.render("Position lost."), door) is None


def test_no_phrase_is_lost_however_the_voice_and_rate_change():
    for number in range(150):
        voice, rate_wpm = ("en-gb", "cmn-latn-pinyin")[number % 2], (150, 300, 450)[number % 3]
        assert 70 < seconds(synthesise("1 2 3", voice, rate_wpm)) * rate_wpm < 400


def test_a_faster_rate_is_shorter():
    fast = Speech(Settings(speech_rate_wpm=360)).render("Turn left at the library door.")
    assert len(fast) < 0.65 * len(ENGLISH.render("Turn left at the library door."))


@pytest.mark.parametrize(
    ("name", "if_interpreted"),
    [
        ("room <b>", "room"),
        ('room <break time="1ms"/>', "room"),
        ("room [[x]]", "room"),
        ("room -v", "room"),
        ("room 11.10", "room 11.1"),
        ("room \x00two", "room"),
    ],
)
def test_a_name_stays_text(name, if_interpreted):
    assert seconds(ENGLISH.render(name)) > seconds(ENGLISH.render(if_interpreted)) + 0.15


def test_an_embedded_command_does_not_silence_later_speech():
    ENGLISH.render("door \x010A")
    assert np.abs(ENGLISH.render("Steps ahead, on the left.")).max() > 0.3


def test_chinese_inside_english_is_read_in_mandarin():
    assert find(ENGLISH.render("After 图书馆 café."), MANDARIN.render("图书馆")) is not None


def test_english_inside_chinese_is_read_in_english():
    assert by_voice("在3号library door左转。", "cmn-latn-pinyin") == [
        ("在3号", "cmn-latn-pinyin"),
        ("library door", "en-gb"),
        ("左转。", "cmn-latn-pinyin"),
    ]


@pytest.mark.parametrize("text", ["", " ", ".", "\x07"])
def test_nothing_to_say_is_silence(text):
    assert not ENGLISH.render(text).any()


def test_a_recorded_name_replaces_its_words():
    spoken = ENGLISH.render("Turn left at place 3.", (("place 3", to_wav(tones.READY)),))
    assert find(spoken, tones.READY) > find(spoken, ENGLISH.render("Turn left at"))
    assert find(spoken, ENGLISH.render("place 3.")) is None


@pytest.mark.parametrize("wav", [b"", b"RIFF junk", to_wav(tones.READY)[:30]])
def test_a_damaged_recording_leaves_the_words(wav):
    assert np.array_equal(
        ENGLISH.render("Place 3.", (("Place 3", wav),)), ENGLISH.render("Place 3.")
    )


def test_an_unknown_voice_is_named():
    with pytest.raises(SpeechError, match="klingon-x"):
        synthesise("Hello", "klingon-x", 180)


def test_the_soundtrack_keeps_the_walks_times(tmp_path, capfd):
    said = [
        announcement(2.0, "Library door."),
        announcement(4, LONG),
        announcement(5, "Turn left."),
    ]
    write_wav(tmp_path / "walk.wav", said, Settings())
    with wave.open(str(tmp_path / "walk.wav")) as wav:
        assert (wav.getsampwidth(), wav.getcomptype()) == (2, "NONE")
    track = from_wav((tmp_path / "walk.wav").read_bytes(), 60)
    door = ENGLISH.render("Library door.")
    assert find(track, door) == pytest.approx(2.0, abs=0.03)
    assert find(track, ENGLISH.render("Turn left.")) == pytest.approx(5.0, abs=0.03)
    assert seconds(track) < 6.5
    assert capfd.readouterr().out == ""


def test_a_soundtrack_plays_only_where_there_is_a_device(tmp_path, no_sound):
    path = tmp_path / "-v.wav"
    write_wav(path, [announcement(500, "Library door.")], Settings(), longest_gap_s=0.3)
    assert not play_wav(path)
    no_sound.start()
    sink = no_sound.plug_in("desk")
    assert play_wav(path)
    sink.wait_to_hear(ENGLISH.render("Library door."))
