"""The destinations chosen lately, which the menu lists first."""

import json
import logging
from collections.abc import Collection
from contextlib import suppress

from intoer_nav.device.settings import own_folder

log = logging.getLogger(__name__)

REMEMBERED = 20


class RecentPlaces:
    """Keeps only ids, which tell nothing without the routes."""

    def __init__(self) -> None:
        self._file = own_folder("STATE", ".local/state") / "destinations.json"
        self._ids: list[str] = []
        with suppress(OSError, ValueError, TypeError):
            self._ids = list(map(str, json.loads(self._file.read_bytes())))

    def age(self, ids: Collection[str]) -> int:
        return next((age for age, one in enumerate(self._ids) if one in ids), REMEMBERED)

    def note(self, place_id: str) -> None:
        self._ids = list(dict.fromkeys([place_id, *self._ids]))[:REMEMBERED]
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.write_text(json.dumps(self._ids))
        except OSError as error:
            log.warning("Cannot remember the destination in %s: %s.", self._file, error.strerror)
