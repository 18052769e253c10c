"""Recording a route from any source."""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from threading import Event

from intoer_nav.api.arguments import AnyPath, AnySource, optional_path, source_of
from intoer_nav.errors import RouteError, SourceError
from intoer_nav.frame import Frame
from intoer_nav.guidance.catalogue import is_automatic_name
from intoer_nav.joining.review import review
from intoer_nav.network.places import joins, meetings
from intoer_nav.papers.preset import Preset, models_for
from intoer_nav.recording.recorder import Recorder
from intoer_nav.recording.weak import WeakStretch
from intoer_nav.routes.planned_marks import MarkPlacer, PlannedMark, clock
from intoer_nav.routes.replacing import replacing
from intoer_nav.routes.route import Route
from intoer_nav.routes.store.reader import read_route
from intoer_nav.routes.store.writer import Abandoned, RouteWriter, name_from, new_route
from intoer_nav.sources.source import Source

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recording:
    route: Route
    weak_stretches: Sequence[WeakStretch]
    path: Path  # beside the old route, if a forced recording was cut short
    meets: Sequence[str] = ()  # the names of the routes in its folder that it joins


def record(
    route: AnyPath,
    source: AnySource = None,
    *,
    places: AnyPath | None = None,
    name: str | None = None,
    fps: float | None = None,
    force: bool = False,
    models: AnyPath | None = None,
    preset: Preset | None = None,
    stop: Event | None = None,
    watch: Callable[[Source], Iterable[Frame]] = iter,
) -> Recording:
    """Records `source`, or the camera, into the file `route`, committing as it goes.

    Setting `stop` ends the recording. `watch` may wrap the frames, to show progress.
    """
    path, planned = Path(route), _planned(places)
    for given in (Path(one) for one in (source, places) if isinstance(one, str | PathLike)):
        if path.exists() and given.exists() and path.samefile(given):
            raise RouteError(f"{path} is an input of this recording. Give the route another name.")
    loaded = models_for(optional_path(models), preset)
    with ExitStack() as opened:
        frames = opened.enter_context(source_of(source, fps, full_size=True))
        if planned and frames.frame_count and frames.duration_s is not None:
            _refuse_beyond_end(planned, frames.frame_count - 1, frames.duration_s)
        draft = opened.enter_context(replacing(path, loaded)) if force and path.is_file() else path
        writer = opened.enter_context(new_route(draft, name or name_from(path)))
        recorder = Recorder(writer, loaded, every_frame=preset is not None)
        _walk(writer, recorder, watch(frames), planned, stop or Event(), live=frames.live)
        recorded = writer.route()
    if draft != path and not recorded.finished:
        return Recording(recorded, (), draft)
    if preset:  # the published method is for measuring, and a review is by ours
        return Recording(read_route(path), (), path)
    weak, network = review(path, loaded)
    met = meetings(network, joins(network, is_automatic_name), network.number[recorded.id])
    return Recording(read_route(path), weak, path, [other.name for other in met])


def _planned(places: AnyPath | None) -> Sequence[PlannedMark]:
    if places is None:
        return ()
    from intoer_nav.routes.places_file import read_places  # loads the YAML libraries

    return read_places(Path(places))


def _walk(
    writer: RouteWriter,
    recorder: Recorder,
    frames: Iterable[Frame],
    planned: Sequence[PlannedMark],
    stop: Event,
    *,
    live: bool,
) -> None:
    placer, start_s, last = MarkPlacer(writer, planned), None, (0, 0.0)
    for frame in frames:
        start_s = frame.time_s if start_s is None else start_s
        last = (frame.index, frame.time_s - start_s)
        recorder.add(frame, marked=placer.reach(*last))
        if stop.is_set():
            break
    if start_s is None:
        raise SourceError("The source holds no frames, so no route was recorded.")
    if not live and not stop.is_set():
        _refuse_beyond_end(planned, *last)
    placer.finish(*last)
    with writer.transaction():
        recorder.finish()
        # Stopping is how a camera's recording ends, but it leaves a file's half read.
        if stop.is_set() and not live:
            writer.set_progress(*last, finished=False)
    for plan in placer.waiting:
        log.warning("%s was not reached, and is left out.", plan.label)


def _refuse_beyond_end(planned: Sequence[PlannedMark], last_frame: int, last_time_s: float) -> None:
    for plan in planned:
        if not plan.fits(last_frame, last_time_s):
            raise Abandoned(
                f"The place {plan.label} is beyond the end of the source, whose last frame is"
                f" {last_frame}, at {clock(last_time_s)}. Nothing was recorded."
            )
