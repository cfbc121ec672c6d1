"""A run in an SQLite file. Each chunk of games is one transaction, so a crash loses none and doubles none.

While games are played the file has a write-ahead log, so that readers and the run do not wait for each other.
"""

import json
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost.arena import settings
from sunkcost.arena.contest import Contest
from sunkcost.arena.pool import Pool
from sunkcost.arena.records import EXTRAS, FAULTS_IN_MEMORY, MOVES, RESULTS, Forfeited, Played
from sunkcost.arena.runner import run_contests
from sunkcost.errors import InputError
from sunkcost.game import Fleet, Rules
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.support.files import check_writable
from sunkcost.support.formats import check_version, opening
from sunkcost.support.progress import Progress

FORMAT = 1
_APPLICATION = int.from_bytes(b"sunk")
_log = logging.getLogger("sunkcost")
_CHECKPOINT = "PRAGMA wal_checkpoint(FULL)"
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


class Store:
    """The file of a run of `command`, which is made if need be.

    The table `games` has a further column for each extra that the contests ask for, holding its bytes.
    """

    extras: tuple[str, ...] = MOVES

    def __init__(self, path: str | Path, command: str, contests: Sequence[Contest]) -> None:
        self.path, self.command, self.contests = Path(path), command, list(contests)
        self._logged = False

    @staticmethod
    def read(path: str | Path) -> tuple["Store", dict[str, str]]:
        """An existing file, and the versions of the software that began it."""
        if not Path(path).is_file():
            raise InputError(f"cannot read {path}: no such file")
        with _transaction(Path(path)) as db:
            if (header := _header(db, path)) is None:
                raise InputError(f"{path} holds no run")
            return Store(path, header[0]["command"], settings.contests_of(header[0])), header[1]

    def play(self, workers: Pool, progress: Progress | None) -> list[Played]:
        """Play the games that the file lacks, and leave it as one whole file."""
        try:
            played = run_contests(self.contests, workers, progress, self)
            if self._logged:
                self._wait_for_readers()
            return played
        finally:
            if self._logged:
                # With a log, it would not open in a read-only folder. This fails if a reader is connected.
                with suppress(InputError), _connection(self.path, write=True, timeout=0) as db:
                    db.execute("PRAGMA journal_mode = DELETE")

    def _wait_for_readers(self) -> None:
        """Until the log is all in the file. SQLite is deaf to Ctrl-C, so each wait is short."""
        with _connection(self.path, write=True, timeout=0.5) as db:
            if db.execute(_CHECKPOINT).fetchone()[0]:
                _log.warning(f"Waiting for another program to let go of {self.path}.")
            while db.execute(_CHECKPOINT).fetchone()[0]:
                pass

    def open(self, files: set[Path]) -> list[Played]:
        wanted = settings.describe(self.command, self.contests, files)
        check_writable(self.path, updates=True)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with _transaction(self.path, write=not (self.path.exists() and self.path.stat().st_size)) as db:
            if (header := _header(db, self.path)) is None:
                for statement in _SCHEMA:
                    db.execute(statement)
                for name in sorted({name for each in self.contests for name in each.extras} - {*MOVES}):
                    db.execute(f"ALTER TABLE games ADD COLUMN {_column(name)} BLOB")
                db.execute("INSERT INTO run VALUES (?, ?)", [*map(json.dumps, (wanted, settings.versions()))])
            else:
                if self.command == "tournament" and not header[0].get("extras"):
                    # It was begun without measuring luck, and goes on so.
                    self.contests, wanted["extras"] = settings.contests_of(header[0]), None
                if difference := settings.difference(*header, wanted):
                    raise InputError(
                        f"{self.path} holds another run ({difference}): store this one elsewhere"
                    )
        played = self.played()
        total, done = sum(each.games for each in self.contests), sum(int(each.done.sum()) for each in played)
        if done < total:
            with _connection(self.path, write=True) as db:
                db.execute("PRAGMA journal_mode = WAL")
            self._logged = True
        if done:
            _log.warning(f"{self.path} has {done:,} of the {total:,} games already.")
        return played

    def add(self, contest: int, part: Played) -> None:
        rules, share = self.contests[contest].rules, part.seconds / part.records.size
        records = part.records.ravel()
        games, sides = np.divmod(np.arange(len(records)), part.records.shape[1])
        columns = {
            "game": (part.start + games).tolist(),
            "side": sides.tolist(),
            **{name: records[name].tolist() for name in RESULTS},
            **{_column(name): [_pack(name, each, rules) for each in records[name]] for name in part.extras},
        }
        insert = f"INSERT OR IGNORE INTO games (contest, seconds, {', '.join(columns)})"
        rows = [(contest, share, *row) for row in zip(*columns.values(), strict=True)]
        faults = [(contest, game, side, *map(_storable, why)) for game, side, *why in part.faults]
        with _transaction(self.path, write=True) as db:
            db.executemany(f"{insert} VALUES (?, ?{', ?' * len(columns)})", rows)
            db.executemany("INSERT OR IGNORE INTO faults VALUES (?, ?, ?, ?, ?)", faults)

    def played(self) -> list[Played]:
        """Each contest's games so far."""
        with _transaction(self.path) as db:
            return [self._load(db, i, each.unplayed()) for i, each in enumerate(self.contests)]

    def game(self, contest: int, game: int) -> Played:
        """One game with its moves."""
        each = self.contests[contest]
        with _transaction(self.path) as db:
            return self._load(db, contest, Played.empty(each.rules, game, 1, len(each.agents), MOVES))

    def _load(self, db: sqlite3.Connection, contest: int, played: Played) -> Played:
        where = "WHERE contest = ? AND game >= ? AND game < ? ORDER BY game, side"
        span = contest, played.start, played.start + len(played.records)
        rules, extras = self.contests[contest].rules, played.extras
        columns = ", ".join(["game", "side", "seconds", *RESULTS, *map(_column, extras)])
        for game, side, seconds, *values in db.execute(f"SELECT {columns} FROM games {where}", span):
            more = zip(extras, values[len(RESULTS) :], strict=True)
            record = *values[: len(RESULTS)], *(_unpack(name, each, rules) for name, each in more)
            played.records[game - played.start, side] = record
            played.seconds += seconds
        query = f"SELECT game, side, reason, transcript FROM faults {where} LIMIT {FAULTS_IN_MEMORY}"
        played.faults = [Forfeited(*row) for row in db.execute(query, span)]
        return played


def run_stored(
    command: str, contests: list[Contest], path: str | Path | None, workers: Pool, progress: Progress | None
) -> list[Played]:
    """`run_contests`, keeping the games in the file at `path` if there is one."""
    if path is None:
        return run_contests(contests, workers, progress)
    return Store(path, command, contests).play(workers, progress)


@contextmanager
def _transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    with _connection(path, write) as db:
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield db
        db.execute("COMMIT")


@contextmanager
def _connection(path: Path, write: bool, timeout: float = 10) -> Iterator[sqlite3.Connection]:
    """Closing the last one moves the log into the file, so a run that is stopped leaves one file too."""
    try:
        with closing(sqlite3.connect(path.absolute(), timeout=timeout, isolation_level=None)) as db:
            yield db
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
    with opening(path, "a stored run"):
        check_version(db.execute("PRAGMA user_version").fetchone()[0], FORMAT)
    stored, versions = db.execute("SELECT settings, versions FROM run").fetchone()
    header = json.loads(stored), json.loads(versions)
    if names := ", ".join(settings.redrawn(*header)):
        _log.warning(f"{path} was begun when {names} drew other random numbers: a new run gives other games.")
    return header


def _column(extra: str) -> str:
    return extra if extra in MOVES else f"extra_{extra}"


def _pack(name: str, value: Array, rules: Rules) -> str | bytes:
    if name == "target":
        return str(tables(rules).decode(value))
    return (value[value >= 0] if name == "cells" else value).tobytes()


def _unpack(name: str, stored: Any, rules: Rules) -> Any:
    if name == "target":
        return tables(rules).encode(Fleet.parse(stored, rules, labelled=False))
    value = np.frombuffer(stored, EXTRAS[name].dtype)
    if name == "cells":
        return [*value, *[-1] * (rules.cells - len(value))]
    return value if EXTRAS[name].width else value[0]


def _storable(text: object) -> str:
    return str(text).encode(errors="replace").decode()
