import re
import wave

from tests.support.commands import output_of


def test_the_demo_guides_its_walker_and_saves_the_speech(monkeypatch, tmp_path):
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/absent")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    printed = output_of("demo")
    story = ("simulated", "The bakery", "Turn right", "kerb", "Turn left", "Arrived", "nav record")
    assert re.search(".*".join(story), printed, re.DOTALL), printed
    (saved,) = tmp_path.rglob("demo.wav")
    assert str(saved) in printed
    with wave.open(str(saved)) as sound:
        assert sound.getnframes() > 10 * sound.getframerate()
