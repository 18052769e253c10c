"""The installer, against a scratch root. It changes nothing else."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from intoer_nav.device.settings import DeviceSettings, load_config

DEPLOY = Path(__file__).parents[2] / "deploy"


def install(root, machine="x86_64"):
    (tools := root.parent / "tools").mkdir(exist_ok=True)
    (tools / "uname").write_text(f"#!/bin/sh\necho {machine}\n")
    (tools / "uname").chmod(0o755)
    environment = os.environ | {"PATH": f"{tools}:{os.environ['PATH']}", "PYTHON": sys.executable}
    command = [DEPLOY / "install.sh", "--root", root]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def contents(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


@pytest.mark.parametrize("machine", ["x86_64", "aarch64"])
def test_a_second_run_keeps_the_configuration_and_the_routes(tmp_path, machine):
    root = tmp_path / "scratch root"
    assert install(root, machine).returncode == 0
    home = root / "var/lib/intoer-nav"
    assert home.stat().st_mode & 0o077 == 0
    config = home / ".config/intoer-nav/config.yaml"
    assert load_config(config) == DeviceSettings()
    assert (root / "etc/systemd/user/default.target.wants/intoer-nav.service").is_file()
    installed = {path.name for path in root.rglob("*")}
    assert {path.name for path in DEPLOY.iterdir()} - installed == {"install.sh"}

    config.write_text("units: feet\n")
    (home / ".local/share/intoer-nav/routes/campus.route").write_text("mine")
    before = contents(root)
    assert install(root, machine).returncode == 0
    assert contents(root) == before


def test_a_32_bit_system_is_refused_before_any_change(tmp_path):
    result = install(tmp_path / "root", "armv7l")
    assert result.returncode == 1 and "armv7l" in result.stderr
    assert not result.stdout and not (tmp_path / "root").exists()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit(tmp_path):
    text = (DEPLOY / "intoer-nav.service").read_text()
    unit = tmp_path / "intoer-nav.service"

    def is_accepted(text):
        unit.write_text(text.replace("/opt/intoer-nav/bin/intoer-nav", "/bin/true"))
        command = ["systemd-analyze", "verify", "--recursive-errors=no", unit]
        return subprocess.run(command, capture_output=True).returncode == 0

    assert is_accepted(text) and not is_accepted(text.replace("WatchdogSec", "WatchdogSecs"))
