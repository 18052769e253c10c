import pytest

from tests.support.sound import private_pulse


@pytest.fixture
def no_sound(monkeypatch, tmp_path):
    """A sound server that is not running yet, and a home of the test's own."""
    with private_pulse() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        for kind in ("CONFIG", "DATA", "STATE"):
            monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind.lower()))
        monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
        yield server


@pytest.fixture
def pulse(no_sound):
    no_sound.start()
    return no_sound
