"""Three keys, on a headset or a keypad (through the kernel's evdev interface) or a terminal."""

import os
import re
import struct
import termios
import time
import tty
from collections.abc import Collection
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

INPUT_CLASS, INPUT_DEVICES = Path("/sys/class/input"), Path("/dev/input")
INPUT_EVENT = struct.Struct("llHHi")  # seconds, microseconds, type, code, value
EV_KEY, PRESSED = 1, 1
LOOK_EVERY_S = 1.0
SAME_PRESS_S = 0.08


class Key(Enum):
    PREVIOUS = auto()
    SELECT = auto()
    NEXT = auto()


KEY_CODES = {
    165: Key.PREVIOUS,  # previous song
    164: Key.SELECT,  # play-pause, for which BlueZ sends play and pause by turns
    200: Key.SELECT,
    201: Key.SELECT,
    163: Key.NEXT,  # next song
    75: Key.PREVIOUS,  # keypad 4
    76: Key.SELECT,  # keypad 5
    77: Key.NEXT,  # keypad 6
}
TYPED = {b"4": Key.PREVIOUS, b"5": Key.SELECT, b"6": Key.NEXT, b" ": Key.SELECT}
ARROWS = {b"\x1b[D": Key.PREVIOUS, b"\x1b[C": Key.NEXT}
KEYSTROKE = re.compile(rb"\x1b\[[0-9;]*.|.", re.DOTALL)


def key_devices() -> dict[Path, str]:
    """Every event device that has one of the keys, with its name."""
    found = {}
    for entry in INPUT_CLASS.glob("event*"):
        with suppress(OSError):  # unplugged meanwhile
            words = (entry / "device/capabilities/key").read_text().split()
            bits = int("".join(word.zfill(2 * struct.calcsize("l")) for word in words), 16)
            if any(bits >> code & 1 for code in KEY_CODES):
                name = (entry / "device/name").read_text(errors="replace").strip()
                found[INPUT_DEVICES / entry.name] = name
    return found


class Keys:
    def __init__(self, device: Path | None, terminal: int | None) -> None:
        """`device` stands in for all that have the keys. `terminal` may also be a pipe."""
        self._device, self._terminal = device, terminal
        self._open: dict[int, Path] = {}
        self._look_s = 0.0
        self._last: tuple[int, float] = (-1, 0.0)
        self._modes = None
        if terminal is not None and os.isatty(terminal):
            try:
                in_front = os.tcgetpgrp(terminal) == os.getpgrp()
            except OSError:  # not our controlling terminal, so reading cannot suspend us
                in_front = True
            if in_front:
                self._modes = (terminal, termios.tcgetattr(terminal))
                tty.setcbreak(terminal)
            else:
                self._terminal = None

    def descriptors(self) -> list[int]:
        """What to wait on. A headset's device is new each time that it connects."""
        if time.monotonic() >= self._look_s:
            self._look_s = time.monotonic() + LOOK_EVERY_S
            for path in {*([self._device] if self._device else key_devices())} - {
                *self._open.values()
            }:
                # A pipe that only we hold open for writing never ends between its writers.
                with suppress(OSError):
                    access = os.O_RDWR if path.is_fifo() else os.O_RDONLY
                    self._open[os.open(path, access | os.O_NONBLOCK)] = path
        return [*self._open, *([] if self._terminal is None else [self._terminal])]

    def pressed(self, readable: Collection[object]) -> list[Key]:
        keys: list[Key] = []
        now_s = time.monotonic()
        for descriptor in [d for d in (*self._open, self._terminal) if d in readable]:
            assert descriptor is not None
            new, (source, at_s) = self._read(descriptor), self._last
            # A keypad's press arrives twice when it is also the terminal's keyboard.
            if new and (source == descriptor or now_s - at_s > SAME_PRESS_S):
                keys, self._last = keys + new, (descriptor, now_s)
        return keys

    def close(self) -> None:
        for descriptor in self._open:
            os.close(descriptor)
        if self._modes:
            with suppress(termios.error):
                termios.tcsetattr(self._modes[0], termios.TCSANOW, self._modes[1])

    def _read(self, descriptor: int) -> list[Key]:
        try:
            data = os.read(descriptor, 64 * INPUT_EVENT.size)
        except BlockingIOError:
            return []
        except OSError:
            data = b""
        if descriptor == self._terminal:
            self._terminal = descriptor if data else None
            return [
                key for typed in KEYSTROKE.findall(data) if (key := (TYPED | ARROWS).get(typed))
            ]
        if not data:
            os.close(descriptor)
            del self._open[descriptor]
        events = INPUT_EVENT.iter_unpack(data[: len(data) - len(data) % INPUT_EVENT.size])
        return [
            KEY_CODES[code]
            for *_, kind, code, value in events
            if (kind, value) == (EV_KEY, PRESSED) and code in KEY_CODES
        ]
