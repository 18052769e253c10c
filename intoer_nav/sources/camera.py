"""Finding the live camera."""

from pathlib import Path

from intoer_nav.errors import SourceError
from intoer_nav.sources.opening import realsense_module
from intoer_nav.sources.source import Source
from intoer_nav.sources.webcam import Webcam

# Unlike /dev/video*, this leaves out a board's codecs and each camera's metadata node.
USB_CAMERAS = Path("/dev/v4l/by-id")


def open_camera() -> Source:
    """A RealSense if there is one, or else a plain USB camera. Raises SourceError at once."""
    absent = SourceError("No camera is attached.")
    try:
        realsense = realsense_module()
        has_realsense = bool(realsense.attached_cameras())
    except SourceError as error:
        has_realsense, absent = False, SourceError(f"No camera was found. {error}")
    if has_realsense:
        return realsense.RealSenseCamera()
    for device in plain_cameras():
        try:
            return Webcam(device)
        except SourceError as error:
            absent = error
    raise absent


def plain_cameras() -> list[Path]:
    # A RealSense's first node is depth or infrared, and no use as a picture.
    found = sorted(USB_CAMERAS.glob("*-video-index0"))
    return [device for device in found if "realsense" not in device.name.casefold()]
