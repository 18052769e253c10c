"""Keys, the battery and the configuration file."""

import os
import select
from contextlib import closing
from pathlib import Path

import pytest

from intoer_nav.device import battery
from intoer_nav.device.controls import keys as keys_module
from intoer_nav.device.controls.keys import Key, Keys
from intoer_nav.device.settings import load_config
from intoer_nav.errors import UserError
from tests.support.wearable import packed_press


def pressed(keys):
    return keys.pressed(select.select(keys.descriptors(), [], [], 0)[0])


def write_files(folder, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(f"{text}\n")


def test_a_headset_is_found_by_its_keys_each_time_it_connects(tmp_path, monkeypatch):
    monkeypatch.setattr(keys_module, "INPUT_DEVICES", tmp_path)
    monkeypatch.setattr(keys_module, "SAME_PRESS_S", 0)
    monkeypatch.setattr(keys_module, "INPUT_CLASS", tmp_path / "class")
    monkeypatch.setattr(keys_module, "LOOK_EVERY_S", 0)
    power_button, headset = "10000000000000 0", "300 3800000000 0 0"
    with closing(Keys(None, None)) as keys:
        for number, bits in ((0, power_button), (5, headset), (6, headset)):
            write_files(tmp_path / f"class/event{number}/device", name="OpenRun (AVRCP)")
            write_files(tmp_path / f"class/event{number}/device/capabilities", key=bits)
            codes = (200, 201, 164, 115, 163, 165, 76)
            (device := tmp_path / f"event{number}").write_bytes(b"".join(map(packed_press, codes)))
            wanted = [*[Key.SELECT] * 3, Key.NEXT, Key.PREVIOUS, Key.SELECT] if number else []
            assert pressed(keys) == wanted
            device.unlink()
            assert pressed(keys) == keys.descriptors() == []


def test_typed_keys_work_until_the_terminal_ends():
    reading, writing = os.pipe()
    with closing(Keys(Path("/nonexistent"), reading)) as keys:
        os.write(writing, b"4 x\x1b[15~\x1b[C\n5")
        assert pressed(keys) == [Key.PREVIOUS, Key.SELECT, Key.NEXT, Key.SELECT]
        os.close(writing)
        assert pressed(keys) == keys.descriptors() == []
    os.close(reading)


def test_a_keypad_that_is_also_the_terminals_presses_once(tmp_path):
    (device := tmp_path / "event").write_bytes(packed_press(77))
    reading, writing = os.pipe()
    os.write(writing, b"6")
    with closing(Keys(device, reading)) as keys:
        assert pressed(keys) == [Key.NEXT]


def test_the_gauge_ignores_a_keypads_battery_and_does_not_flap(tmp_path, monkeypatch):
    monkeypatch.setattr(battery, "SUPPLIES", tmp_path)
    write_files(tmp_path / "AC", type="Mains")
    write_files(tmp_path / "a-keypad", type="Battery", scope="Device", capacity=3)
    assert battery.read_charge(None) is None
    gauge, lows = battery.Gauge(None, 15), []
    for percent in (16, 15, 17, "", 14, 21):
        write_files(tmp_path / "main", type="Battery", capacity=percent, status="Discharging")
        gauge.read()
        lows.append(gauge.low)
    assert lows == [False, True, True, True, True, False]


def test_the_users_own_configuration_is_read_with_paths_from_its_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert load_config(None).tick
    text = "tick: no\noutput: 11.10\nroutes: mine\nsave_walks: ~/walks\nunits: feet"
    write_files(tmp_path / "intoer-nav", **{"config.yaml": text})
    settings = load_config(None)
    assert (settings.tick, settings.output, settings.units) == (False, "11.10", "feet")
    assert settings.routes_folder == tmp_path / "intoer-nav/mine"
    assert settings.save_walks == Path.home() / "walks"


def test_a_misspelt_device_key_is_named(tmp_path):
    (path := tmp_path / "config.yaml").write_text("ouput: OpenRun")
    with pytest.raises(UserError, match=r"'ouput'.*'output'"):
        load_config(path)
