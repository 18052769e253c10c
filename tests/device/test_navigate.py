"""The command itself, as a process."""

import os
import pty
import signal
import socket
import subprocess
import sys
import termios
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from intoer_nav.device.audio import tones
from intoer_nav.guidance.settings import Settings
from intoer_nav.routes.store.reader import read_route
from intoer_nav.speech.rendering import Speech
from tests.support.commands import write_images
from tests.support.further_walks import write_walk
from tests.support.realsense import write_db3
from tests.support.sound import PATIENCE_S, find, wait_for
from tests.support.wearable import SELECT, Wearer, descendants, short_walk

SPEECH = Speech(Settings())
COMMAND = [sys.executable, "-m", "intoer_nav"]


def run(*words):
    return subprocess.run(
        [*COMMAND, *words],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=3 * PATIENCE_S,
    )


@contextmanager
def navigating(folder, *words, stdin=subprocess.DEVNULL):
    wearer = Wearer(folder)
    (config := folder / "config.yaml").write_text("buttons: buttons\nroutes: routes\n")
    command = [*COMMAND, "navigate", "--config", config, *words]
    with subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, text=True) as process:
        reader = threading.Thread(target=lambda: wearer.said.extend(map(str.strip, process.stdout)))
        reader.start()
        try:
            wearer.hears("Ready.")
            yield process, wearer
        finally:
            process.kill()
            reader.join()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.fixture(scope="module")
def second_walk(tmp_path_factory):
    path = tmp_path_factory.mktemp("walk") / "second.db3"
    return write_db3(path, short_walk(fps=6, light=0.8), fps=6)


def test_a_route_recorded_from_one_db3_is_spoken_on_another(tmp_path, pulse, second_walk):
    sink, first, route = pulse.plug_in("desk"), short_walk(), tmp_path / "campus.route"
    places = tmp_path / "places.yaml"
    places.write_text(f"- {{frame: {first.index_at(10)}, name: library door}}")
    recording = write_db3(tmp_path / "first.db3", first, fps=5)
    assert run("record", route, "--from", recording, "--places", places).returncode == 0

    walks = tmp_path / "walks"
    live = run("navigate", "--map", route, "--from", second_walk, "--save-walks", walks)

    assert live.returncode == 0, live.stderr
    said = live.stdout.splitlines()
    assert "Library door." in said
    sink.wait_to_hear(tones.SHUTDOWN)
    sounds = [tones.READY, SPEECH.render("Library door."), SPEECH.render(said[-1]), tones.SHUTDOWN]
    times_s = [find(sink.played(), sound) for sound in sounds]
    assert None not in times_s and times_s == sorted(times_s)

    (saved,) = walks.iterdir()
    assert saved.stat().st_mode & 0o077 == 0
    replayed = run("replay", saved, "--map", route).stdout
    assert all(line in replayed for line in said[1:] if "Guidance" not in line)


def test_navigate_and_replay_say_the_same_among_crowded_marks(tmp_path, pulse):
    sink, walk, route = pulse.plug_in("desk"), write_walk(tmp_path / "walk"), tmp_path / "a.route"
    (places := tmp_path / "places.yaml").write_text(
        "- {frame: 17, hazard: kerb, note: 'the button is on the right, at waist height'}\n"
        "- {frame: 20, hazard: steps, turn: left}\n- {frame: 35, name: home}"
    )
    assert run("record", route, "--from", walk, "--places", places).returncode == 0
    *timed, _ = run("replay", walk, "--map", route).stdout.splitlines()
    live = run("navigate", "--map", route, "--from", walk).stdout.splitlines()
    assert live == ["Ready.", *(line.partition(" ")[2] for line in timed)]
    assert {"Kerb ahead.", "Then steps.", "Turn left.", "Home."} <= set(live)
    assert all(find(sink.played(), SPEECH.render(line)) for line in ("Then steps.", "Turn left."))


def test_a_pause_of_the_whole_machine_is_no_fault(tmp_path, no_sound):
    walk = write_images(tmp_path / "walk", 600)
    with navigating(tmp_path, "--from", walk, "--fps", "5") as (process, wearer):
        everything = [process.pid, *descendants(process.pid).values()]
        for pid in everything:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(6)
        for pid in everything:  # the watchers wake before those whom they watch
            os.kill(pid, signal.SIGCONT)
            time.sleep(0.2)
        wearer.press(SELECT)
        wearer.hears("No route is loaded.")
    assert len(wearer.said) == 2, wearer.said


def test_with_nothing_attached_it_stays_up_tells_systemd_and_stops_on_sigterm(
    tmp_path, no_sound, monkeypatch, capfd
):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := str(no_sound.folder / "notify"))
        systemd.settimeout(PATIENCE_S)
        monkeypatch.setenv("NOTIFY_SOCKET", address)
        keyboard, terminal = pty.openpty()
        (routes := tmp_path / "routes").mkdir()
        (routes / "market.route").write_text("junk")
        with navigating(tmp_path, stdin=terminal) as (process, wearer):
            wearer.hears("No camera.")
            while systemd.recv(99) != b"READY=1":
                pass
            assert systemd.recv(99) == b"WATCHDOG=1"
            os.write(keyboard, b"\x1b[C")
            wearer.hears("Menu.")

            no_sound.start()
            sink = no_sound.plug_in("headset")
            for line in ("Headset connected.", "Route market is damaged and was not loaded."):
                sink.wait_to_hear(SPEECH.render(wearer.hears(line)))
            assert find(sink.played(), tones.READY) is not None
            after = wearer.said[wearer.said.index("Headset connected.") :]
            assert after[1:3] == ["No camera. Guidance has stopped.", "No route is loaded."]

            children = descendants(process.pid)
            assert set(children) == {"localiser", "camera"}
            assert not any(map(network_sockets, [process.pid, *children.values()]))
            process.terminate()
            assert process.wait(PATIENCE_S) == 0
    wait_for(lambda: not any(map(is_running, children.values())))
    assert termios.tcgetattr(terminal)[3] & termios.ECHO
    log = capfd.readouterr().err
    assert log.count("No sound server is running.") == log.count("No camera") == 1
    assert "Traceback" not in log
    assert len(list(routes.iterdir())) == 1 and not (tmp_path / "data").exists()


def network_sockets(pid):
    tables = (Path(f"/proc/{pid}/net/{kind}") for kind in ("tcp", "tcp6", "udp", "udp6"))
    rows = [row for table in tables if table.exists() for row in table.read_text().splitlines()[1:]]
    own = {os.path.realpath(link).rpartition("/")[2] for link in Path(f"/proc/{pid}/fd").iterdir()}
    return own & {f"socket:[{row.split()[9]}]" for row in rows}


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_route_being_recorded_outlives_the_service(tmp_path, no_sound, ending):
    photos = write_db3(tmp_path / "slow.db3", short_walk(fps=1), fps=1)
    with navigating(tmp_path, "--from", photos) as (process, wearer):
        wearer.choose("Record a route")
        wearer.hears("Recording route number 1.")
        path = tmp_path / "routes" / "route-1.route"
        wait_for(lambda: len(read_route(path).keyframes) > 1)
        wearer.press(SELECT)
        wearer.hears("Marked place 1.")
        children = descendants(process.pid).values()
        process.send_signal(ending)
        assert process.wait(PATIENCE_S) == (0 if ending == signal.SIGTERM else -ending)
    wait_for(lambda: not any(map(is_running, children)))
    route = read_route(path)
    assert [mark.name for mark in route.marks] == ["place 1"]
    assert len(route.keyframes) > 1
    assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("wrong", ["missing.route", "junk.route", "missing.mp4", "typo.yaml"])
def test_a_bad_file_gets_one_line(tmp_path, no_sound, campus, second_walk, wrong):
    (tmp_path / "junk.route").write_text("not a route")
    (tmp_path / "typo.yaml").write_text("tik: false")
    option = {".route": "--map", ".mp4": "--from", ".yaml": "--config"}[Path(wrong).suffix]
    words = {"--map": campus, "--from": second_walk} | {option: tmp_path / wrong}
    result = run("navigate", *(word for pair in words.items() for word in pair))
    assert (result.returncode, result.stdout) == (1, "")
    assert len(result.stderr.splitlines()) == 1 and wrong in result.stderr
