"""`intoer-nav adapt`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from intoer_nav.cli.evaluate import TruthOption, walk_frames
from intoer_nav.cli.options import SOURCES, FpsOption, ModelsOption, RouteArgument
from intoer_nav.cli.terminal import show
from intoer_nav.errors import UserError
from intoer_nav.papers.choices import USUAL_LAMBDA, Method

if TYPE_CHECKING:
    from intoer_nav.evaluation.validation import Trial


def adapt(
    route: RouteArgument,
    walk: Annotated[
        Path | None,
        Option("--from", metavar="WALK", readable=False, help=f"A further walk: {SOURCES}."),
    ] = None,
    truth: TruthOption = None,
    equal_index: Annotated[
        bool, Option("--equal-index", help="The truth is that frame n is at the route's frame n.")
    ] = False,
    method: Annotated[Method, Option(help="How to learn the projection.")] = Method.WHITENING,
    penalty: Annotated[
        float, Option("--lambda", metavar="NUMBER", help="The penalty of lasso and ridge.")
    ] = USUAL_LAMBDA,
    appearance: Annotated[
        str | None,
        Option(metavar="NAME", help="Also match later walks to this one's views: night, winter."),
    ] = None,
    relearn: Annotated[
        bool, Option("--relearn", help="Learn again from the kept walks, after the models change.")
    ] = False,
    undo: Annotated[bool, Option("--undo", help="Take back the latest adaptation.")] = False,
    fps: FpsOption = None,
    models: ModelsOption = None,
) -> None:
    """Improve a route from a further walk along it."""
    if [walk is not None, relearn, undo].count(True) != 1:
        raise UserError("Give one of --from WALK, --relearn and --undo.")
    if walk is None and (truth or equal_index or appearance is not None):
        raise UserError("--truth, --equal-index and --appearance go with --from WALK.")
    if truth and equal_index:
        raise UserError("Give either --truth or --equal-index, not both.")
    if appearance is not None and not appearance.strip():
        raise UserError("An appearance needs a name.")
    if not 0 <= penalty < float("inf"):
        raise UserError("--lambda must be a number from 0 up.")

    from intoer_nav.evaluation import adaptation
    from intoer_nav.evaluation.learning import Recipe
    from intoer_nav.evaluation.truth import read_truth
    from intoer_nav.network.atlas import Atlas
    from intoer_nav.vision.loading import load_models

    if undo:
        show(f"Took back what {route} learned from {adaptation.undo(route)}.")
        return
    recipe = Recipe(method, penalty)
    with Atlas.open([route], load_models(models)) as atlas:
        if walk is None:
            _show_trial(adaptation.relearn(atlas, recipe), method)
            return
        known = read_truth(truth, atlas.routes[0].last_frame) if truth or equal_index else None
        name = appearance or walk.resolve().name.encode(errors="replace").decode()
        keeping = adaptation.Keeping(name, searched=appearance is not None)
        trial = adaptation.adapt(atlas, lambda: walk_frames(walk, fps), known, recipe, keeping)
    _show_trial(trial, method)
    if keeping.searched:
        show(f"Kept the paired views as the appearance {name}. Places are unchanged.")
    changed = keeping.searched or trial.is_better
    show("--undo takes this back." if changed else f"{route} is unchanged.")


def _show_trial(trial: "Trial", method: Method) -> None:
    show(f"Paired frames: {len(trial.before.wrong)}. Each was tested while held out of learning.")
    for label, result in (("Before", trial.before), (f"With {method}", trial.after)):
        show(f"{label}: top-1 errors {result.errors}, log loss {result.log_loss.mean():.3f}.")
    if trial.is_better:
        show("That is a clear gain, so the route now uses the new projection.")
    else:
        show("That is no clear gain, so the new projection is not used.")
