"""Offline route guidance for blind pedestrians. The API is described in docs/python-api.md."""

import importlib
from typing import TYPE_CHECKING

from intoer_nav.errors import UserError

if TYPE_CHECKING:
    from intoer_nav.api.localising import Guide, localise
    from intoer_nav.api.recording import record
    from intoer_nav.routes.reader import read_route

__all__ = ["Guide", "UserError", "localise", "read_route", "record"]

# Loaded on first use, so that importing the package costs nothing.
_HOMES = {
    "Guide": "api.localising",
    "localise": "api.localising",
    "read_route": "routes.reader",
    "record": "api.recording",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
