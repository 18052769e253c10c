"""A private PulseAudio to play on, and finding a known sound in what it played."""

import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.signal import fftconvolve, stft

from intoer_nav.device.audio.samples import RATE_HZ, from_pcm

PATIENCE_S = 90
HOP = 128
ALIKE = 0.8
FORMAT = ["--raw", "--format=s16le", f"--rate={RATE_HZ}", "--channels=1", "--latency-msec=20"]


def wait_for(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return result


def _spectrogram(samples):
    padded = np.pad(samples.astype(np.float32), (0, 512))
    return np.sqrt(np.abs(stft(padded, nperseg=512, noverlap=512 - HOP)[2][4:96]))


def likeness(recording, sound):
    """For each moment of the recording, how well the sound's spectrogram correlates from there."""
    wanted = _spectrogram(sound)
    heard = _spectrogram(np.pad(recording, (0, len(sound))))
    wanted = wanted - wanted.mean()
    window = np.ones(wanted.shape[1])
    sums, squares = (np.convolve((heard**k).sum(0), window, "valid") for k in (1, 2))
    spread = np.sqrt(np.maximum(squares - sums**2 / wanted.size, 1e-2))
    return fftconvolve(heard, wanted[::-1, ::-1], "valid")[0] / spread / np.linalg.norm(wanted)


def find(recording, sound):
    """When the sound starts in the recording, in seconds, or None."""
    scores = likeness(recording, sound)
    return scores.argmax() * HOP / RATE_HZ if scores.max() > ALIKE else None


class Sink:
    """A null sink, and all that has been played on it."""

    def __init__(self, server, name, form_factor):
        self._server, self.name = server, name
        properties = [f"sink_properties=device.form_factor={form_factor}"] if form_factor else []
        self._module = server.pactl(
            "load-module", "module-null-sink", f"sink_name={name}", f"rate={RATE_HZ}",
            "channels=1", "norewinds=1", *properties,
        )  # fmt: skip
        self._file = server.folder / f"{name}-{self._module}.pcm"
        with self._file.open("wb") as file:
            self._listener = server.spawn("parec", f"--device={name}.monitor", *FORMAT, stdout=file)
        wait_for(lambda: self._file.stat().st_size, "the listener")

    def played(self):
        return from_pcm(self._file.read_bytes())

    def wait_to_hear(self, sound):
        def heard():
            time.sleep(0.3)
            return find(self.played(), sound) is not None

        wait_for(heard, f"a sound on {self.name}")

    def unplug(self):
        self._listener.kill()
        self._listener.wait()
        self._server.pactl("unload-module", self._module)


class PrivatePulse:
    def __init__(self, folder):
        self.folder, self._children = folder, []
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_COOKIE": f"{folder}/cookie",
        }

    def start(self):
        (self.folder / "socket").unlink(missing_ok=True)
        self.spawn(
            "pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
            "--realtime=no", "--high-priority=no", "--disable-shm=yes", "--log-target=null",
            "-L", f"module-native-protocol-unix socket={self.folder}/socket auth-anonymous=1",
        )  # fmt: skip
        wait_for(lambda: self.spawn("pactl", "info").wait() == 0, "PulseAudio")

    def stop(self):
        while self._children:
            child = self._children.pop()
            child.kill()
            child.wait()

    def plug_in(self, name, form_factor=None):
        return Sink(self, name, form_factor)

    def pactl(self, *words):
        process = self.spawn("pactl", *words, stdout=subprocess.PIPE)
        output = process.communicate()[0].decode().strip()
        assert process.returncode == 0, words
        return output

    def spawn(self, *command, stdout=subprocess.DEVNULL):
        folder = str(self.folder)
        private = {"HOME": folder, "XDG_RUNTIME_DIR": folder, "XDG_CONFIG_HOME": folder}
        environment = os.environ | self.environment | private
        child = subprocess.Popen(command, env=environment, stdout=stdout, stderr=subprocess.DEVNULL)
        self._children.append(child)
        return child


@contextmanager
def private_pulse():
    """Not yet started. Its folder is short, as a socket's path must be."""
    with TemporaryDirectory(prefix="pulse-") as folder:
        server = PrivatePulse(Path(folder))
        try:
            yield server
        finally:
            server.stop()
