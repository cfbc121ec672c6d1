"""The games in progress: a bounded folder of saved games, each under a name that cannot be guessed."""

import re
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakValueDictionary

from fastapi import HTTPException

from sunkcost.session.play import Session
from sunkcost.support.files import read_text

MAX_GAMES = 500


class Store:
    def __init__(self, folder: Path, limit: int = MAX_GAMES) -> None:
        self.folder, self.limit = folder, limit
        self._lock = threading.Lock()
        self._game_locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def add(self, session: Session) -> str:
        """Keep a new game, dropping those left longest if the folder is full."""
        game = secrets.token_hex(16)
        with self._lock:
            kept = sorted(self.folder.glob("?" * 32 + ".json"), key=lambda path: -path.stat().st_mtime_ns)
            for path in kept[self.limit - 1 :]:
                path.unlink(missing_ok=True)
            session.save(self.folder / f"{game}.json")
        return game

    def read(self, game: str) -> Session:
        path = self.folder / f"{game}.json"
        if not re.fullmatch(r"[0-9a-f]{32}", game) or not path.exists():
            raise HTTPException(404, f"there is no such game: the server keeps the latest {self.limit}")
        return Session.parse(read_text(path), "the stored game")

    @contextmanager
    def change(self, game: str) -> Iterator[Session]:
        """Yield a game to one request at a time, and save it unless that request fails."""
        with self._lock:
            lock = self._game_locks.setdefault(game, threading.Lock())
        with lock:
            session = self.read(game)
            yield session
            session.save(self.folder / f"{game}.json")
