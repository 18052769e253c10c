import pytest

from tests.support.sound import private_pulse
from tests.support.wearable import record_campus, short_walk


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


@pytest.fixture(scope="session")
def campus(tmp_path_factory):
    return record_campus(tmp_path_factory.mktemp("route") / "campus.route", short_walk())
