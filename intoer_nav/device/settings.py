"""The configuration file: the guidance settings, and those of the device."""

import os
from pathlib import Path

from pydantic import Field

from intoer_nav.guidance.settings import Settings, load_settings


class DeviceSettings(Settings):
    camera: Path | None = None  # a plain USB camera, in place of the best one attached
    output: str | None = None  # part of the name of the only sound output that may speak
    microphone: str | None = None  # likewise, for an input
    buttons: Path | None = None  # one event device, in place of all that have the keys
    battery: Path | None = (
        None  # a folder with `capacity` and `status`, in place of the first found
    )
    low_battery_percent: int = Field(default=15, ge=1, le=90)
    tick: bool = True
    steering_tone: bool = True  # where steering is on
    routes: Path | None = None
    save_walks: Path | None = None

    @property
    def routes_folder(self) -> Path:
        if self.routes:
            return self.routes
        beside = Path("maps")
        return beside if beside.is_dir() else own_folder("DATA", ".local/share") / "routes"


def load_config(path: Path | None) -> DeviceSettings:
    """From `path`, or else from the user's own file where there is one."""
    usual = own_folder("CONFIG", ".config") / "config.yaml"
    path = path or (usual if usual.exists() else None)
    settings = load_settings(path, DeviceSettings)
    # The paths in a file start from that file. Unlike Path's, this expanduser never raises.
    anchored = {
        key: (path or usual).parent / os.path.expanduser(value)  # noqa: PTH111
        for key, value in settings
        if isinstance(value, Path)
    }
    return settings.model_copy(update=anchored)


def own_folder(xdg_kind: str, under_home: str) -> Path:
    return Path(os.environ.get(f"XDG_{xdg_kind}_HOME") or Path.home() / under_home) / "intoer-nav"
