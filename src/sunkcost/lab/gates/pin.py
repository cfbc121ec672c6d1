"""An agent as a gate sees it: pinned by the files that it is made from, and by how it plays."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from os.path import isfile
from pathlib import Path

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.registry import agent_label, make_agent, runs_outside_code, unlabelled
from sunkcost.arena.games import play_solo
from sunkcost.arena.seeds import deal
from sunkcost.bots.process import split_command
from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.lab.gates.ledger import digest
from sunkcost.support.folders import PACKAGE, local_path

_SIGNATURE_GAMES = 16
MOVE_TIME = 60.0
"""Seconds after which a silent bot forfeits. It is for a gate's own ceilings to judge speed."""


class Changed(InputError):
    """An agent, or the estimate of the shots left, is not the one that a gate declared."""


@dataclass(frozen=True)
class Pin:
    spec: str
    signature: str
    """The hash of every shot in a few fixed games."""
    files: dict[str, str]
    """The hash of each file that it loads, imports or names in its spec."""

    @property
    def label(self) -> str:
        return agent_label(self.spec)

    @staticmethod
    def of(spec: str, rules: Rules, base: str | None = None) -> "Pin":
        """Pin an agent that plays repeatably and, if `base` is given, reports its advantages over that."""
        agent = make_agent(spec, rules, MOVE_TIME)
        written = {path: path.stat().st_mtime_ns for path in _files_used(spec, agent.files)}
        signature = _signature(agent, spec)
        if _signature(make_agent(spec, rules, MOVE_TIME), spec) != signature:
            raise InputError(f"{spec} plays the same games differently each time: use only its given seed")
        if base is not None and not (agent.base == unlabelled(base) and len(agent.gains)):
            raise InputError(f"{spec} does not report exact advantages over {base}: choose another estimator")
        # A file that it wrote to meanwhile is a log or the like, and no part of it.
        names = sorted(_name(path) for path in written if path.stat().st_mtime_ns == written[path])
        return Pin(spec, signature, {name: _hash(name) for name in names})

    def check_file(self, name: str) -> None:
        """This runs none of the agent's code."""
        if _hash(name) != self.files[name]:
            raise Changed(f"{self.spec} has changed: {name} is not as it was declared")

    def unhashed(self) -> list[str]:
        """A bot's code of which the ledger has no hash."""
        if not self.files:
            return [f"the code of {self.spec}"] if runs_outside_code(self.spec) else []
        used = _files_used(self.spec, map(Path, self.files))
        return sorted({_name(path) for path in used if path.suffix == ".py"} - self.files.keys())

    def make(self, rules: Rules) -> Agent:
        """A new agent, if it is still this one. The signature games also load its kernels, before timing."""
        for name in self.files:
            self.check_file(name)
        try:
            agent = make_agent(self.spec, rules, MOVE_TIME)
            signature = _signature(agent, self.spec)
            if signature != self.signature and not agent.is_bot:
                agent.stop_shuffling()
                signature = _signature(agent, self.spec)
        except InputError as error:
            raise Changed(f"{self.spec} can no longer be made: {error}") from None
        for name in sorted(map(_name, agent.files)):
            if Path(name).resolve() not in {Path(each).resolve() for each in self.files}:
                raise Changed(f"{self.spec} has changed: it also loads {name}")
        if signature != self.signature:
            raise Changed(f"{self.spec} has changed: it plays the signature games differently")
        # A cluster's workers are sent an agent's files, and must find all that were pinned.
        agent.files += tuple(Path(name) for name in self.files if Path(name).is_file())
        return agent


def _signature(agent: Agent, spec: str) -> str:
    shots = b""
    for games in np.split(np.arange(_SIGNATURE_GAMES), range(agent.lanes, _SIGNATURE_GAMES, agent.lanes)):
        agent.begin_match(len(games))
        attack = play_solo(agent, *deal(agent.rules, 0, "signature", games))
        for forfeit in attack.forfeits.values():
            raise InputError(f"{spec} forfeited a signature game: it {forfeit.reason}")
        shots += attack.batch.boards.log["cell"].astype("<i2").tobytes()
    return digest(shots)


def _name(path: Path) -> str:
    """A file's name in the ledger, which should hold on another machine too."""
    whole = path.resolve()
    return (whole.relative_to(PACKAGE.parent) if whole.is_relative_to(PACKAGE) else path).as_posix()


def _hash(name: str) -> str:
    shipped = PACKAGE.parent / name
    path = shipped if shipped.is_relative_to(PACKAGE) and shipped.exists() else local_path(name)
    with suppress(OSError):
        if path.is_file():
            # Git may rewrite the line ends of a text file when it checks it out.
            return digest(path.read_bytes().replace(b"\r\n", b"\n"))
    raise Changed(f"{name} is missing or cannot be read")


def _files_used(spec: str, loaded: Iterable[Path]) -> set[Path]:
    """The files that an agent `loaded` or its spec names, and whatever their Python code imports or names.

    They are sought in each script's own folder and the working one. None is run.
    """
    found = set(filter(isfile, [*loaded, *_named_by(unlabelled(spec))]))
    for script in list(found):
        waiting = [script]
        while waiting:
            used = set(filter(isfile, _mentioned(waiting.pop(), [script.parent, Path()]))) - found
            found |= used
            waiting += used
    return found


def _named_by(spec: str) -> Iterator[Path]:
    """A spec's options or a command's arguments as paths, with the module of a `python -m`."""
    words = split_command(spec.removeprefix("exec:")) if spec.startswith("exec:") else spec.split(",")
    yield from (Path(word.split("=", 1)[-1].strip()) for word in words)
    for flag, module in pairwise(words):
        if flag == "-m":
            yield from _module_files(Path(), f"{module}.__main__")


def _mentioned(file: Path, folders: list[Path]) -> Iterator[Path]:
    # A script for another version of Python may not parse, and a relative import may lead nowhere.
    with suppress(OSError, SyntaxError, ValueError, IndexError):
        for node in ast.walk(ast.parse(file.read_bytes() if file.suffix == ".py" else "")):
            match node:
                case ast.Constant(str(text)) if not Path(text).is_absolute():
                    yield from (folder / text for folder in (file.parent, *folders))
                case ast.Import(names) | ast.ImportFrom(names=names):
                    level, package = getattr(node, "level", 0), getattr(node, "module", None) or ""
                    for folder in [file.parents[level - 1]] if level else folders:
                        for each in names:
                            yield from _module_files(folder, f"{package}.{each.name}".strip("."))


def _module_files(folder: Path, module: str) -> Iterator[Path]:
    """Those that importing `a.b.c` could run."""
    for part in module.split("."):
        yield from (folder / f"{part}.py", folder / part / "__init__.py")
        folder /= part
