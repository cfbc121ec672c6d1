"""Finding the bots in a folder, from the text of its files. None of them is run."""

import os
import re
from pathlib import Path

from sunkcost.errors import InputError
from sunkcost.support.classes import is_program
from sunkcost.support.files import MEGABYTE

PREFIX = "submission:"
"""Opens the spec of one file or subfolder, which plays in a process of its own."""
_CLUTTER = re.compile(r"\.|__(?!main)|venv$|env$|site-packages$|node_modules$")


def submitted_at(spec: str) -> Path | None:
    return Path(spec.removeprefix(PREFIX)).expanduser() if spec.startswith(PREFIX) else None


def submissions_in(folder: Path) -> list[Path]:
    """Each `.py` file and subfolder, but for the helpers that those files import."""
    found = [path for path in sorted(folder.iterdir()) if path.suffix == ".py" or path.is_dir()]
    texts = {path: text_of(path) for path in found if not _CLUTTER.match(path.name)}
    bots = [path for path in texts if _shoots(texts[path]) or not _imported(path, texts)]
    if not bots:
        raise InputError(f"{folder} holds no .py file and no subfolder")
    return bots


def code_of(submission: Path) -> list[Path]:
    """Its Python files, at any depth."""
    found = [] if submission.is_dir() else [submission]
    for folder, subfolders, names in os.walk(submission):
        subfolders[:] = [name for name in subfolders if not _CLUTTER.match(name)]
        found += [Path(folder, name) for name in names if name.endswith(".py") and name[0] != "."]
    return sorted(path for path in found if path.is_file() and os.access(path, os.R_OK))


def bot_file(submission: Path) -> Path:
    """The file with the bot, which may build on others beside it."""
    if not submission.is_dir():
        return submission
    texts = {path: text_of(path) for path in code_of(submission)}
    texts = {path: text for path, text in texts.items() if not re.match(r"tests?(_|$)", path.stem)} or texts
    if not texts:
        raise InputError(f"{submission} holds no .py file")
    shooters = {path: text for path, text in texts.items() if _shoots(text)}
    classes = re.findall(r"^class\s+(\w+)", "\n".join(shooters.values()), re.MULTILINE)
    heir = re.compile(rf"^class\s+\w+\s*\(.*\b({'|'.join(classes)})\b", re.MULTILINE)
    bots = shooters | {path: text for path, text in texts.items() if classes and heir.search(text)} or texts
    first, *others = [path for path in bots if not _imported(path, bots)] or bots
    if others and shooters:
        raise InputError(f"there is a bot in both {first} and {others[0]}")
    return first


def _shoots(text: str) -> bool:
    return is_program(text) or bool(re.search(r"^[ \t]+def +shoot\b", text, re.MULTILINE))


def _imported(module: Path, texts: dict[Path, str]) -> bool:
    line = re.compile(rf"^[ \t]*(from|import)\s[^#\n]*\b{re.escape(module.stem)}\b", re.MULTILINE)
    return any(line.search(text) for path, text in texts.items() if path != module)


def text_of(path: Path) -> str:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(MEGABYTE)
