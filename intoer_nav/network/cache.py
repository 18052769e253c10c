"""Remembering which routes share ground. It is slow to find, and can always be found again."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from intoer_nav.network.ground import Overlap
from intoer_nav.routes.route import Route

# Raise this with any change to how overlaps are found.
RECIPE = "1"


@dataclass(frozen=True)
class Comparison:
    """What came of comparing one route with those before it. It holds no name and no picture."""

    against: frozenset[str]  # their tokens
    overlaps: tuple[Overlap, ...]


def key_of(route: Route, models: str) -> str:
    """The same whatever is marked on the route, and whatever its file is called."""
    ground = np.append(route.keyframes.frame, route.keyframe_walking_s.round(3))
    return _digest(f"{RECIPE} {models} {route.id}".encode() + ground.tobytes())


def token_of(key: str, overlaps: Sequence[Overlap]) -> str:
    """Changes with the ground that the route has to itself, which later ones were laid on."""
    return _digest(json.dumps([key, _plain(overlaps)]).encode())[:12] if overlaps else key[:12]


def recall(key: str) -> Comparison | None:
    with suppress(OSError, ValueError, TypeError, KeyError):
        checksum, _, text = (_folder() / key).read_bytes().partition(b"\n")
        if checksum.decode() == _digest(text):
            against, overlaps = json.loads(text)
            found = (
                Overlap(onto, np.array(own), np.array(theirs)) for onto, own, theirs in overlaps
            )
            return Comparison(frozenset(against), tuple(found))
    return None


def remember(key: str, comparison: Comparison) -> None:
    """Where nothing can be written, the next start only takes as long as this one."""
    text = json.dumps([sorted(comparison.against), _plain(comparison.overlaps)]).encode()
    with suppress(OSError):
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=_folder(), delete=False) as file:
            file.write(_digest(text).encode() + b"\n" + text)
        Path(file.name).replace(_folder() / key)


def _plain(overlaps: Sequence[Overlap]) -> list[object]:
    return [[one.onto_id, one.route_s.tolist(), one.onto_s.tolist()] for one in overlaps]


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def _folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "intoer-nav/network"
