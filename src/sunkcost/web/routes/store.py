"""What the web app keeps, within bounds: games, each under a name that cannot be guessed, and profiles."""

import re
import secrets
from contextlib import suppress
from pathlib import Path

from sunkcost.errors import InputError
from sunkcost.opponents.profiles import Profile
from sunkcost.session.play import Session
from sunkcost.session.saved import games_folder
from sunkcost.support.files import read_text

MAX_GAMES, MAX_PROFILES = 500, 100


def path_of(game: str) -> Path:
    return games_folder() / "web" / f"{game}.json"


def add(session: Session) -> str:
    """Keep a new game, dropping those left longest if the folder is full."""
    game = secrets.token_hex(16)
    kept = path_of(game).parent.glob("?" * 32 + ".json")
    with suppress(FileNotFoundError):  # Another request is dropping them already.
        for path in sorted(kept, key=lambda path: -path.stat().st_mtime_ns)[MAX_GAMES - 1 :]:
            path.unlink()
    session.save(path_of(game))
    return game


def load(game: str) -> Session:
    if not re.fullmatch(r"[0-9a-f]{32}", game) or not path_of(game).exists():
        raise InputError(f"there is no such game: the web app keeps the latest {MAX_GAMES}", "not-found")
    try:
        return Session.parse(read_text(path_of(game)))
    except InputError as error:
        raise InputError("the stored game is damaged, or from a newer release", tip=f" ({error})") from None


def check_room_for(profile: str | None) -> None:
    names = Profile.names() if profile else []
    if len(names) >= MAX_PROFILES and profile not in names:
        raise InputError(f"the web app makes no new profile once there are {MAX_PROFILES}")
