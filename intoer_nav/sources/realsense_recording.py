"""A RealSense .db3 or .bag.

The library's pipeline loses a varying number of frames as it starts, which would shift every
frame number. So the sensors are read directly, and colour is paired with depth here.
It also takes damage for the end of the file, so the end is checked here.
"""

import math
import sqlite3
import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path

import pyrealsense2 as rs

from intoer_nav.errors import SourceError
from intoer_nav.frame import Frame
from intoer_nav.sources.realsense_views import ViewMaker, depth_lead_ms
from intoer_nav.sources.source import Source

STREAMS = (rs.stream.color, rs.stream.depth, rs.stream.accel)
QUEUED_FRAMES = 48  # if they fill before `resume` returns, the library waits ten seconds
POLL_MS = 100
STALLED_AFTER_POLLS = 300
MAX_FRAMES_APART = 30  # how far one stream may run ahead of the other in the file
SEEK_WAIT_MS = 3000
COUNT_COLOUR_FRAMES = """SELECT count(*) FROM messages
    WHERE topic_id IN (SELECT id FROM topics WHERE name GLOB '*/Color_*/image/data*')"""


class RealSenseRecording(Source):
    def __init__(self, path: Path) -> None:
        self.description, self._path = str(path), path
        self._queue = rs.frame_queue(QUEUED_FRAMES, keep_frames=True)
        self._started: list[rs.sensor] = []
        try:
            self._context = rs.context({"device-mask": 0x100})  # no look for live cameras
            self._playback = self._context.load_device(str(path))
            self._playback.set_real_time(False)
            self._wanted = [
                (sensor, [one for one in sensor.profiles if one.stream_type() in STREAMS])
                for sensor in self._playback.query_sensors()
            ]
        except (RuntimeError, TypeError) as error:
            raise SourceError(f"{path} is not a RealSense recording, or it is damaged.") from error
        self._kinds = {one.stream_type() for _, profiles in self._wanted for one in profiles}
        if rs.stream.color not in self._kinds:
            raise SourceError(f"{path} has no colour stream.")
        # A playback that nobody closed would hang the interpreter as it exits.
        self._stop = weakref.finalize(self, _stop, self._playback, self._queue, self._started)

    def __iter__(self) -> Iterator[Frame]:
        views, time_s, last_ms = ViewMaker(), 0.0, None
        try:
            for index, (colour, depth) in enumerate(self._pairs(views)):
                if last_ms is not None:
                    gap_s = (colour.timestamp - last_ms) / 1000
                    time_s += gap_s if 0 < gap_s < 3600 else 1 / 30  # the camera's clock may jump
                last_ms = colour.timestamp
                yield Frame(index, time_s, views.lazily(colour, depth))
        except (RuntimeError, sqlite3.Error) as error:
            raise SourceError(f"{self.description} is damaged.") from error
        if last_ms is None:
            raise SourceError(f"{self.description} holds no frames.")

    def close(self) -> None:
        self._stop()

    def _pairs(self, views: ViewMaker) -> Iterator[tuple[rs.frame, rs.frame | None]]:
        """Every colour frame with the depth nearest in time, once no nearer one can come."""
        colours: deque[rs.frame] = deque()
        depths: deque[rs.frame] = deque(maxlen=MAX_FRAMES_APART)
        patience = MAX_FRAMES_APART if rs.stream.depth in self._kinds else 0

        def next_pair() -> tuple[rs.frame, rs.frame | None]:
            colour = colours.popleft()
            while len(depths) > 1 and depth_lead_ms(depths[1], colour) <= 0:
                depths.popleft()
            return colour, min(depths, key=lambda d: abs(depth_lead_ms(d, colour)), default=None)

        for frame in self._arriving():
            if (kind := frame.profile.stream_type()) == rs.stream.accel:
                views.feel(frame)
            else:
                (colours if kind == rs.stream.color else depths).append(frame)
            while len(colours) > patience or (
                colours and depths and depth_lead_ms(depths[-1], colours[0]) >= 0
            ):
                yield next_pair()
        while colours:
            yield next_pair()

    def _arriving(self) -> Iterator[rs.frame]:
        colours, latest_ms = 0, -math.inf
        for frame in self._played():
            if frame.profile.stream_type() == rs.stream.color:
                colours, latest_ms = colours + 1, frame.timestamp
            yield frame
        if self._path.suffix.lower() == ".db3":
            whole = colours + 1 >= _colour_frames_in(self._path)  # the last may be half written
        else:
            whole = latest_ms >= self._final_colour_ms()
        if not whole:
            raise self._ends_early()

    def _ends_early(self) -> SourceError:
        return SourceError(f"{self.description} is damaged: it stops before its end.")

    def _final_colour_ms(self) -> float:
        """A paused seek gives the frames before that time, by the file's index."""
        while self._started:
            self._started.pop().close()  # the end of the file has stopped it
        self._start_paused(self._playback.get_duration())
        while (waited := self._queue.try_wait_for_frame(SEEK_WAIT_MS))[0]:
            if waited[1].profile.stream_type() == rs.stream.color:
                return waited[1].timestamp
        return -math.inf

    def _played(self) -> Iterator[rs.frame]:
        # Even paused, playback reads a little as the first sensor starts; hence the rewind.
        self._start_paused(timedelta(0))
        self._playback.resume()
        silent_polls = 0
        latest: dict[rs.stream, tuple[int, float]] = {}
        while silent_polls < STALLED_AFTER_POLLS:
            # The end of the file looks like a timeout, but for the status.
            ended = self._playback.current_status() == rs.playback_status.stopped
            arrived, frame = self._queue.try_wait_for_frame(POLL_MS)
            if not arrived and ended:
                return
            silent_polls = 0 if arrived else silent_polls + 1
            if arrived:
                kind, stamp = frame.profile.stream_type(), (frame.frame_number, frame.timestamp)
                if latest.get(kind) != stamp:  # the rewind may repeat a first frame
                    latest[kind] = stamp
                    yield frame
        raise self._ends_early()

    def _start_paused(self, at: timedelta) -> None:
        self._playback.pause()
        wanted = [(sensor, profiles) for sensor, profiles in self._wanted if profiles]
        # All before any starts: a .bag forgets a stream whose frames were passed before it opened.
        for sensor, profiles in wanted:
            sensor.open(profiles)
        for sensor, _ in wanted:
            sensor.start(queue=self._queue)  # unnamed, it is called as Python, and deadlocks
            self._started.append(sensor)
        self._playback.seek(at)


def _colour_frames_in(db3: Path) -> int:
    with closing(sqlite3.connect(f"{db3.absolute().as_uri()}?immutable=1", uri=True)) as database:
        return database.execute(COUNT_COLOUR_FRAMES).fetchone()[0]


def _stop(playback: rs.playback, queue: rs.frame_queue, sensors: list[rs.sensor]) -> None:
    # A sensor cannot stop while it waits for room in the queue; in real time it never waits.
    playback.set_real_time(True)
    while queue.poll_for_frame():
        pass
    for sensor in sensors:
        with suppress(RuntimeError):
            sensor.stop()
            sensor.close()
