from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from intoer_nav.device.agenda import Utterance
from intoer_nav.device.audio import microphone, server
from intoer_nav.device.audio.headset import Headset, OutputRule
from intoer_nav.device.audio.stream import Stream
from intoer_nav.device.settings import DeviceSettings
from intoer_nav.device.voice import Voice
from intoer_nav.guidance.announcement import Priority, Rank
from intoer_nav.speech.rendering import Speech
from intoer_nav.speech.samples import RATE_HZ, seconds, silence
from tests.support.sound import find, wait_for

SPEECH = Speech(DeviceSettings())


def output(name, port=None, form="", available="unknown", driver="module-alsa-card.c"):
    active = port and SimpleNamespace(name=port, available=available)
    properties = {"device.form_factor": form}
    sink = SimpleNamespace(
        name=name, description="Audio", driver=driver, proplist=properties, port_active=active
    )
    return server.describe(sink)


SPEAKER = output("alsa_output.pci", "analog-output-speaker", "internal")
JACK = output("alsa_output.pci", "analog-output-headphones", "internal")
EMPTY_JACK = output("alsa_output.pci", "analog-output-headphones", "internal", available="no")
SOCKET = output("alsa_output.platform", "analog-output")
BONE = output("bluez_output.A0.1", "headset-output", "headset")
BONE_CALLING = output("bluez_output.A0.0", "headset-hf-output", "headset")
BOOMBOX = output("bluez_output.B1.1", "portable-output", "portable")
NULL = output("test", driver="module-null-sink.c")
DUMMY = output("auto_null", driver="module-null-sink.c")


@pytest.mark.parametrize(
    ("rule", "outputs", "used", "chosen"),
    [
        (OutputRule(), [SPEAKER, BONE], None, BONE),
        (OutputRule(), [JACK], None, JACK),
        (OutputRule(), [NULL, SPEAKER], None, NULL),
        (OutputRule(), [SPEAKER, BONE_CALLING], BONE, BONE_CALLING),
        (OutputRule(), [JACK, BONE], BONE, BONE),
        (OutputRule(), [BONE], DUMMY, BONE),
        (OutputRule(), [SPEAKER], None, None),
        (OutputRule(), [SOCKET], None, None),
        (OutputRule(), [BOOMBOX], None, None),
        (OutputRule(), [EMPTY_JACK], JACK, None),
        (OutputRule(), [SPEAKER], JACK, None),
        (OutputRule(), [SPEAKER], DUMMY, None),
        (OutputRule(), [], None, None),
        (OutputRule(aloud=True), [SPEAKER], None, SPEAKER),
        (OutputRule(aloud=True), [SPEAKER], BONE, None),
        (OutputRule("PCI"), [BONE, SPEAKER], None, SPEAKER),
        (OutputRule("pci"), [SPEAKER], JACK, None),
        (OutputRule("A0"), [SPEAKER, JACK], None, None),
    ],
)
def test_which_output_may_speak(rule, outputs, used, chosen):
    if chosen:
        assert rule.choose(outputs, used) == chosen
    else:
        with pytest.raises(OSError):
            rule.choose(outputs, used)


def test_the_server_cannot_move_the_stream_when_its_output_goes(pulse):
    headset, room = pulse.plug_in("headset"), pulse.plug_in("room")
    with closing(Stream("headset")) as stream:
        stream.write(np.full(30 * RATE_HZ, 0.5))
        wait_for(lambda: stream.is_open() and headset.played().any())
        headset.unplug()
        wait_for(lambda: not stream.is_open())
        heard = len(room.played())
        wait_for(lambda: len(room.played()) > heard + RATE_HZ // 2)
    assert not room.played().any()


def test_an_urgent_announcement_cuts_in_and_a_restarted_server_is_found_again(pulse):
    sink, said = pulse.plug_in("headset"), []
    rambling = "On route, " + "and still on route, " * 25 + "towards the library door."
    with closing(Voice(DeviceSettings(), Headset(OutputRule()), said.append)) as voice:
        voice.say(Utterance(rambling, Priority.CHATTER, Rank.CHATTER))
        wait_for(lambda: sink.played().any())
        voice.say(Utterance("Caution, steps.", Priority.URGENT, Rank.PRESSING, start_s=7.0))
        sink.wait_to_hear(steps := SPEECH.render("Caution, steps."))
        assert find(sink.played(), steps) < seconds(SPEECH.render(rambling)) / 2

        pulse.stop()
        pulse.start()
        sink = pulse.plug_in("headset")
        wait_for(voice.headset_returned.is_set)
        voice.say(Utterance("Position lost."))
        sink.wait_to_hear(SPEECH.render("Position lost."))
    assert said[:2] == [rambling, "Caution, steps."]


@pytest.mark.parametrize("noise", [0, 0.003, 0.008])
def test_silence_ends_a_name_over_background_noise(noise):
    name = 0.5 * SPEECH.render("The corner by the bakery")
    heard = np.concatenate([silence(0.7), name, silence(3)])
    heard += np.random.default_rng(0).normal(0, noise, len(heard)).astype(np.float32)
    end = next(n for n in range(0, len(heard), 1000) if microphone.is_over(heard[:n]))
    assert 0.5 < end / RATE_HZ - 0.7 - seconds(name) < 1.1
    assert seconds(microphone.phrase_in(heard[:end])) == pytest.approx(seconds(name), abs=0.3)


def test_noise_or_a_click_is_no_name():
    heard = np.random.default_rng(0).normal(0, 0.03, 5 * RATE_HZ)
    heard[9000:9200] = 0.9 * (-1) ** np.arange(200)
    assert microphone.is_over(heard) and not len(microphone.phrase_in(heard))
