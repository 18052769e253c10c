"""A plain USB camera, which has no depth."""

import itertools
import time
from collections.abc import Iterator
from pathlib import Path

import cv2

from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.frame import Frame, View
from intoer_nav.sources.source import STALLED_AFTER_S, Source

WANTED = {
    cv2.CAP_PROP_FRAME_WIDTH: 640,
    cv2.CAP_PROP_FRAME_HEIGHT: 480,
    cv2.CAP_PROP_BUFFERSIZE: 2,  # with one, the camera drops every other frame; more add delay
}


class Webcam(Source):
    live = True

    def __init__(self, device: Path) -> None:
        self.description = f"the USB camera {device.name}, without depth"
        self._device = device
        self._capture = cv2.VideoCapture(str(device), cv2.CAP_V4L2)
        for setting, value in WANTED.items():
            self._capture.set(setting, value)
        if not self._capture.grab():
            self.close()
            raise SourceError(f"The camera {device} is in use, forbidden, or gives no picture.")

    def __iter__(self) -> Iterator[Frame]:
        for index in itertools.count():
            give_up_s = time.monotonic() + STALLED_AFTER_S
            while not self._capture.grab():
                if time.monotonic() > give_up_s:
                    raise SourceError(f"The camera {self._device} has stopped sending pictures.")
                time.sleep(0.05)
            yield Frame(index, time.monotonic(), self._view)

    def close(self) -> None:
        self._capture.release()

    def _view(self) -> View:
        retrieved, image = self._capture.retrieve()
        if not retrieved:
            raise UnreadableFrame(f"A picture from the camera {self._device} is damaged.")
        return View(image)
