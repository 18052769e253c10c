"""What `doctor` looks at, and how to put each thing right."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path

from intoer_nav.device.aim_check import examine_aim
from intoer_nav.device.audio.headset import OutputRule
from intoer_nav.device.audio.server import PLACEHOLDER_SINK, SoundServer
from intoer_nav.device.audio.stream import Stream
from intoer_nav.device.battery import read_charge
from intoer_nav.device.child import Child, ChildGone
from intoer_nav.device.controls.keys import key_devices
from intoer_nav.device.findings import Finding, Severity
from intoer_nav.device.prompts import Prompts
from intoer_nav.device.route_checks import examine_routes
from intoer_nav.device.settings import DeviceSettings
from intoer_nav.device.storage import has_room
from intoer_nav.device.worker.feed import Feed
from intoer_nav.errors import SourceError, UserError
from intoer_nav.lane.aim import LOOKS
from intoer_nav.sources.opening import realsense_module
from intoer_nav.speech.espeak import SpeechError
from intoer_nav.speech.rendering import Speech
from intoer_nav.vision.loading import load_models

CAMERA_WITHIN_S = 30.0
PLUG_IN_CAMERA = (
    "Plug the camera into a USB 3 socket. If it is plugged in, stop any program that uses it,"
    " this service too, and run deploy/install.sh for the permissions."
)


def examine(
    settings: DeviceSettings, feed: Feed, maps: Sequence[Path], models: Path | None
) -> Iterator[Finding]:
    yield from _camera(feed)
    yield _speech(settings)
    yield from _sound(settings)
    yield _buttons(settings)
    yield _battery(settings)
    yield from _models_and_routes(settings, maps, models)


def usb_speed(usb: str | None) -> Finding:
    """`usb` is a RealSense's own word for its link; None without a RealSense."""
    found = partial(Finding, "USB speed")
    if not usb:
        return found(Severity.NOTE, "Not known: only a RealSense camera reports it.")
    if usb.startswith(("1", "2")):
        fix = "Use a USB 3 socket and cable, and push the plug in quickly."
        return found(Severity.NOTE, f"USB {usb}, so the camera may use a slower mode.", fix)
    return found(Severity.OK, f"USB {usb}.")


def _camera(feed: Feed) -> Iterator[Finding]:
    child, findings = Child("camera", partial(_try_camera, feed)), None
    with suppress(ChildGone):
        findings = child.receive(CAMERA_WITHIN_S)
    child.stop()
    if isinstance(findings, list):
        yield from findings
    else:
        yield Finding("Camera", Severity.PROBLEM, "It hangs.", "Unplug it and plug it in again.")


def _try_camera(feed: Feed, link: Connection) -> None:
    usb, aim = None, []
    with suppress(SourceError):
        usb = next((camera.usb for camera in realsense_module().attached_cameras()), None)
    try:
        source = feed.open()
        views = [frame.view for frame in islice(source, LOOKS)]
        if all(view.depth_m is None for view in views):
            detail = f"Found {source.description}. It gives no distances, and sees no obstacle."
            camera = Finding("Camera", Severity.NOTE, detail, "Use a RealSense, which has depth.")
        else:
            camera = Finding("Camera", Severity.OK, f"Found {source.description}.")
            aim = [examine_aim(views)]
    except SourceError as error:
        camera = Finding("Camera", Severity.PROBLEM, str(error), PLUG_IN_CAMERA)
    link.send([camera, *aim, usb_speed(usb)])


def _speech(settings: DeviceSettings) -> Finding:
    try:
        Speech(settings).render(Prompts(settings.language).words("device.ready"))
    except SpeechError as error:
        return Finding("Speech", Severity.PROBLEM, str(error), "Run: sudo apt install espeak-ng")
    return Finding("Speech", Severity.OK, f"espeak-ng speaks the language {settings.language}.")


def _sound(settings: DeviceSettings) -> Iterator[Finding]:
    found = partial(Finding, "Audio")
    try:
        with closing(SoundServer()) as server:
            outputs, microphone = server.outputs(), server.microphone(settings.microphone)
    except OSError as error:
        fix = "Install pulseaudio-utils, start PipeWire or PulseAudio, and run this as its user."
        yield found(Severity.PROBLEM, str(error), fix)
        return
    outputs = [output for output in outputs if output.name != PLACEHOLDER_SINK]
    try:
        chosen = OutputRule(settings.output).choose(outputs)
        Stream(chosen.name).close()
        yield found(Severity.OK, f"Speech goes to {chosen.description}.")
    except OSError as error:
        names = ", ".join(output.name for output in outputs) or "none"
        fix = f"Switch the headset on, and pair it with bluetoothctl. The outputs now: {names}."
        yield found(Severity.PROBLEM, str(error), fix)
    if microphone:
        yield Finding("Microphone", Severity.OK, f"Names are heard through {microphone}.")
    else:
        fix = "To speak names, connect one, or name it with the setting microphone."
        yield Finding("Microphone", Severity.NOTE, "None, so new places get numbers.", fix)


def _buttons(settings: DeviceSettings) -> Finding:
    found = partial(Finding, "Buttons")
    chosen = settings.buttons
    devices = {chosen: str(chosen)} if chosen else key_devices()
    if usable := [name for path, name in devices.items() if os.access(path, os.R_OK)]:
        return found(Severity.OK, f"Keys are read from {', '.join(usable)}.")
    if any(path.exists() for path in devices):
        fix = "Run deploy/install.sh, or add this user to the group input and log in again."
        return found(Severity.PROBLEM, "This user may not read the keys.", fix)
    fix = "Connect the headset, or a keypad. In a terminal, the keys 4, 5 and 6 work too."
    return found(Severity.PROBLEM, "No device has the three keys.", fix)


def _battery(settings: DeviceSettings) -> Finding:
    if charge := read_charge(settings.battery):
        return Finding("Battery", Severity.OK, f"{charge.percent} percent.")
    detail = "Nothing reports a level, so there will be no warning before the power ends."
    return Finding("Battery", Severity.NOTE, detail, "Use a battery with a gauge that Linux reads.")


def _models_and_routes(
    settings: DeviceSettings, maps: Sequence[Path], folder: Path | None
) -> Iterator[Finding]:
    try:
        models = load_models(folder)
    except UserError as error:
        fix = "Check the folder given with --models." if folder else "Install intoer-nav again."
        yield Finding("Models", Severity.PROBLEM, str(error), fix)
        return
    yield Finding("Models", Severity.OK, "They load.")
    yield from examine_routes(maps, settings.routes_folder, models)
    if not has_room(settings.routes_folder):
        yield Finding("Storage", Severity.PROBLEM, "It is full.", "Remove old routes or walks.")
