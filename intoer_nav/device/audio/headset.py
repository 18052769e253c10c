"""The one output that may carry speech, as it comes and goes."""

import logging
from contextlib import closing, suppress
from dataclasses import dataclass

import numpy as np

from intoer_nav.device.audio.server import (
    PLACEHOLDER_SINK,
    Audience,
    Output,
    SoundServer,
    is_called,
)
from intoer_nav.device.audio.stream import Stream

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OutputRule:
    wanted: str | None = None  # part of an output's name: only that one speaks, whatever it is
    aloud: bool = False  # nobody's whereabouts are at stake, so a default loudspeaker will do

    def choose(self, outputs: list[Output], used: Output | None = None) -> Output:
        """Raises OSError with the reason. `used` is the output that has spoken so far."""
        if self.wanted:
            fitting = [output for output in outputs if is_called(output, self.wanted)]
            fitting.sort(key=lambda output: output.name != self.wanted)
            if used and used.audience is Audience.WEARER:  # its socket may have been unplugged
                fitting = [output for output in fitting if output.audience is Audience.WEARER]
            if not fitting:
                raise OSError(f'No sound output called "{self.wanted}" is connected.')
            return fitting[0]
        worn = [output for output in outputs if output.audience is Audience.WEARER]
        if worn:
            return used if used in worn else worn[0]
        if used and used.name != PLACEHOLDER_SINK:
            if used in outputs:
                return used
            raise OSError(f"{used.description} has gone, and no headset is connected.")
        if not outputs:
            raise OSError("The sound server has no output.")
        if self.aloud or outputs[0].audience is Audience.NOBODY:
            return outputs[0]
        raise OSError(
            f"No headset is connected. To speak on {outputs[0].description},"
            f" which others may hear, add: --output {outputs[0].name}"
        )


class Headset:
    """For one thread. While no output may speak, what is played goes nowhere."""

    def __init__(self, rule: OutputRule) -> None:
        self.output: Output | None = None
        self._rule, self._server = rule, SoundServer()
        self._used: Output | None = None
        self._stream: Stream | None = None
        self._trouble = ""

    def refresh(self) -> bool:
        """Follows the sound server. True if a stream has just been opened."""
        try:
            output = self._rule.choose(self._server.outputs(), self._used)
            if output == self.output and self._stream and self._stream.is_open():
                return False
            self._drop()
            self._stream = Stream(output.name)
        except OSError as error:
            self._drop()
            if str(error) != self._trouble:
                log.warning("No speech for now. %s Still trying.", error)
            self._trouble = str(error)
            return False
        if output.name == PLACEHOLDER_SINK:
            log.warning("No speech for now. The sound server has no real output. Still trying.")
        elif self._trouble:
            log.warning("Speaking on %s.", output.description)
        self.output, self._used, self._trouble = output, output, ""
        return True

    def play(self, samples: np.ndarray) -> None:
        if self._stream:
            self._stream.write(samples)

    def cut(self) -> None:
        if self._stream:
            self._stream.cut()

    def sound_elsewhere(self, samples: np.ndarray) -> None:
        """Plays on the default output, which anyone may hear, and waits for the end."""
        with (
            suppress(OSError, IndexError),
            closing(Stream(self._server.outputs()[0].name)) as stream,
        ):
            stream.write(samples)
            stream.drain()

    def close(self) -> None:
        if self._stream:
            self._stream.drain()
        self._drop()
        self._server.close()

    def _drop(self) -> None:
        if self._stream:
            self._stream.close()
        self._stream = self.output = None
