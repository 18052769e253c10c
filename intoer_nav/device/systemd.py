"""Telling systemd that the service is ready and alive, and asking it to power off."""

import os
import socket
import subprocess
from contextlib import suppress


def notify(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        abstract = address.startswith("@")
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(
                state.encode(), socket.MSG_DONTWAIT, "\0" + address[1:] if abstract else address
            )


def power_off() -> bool:
    """False if systemd refuses."""
    try:
        subprocess.run(["systemctl", "--no-ask-password", "poweroff"], check=True, timeout=10)
    except (OSError, subprocess.SubprocessError):
        return False
    return True
