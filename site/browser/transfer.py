"""Exporting and importing what the page keeps. An export is a zip of sunkcost's own folders and files."""

import json
import re
import zipfile
from base64 import b64decode, b64encode
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from sunkcost.errors import InputError
from sunkcost.opponents import profile_files
from sunkcost.opponents.profiles import Profile
from sunkcost.session.play import Session
from sunkcost.session.saved import SavedPlay
from sunkcost.support.files import MEGABYTE, write_text
from sunkcost.support.formats import Format, opening
from sunkcost.web.routes import store

_LIMIT = 32 * MEGABYTE
_ID = "[0-9a-f]{32}"


class AdvisorFile(Format):
    KIND = "the Advisor's game"

    address: str


def _games():
    return sorted(store.path_of("").parent.glob("[!.]*.json"), key=lambda path: -path.stat().st_mtime)


def stored():
    """The `profiles`, and the `games` against the engine with the latest first."""
    games = []
    for path in _games():
        with suppress(InputError):
            saved = SavedPlay.read(path)
            shown = {"level": saved.level, "moves": len(saved.moves), "time": path.stat().st_mtime}
            games.append({"id": path.stem, **shown})
    return {"games": games, "profiles": Profile.names()}


def export(advisor=None):
    """`advisor` is the address that holds the Advisor's game. The `file` is in Base64."""
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for folder, paths in ("games/web", _games()), ("profiles", profile_files.folder().glob("[!.]*.json")):
            for path in paths:
                archive.write(path, f"{folder}/{path.name}")
        if advisor:
            archive.writestr("advisor.json", json.dumps({"version": AdvisorFile.VERSION, "address": advisor}))
    return {"file": b64encode(file.getvalue()).decode()}


def take_in(name, file):
    """Add an export, a profile or a saved game to what is here. All is checked first. Nothing is lost."""
    games, profiles, advisor = {}, [], None
    for path, content in _members(name, b64decode(file)):
        text = content.decode("utf-8-sig", "replace")
        match _keys(text):
            case {"games": _}:
                profiles.append(_profile(text, path))
            case {"address": _}:
                advisor = AdvisorFile.parse(text, path).address
            case {"moves": _}:
                Session.parse(text, path)
                games[_id_for(text, Path(path).stem)] = text
            case _:
                raise InputError(f"{path} is not an export, a profile or a saved game against the engine")
    if not (games or profiles or advisor):
        raise InputError(f"{name} holds no games and no profiles")
    new = {game: text for game, text in games.items() if not store.path_of(game).exists()}
    for game, text in new.items():
        write_text(store.path_of(game), text)
    return {"games": len(new), "records": sum(map(_merge, profiles)), "advisor": advisor}


def _members(name, content):
    if len(content) > _LIMIT:
        raise InputError(f"{name} is larger than the limit of {_LIMIT // MEGABYTE} MB")
    if not content.startswith(b"PK"):
        return [(name, content)]
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            # Other programs add files of their own to an archive, such as `._advisor.json`.
            members = [each for each in archive.infolist() if Path(each.filename).match("[!.]*.json")]
            if sum(each.file_size for each in members) <= _LIMIT:
                return [(each.filename, archive.read(each)) for each in members]
    except Exception:  # A damaged archive can raise almost anything.
        raise InputError(f"{name} is a damaged archive") from None
    raise InputError(f"{name} holds more than the limit of {_LIMIT // MEGABYTE} MB")


def _keys(text):
    with suppress(ValueError, RecursionError):
        return json.loads(text)


def _profile(text, path):
    """Its games are read now, since a damaged one would spoil the profile that it joined."""
    file = profile_files.ProfileFile.parse(text, path)
    with opening(path, file.KIND), TemporaryDirectory() as folder:
        file.write(scratch := Path(folder, "profile"))
        try:
            Profile(profile_files.tidy(file.name), scratch).games()
        except InputError as error:
            raise InputError(error.cause.removeprefix(f"cannot open {scratch} as {file.KIND}: ")) from None
    return file


def _id_for(text, stem):
    """A game keeps its id, and so its link, unless another state of it is here."""
    path = store.path_of(stem)
    if re.fullmatch(_ID, stem) and (not path.exists() or path.read_text("utf-8") == text):
        return stem
    return sha256(text.encode()).hexdigest()[:32]


def _merge(given):
    """Add the games that the profile of this name lacks, and return how many those are."""
    path = Profile.open(given.name, create=True).path
    file = profile_files.ProfileFile.read(path)

    def identity(entry):
        return json.dumps(entry.get("game") or entry, sort_keys=True)

    known = set(map(identity, file.games))
    added = [entry for entry in given.games if identity(entry) not in known]
    file.games += added
    file.write(path)
    return len(added)
