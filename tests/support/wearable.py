"""The service on a bench: a camera that does as a file tells it, packed keys, and a transcript."""

import itertools
import os
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from intoer_nav.device.controls.keys import INPUT_EVENT
from intoer_nav.device.messages import Plan
from intoer_nav.device.service import run_service
from intoer_nav.device.settings import DeviceSettings
from intoer_nav.errors import SourceError
from intoer_nav.frame import Frame, View
from intoer_nav.guidance.catalogue import load_catalogue
from intoer_nav.recording.recorder import Recorder
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.store.writer import new_route
from intoer_nav.simulation import Conditions, Course, Walk, World
from intoer_nav.sources.source import Source
from intoer_nav.vision.loading import load_models
from tests.support.sound import wait_for

PREVIOUS, SELECT, NEXT = 165, 200, 163
FAULT_PHRASES = {
    text
    for key, text in load_catalogue("en").templates.items()
    if key.startswith(("fault.", "recovered.", "position."))
}
GUIDANCE_OPENINGS = ("On route", "Position", "In ", "Coming up", "Where to? To choose")


def short_walk(seed: int = 1, fps: float = 5, steps_m: Any = (), **conditions: Any) -> Walk:
    return Walk(
        World(Course([16], [], steps_m=steps_m), seed=seed), Conditions(**conditions), fps=fps
    )


@cache
def _forked_walk(side: str, fps: float) -> Walk:
    """Two ways from one door."""
    ways = {"left": Course([14, 9], [-90]), "right": Course([14, 9], [90])}
    return Walk(World(ways["left"], seed=1, others=[ways["right"]]), course=ways[side], fps=fps)


def record_campus(path: Path, walk: Walk) -> Path:
    """A route with one place, at 9 metres."""
    with new_route(path) as writer:
        recorder = Recorder(writer, load_models())
        for frame in walk:
            recorder.add(frame)
        writer.save_mark(Mark(walk.index_at(9), "library door"))
        recorder.finish()
    return path


def packed_press(code: int) -> bytes:
    """As the kernel reports a key going down, repeating and coming up."""
    events = [(1, code, 1), (0, 0, 0), (1, code, 2), (0, 0, 0), (1, code, 0), (0, 0, 0)]
    return b"".join(INPUT_EVENT.pack(0, 0, *event) for event in events)


def descendants(pid: int) -> dict[str, int]:
    """The service's processes under `pid`, by role."""
    found = {}
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            for child in map(int, listing.read_text().split()):
                words = Path(f"/proc/{child}/cmdline").read_text().split("\0")
                if "intoer_nav.device.child" in words:
                    found |= {words[-2]: child} | descendants(child)
        except OSError:  # it has just ended
            continue
    return found


@dataclass(frozen=True)
class BenchCamera:
    """Is standing, walking, on laps, or at fault in one of several ways, as its file says."""

    state_file: Path
    fps: float = 15
    speed: float = 1  # above 1, frames come sooner, and its clock runs ahead to keep their rate
    since_s: float = 0
    steps_m: tuple[tuple[float, float], ...] = ()
    live = True

    def set(self, state: str) -> None:
        (new := self.state_file.with_suffix(".new")).write_text(state)
        new.replace(self.state_file)

    def state(self) -> str:
        if (state := self.state_file.read_text()) == "unplugged":
            raise SourceError("No camera is attached.")
        return state

    def open(self) -> Source:
        self.state()
        return _BenchSource(self)

    def stand_at_the_door(self, side: str) -> None:
        """Of a forked walk."""
        self.set(f"door {side}")
        seen = self.count("frames")
        wait_for(lambda: self.count("frames") > seen + 3)

    def count(self, what: str, more: int = 0) -> int:
        """Of "frames" or "pictures", in all its processes."""
        with self.state_file.with_suffix(f".{what}").open("ab") as tally:
            tally.write(b"." * more)
            return tally.tell()

    def reset(self) -> None:
        self.state_file.with_suffix(".was-reset").touch()


class _BenchSource(Source):
    description = "the bench camera"

    def __init__(self, camera: BenchCamera) -> None:
        self._camera, self._walk = (
            camera,
            short_walk(fps=camera.fps, steps_m=camera.steps_m, wide_depth=True),
        )
        self._random = np.random.default_rng(0)

    def __iter__(self) -> Iterator[Frame]:
        camera, step = self._camera, 0
        for index in itertools.count():
            time.sleep(-time.monotonic() % (1 / camera.fps / camera.speed))
            if (state := camera.state()) == "hung":
                time.sleep(3600)
            if state.startswith("door "):
                step, self._walk = 0, _forked_walk(state.removeprefix("door "), camera.fps)
            step += state in ("walking", "on laps")
            step = step % len(self._walk) if state == "on laps" else min(step, len(self._walk) - 1)
            ahead_s = camera.since_s + camera.count("frames", 1) / camera.fps
            time_s = max(time.monotonic(), ahead_s)
            yield Frame(index, time_s, partial(self._view, state, step))

    def _view(self, state: str, step: int) -> View:
        self._camera.count("pictures", 1)
        view = self._walk.frame(step).view
        noise = self._random.integers(0, 3, view.image.shape, np.uint8)
        match state:
            case "no picture":
                time.sleep(3600)
            case "frozen":
                return view
            case "covered":
                return View(noise + 40)
            case "dark":
                return replace(view, image=view.image // 32 + noise)
        return replace(view, image=np.minimum(view.image, 250) + noise)


class Wearer:
    """Presses the keys, and follows what is said."""

    def __init__(self, folder: Path) -> None:
        self.buttons = folder / "buttons"
        os.mkfifo(self.buttons)
        self.said: list[str] = []
        self._heard = 0

    def press(self, code: int) -> None:
        self.buttons.write_bytes(packed_press(code))

    def hears(self, words: str) -> str:
        """Waits for the next line with these words, after the last one that was waited for."""

        def found() -> list[int]:
            return [n for n, line in enumerate(self.said) if n >= self._heard and words in line]

        self._heard = 1 + wait_for(found, lambda: f"{words!r} after {self.said}")[0]
        return self.said[self._heard - 1]

    def choose(self, *labels: str, opened: bool = False) -> None:
        """Steps through the menu to each label in turn, and selects it."""
        for label in labels:
            while not (opened and label in self._next_label()):
                self._heard, opened = len(self.said), True
                self.press(NEXT)
            self._heard = len(self.said)
            self.press(SELECT)

    def _next_label(self) -> str:
        while (line := self.hears("")) in FAULT_PHRASES or line.startswith(GUIDANCE_OPENINGS):
            pass
        return line


class Wearable(Wearer):
    """The service in a thread, with its real child processes."""

    def __init__(self, folder: Path, camera_state: str = "standing", **settings: Any) -> None:
        super().__init__(folder)
        self.routes = folder / "routes"
        self.routes.mkdir(exist_ok=True)
        self.camera = BenchCamera(folder / "camera")
        self.camera.set(camera_state)
        own = {"buttons": self.buttons, "routes": self.routes, "battery": folder / "battery"}
        self.settings = DeviceSettings(**own | settings)
        self.plan = Plan(self.settings, self.camera)
        self.may_power_off = False
        self._stop = threading.Event()
        self.thread = threading.Thread(target=self._run)

    def __enter__(self) -> Self:
        self.thread.start()
        try:
            self.hears("Ready." if self.settings.language == "en" else "")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self.thread.join()

    def _run(self) -> None:
        run_service(self.plan, self._stop, self.said.append, may_power_off=self.may_power_off)
