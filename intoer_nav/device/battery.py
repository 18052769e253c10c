"""The computer's battery, as the kernel reports it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

SUPPLIES = Path("/sys/class/power_supply")
ALMOST_EMPTY_PERCENT = 5
RECOVERED_MARGIN_PERCENT = 5  # a gauge wobbles with the load


@dataclass(frozen=True)
class Charge:
    percent: int
    charging: bool


class Gauge:
    def __init__(self, folder: Path | None, low_percent: int) -> None:
        self.low = False
        self._folder, self._low_percent, self._warned = folder, low_percent, False

    def read(self) -> bool:
        """Updates `low`. True once in each discharge, when the battery is almost empty."""
        if (charge := read_charge(self._folder)) is None:
            return False
        was_low, margin = self.low, RECOVERED_MARGIN_PERCENT if self.low else 0
        self.low = not charge.charging and charge.percent <= self._low_percent + margin
        warn = was_low and self.low and charge.percent <= ALMOST_EMPTY_PERCENT and not self._warned
        self._warned = self.low and (self._warned or warn)
        return warn


def read_charge(folder: Path | None) -> Charge | None:
    """None where nothing reports a level, as with most power banks."""
    for supply in [folder] if folder else filter(_powers_us, sorted(SUPPLIES.glob("*"))):
        with suppress(ValueError):
            return Charge(int(_read(supply, "capacity")), _read(supply, "status") == "Charging")
    return None


def _powers_us(supply: Path) -> bool:
    # A keypad's or a mouse's battery has the scope "Device".
    return _read(supply, "type") in ("Battery", "UPS") and _read(supply, "scope") != "Device"


def _read(supply: Path, name: str) -> str:
    try:
        return (supply / name).read_text().strip()
    except OSError:
        return ""
