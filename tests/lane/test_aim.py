import pytest

from intoer_nav.device.aim_check import examine_aim
from tests.support.lane import walk_to


@pytest.mark.parametrize(
    ("worn", "severity", "words"),
    [
        ({}, "OK", "1.3 metres above the ground, and sees both"),
        ({"pitch_deg": -3}, "Problem", "Tilt it down"),
        ({"pitch_deg": 30}, "Problem", "Tilt it up"),
        ({"pitch_deg": -25, "imu": True}, "Note", "No ground is in view"),
        ({"height_m": 0.5}, "Note", "0.5 metres above the ground"),
        ({"wide_depth": False, "size_px": (424, 160), "pitch_deg": 20}, "Problem", "too narrow"),
    ],
)
def test_doctor_says_how_the_camera_is_aimed(worn, severity, words):
    walk = walk_to(along_m=[0] * 5, **{"height_m": 1.3, "sway_deg": 0} | worn)
    finding = examine_aim(frame.view for frame in walk)
    assert finding.severity == severity and words in str(finding)
