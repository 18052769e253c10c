"""`intoer-nav replay`."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from intoer_nav.cli.options import FpsOption, MapsOption, ModelsOption, SourceArgument, ToOption
from intoer_nav.cli.outputs import check_output, writing
from intoer_nav.cli.preset_option import PresetOption
from intoer_nav.cli.terminal import show
from intoer_nav.errors import SourceError, UserError

if TYPE_CHECKING:
    from intoer_nav.guidance.announcement import Announcement
    from intoer_nav.guidance.events import Event, Step


def replay(
    source: SourceArgument,
    maps: MapsOption = None,
    to: ToOption = None,
    jsonl: Annotated[
        Path | None, Option(metavar="FILE", readable=False, help="Write a JSON line a frame.")
    ] = None,
    wav: Annotated[
        Path | None, Option(metavar="FILE", readable=False, help="Write the speech as a WAV file.")
    ] = None,
    fps: FpsOption = None,
    config: Annotated[
        Path | None, Option(metavar="FILE", readable=False, help="A YAML file of settings.")
    ] = None,
    geometry: Annotated[
        Literal["fundamental", "homography"] | None,
        Option(help="How matches are verified. Default: fundamental."),
    ] = None,
    models: ModelsOption = None,
    preset: PresetOption = None,
) -> None:
    """Print what the wearer would have heard on a walk.

    SOURCE may also be a walk that navigate saved. With no route, it still tells what is in the way.
    """
    from intoer_nav.api.localising import open_navigator
    from intoer_nav.device import walks
    from intoer_nav.device.settings import load_config
    from intoer_nav.guidance.log import rows
    from intoer_nav.sources.opening import open_source
    from intoer_nav.vision.geometry import Geometry

    maps = maps or []
    for output in (jsonl, wav):
        check_output(output, [source, source / walks.EVENTS_FILE, *maps, config, models])
    if jsonl and wav and jsonl.resolve() == wav.resolve():
        raise UserError(f"--jsonl and --wav both name {wav}. Give each its own file.")
    saved = walks.is_walk(source)
    settings = load_config(config or (source / walks.SETTINGS_FILE if saved else None))
    settings = settings.model_copy(update={"geometry": Geometry(geometry or settings.geometry)})
    with ExitStack() as opened:
        events = (
            walks.read_walk(source) if saved else opened.enter_context(open_source(source, fps))
        )
        navigator, atlas = opened.enter_context(open_navigator(maps, settings, models, preset))
        if to is not None:
            navigator.destination(to, 0.0)  # refuses a mistake before anything is written
        transcript = _Transcript()
        opened.enter_context(writing(jsonl))
        lines = opened.enter_context((jsonl or Path(os.devnull)).open("w", encoding="utf-8"))
        for row in rows(transcript.follow(navigator.follow(events, to))):
            lines.write(json.dumps(row) + "\n")
        if not transcript.saw_picture:
            raise SourceError(f"{source} holds no frame that can be read.")
        show(transcript.summary)
        if wav:
            from intoer_nav.device.soundtrack import write_wav

            with writing(wav):
                write_wav(wav, transcript.said, settings, atlas)


class _Transcript:
    """Prints what is said as it comes, timed from the start of the walk."""

    def __init__(self) -> None:
        self._states: Counter[str] = Counter()
        self.said: list[Announcement] = []
        self.saw_picture = False

    def follow(self, walk: Iterable[tuple["Event", "Step"]]) -> Iterator[tuple["Event", "Step"]]:
        from intoer_nav.frame import Frame
        from intoer_nav.routes.planned_marks import clock

        start_s = None
        for event, step in walk:
            start_s = event.time_s if start_s is None else start_s
            if isinstance(event, Frame):
                self._states[step.position.state] += 1
                self.saw_picture |= "view" in vars(event)
            for said in step.said:
                since_s = max(0, said.start_s - start_s)
                self.said.append(replace(said, start_s=since_s, end_s=said.end_s - start_s))
                show(f"{clock(int(since_s))} {said.text}")
            yield event, step

    @property
    def summary(self) -> str:
        counts = (f"{self._states[state]} {state}" for state in ("confirmed", "uncertain", "lost"))
        return f"{self._states.total()} frames: {', '.join(counts)}."
