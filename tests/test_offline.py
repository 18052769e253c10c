"""onnxruntime's telemetry is off through every way in. Each runs where there is no network."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import write_images

NO_NETWORK = ["unshare", "--map-root-user", "--net"]


@pytest.fixture
def left_at_home(tmp_path):
    if subprocess.run([*NO_NETWORK, "true"], capture_output=True).returncode:
        pytest.skip("this user may not make a network namespace")
    (home := tmp_path / "home").mkdir()
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "ORT_DISABLE_TELEMETRY": "0"}

    def run(*words):
        command = [*NO_NETWORK, sys.executable, *map(str, words)]
        subprocess.run(command, env=environment, cwd=Path(__file__).parents[1], check=True)
        return [path.name for path in home.rglob("*") if path.is_file()]

    return run


def test_a_command_stores_no_device_id(left_at_home, tmp_path):
    walk = write_images(tmp_path / "walk", 3)
    assert not left_at_home("-m", "intoer_nav", "record", tmp_path / "a.route", "--from", walk)


@pytest.mark.parametrize("package", ["intoer_nav", "models.training", "benchmarks"])
def test_a_program_stores_no_device_id(left_at_home, package):
    program = f"import {package}, onnxruntime, intoer_nav.vision.loading as l; l.load_models()"
    assert not left_at_home("-c", program)
