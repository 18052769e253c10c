"""Checksums of all that decides where, and whether, something is said.

A part's checksum is the sum of its rows' hashes. So a row that changes, vanishes or appears is
noticed, and an edit costs only as much as the rows that it touches.
"""

import hashlib
import sqlite3
import zlib
from collections import Counter
from dataclasses import dataclass

MASK = 2**56 - 1  # sums stay within SQLite's integers

Totals = dict[tuple[str, int], int]  # by part and item; one that would be 0 is left out


@dataclass(frozen=True)
class Part:
    name: str
    table: str
    columns: str
    rows: str = "1"  # which rows it covers
    item: str = "0"  # rows that are read one at a time are summed one at a time

    def select(self, where: str) -> str:
        return (
            f"SELECT {self.item} AS item, row_hash({self.columns}) AS hash FROM {self.table}"
            f" WHERE {self.rows} AND {where}"
        )


ROUTE = Part(
    "name and extent",
    "route",
    "id, name, typeof(clip), return_id, finished, last_frame, duration_s",
)
MARKS = Part(
    "places", "marks", "id, frame, name, turn, hazard, note, end_frame, turn_deg, typeof(clip)"
)
KEYFRAMES = Part("keyframes", "keyframes", "id, appearance, frame, time_s, segment, distance_m")
APPEARANCES = Part("appearances", "appearances", "id, name, searched")
FACTS = Part("facts", "facts", "id, kind, crc32(json)")
POSES = Part("poses", "keyframes", "id, crc32(pose)", "typeof(pose) != 'null'")
PROJECTIONS = Part(
    "projections", "projections", "id, models, method, appearance, height, crc32(matrix)"
)
ROUTE_CLIP = Part("spoken name", "route", "crc32(clip)", "typeof(clip) != 'null'")
MARK_CLIPS = Part("spoken places", "marks", "crc32(clip)", "typeof(clip) != 'null'", "id")

FIRST_FORMAT = (ROUTE, MARKS, KEYFRAMES, APPEARANCES, POSES, PROJECTIONS, ROUTE_CLIP, MARK_CLIPS)
PARTS = (*FIRST_FORMAT, FACTS)


def add_functions(database: sqlite3.Connection) -> None:
    database.create_function("row_hash", -1, _row_hash, deterministic=True)
    database.create_function("crc32", 1, _crc32, deterministic=True)


def computed(database: sqlite3.Connection, parts: tuple[Part, ...], where: str = "1") -> Totals:
    sums: Counter[tuple[str, int]] = Counter()
    for part in parts:
        # In halves, as SQLite refuses a sum that overflows.
        halves = f"SELECT item, sum(hash >> 28), sum(hash & {2**28 - 1})"
        # The limit keeps the inner query apart, so that each row is hashed once.
        query = f"{halves} FROM ({part.select(where)} LIMIT -1) GROUP BY item"
        for item, high, low in database.execute(query):
            sums[part.name, item] += (high << 28) + low
    return {key: total & MASK for key, total in sums.items() if total & MASK}


def stored(database: sqlite3.Connection) -> Totals:
    rows = database.execute("SELECT part, item, total FROM checksums WHERE total != 0")
    return {(part, item): total for part, item, total in rows}


def verify(database: sqlite3.Connection, parts: tuple[Part, ...], item: int | None = None) -> None:
    """Raises ValueError unless these parts, or one item of them, are as they were written."""
    expected = stored(database)
    for part in parts:
        found = computed(database, (part,), "1" if item is None else f"{part.item} = {item:d}")
        own = (key for key in expected if key[0] == part.name and item in (None, key[1]))
        if found != {key: expected[key] for key in own}:
            raise ValueError(f"the checksum of its {part.name} is wrong")


def digest(totals: Totals) -> str:
    return hashlib.blake2b(ascii(sorted(totals.items())).encode(), digest_size=8).hexdigest()


def keep_up_to_date(database: sqlite3.Connection) -> None:
    """Makes every statement of this connection adjust the sums. The file gains no trigger."""
    if database.execute("SELECT 1 FROM sqlite_temp_master").fetchone():
        return
    moments = ("BEFORE DELETE", "BEFORE UPDATE", "AFTER UPDATE", "AFTER INSERT")
    for part in PARTS:
        for moment in moments:
            row, sign = ("old", "-") if moment.startswith("BEFORE") else ("new", "+")
            database.execute(
                f'CREATE TEMP TRIGGER "{part.name} {moment}" {moment} ON main.{part.table} BEGIN'
                f" INSERT INTO checksums SELECT '{part.name}', item, {sign}hash & {MASK}"
                f" FROM ({part.select(f'rowid = {row}.rowid')}) WHERE 1"
                " ON CONFLICT (part, item) DO UPDATE"
                f" SET total = (total + excluded.total) & {MASK}; END"
            )


def _row_hash(*values: object) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(values).encode(), digest_size=7).digest())


def _crc32(value: object) -> int | None:
    return zlib.crc32(value) if isinstance(value, bytes) else None
