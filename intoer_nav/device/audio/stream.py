"""A playback stream that is tied to one output of the sound server.

When an output goes, the server moves its streams to another without a word, which would put the
wearer's whereabouts on a loudspeaker. Only libpulse's DONT_MOVE flag forbids that, and neither
pacat nor a Python package offers it, hence ctypes.
"""

import ctypes
import time
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_uint8, c_uint32, c_void_p
from functools import cache

import numpy as np

from intoer_nav.speech.samples import RATE_HZ, to_pcm

CLIENT_NAME = "intoer-nav"
BUFFER_S = 0.04
CHANNELS = 2
PATIENCE_S = 3.0

SAMPLE_S16LE = 3
NO_AUTOSPAWN = 0x1
DONT_MOVE, ADJUST_LATENCY = 0x200, 0x2000
CONTEXT_READY, STREAM_READY = 4, 2  # higher states mean failure
OPERATION_RUNNING = 0
SERVER_CHOOSES = 0xFFFFFFFF

POINTER = c_void_p
SIGNATURES: dict[str, tuple[type | None, list[type]]] = {
    "mainloop_new": (POINTER, []),
    "mainloop_get_api": (POINTER, [POINTER]),
    "mainloop_iterate": (c_int, [POINTER, c_int, POINTER]),
    "mainloop_free": (None, [POINTER]),
    "context_new": (POINTER, [POINTER, c_char_p]),
    "context_connect": (c_int, [POINTER, c_char_p, c_int, POINTER]),
    "context_get_state": (c_int, [POINTER]),
    "context_disconnect": (None, [POINTER]),
    "context_unref": (None, [POINTER]),
    "stream_new": (POINTER, [POINTER, c_char_p, POINTER, POINTER]),
    "stream_connect_playback": (c_int, [POINTER, c_char_p, POINTER, c_int, POINTER, POINTER]),
    "stream_get_state": (c_int, [POINTER]),
    "stream_write": (c_int, [POINTER, c_char_p, c_size_t, POINTER, c_int64, c_int]),
    "stream_flush": (POINTER, [POINTER, POINTER, POINTER]),
    "stream_drain": (POINTER, [POINTER, POINTER, POINTER]),
    "stream_unref": (None, [POINTER]),
    "operation_get_state": (c_int, [POINTER]),
    "operation_unref": (None, [POINTER]),
}


class SampleSpec(ctypes.Structure):
    _fields_ = (("format", c_int), ("rate", c_uint32), ("channels", c_uint8))


class Stream:
    """For one thread. Left open in silence, it keeps a Bluetooth headset from falling asleep."""

    def __init__(self, sink: str) -> None:
        """Raises OSError."""
        self._pa = pa = _libpulse()
        self._loop = pa.pa_mainloop_new()
        name = CLIENT_NAME.encode()
        self._context = pa.pa_context_new(pa.pa_mainloop_get_api(self._loop), name)
        self._stream = None
        pa.pa_context_connect(self._context, None, NO_AUTOSPAWN, None)
        self._wait(lambda: pa.pa_context_get_state(self._context) >= CONTEXT_READY)
        if pa.pa_context_get_state(self._context) == CONTEXT_READY:
            self._connect(sink)
        if not self.is_open():
            self.close()
            raise OSError(f"The sound server would not play on {sink}.")

    def is_open(self) -> bool:
        """Also sends what is still waiting to go to the server, so call it while sound plays."""
        self._pump()
        return bool(self._stream and self._pa.pa_stream_get_state(self._stream) == STREAM_READY)

    def write(self, samples: np.ndarray) -> None:
        """Mono or stereo. Plays after what was written before. Up to 45 s may be pending."""
        data = to_pcm(samples if samples.ndim == 2 else samples.repeat(CHANNELS))
        self._pa.pa_stream_write(self._stream, data, len(data), None, 0, 0)
        self._pump()

    def cut(self) -> None:
        if operation := self._pa.pa_stream_flush(self._stream, None, None):
            self._pa.pa_operation_unref(operation)
        self._pump()

    def drain(self) -> None:
        if operation := self._pa.pa_stream_drain(self._stream, None, None):
            self._wait(lambda: self._pa.pa_operation_get_state(operation) != OPERATION_RUNNING)
            self._pa.pa_operation_unref(operation)

    def close(self) -> None:
        self._pa.pa_context_disconnect(self._context)
        if self._stream:
            self._pa.pa_stream_unref(self._stream)
        self._pa.pa_context_unref(self._context)
        self._pa.pa_mainloop_free(self._loop)

    def _connect(self, sink: str) -> None:
        pa, spec = self._pa, SampleSpec(SAMPLE_S16LE, RATE_HZ, CHANNELS)
        self._stream = pa.pa_stream_new(self._context, b"Guidance", ctypes.byref(spec), None)
        # pa_buffer_attr, in bytes: the most, the target, enough to start, and two left open.
        target = 2 * CHANNELS * round(BUFFER_S * RATE_HZ)
        buffer = (c_uint32 * 5)(
            SERVER_CHOOSES, target, 2 * CHANNELS, SERVER_CHOOSES, SERVER_CHOOSES
        )
        flags = DONT_MOVE | ADJUST_LATENCY
        if (
            pa.pa_stream_connect_playback(self._stream, sink.encode(), buffer, flags, None, None)
            == 0
        ):
            self._wait(lambda: pa.pa_stream_get_state(self._stream) >= STREAM_READY)

    def _pump(self) -> None:
        while self._pa.pa_mainloop_iterate(self._loop, 0, None) > 0:
            pass

    def _wait(self, done: Callable[[], bool]) -> None:
        deadline_s = time.monotonic() + PATIENCE_S
        while not done() and time.monotonic() < deadline_s:
            time.sleep(0.005)
            self._pump()


@cache
def _libpulse() -> ctypes.CDLL:
    library = ctypes.CDLL("libpulse.so.0")
    for name, (result, arguments) in SIGNATURES.items():
        function = getattr(library, f"pa_{name}")
        function.restype, function.argtypes = result, arguments
    return library
