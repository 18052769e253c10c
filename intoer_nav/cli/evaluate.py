"""`intoer-nav evaluate`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from intoer_nav.cli.options import SOURCES, FpsOption, ModelsOption, RouteArgument
from intoer_nav.cli.outputs import check_output, write_private
from intoer_nav.cli.preset_option import PresetOption
from intoer_nav.cli.terminal import progress, show
from intoer_nav.errors import UserError
from intoer_nav.papers.choices import USUAL_LENGTHS, Matcher, SpeedRange

if TYPE_CHECKING:
    from intoer_nav.frame import Frame

MAX_LENGTH = 1000
MAX_SPEED = 50

TruthOption = Annotated[
    Path | None,
    Option(metavar="CSV", readable=False, help="Where each frame is: columns query and reference."),
]


def evaluate(
    route: RouteArgument,
    walk: Annotated[
        Path, Option("--from", metavar="WALK", readable=False, help=f"The walk: {SOURCES}.")
    ],
    truth: TruthOption = None,
    tolerance: Annotated[
        int | None,
        Option(min=0, metavar="FRAMES", help="How far out is still right. Default: 3 keyframes."),
    ] = None,
    matchers: Annotated[
        list[Matcher] | None, Option("--matcher", help="A sequence matcher. Default: all three.")
    ] = None,
    lengths: Annotated[
        list[int] | None,
        Option("--length", min=1, max=MAX_LENGTH, help="A window length. Default: 31, 43 and 51."),
    ] = None,
    speeds: Annotated[
        tuple[float, float],
        Option(metavar="LOW HIGH", help="Both SeqSLAMs' speeds, relative to the recording's."),
    ] = (SpeedRange.slowest, SpeedRange.fastest),
    max_advance: Annotated[
        int, Option(min=1, max=MAX_SPEED, help="The most keyframes that NOSeqSLAM moves a step.")
    ] = SpeedRange.max_advance,
    geometry: Annotated[
        Literal["fundamental", "homography"], Option(help="How matches are verified.")
    ] = "fundamental",
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of text.")] = False,
    html: Annotated[
        Path | None, Option(metavar="FILE", readable=False, help="Also write a page with pictures.")
    ] = None,
    fps: FpsOption = None,
    models: ModelsOption = None,
    preset: PresetOption = None,
) -> None:
    """Measure each stage on a walk. Without --truth, frame n is at the route's frame n."""
    if not 0 <= speeds[0] <= speeds[1] <= MAX_SPEED:
        raise UserError(f"--speeds takes two numbers from 0 to {MAX_SPEED}, the lower first.")
    check_output(html, [route, walk, truth, models])

    from intoer_nav.evaluation import report
    from intoer_nav.evaluation.evaluation import Evaluation
    from intoer_nav.evaluation.observation import observe
    from intoer_nav.evaluation.truth import read_truth
    from intoer_nav.guidance.settings import Settings
    from intoer_nav.navigator import Navigator
    from intoer_nav.network.atlas import Atlas
    from intoer_nav.papers.frame_by_frame import FrameByFrame
    from intoer_nav.papers.preset import models_for
    from intoer_nav.routes.store.reader import read_route
    from intoer_nav.speech.timer import Timer
    from intoer_nav.vision.geometry import Geometry

    settings = Settings(geometry=Geometry(geometry))
    known = read_truth(truth, read_route(route).last_frame)
    with Atlas.open([route], models_for(models, preset)) as atlas:
        stages = FrameByFrame(atlas, Geometry(geometry), published=preset is not None)
        core = None if preset else Navigator(atlas, settings, Timer(settings, atlas.files))
        seen = observe(walk_frames(walk, fps), stages, core)
        evaluation = Evaluation(seen, atlas.sources[0], known, tolerance)
        sequences = [
            evaluation.sequence(matcher, length, SpeedRange(*speeds, max_advance))
            for matcher in dict.fromkeys(matchers or Matcher)
            for length in dict.fromkeys(lengths or USUAL_LENGTHS)
        ]
        figures = report.as_json(evaluation, sequences)
        for line in [json.dumps(figures)] if as_json else report.as_text(figures):
            show(line)
        if html:
            from intoer_nav.evaluation.evaluation_page import evaluation_page
            from intoer_nav.evaluation.worst_frames import worst_frames

            worst = worst_frames(evaluation, walk_frames(walk, fps), stages)
            write_private(html, evaluation_page(evaluation, figures, worst))


def walk_frames(path: Path, fps: float | None) -> Iterator["Frame"]:
    from intoer_nav.sources.opening import open_source

    with open_source(path, fps) as source:
        yield from progress(source, source.frame_count)
