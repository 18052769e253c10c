"""Following a walk along recorded routes."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from intoer_nav.api.arguments import AnyPath, AnySource, optional_path, source_of
from intoer_nav.guidance.log import rows
from intoer_nav.guidance.settings import Settings
from intoer_nav.joining.assembly import open_network
from intoer_nav.navigator import Navigator
from intoer_nav.network.atlas import Atlas
from intoer_nav.papers.frame_by_frame import FrameByFrame
from intoer_nav.papers.preset import Preset, models_for
from intoer_nav.speech.timer import Timer

log = logging.getLogger(__name__)

NEVER_REJECTS = (
    "The published method never rejects a match: every frame counts as confirmed, even far from"
    " any route. Do not guide anybody by it."
)


def localise(
    source: AnySource,
    routes: AnyPath | Iterable[AnyPath] = (),
    *,
    to: str | None = None,
    fps: float | None = None,
    settings: Settings | None = None,
    models: AnyPath | None = None,
) -> Iterator[dict[str, Any]]:
    """For each frame as it comes, the row that `replay --jsonl` writes."""
    paths = [Path(one) for one in ([routes] if isinstance(routes, str | PathLike) else routes)]
    with (
        source_of(source, fps) as frames,
        open_navigator(paths, settings or Settings(), optional_path(models)) as (navigator, _),
    ):
        yield from rows(navigator.follow(frames, to), only_frames=True)


@contextmanager
def open_navigator(
    routes: list[Path], settings: Settings, models: Path | None, preset: Preset | None = None
) -> Iterator[tuple[Navigator, Atlas | None]]:
    if not routes:
        yield Navigator(None, settings, Timer(settings)), None
        return
    with (Atlas.open if preset else open_network)(routes, models_for(models, preset)) as atlas:
        if preset:
            log.warning(NEVER_REJECTS)
        tracker = FrameByFrame(atlas, settings.geometry) if preset else None
        yield Navigator(atlas, settings, Timer(settings, atlas.files), tracker), atlas
