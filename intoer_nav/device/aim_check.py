"""What `doctor` says of where the camera points."""

import math
from collections.abc import Iterable
from functools import partial

from intoer_nav.device.findings import Finding, Severity
from intoer_nav.frame import View
from intoer_nav.lane.aim import measure_aim

WEAR_IT = "Wear it on the chest, tilted a little down, face 4 metres of bare floor, and try again."


def examine_aim(views: Iterable[View]) -> Finding:
    found, aim = partial(Finding, "Camera aim"), measure_aim(views)
    if aim is None:
        detail = "No ground is in view, so steps would not be found. It may point too high."
        return found(Severity.NOTE, detail, WEAR_IT)
    height = f"It is {aim.height_m:.1f} metres above the ground"
    if not aim.is_worn:
        return found(Severity.NOTE, f"{height}, so steps and overhangs are not found.", WEAR_IT)
    if aim.too_high_deg + aim.too_low_deg > 0:
        detail = "Its view is too narrow to hold both the ground and head height."
        return found(Severity.PROBLEM, detail, "Use a camera with a wider view of depth.")
    tilt_deg = math.ceil(abs(aim.too_high_deg - aim.too_low_deg) / 2)  # to the middle of its room
    if aim.too_high_deg > 0:
        detail = "It points too high to see the ground, so steps down may be missed."
        return found(Severity.PROBLEM, detail, f"Tilt it down by about {tilt_deg} degrees.")
    if aim.too_low_deg > 0:
        detail = "It points too low to see head height, so overhangs may be missed."
        return found(Severity.PROBLEM, detail, f"Tilt it up by about {tilt_deg} degrees.")
    return found(Severity.OK, f"{height}, and sees both the ground and head height.")
