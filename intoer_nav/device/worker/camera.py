"""The camera as the localiser sees it: started, watched, and started again when it fails."""

import logging
import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from intoer_nav.device.child import Child, ChildGone
from intoer_nav.device.worker.feed import (
    Feed,
    ItsPicture,
    NextFrame,
    Offer,
    Stopped,
    Waiting,
    run_feed,
)
from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.frame import Frame, View
from intoer_nav.sources.uptime import Uptime

log = logging.getLogger(__name__)

SILENT_FOR_S = 2.0
OPENING_FOR_S = 20.0
PICTURE_WITHIN_S, DECODED_WITHIN_S = 1.5, 20.0  # from a camera, and from a recording
HEARTBEAT_S = 0.25
RESTART_AFTER_S = 1.0


class Camera:
    def __init__(
        self, feed: Feed, playing_since_s: float | None, keep_alive: Callable[[], None]
    ) -> None:
        """`keep_alive` is called while a picture is waited for."""
        self._clock, self._keep_alive = Uptime(), keep_alive
        self.playing_since_s = playing_since_s  # when the first frame came
        self.trouble: str | None = None
        self.ended = False
        self.child: Child | None = None
        self._feed, self._gave_picture = feed, playing_since_s is not None
        self._first_index = self._next_index = 0
        self._asked = self._offered = False
        self._last_s = -math.inf
        self._deadline_s = 0.0  # for the next sign of life, or for the restart
        self._start(reset=False)

    def ask(self, gap_s: float) -> None:
        """For a frame at least this long after the last, whose picture can no longer be had."""
        self._offered = False
        if self.child is None and not self.ended and self._clock() > self._deadline_s:
            self._start(reset=True)
        if self.child and not self._asked:
            self.child.send(NextFrame(self._last_s + gap_s))
            self._asked = True
            # Time that we spent on other things is not the camera's silence.
            self._deadline_s = max(self._deadline_s, self._clock() + SILENT_FOR_S)

    def take(self) -> Frame | None:
        """Never waits. Raises SourceError if a recording is unreadable."""
        if self.child is None:
            return None
        try:
            while message := self.child.receive():
                if frame := self._received(message):
                    return frame
                if self.child is None:
                    return None
            if self._clock() > self._deadline_s:
                self._fail("The camera does not answer.")
        except ChildGone:
            self._fail("The camera's process has ended.")
        return None

    def close(self) -> None:
        if self.child:
            self.child.stop()
        self.child = None

    def _start(self, *, reset: bool) -> None:
        self.child = Child("camera", partial(run_feed, self._feed, reset, self.playing_since_s))
        self._asked = self._offered = False
        self._deadline_s = self._clock() + OPENING_FOR_S
        if self._feed.live:  # it counts from 0 again
            self._first_index = self._next_index

    def _received(self, message: object) -> Frame | None:
        self._deadline_s = self._clock() + SILENT_FOR_S
        match message:
            case Offer(index, time_s):
                self.playing_since_s = self.playing_since_s or time_s
                self._asked, self._offered, self.trouble = False, True, None
                self._next_index, self._last_s = self._first_index + index + 1, time_s
                return Frame(self._first_index + index, time_s, self._picture)
            case Waiting(str(trouble)):
                self._deadline_s += OPENING_FOR_S
                self._note(trouble)
            case Stopped(None) if not self._gave_picture:
                raise SourceError("The recording holds no frame that can be read.")
            case Stopped(None):
                self.ended = True
                self.close()
            case Stopped(str(trouble)) if not self._feed.live:
                raise SourceError(trouble)
            case Stopped(str(trouble)):
                self._fail(trouble)
        return None

    def _picture(self) -> View:
        reply = None
        if self.child and self._offered:
            self._offered = False
            self.child.send(ItsPicture())
            with suppress(ChildGone):
                reply = self._reply(self.child)
            if isinstance(reply, Stopped):
                self._received(reply)
            elif not isinstance(reply, View | UnreadableFrame):
                self._fail("The camera stopped in the middle of a picture.")
        if isinstance(reply, View):
            self._gave_picture = True
            return reply
        raise reply if isinstance(reply, UnreadableFrame) else UnreadableFrame("A frame was lost.")

    def _reply(self, child: Child) -> object:
        give_up_s = self._clock() + (PICTURE_WITHIN_S if self._feed.live else DECODED_WITHIN_S)
        while (reply := child.receive(HEARTBEAT_S)) is None and self._clock() < give_up_s:
            self._keep_alive()
        self._deadline_s = self._clock() + SILENT_FOR_S
        return reply

    def _fail(self, trouble: str) -> None:
        self.close()
        self._deadline_s = self._clock() + RESTART_AFTER_S
        self._note(trouble)

    def _note(self, trouble: str) -> None:
        if trouble != self.trouble:
            log.warning("%s Still trying.", trouble)
        self.trouble = trouble
