import pytest

from intoer_nav.routes.marks import Mark
from intoer_nav.routes.recorder import Recorder
from intoer_nav.routes.writer import new_route
from tests.support.sound import private_pulse
from tests.support.wearable import short_walk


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
def campus(tmp_path_factory, models):
    """A straight route of 16 metres, with a place at 9 metres."""
    path, walk = tmp_path_factory.mktemp("route") / "campus.route", short_walk()
    with new_route(path) as writer:
        recorder = Recorder(writer, models)
        for frame in walk:
            recorder.add(frame)
        writer.save_mark(Mark(walk.index_at(9), "library door"))
        recorder.finish()
    return path
