"""Work done in a process of its own, which can be killed whatever state it is in."""

import ctypes
import logging
import os
import signal
import socket
import struct
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection

TRANSFER_LIMIT_S = 1  # for each part of a message: a child that stops halfway cannot hold us up
PR_SET_PDEATHSIG = 1


class ChildGone(Exception):
    """It has died, or stopped in the middle of a message."""


class Child:
    def __init__(self, role: str, main: Callable[[Connection], None]) -> None:
        """`main` is pickled. `role` shows in the list of processes."""
        ours, theirs = socket.socketpair()
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            ours.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", TRANSFER_LIMIT_S, 0))
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), role],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the parent, which stops things in order
            )
        self._link = Connection(ours.detach())
        self.send(main)

    def fileno(self) -> int:
        return self._link.fileno()

    def send(self, message: object) -> None:
        """A child that cannot take it is killed, which the next `receive` reports."""
        try:
            self._link.send(message)
        except OSError:
            self._process.kill()

    def receive(self, wait_s: float = 0.0) -> object | None:
        """The next message, if one comes in time. What the child logs is logged here."""
        try:
            while self._link.poll(wait_s):
                if not isinstance(message := self._link.recv(), logging.LogRecord):
                    return message
                logging.getLogger(message.name).handle(message)
        except (EOFError, OSError) as error:
            raise ChildGone from error
        return None

    def stop(self, grace_s: float = 0.0) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(grace_s)
        self._process.kill()
        self._link.close()
        with suppress(subprocess.TimeoutExpired):  # inside a USB driver, even a kill can wait
            self._process.wait(0.2)


class _ToParent(QueueHandler):
    def __init__(self, link: Connection) -> None:
        logging.Handler.__init__(self)
        self._link = link

    def emit(self, record: logging.LogRecord) -> None:
        self._link.send(self.prepare(record))


class _SharedLink(Connection):
    """Any thread may log."""

    _sending = threading.Lock()

    def send(self, obj: object) -> None:
        with self._sending:
            super().send(obj)


def _run(link: Connection) -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    logging.getLogger().addHandler(_ToParent(link))
    with suppress(EOFError, ConnectionError):  # the parent has gone
        link.recv()(link)
    os._exit(0)  # a camera library may hang in its exit handlers


if __name__ == "__main__":
    _run(_SharedLink(int(sys.argv[1])))
