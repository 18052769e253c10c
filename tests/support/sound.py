"""A private PulseAudio to play on, and finding a known sound in what it played."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TypeVar

import numpy as np
import pytest
from scipy.signal import fftconvolve, stft

from intoer_nav.speech.samples import RATE_HZ, from_pcm

Result = TypeVar("Result")

PATIENCE_S = 60
HOP = 128
ALIKE = 0.8
FORMAT = ["--raw", "--format=s16le", f"--rate={RATE_HZ}", "--channels=1", "--latency-msec=20"]


def wait_for(condition: Callable[[], Result], what: Callable[[], str] = str) -> Result:
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what() or condition}"
        time.sleep(0.02)
    return result


def _spectrogram(samples: np.ndarray) -> np.ndarray:
    padded = np.pad(samples.astype(np.float32), (0, 512))
    return np.sqrt(np.abs(stft(padded, nperseg=512, noverlap=512 - HOP)[2][4:96]))


def likeness(recording: np.ndarray, sound: np.ndarray) -> np.ndarray:
    """For each moment of the recording, how well the sound's spectrogram correlates from there."""
    wanted = _spectrogram(sound)
    heard = _spectrogram(np.pad(recording, (0, len(sound))))
    wanted = wanted - wanted.mean()
    window = np.ones(wanted.shape[1])
    sums, squares = (np.convolve((heard**k).sum(0), window, "valid") for k in (1, 2))
    spread = np.sqrt(np.maximum(squares - sums**2 / wanted.size, 1e-2))
    return fftconvolve(heard, wanted[::-1, ::-1], "valid")[0] / spread / np.linalg.norm(wanted)


def find(recording: np.ndarray, sound: np.ndarray) -> float | None:
    """When the sound starts in the recording, in seconds, or None."""
    scores = likeness(recording, sound)
    return scores.argmax() * HOP / RATE_HZ if scores.max() > ALIKE else None


class Sink:
    """A null sink, and all that has been played on it."""

    def __init__(self, server: "PrivatePulse", name: str, form_factor: str | None) -> None:
        self._server, self.name = server, name
        properties = [f"sink_properties=device.form_factor={form_factor}"] if form_factor else []
        self._module = server.pactl(
            "load-module", "module-null-sink", f"sink_name={name}", f"rate={RATE_HZ}",
            "channels=1", "norewinds=1", *properties,
        )  # fmt: skip
        self._file = server.folder / f"{name}-{self._module}.pcm"
        with self._file.open("wb") as file:
            self._listener = server.spawn("parec", f"--device={name}.monitor", *FORMAT, stdout=file)
        wait_for(self.samples_so_far)

    def samples_so_far(self) -> int:
        return self._file.stat().st_size // 2

    def played(self, start: int = 0) -> np.ndarray:
        return from_pcm(np.fromfile(self._file, np.uint8, offset=2 * start).tobytes())

    def wait_to_hear(self, sound: np.ndarray) -> None:
        def heard() -> bool:
            time.sleep(0.3)
            return find(self.played(), sound) is not None

        wait_for(heard, lambda: f"a sound on {self.name}")

    def unplug(self) -> None:
        self._listener.kill()
        self._listener.wait()
        self._server.pactl("unload-module", self._module)


class PrivatePulse:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._children: list[subprocess.Popen] = []
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_COOKIE": f"{folder}/cookie",
        }

    def start(self) -> None:
        if not shutil.which("pulseaudio"):
            pytest.skip("PulseAudio is not installed")
        (self.folder / "socket").unlink(missing_ok=True)
        self.spawn(
            "pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
            "--realtime=no", "--high-priority=no", "--disable-shm=yes", "--log-target=null",
            "-L", f"module-native-protocol-unix socket={self.folder}/socket auth-anonymous=1",
        )  # fmt: skip
        wait_for(lambda: self.spawn("pactl", "info").wait() == 0)

    def stop(self) -> None:
        while self._children:
            child = self._children.pop()
            child.kill()
            child.wait()

    def plug_in(self, name: str, form_factor: str | None = None) -> Sink:
        return Sink(self, name, form_factor)

    def pactl(self, *words: str) -> str:
        process = self.spawn("pactl", *words, stdout=subprocess.PIPE)
        output = process.communicate()[0].decode().strip()
        assert process.returncode == 0, words
        return output

    def spawn(self, *command: str, stdout: int | IO = subprocess.DEVNULL) -> subprocess.Popen:
        folder = str(self.folder)
        private = {"HOME": folder, "XDG_RUNTIME_DIR": folder, "XDG_CONFIG_HOME": folder}
        environment = os.environ | self.environment | private
        child = subprocess.Popen(command, env=environment, stdout=stdout, stderr=subprocess.DEVNULL)
        self._children.append(child)
        return child


@contextmanager
def private_pulse() -> Iterator[PrivatePulse]:
    """Not yet started. Its folder is short, as a socket's path must be."""
    with TemporaryDirectory(prefix="pulse-") as folder:
        server = PrivatePulse(Path(folder))
        try:
            yield server
        finally:
            server.stop()
