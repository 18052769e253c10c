import re
import wave

from tests.support.commands import output_of


def test_the_demo_guides_its_walker_and_saves_the_speech(monkeypatch, tmp_path):
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/absent")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    printed = output_of("demo")
    story = ("two routes", "The bakery", "Turn right", "Turn left", "kerb", "Turn right", "Arrived")
    assert re.search(".*".join(story), printed, re.DOTALL), printed
    assert "lost" not in printed and "End of route station" not in printed
    (saved,) = tmp_path.rglob("demo.wav")
    assert str(saved) in printed
    with wave.open(str(saved)) as sound:
        assert sound.getnframes() > 10 * sound.getframerate()
