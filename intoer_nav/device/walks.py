"""A saved walk: every event that the core was given, so that `replay` says the same again.

The core is handed each picture as it reads back from its files, not as the camera gave it. So the
pictures can be small JPEGs and the replay still exact.
"""

import errno
import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, astuple
from functools import cache, partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, get_args

import cv2
import numpy as np
import yaml
from pydantic import TypeAdapter

from intoer_nav.device.storage import has_room
from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.frame import DepthImage, Frame, Intrinsics, View
from intoer_nav.guidance.events import Event
from intoer_nav.guidance.settings import Settings

EVENTS_FILE, SETTINGS_FILE, DEPTH_FOLDER = "events.jsonl", "settings.yaml", "depth"
JPEG_OPTIONS = [cv2.IMWRITE_JPEG_QUALITY, 90]
MILLIMETRES = np.float32(1000)


class WalkSaver:
    """Starts a folder that only its owner can open. Methods raise OSError."""

    def __init__(self, parent: Path, settings: Settings) -> None:
        parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder = Path(mkdtemp(dir=parent, prefix=time.strftime("%Y-%m-%d-%H%M%S-")))
        (self.folder / DEPTH_FOLDER).mkdir()
        values = settings.model_dump(mode="json", include=set(Settings.model_fields))
        (self.folder / SETTINGS_FILE).write_text(yaml.safe_dump(values), "utf-8")
        self._events = (self.folder / EVENTS_FILE).open("ab", buffering=0)
        self._files: dict[Path, bytes] = {}
        self._camera: dict[str, Any] = {}

    def prepare(self, frame: Frame) -> Frame:
        """The frame to give the core in place of this one."""
        return Frame(frame.index, frame.time_s, partial(self._packed, frame))

    def save(self, event: Event) -> None:
        """Call it once the core has handled the event."""
        files, camera, self._files, self._camera = self._files, self._camera, {}, {}
        if files and not has_room(self.folder):  # what is left is for routes
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        for path, data in files.items():
            path.write_bytes(data)
        if isinstance(event, Frame):
            row = {"index": event.index, "time_s": event.time_s, **camera}
        else:
            row = asdict(event)
        self._events.write(json.dumps({"event": type(event).__name__, **row}).encode() + b"\n")

    def close(self) -> None:
        self._events.close()

    def _packed(self, frame: Frame) -> View:
        view, (image_file, *depth_files) = frame.view, _files(self.folder, frame.index)
        self._files = {image_file: cv2.imencode(".jpg", view.image, JPEG_OPTIONS)[1].tobytes()}
        for file, depth_m in zip(
            depth_files, (view.depth_m, view.wide.depth_m if view.wide else None)
        ):
            if depth_m is not None:
                depth_mm = (np.nan_to_num(depth_m) * MILLIMETRES).round().clip(0, 65535)
                self._files[file] = cv2.imencode(".png", depth_mm.astype(np.uint16))[1].tobytes()
        self._camera = {
            "intrinsics": view.intrinsics and list(map(float, astuple(view.intrinsics))),
            "down": None if view.down is None else view.down.tolist(),
            "wide": view.wide and list(map(float, astuple(view.wide.intrinsics))),
        }
        return _view(self._files[image_file], list(map(self._files.get, depth_files)), self._camera)


def is_walk(path: Path) -> bool:
    return (path / EVENTS_FILE).is_file()


def read_walk(folder: Path) -> Iterator[Event]:
    with (folder / EVENTS_FILE).open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.endswith(b"\n"):  # the power went while it was written
                return
            try:
                event = _event(folder, json.loads(line))
            except (ValueError, KeyError, TypeError, OverflowError) as error:
                raise SourceError(f"Line {number} of {folder / EVENTS_FILE} is damaged.") from error
            yield event


def _event(folder: Path, row: dict[str, Any]) -> Event:
    if row["event"] == "Frame":
        return Frame(int(row["index"]), float(row["time_s"]), partial(_load, folder, row))
    return _reader_of(row["event"]).validate_python(row)


@cache
def _reader_of(name: str) -> TypeAdapter[Event]:
    return TypeAdapter({kind.__name__: kind for kind in get_args(Event)}[name])


def _load(folder: Path, row: dict[str, Any]) -> View:
    image_file, *depth_files = _files(folder, int(row["index"]))
    with suppress(OSError, KeyError, ValueError, TypeError, cv2.error):
        pngs = [file.read_bytes() if file.exists() else None for file in depth_files]
        return _view(image_file.read_bytes(), pngs, row)
    raise UnreadableFrame(f"Frame {row['index']} of {folder} has no usable picture.")


def _files(folder: Path, index: int) -> tuple[Path, Path, Path]:
    """The picture, the depth that is aligned with it, and the depth camera's whole view."""
    name, depth = f"{index:07}", folder / DEPTH_FOLDER
    return folder / f"{name}.jpg", depth / f"{name}.png", depth / f"{name}-wide.png"


def _view(jpeg: bytes, pngs: list[bytes | None], camera: dict[str, Any]) -> View:
    depth_m, wide_m = (
        None if png is None else _decoded(png, cv2.IMREAD_ANYDEPTH) / MILLIMETRES for png in pngs
    )
    return View(
        _decoded(jpeg, cv2.IMREAD_COLOR),
        depth_m,
        camera["intrinsics"] and Intrinsics(*camera["intrinsics"]),
        None if camera["down"] is None else np.array(camera["down"], float),
        None if wide_m is None else DepthImage(wide_m, Intrinsics(*camera["wide"])),
    )


def _decoded(data: bytes, mode: int) -> np.ndarray:
    if (image := cv2.imdecode(np.frombuffer(data, np.uint8), mode)) is None:
        raise ValueError("not a picture")
    return image
