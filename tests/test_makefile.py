import os
import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize(("present", "wanted"), [("pipewire-alsa", False), ("nothing", True)])
def test_installing_never_replaces_a_desktops_sound_server(tmp_path, present, wanted):
    tools = {
        "dpkg-query": f'[ "$4" = {present} ] && echo install ok installed',
        "apt-get": 'echo "$@"',
    }
    for name, script in tools.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    asked = subprocess.check_output(
        ["make", "test-packages", "SUDO="],
        cwd=Path(__file__).parents[1],
        env={"PATH": f"{tmp_path}:{os.environ['PATH']}"},
        text=True,
    ).split()
    assert {"install", "--no-remove", "espeak-ng"} <= set(asked)
    assert ("pulseaudio" in asked) == wanted
