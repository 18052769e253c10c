"""Offline route guidance for blind pedestrians. The API is described in docs/python-api.md."""

import importlib
import os
from typing import TYPE_CHECKING

from intoer_nav.errors import UserError

if TYPE_CHECKING:
    from intoer_nav.api.localising import localise
    from intoer_nav.api.recording import record
    from intoer_nav.frame import DepthImage, Frame, Intrinsics, View
    from intoer_nav.guidance.settings import Settings

# onnxruntime reads this as it loads. Without it, it stores a device id and calls home.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = [
    "DepthImage",
    "Frame",
    "Intrinsics",
    "Settings",
    "UserError",
    "View",
    "localise",
    "record",
]

# Loaded on first use, so that importing the package costs nothing.
_HOMES = {
    "DepthImage": "frame",
    "Frame": "frame",
    "Intrinsics": "frame",
    "Settings": "guidance.settings",
    "View": "frame",
    "localise": "api.localising",
    "record": "api.recording",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
