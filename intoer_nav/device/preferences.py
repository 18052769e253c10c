"""What was chosen in the menu, remembered until the configuration changes them."""

import json
import logging
from contextlib import suppress
from pathlib import Path

from intoer_nav.device.settings import DeviceSettings, own_folder

log = logging.getLogger(__name__)

STEPS = {"speech_rate_wpm": 30, "volume_percent": 10}
REMEMBERED = (*STEPS, "lane")


class Preferences:
    def __init__(self, configured: DeviceSettings) -> None:
        self.settings = self._configured = configured
        with suppress(OSError, ValueError, TypeError, KeyError):
            remembered = json.loads(_file().read_bytes())
            for key in REMEMBERED:
                was_configured, chosen = remembered[key]
                if was_configured == getattr(configured, key):
                    self._set(key, chosen)

    def step(self, key: str, direction: int) -> int:
        """Returns the new value, which stays as it is at the end of its range."""
        with suppress(ValueError):
            self.choose(key, getattr(self.settings, key) + direction * STEPS[key])
        return getattr(self.settings, key)

    def choose(self, key: str, value: int | str) -> None:
        self._set(key, value)
        pairs = {
            key: (getattr(self._configured, key), getattr(self.settings, key)) for key in REMEMBERED
        }
        try:
            _file().parent.mkdir(parents=True, exist_ok=True)
            _file().write_text(json.dumps(pairs))
        except OSError as error:
            log.warning("Cannot remember the setting in %s: %s.", _file(), error.strerror)

    def _set(self, key: str, value: int | str) -> None:
        self.settings = DeviceSettings.model_validate(dict(self.settings) | {key: value})


def _file() -> Path:
    return own_folder("STATE", ".local/state") / "preferences.json"
