import shutil
import subprocess
import sys

from intoer_nav.device.checks import examine, usb_speed
from intoer_nav.device.findings import Severity
from tests.support.wearable import Wearable


def test_a_bare_machine_gets_a_fix_for_each_problem(tmp_path, no_sound):
    (tmp_path / "market.route").write_text("junk")
    (config := tmp_path / "config.yaml").write_text("camera: video9\nbuttons: event9\nroutes: .")
    command = [sys.executable, "-m", "intoer_nav", "doctor", "--config", config]
    result = subprocess.run(command, capture_output=True, text=True)
    problems = [line for line in result.stdout.splitlines() if ": Problem." in line]
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert [line.partition(":")[0] for line in problems] == ["Camera", "Audio", "Buttons", "Routes"]
    assert all(" Fix: " in line for line in problems)


def test_a_complete_device_has_no_problem(tmp_path, pulse, campus):
    pulse.plug_in("bone", "headset")
    bench = Wearable(tmp_path)
    shutil.copy(campus, bench.routes)
    findings = list(examine(bench.settings, bench.camera, (), None))
    fine = {finding.subject for finding in findings if finding.severity is Severity.OK}
    assert fine == {"Camera", "Camera aim", "Speech", "Audio", "Buttons", "Models", "Routes"}
    assert all(finding.severity is not Severity.PROBLEM for finding in findings)


def test_a_slow_usb_link_is_pointed_out():
    assert "USB 3 socket" in str(usb_speed("2.1")) and usb_speed("3.2").severity is Severity.OK
