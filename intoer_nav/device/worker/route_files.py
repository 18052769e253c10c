"""The route files that the service uses, and noticing when they change."""

import logging
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from threading import Thread

from intoer_nav.device.storage import route_files
from intoer_nav.device.worker.library import open_routes
from intoer_nav.errors import RouteBusy, RouteError
from intoer_nav.joining.assembly import assembled
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.route import Route
from intoer_nav.routes.store.locks import has_writer
from intoer_nav.vision.features import Models

log = logging.getLogger(__name__)

Stamps = dict[Path, tuple[int, ...]]  # they tell only that a file may have changed
Loaded = tuple[Atlas | None, dict[Path, bool]]  # and for each file, whether it is damaged


class RouteFiles:
    def __init__(self, maps: Sequence[Path], folder: Path, models: Models) -> None:
        self.recorded: list[Path] = []  # these are loaded even where routes were named
        self._maps, self._folder, self._models = maps, folder, models
        self._loaded: Stamps = {}
        self._seen: Stamps = {}
        self._given_up: Stamps = {}
        self._loading: Future[Loaded] | None = None

    def load(self, *, strictly: bool) -> Loaded:
        """`strictly` raises RouteError if a named route is missing, or none of them opens."""
        if self._loading and (overtaken := self._loading.result()[0]):
            overtaken.close()
        self._loading, self._loaded = None, self._stamps()
        return self._open(strictly)

    def reloaded(self, in_use: Collection[Path]) -> Loaded | None:
        """Call it every few seconds. Once a file has changed and then lain still, the routes are
        loaded beside the guidance, which goes on meanwhile, and a later call returns them.
        """
        if self._loading:
            return self._take(self._loading, in_use) if self._loading.done() else None
        before, self._seen = self._seen, self._stamps()
        paths = self._seen.keys() | self._loaded.keys()
        changed = [p for p in paths if before.get(p) == self._seen.get(p) != self._loaded.get(p)]
        if not all(map(has_writer, changed)):
            self._loading, self._loaded = Future(), self._seen
            Thread(target=self._load_into, args=[self._loading], daemon=True).start()
        return None

    def give_up(self, error: RouteError, loaded: Collection[Path]) -> None:
        """On the route whose damage has shown only in use, until its file changes."""
        log.warning("%s", error)
        if isinstance(error, RouteBusy):  # no damage: it is only being changed
            return
        blamed = [path for path in loaded if f"{path} " in str(error)] or loaded
        self._given_up |= {path: self._loaded.get(path, ()) for path in blamed}

    def _take(self, loading: Future[Loaded], in_use: Collection[Path]) -> Loaded | None:
        """A route that was being changed just then stays in use as it was, until the next try."""
        self._loading, (atlas, damage) = None, loading.result()
        if all(path in damage or not path.exists() for path in in_use):
            return atlas, damage
        if atlas:
            atlas.close()
        return None

    def _load_into(self, future: Future[Loaded]) -> None:
        try:
            future.set_result(self._open(strictly=False))
        except Exception as error:
            future.set_exception(error)

    def _open(self, strictly: bool) -> Loaded:
        paths = self._paths()
        given_up = {p for p, stamp in self._given_up.items() if self._loaded.get(p) == stamp}
        opened, damaged = open_routes([p for p in paths if p not in given_up], self._models)
        for path, error in damaged.items():
            if strictly and self._maps and not (opened and path.is_file()):
                raise error
        for error in damaged.values():
            log.warning("%s", error)
        if not paths:
            log.warning("There is no route in %s.", self._folder)
        atlas = assembled(opened, self._models) if opened else None
        busy = {path for path, error in damaged.items() if isinstance(error, RouteBusy)}
        self._loaded = {path: stamp for path, stamp in self._loaded.items() if path not in busy}
        return atlas, {
            path: path in damaged or path in given_up for path in paths if path not in busy
        }

    def _paths(self) -> list[Path]:
        return [*(self._maps or route_files(self._folder)), *filter(Path.exists, self.recorded)]

    def _stamps(self) -> Stamps:
        stamps: Stamps = {}
        for path in self._paths():
            with suppress(OSError):
                status = path.stat()
                stamps[path] = status.st_ino, status.st_size, status.st_ctime_ns
        return stamps


def differences(old: Sequence[Route], new: Sequence[Route]) -> Iterator[tuple[str, Route]]:
    """Each route that was added, changed or removed. One recorded again keeps only its name."""
    same = {(r.id, r.revision) for r in old} & {(r.id, r.revision) for r in new}
    gone, come = ([r for r in routes if (r.id, r.revision) not in same] for routes in (old, new))
    for route in come:
        before = [other for other in gone if other.id == route.id or other.name == route.name]
        yield "changed" if before else "added", route
        gone = [other for other in gone if other not in before[:1]]
    yield from (("removed", route) for route in gone)
