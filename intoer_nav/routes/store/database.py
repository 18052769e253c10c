"""Connecting to a route's SQLite file, which may come from a stranger, and explaining failures."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from intoer_nav.errors import DiskFull, RouteError
from intoer_nav.routes.store.checksums import add_functions
from intoer_nav.routes.store.locks import busy
from intoer_nav.routes.store.schema import version_of

MAX_VALUE_BYTES = 16_000_000
READ, WRITE = "mode=ro", "mode=rw"
FROZEN = "mode=ro&immutable=1"  # takes no lock and looks at no journal


def connect(path: Path, access: str) -> sqlite3.Connection:
    """Opens the file, but reads none of it yet."""
    uri = f"{path.resolve().as_uri()}?{access}"
    database = sqlite3.connect(uri, uri=True, check_same_thread=False)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
    database.executescript(
        "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA secure_delete = ON;"
        "PRAGMA temp_store = MEMORY; PRAGMA recursive_triggers = ON;"
    )
    add_functions(database)
    return database


def roll_back(path: Path) -> None:
    """Takes back a commit that a kill or a power cut interrupted. Needs the writer's lock."""
    with suppress(sqlite3.Error), closing(connect(path, WRITE)) as database:
        version_of(database)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns whatever a bad file or disk causes into one line about `path`."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0)
        if code == sqlite3.SQLITE_FULL:
            raise DiskFull(f"The disk that holds {path} is full.") from error
        if code & 0xFF == sqlite3.SQLITE_BUSY:
            raise busy(path) from error
        if code == sqlite3.SQLITE_READONLY_ROLLBACK:
            raise RouteError(
                f"{path} was being saved when it was interrupted, and cannot be mended while it"
                " or its folder is read-only."
            ) from error
        cause = {
            sqlite3.SQLITE_NOTADB: "is not a route file, or is damaged",
            sqlite3.SQLITE_READONLY: "cannot be changed: it or its folder is read-only",
            sqlite3.SQLITE_CANTOPEN: "cannot be opened: check its permissions and its folder's",
            sqlite3.SQLITE_IOERR: "cannot be read or written: the disk reports an error",
        }.get(code & 0xFF, f"is damaged or cut short: {error}")
        raise RouteError(f"{path} {cause}.") from error
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise RouteError(f"{path} is damaged: {error}.") from error
