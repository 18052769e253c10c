"""Adapting a route from a further walk, and undoing that.

Each adaptation keeps the walk's paired views as an appearance of the route, searched or not.
A projection is learned from all the kept walks, and can be learned again for other models.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from intoer_nav.errors import RouteError, SourceError
from intoer_nav.evaluation.association import nearest_keyframe
from intoer_nav.evaluation.learning import Recipe
from intoer_nav.evaluation.pairing import Tie, tie_walk
from intoer_nav.evaluation.truth import Truth
from intoer_nav.evaluation.validation import Trial, try_out
from intoer_nav.frame import Frame
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.store.derived import add_view, load_descriptors, remove_appearance
from intoer_nav.routes.store.reader import RECORDING
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.vision.pairs import Pairs

MIN_PAIRS = 20
MAX_WALKS = 20
LEAST_AGREEMENT = 0.7  # chance is 0.5


@dataclass(frozen=True)
class Keeping:
    """How the walk's views are kept."""

    name: str
    searched: bool  # as a second appearance, which later walks are matched to


def adapt(
    atlas: Atlas,
    walk: Callable[[], Iterable[Frame]],
    truth: Truth | None,
    recipe: Recipe,
    keeping: Keeping,
) -> Trial:
    """The route changes only if the trial shows a gain or the views are to be searched.

    `walk` is called a second time to store its views, so that they are never all in memory.
    """
    source = atlas.sources[0]
    with RouteWriter(source.reader.path) as writer:
        _check_room(writer, keeping)
        ties, earlier = tie_walk(walk(), atlas, truth), _kept_pairs(atlas)
        new = _checked_pairs(ties, atlas, earlier.references, by_truth=truth is not None)
        trial = try_out(recipe, new, earlier, source.projection)
        matrix = recipe.learn(new.joined(earlier)) if trial.is_better else None
        if matrix is not None or keeping.searched:
            map_frames = {tie.index: tie.map_frame for tie in ties}
            with writer.transaction():
                kept = writer.add_appearance(keeping.name, searched=keeping.searched)
                for frame in walk():
                    if (at := map_frames.get(frame.index)) is not None:
                        add_view(writer, atlas.models, kept, at, frame.time_s, frame.view)
                if matrix is not None:
                    writer.add_projection(atlas.models.fingerprint, recipe.method, matrix, kept)
    return trial


def relearn(atlas: Atlas, recipe: Recipe) -> Trial:
    """Learns a projection for the models in use from the walks that the route keeps."""
    source = atlas.sources[0]
    if source.projection is not None:
        raise RouteError(f"{source.reader.path} already has a projection for these models.")
    pairs = _kept_pairs(atlas)
    if len(pairs) < MIN_PAIRS:
        raise RouteError(f"{source.reader.path} keeps no walk to learn from. Give one with --from.")
    trial = try_out(recipe, pairs, pairs.at_most(0), None)
    # The identity records that the question is settled, so that the route stops asking.
    matrix = recipe.learn(pairs) if trial.is_better else np.eye(pairs.queries.shape[1])
    with RouteWriter(source.reader.path) as writer:
        method = recipe.method if trial.is_better else "none"
        writer.add_projection(atlas.models.fingerprint, method, matrix, max(writer.appearances()))
    return trial


def undo(path: Path) -> str:
    """Takes back the latest adaptation, and returns the name of its walk."""
    with RouteWriter(path) as writer, writer.transaction():
        if not (walks := writer.appearances()):
            raise RouteError(f"{path} has not been adapted, so there is nothing to undo.")
        latest = max(walks)
        writer.write("DELETE FROM projections WHERE appearance = ?", latest)
        remove_appearance(writer, latest)
    return walks[latest][0]


def _check_room(writer: RouteWriter, keeping: Keeping) -> None:
    walks = writer.appearances()
    if len(walks) >= MAX_WALKS:
        raise RouteError(f"{writer.path} has reached the limit of {MAX_WALKS} further walks.")
    if keeping.searched and (keeping.name, True) in walks.values():
        raise RouteError(f"{writer.path} already has an appearance named {keeping.name}.")


def _kept_pairs(atlas: Atlas) -> Pairs:
    source = atlas.sources[0]
    references = source.descriptors[source.appearance == RECORDING].astype(np.float32)
    pairs = Pairs(references[:0], np.empty(0, int), references)
    for walk in map(source.reader.keyframes, source.reader.appearances()):
        queries = load_descriptors(source.reader, atlas.models, walk.id, references.shape[1])
        keyframes = nearest_keyframe(source.route.keyframes.frame, walk.frame)
        pairs = pairs.joined(Pairs(queries.astype(np.float32), keyframes, references))
    return pairs


def _checked_pairs(
    ties: list[Tie], atlas: Atlas, references: np.ndarray, *, by_truth: bool
) -> Pairs:
    if len(ties) < MIN_PAIRS:
        advice = "" if by_truth else " If it does follow the route, say where with --truth."
        raise SourceError(
            f"Only {len(ties)} frames of the walk could be paired with the route,"
            f" and {MIN_PAIRS} are needed.{advice}"
        )
    keyframes = nearest_keyframe(
        atlas.routes[0].keyframes.frame, np.array([tie.map_frame for tie in ties])
    )
    pairs = Pairs(np.array([tie.descriptor for tie in ties]), keyframes, references)
    # Views filed under the wrong places would later be announced as those places.
    if by_truth and _agreement(pairs) < LEAST_AGREEMENT:
        raise SourceError(
            "The walk looks no more like the route where the truth puts it than elsewhere."
            " Check that the truth is for this walk and this route."
        )
    return pairs


def _agreement(pairs: Pairs) -> float:
    """How often a query is more like its own keyframe than like another from along the route."""
    sample = pairs.at_most(500)
    own = np.einsum("ij,ij->i", sample.queries, sample.positives)
    others = sample.queries @ pairs.references[sample.candidates(500)].T
    return float((own[:, None] > others).mean())
