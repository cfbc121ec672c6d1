"""A run in an SQLite file. Each chunk of games is one transaction, so a crash loses none and doubles none."""

import json
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost.arena import settings
from sunkcost.arena.contest import Contest, run_contests
from sunkcost.arena.pool import Pool, Progress
from sunkcost.arena.records import FAULTS_IN_MEMORY, RECORD, Forfeited, Moves, Played
from sunkcost.errors import InputError
from sunkcost.files import check_writable
from sunkcost.game.fleet import Fleet
from sunkcost.inference.tables import tables

FORMAT = 1
_APPLICATION = int.from_bytes(b"sunk")
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
    "CREATE TABLE run (settings TEXT NOT NULL, versions TEXT NOT NULL)",
    """CREATE TABLE games (
        contest INTEGER, game INTEGER, side INTEGER,
        shots INTEGER, turns INTEGER, won INTEGER, sank INTEGER, forfeit INTEGER,
        seconds REAL, target TEXT, cells BLOB,
        PRIMARY KEY (contest, game, side)
    ) WITHOUT ROWID""",
    """CREATE TABLE faults (
        contest INTEGER, game INTEGER, side INTEGER, reason TEXT, transcript TEXT,
        PRIMARY KEY (contest, game, side)
    )""",
)
_CELL = "<i2"


class Store:
    """The file of a run of `command`, which is made if need be."""

    def __init__(self, path: str | Path, command: str, contests: Sequence[Contest]) -> None:
        self.path, self.command, self.contests = Path(path), command, list(contests)

    @staticmethod
    def read(path: str | Path) -> tuple["Store", dict[str, str]]:
        """An existing file, and the versions of the software that began it."""
        if not Path(path).is_file():
            raise InputError(f"cannot read {path}: no such file")
        with _transaction(Path(path)) as db:
            if (header := _header(db, path)) is None:
                raise InputError(f"{path} holds no run")
            return Store(path, header[0]["command"], settings.contests_of(header[0])), header[1]

    def open(self, files: set[Path]) -> list[Played]:
        wanted = settings.describe(self.command, self.contests, files)
        check_writable(self.path)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with _transaction(self.path, write=True) as db:
            if (header := _header(db, self.path)) is None:
                for statement in _SCHEMA:
                    db.execute(statement)
                db.execute(
                    "INSERT INTO run VALUES (?, ?)", (json.dumps(wanted), json.dumps(settings.versions()))
                )
            elif difference := settings.difference(*header, wanted):
                raise InputError(f"{self.path} holds another run ({difference}): store this one elsewhere")
        played = self.played()
        if done := sum(int(each.done.sum()) for each in played):
            total = sum(each.games for each in self.contests)
            logging.getLogger("sunkcost").warning(f"{self.path} has {done:,} of the {total:,} games already.")
        return played

    def add(self, contest: int, part: Played) -> None:
        assert part.moves
        decode, share = tables(self.contests[contest].rules).decode, part.seconds / part.records.size
        fleets, cells = part.moves.fleets, part.moves.cells.astype(_CELL)
        rows = (
            (
                *(contest, part.start + row, side, *record, share),
                str(decode(fleets[row, side])),
                cells[row, side][cells[row, side] >= 0].tobytes(),
            )
            for row, sides in enumerate(part.records.tolist())
            for side, record in enumerate(sides)
        )
        with _transaction(self.path, write=True) as db:
            db.executemany(f"INSERT OR IGNORE INTO games VALUES ({', '.join('?' * 11)})", rows)
            db.executemany(
                "INSERT OR IGNORE INTO faults VALUES (?, ?, ?, ?, ?)",
                ((contest, game, side, *map(_storable, why)) for game, side, *why in part.faults),
            )

    def played(self) -> list[Played]:
        """Each contest's games so far."""
        with _transaction(self.path) as db:
            return [self._load(db, i, each.unplayed()) for i, each in enumerate(self.contests)]

    def game(self, contest: int, game: int) -> Played:
        """One game with its moves."""
        each = self.contests[contest]
        with _transaction(self.path) as db:
            return self._load(db, contest, Played.empty(each.rules, game, 1, len(each.agents), moves=True))

    def _load(self, db: sqlite3.Connection, contest: int, played: Played) -> Played:
        where = "WHERE contest = ? AND game >= ? AND game < ? ORDER BY game, side"
        span = contest, played.start, played.start + len(played.records)
        columns = f"game, side, seconds, target, cells, {', '.join(RECORD.names or ())}"
        for game, side, seconds, target, cells, *record in db.execute(
            f"SELECT {columns} FROM games {where}", span
        ):
            played.records[game - played.start, side] = tuple(record)
            played.seconds += seconds
            if played.moves:
                self._load_moves(played.moves, (game - played.start, side), target, cells)
        query = f"SELECT game, side, reason, transcript FROM faults {where} LIMIT {FAULTS_IN_MEMORY}"
        played.faults = [Forfeited(*row) for row in db.execute(query, span)]
        return played

    def _load_moves(self, moves: Moves, at: tuple[int, int], target: str, cells: bytes) -> None:
        rules, fired = self.contests[0].rules, np.frombuffer(cells, _CELL)
        moves.fleets[at] = tables(rules).encode(Fleet.parse(target, rules))
        moves.cells[at][: len(fired)] = fired


def run_stored(
    command: str,
    contests: Sequence[Contest],
    path: str | Path | None,
    workers: Pool,
    progress: Progress | None,
) -> list[Played]:
    """`run_contests`, keeping the games in the file at `path` if there is one."""
    return run_contests(contests, workers, progress, None if path is None else Store(path, command, contests))


@contextmanager
def _transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path.absolute(), timeout=600, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
            db.execute("COMMIT")
    except InputError:
        raise
    except sqlite3.OperationalError as error:
        advice = ". The games stored so far are safe, and the same command resumes" if write else ""
        raise InputError(f"cannot {'write' if write else 'read'} {path}: {error}{advice}") from None
    except (sqlite3.DatabaseError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a stored run, or is damaged: {error}") from None


def _header(db: sqlite3.Connection, path: str | Path) -> tuple[dict[str, Any], dict[str, str]] | None:
    """The settings and versions, or None for an empty file."""
    if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
        return None
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise InputError(f"{path} is not a stored run")
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise InputError(
            f"{path} has format {found}, and this release reads up to {FORMAT}: upgrade sunkcost"
        )
    stored, versions = db.execute("SELECT settings, versions FROM run").fetchone()
    return json.loads(stored), json.loads(versions)


def _storable(text: object) -> str:
    return str(text).encode(errors="replace").decode()
