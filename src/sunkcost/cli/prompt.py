"""What the terminal's two games share: reading a line, and a file to save to."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from sunkcost.cli.output import show
from sunkcost.game import PRESETS, Rules
from sunkcost.session.saved import games_folder
from sunkcost.support.files import read_text, write_text


class Quit(Exception):
    """The person asked to stop."""


def read_line(prompt: str) -> str:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` line editing and history)
    try:
        line = input(prompt).strip()
    except UnicodeDecodeError:
        return "?"
    if line.lower() in ("q", "quit", "exit"):
        raise Quit
    return line


@contextmanager
def until_stopped() -> Iterator[None]:
    """End the block quietly on `quit`, Ctrl-C or the end of input."""
    try:
        yield
    except Quit:
        pass
    except (KeyboardInterrupt, EOFError):
        show("")


def new_save_path(kind: str, suffix: str) -> Path:
    stem = f"{kind}-{datetime.now():%Y%m%d-%H%M%S}"
    paths = (games_folder() / f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in range(1, 10**6))
    return next(path for path in paths if not path.exists())


class SaveFile:
    """Where one terminal keeps its game. If another has saved there since, this one moves to a new file."""

    def __init__(self, kind: str, path: Path, found: str | None = None, state: str | None = None) -> None:
        """A resumed game gives the text that was `found` there, and its `state` as it would be written."""
        self.kind, self.path, self._found, self._state = kind, path, found, state

    def write(self, state: str) -> None:
        if state == self._state:
            return
        if self.path.exists() and read_text(self.path).splitlines() != (self._found or "").splitlines():
            taken, self.path = self.path, new_save_path(self.kind, self.path.suffix)
            print(f"{taken} was changed elsewhere, and is left so. This game goes on in {self.path}")
        write_text(self.path, state)
        self._found = self._state = state


def show_command(label: str, *words: object) -> None:
    """Print a command that can be pasted, and so is never wrapped."""
    print(f"{label}: {shlex.join(['sunkcost', *map(str, words)])}")


def rule_flags(rules: Rules) -> list[str]:
    """The shortest flags that give these rules."""

    def spelt(each: Rules) -> dict[str, str]:
        return {
            "--size": each.size_name,
            "--fleet": ",".join(f"{ship.name or ''} {ship.form}".strip() for ship in each.fleet),
            "--touch": each.touch,
            "--feedback": each.feedback,
            "--turns": each.turns,
            "--blocked": " ".join(map(each.cell_name, each.blocked)) or "none",
            "--limit": str(each.limit or "none"),
            "--volley": str(each.volley or "none"),
        }

    def from_preset(name: str) -> list[str]:
        changes = sorted(spelt(rules).items() - spelt(PRESETS[name]).items())
        preset = ["--rules", name] if name != "classic" else []
        return [*preset, *(word for pair in changes for word in pair), *["--flip"] * rules.flip]

    return min((from_preset(name) for name in PRESETS if PRESETS[name].letters == rules.letters), key=len)
