"""What the sound server, PulseAudio or PipeWire, has to play on and to listen with."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from intoer_nav.device.audio.stream import CLIENT_NAME, PATIENCE_S

PLACEHOLDER_SINK = "auto_null"  # what a server with no output at all shows
WORN = re.compile(r"head-?(set|phone)|hands-?free|ear(phone|bud)", re.IGNORECASE)
LOUD = re.compile(r"speaker|hdmi|hifi$|^(car|tv|portable)$", re.IGNORECASE)


class Audience(Enum):
    WEARER = auto()
    ANYONE = auto()  # a loudspeaker, or a socket that one may be plugged into
    NOBODY = auto()  # a null sink


@dataclass(frozen=True)
class Output:
    name: str
    port: str  # a sound card switches between its headphones and its speaker under one name
    description: str
    audience: Audience
    bluetooth: bool


class SoundServer:
    """Connects when asked, and again after the server restarts. Methods raise OSError."""

    def __init__(self) -> None:
        self._pulse: Any = None

    def outputs(self) -> list[Output]:
        """The default comes first."""
        with self._connection() as pulse:
            default = pulse.server_info().default_sink_name
            return sorted(map(describe, pulse.sink_list()), key=lambda sink: sink.name != default)

    def microphone(self, wanted: str | None) -> str | None:
        """The input whose name or description holds `wanted`, or else the default one."""
        with self._connection() as pulse:
            default = pulse.server_info().default_source_name
            for source in pulse.source_list():
                if wanted and is_called(source, wanted):
                    return source.name
                if not wanted and source.name == default and not default.endswith(".monitor"):
                    return source.name
        return None

    def close(self) -> None:
        if self._pulse:
            self._pulse.close()
        self._pulse = None

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        import pulsectl  # raises OSError without libpulse
        from pulsectl._pulsectl import LibPulse

        try:
            if self._pulse is None:
                self._pulse = pulsectl.Pulse(CLIENT_NAME, connect=False)
                self._pulse.connect(autospawn=False, timeout=PATIENCE_S)
            yield self._pulse
        except (pulsectl.PulseError, pulsectl.PulseDisconnected, LibPulse.CallError) as error:
            self.close()
            raise OSError("No sound server is running.") from error


def is_called(device: Any, wanted: str) -> bool:
    wanted, *names = (
        unicodedata.normalize("NFKC", text).casefold()
        for text in (wanted, device.name, device.description)
    )
    return any(wanted in name for name in names)


def describe(sink: Any) -> Output:
    properties, port = sink.proplist, sink.port_active
    bluetooth = sink.name.startswith("bluez") or properties.get("device.bus") == "bluetooth"
    port_name = port.name if port else ""
    if f"{sink.driver} {properties.get('factory.name')}".count("null"):
        usual = Audience.NOBODY
    else:
        usual = Audience.WEARER if bluetooth else Audience.ANYONE
    # A Bluetooth headset's port changes with its profile, and tells nothing more than its form.
    socket = "" if bluetooth else port_name
    labels = (properties.get("device.form_factor", ""), socket, sink.description, sink.name)
    audience = next(filter(None, map(_audience, labels)), usual)
    if port and port.available == "no":
        audience = Audience.ANYONE
    return Output(sink.name, socket, sink.description, audience, bluetooth)


def _audience(label: str) -> Audience | None:
    return (
        Audience.WEARER if WORN.search(label) else Audience.ANYONE if LOUD.search(label) else None
    )
