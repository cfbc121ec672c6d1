"""An agent as a gate sees it: pinned by what it loads and how it plays."""

import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.registry import make_agent
from sunkcost.arena.games import play_solo
from sunkcost.arena.seeds import game_seeds
from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.lab.gates.ledger import digest
from sunkcost.opponents.placers.registry import make_placer
from sunkcost.support.folders import PACKAGE
from sunkcost.support.parcel import here

_SIGNATURE_GAMES = 16
PATIENCE = 60.0
"""Seconds after which a silent bot forfeits. It is for a gate's own ceilings to judge speed."""


@dataclass(frozen=True)
class Pin:
    spec: str
    signature: str
    """The hash of every shot in a few fixed games."""
    files: dict[str, str]
    """The hash of each file that it loads or that its spec names."""

    def change(self, now: "Pin") -> str:
        """What tells `now` from this pin; empty if nothing does."""
        if changed := sorted({name for name, _ in self.files.items() ^ now.files.items()}):
            return f"{self.spec} has changed: {', '.join(changed)} is not as it was declared"
        if self.signature != now.signature:
            return f"{self.spec} has changed: it plays the signature games differently"
        return ""


def pinned(spec: str, rules: Rules) -> tuple[Agent, Pin]:
    """A new agent and its pin. The signature games also load the kernels, ahead of any timing."""
    agent, placer, shots = make_agent(spec, rules, PATIENCE), make_placer("uniform", rules), b""
    step = agent.lanes
    for games in np.split(np.arange(_SIGNATURE_GAMES), range(step, _SIGNATURE_GAMES, step)):
        fleets = placer.place(game_seeds(0, "signature fleet", games), games)
        agent.begin_match(len(games))
        attack = play_solo(agent, game_seeds(0, "signature shooter", games), fleets)
        if forfeit := next(iter(attack.forfeits.values()), None):
            raise InputError(f"{spec} forfeited a signature game: it {forfeit.reason}")
        shots += attack.batch.boards.log["cell"].astype("<i2").tobytes()
    paths = {_label(path): path for path in (*agent.files, *_named_files(spec))}
    return agent, Pin(spec, digest(shots), {name: _file_hash(paths[name]) for name in sorted(paths)})


def _named_files(spec: str) -> list[Path]:
    """The values of a spec's options that are files."""
    found = []
    for setting in spec.split(","):
        path = Path(setting.partition("=")[2].strip())
        with suppress(OSError):
            found += [path] if Path(here(path)).is_file() else []
    return found


def _label(path: Path) -> str:
    """A file's name in the ledger, which should hold on another machine too."""
    whole = path.resolve()
    return (whole.relative_to(PACKAGE.parent) if whole.is_relative_to(PACKAGE) else path).as_posix()


def _file_hash(path: Path) -> str:
    try:
        # Git may rewrite the line ends of a text file when it checks it out.
        return digest(Path(here(path)).read_bytes().replace(b"\r\n", b"\n"))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def commit() -> str | None:
    """The Git commit of the working folder, marked `-dirty` if tracked files differ from it."""
    command = ["git", "describe", "--always", "--abbrev=12", "--dirty", "--exclude=*"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None
