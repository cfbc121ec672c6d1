"""An outside program as a player: the host's side of the bot protocol."""

import json
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sunkcost.arena.entrants import STOPPED
from sunkcost.bots.player import Fault, legal_fleet, legal_shot
from sunkcost.bots.process import BotProcess, Hang, split_command
from sunkcost.bots.protocol import OWN_FAULT, VERSION, WANTS_SEED
from sunkcost.errors import InputError, printable, quoted
from sunkcost.game import Fleet, Position, Rules
from sunkcost.support.classes import split_class_spec
from sunkcost.support.folders import local_path
from sunkcost.support.submissions import code_of

MOVE_TIME, SETUP_TIME = 5.0, 60.0
"""Seconds for an answer; `hello` and `rules` get the longer limit."""
SUBMITTED_MOVE_TIME = 2.0
_STRIKES = 3
_CODE = (".jar", ".js", ".lua", ".mjs", ".php", ".pl", ".py", ".rb", ".sh", ".ts", ".wasm")


class Program:
    """The process lives until it is faulty or the player is freed."""

    process: BotProcess | None = None
    greeting = ""
    _match_due, _played = True, False
    """Whether the next game needs `rules` first, and whether any was played since the last `rules`."""
    _may_pass = False
    """Whether it may leave its fleet to us."""
    _strikes = 0
    """How often it has hung since it last finished a game."""

    def __init__(self, rules: Rules, command: str, move_time: float | None) -> None:
        self.rules, self.move_time = rules, move_time or MOVE_TIME
        self.files, self._launch = _sources(split_command(command))
        self._setup_time = max(SETUP_TIME, self.move_time)
        # A program that cannot start, or cannot play these rules, is refused before any game.
        try:
            self._open_match()
        except Fault as fault:
            reason, transcript = self.give_up(fault)
            log = [line[2:] for line in transcript.splitlines() if line.startswith("! ")]
            tip = f"; its stderr ends {quoted(log[-1])}, and `check-bot` shows more" if log else ""
            cause = f"exec:{command} {reason}"
            raise InputError(cause, "not-started", tip=tip, reason=reason, transcript=transcript) from None

    def begin_match(self) -> None:
        self._match_due = self._match_due or self._played

    def begin_game(self, seed: int) -> None:
        if self._strikes >= _STRIKES:
            raise Fault(STOPPED)
        if self.process and self._played:
            self.process.forget()
        if self._match_due:
            self._open_match()
        self._played, self._told = True, 0
        self._ask(f"newgame {seed}")

    def hide(self, seed: int) -> Fleet | None:
        text = self._ask(f"place {seed}" if self.greeting.endswith(f" {WANTS_SEED}") else "place")
        return legal_fleet(text, self.rules) if text or not self._may_pass else None

    def shoot(self, position: Position, count: int) -> list[int]:
        if position.unordered:
            raise InputError("a program needs the shots in order, which a grid does not give")
        self.answered(position)  # Asked for advice, it is first told of shots that it did not choose.
        names, cells = self._ask(f"shoot {count}").split(), list[int]()
        if len(names) != count:
            raise Fault(f"answered `shoot {count}` with {len(names)} cells")
        for name in names:
            cells.append(legal_shot(name, replace(position, pending=tuple(cells)) if cells else position))
        return cells

    def answered(self, position: Position) -> None:
        for shot in position.shots[self._told :]:
            self._ask(f"result {shot.text(self.rules, ranges=True)}")
        self._told = len(position.shots)

    def incoming(self, volley: Sequence[int]) -> None:
        for cell in volley:
            self._ask(f"incoming {self.rules.cell_name(cell)}")

    def end_game(self, won: bool, revealed: Fleet | None, incoming: Position | None) -> None:
        self._ask(f"gameover {'win' if won else 'loss'} {revealed or ''}".rstrip())
        self._strikes = 0

    def give_up(self, fault: Fault) -> tuple[str, str]:
        """The reason and the transcript. The next game gets a new process."""
        process, self.process, self._match_due = self.process, None, True
        self._strikes += isinstance(fault, Hang)
        return str(fault), process.kill() if process else ""

    def _open_match(self) -> None:
        if self.process is None:
            self.process = BotProcess(self._launch)
            self.greeting = self.process.ask(f"hello {VERSION}", self._setup_time)
        self.process.ask(f"rules {json.dumps(self.rules.to_json(), ensure_ascii=False)}", self._setup_time)
        self._match_due = self._played = False

    def _ask(self, command: str) -> str:
        if self.process is None:
            raise Fault("failed earlier in this game")
        return self.process.ask(command, self.move_time)


class Submission(Program):
    """A bot in a file or a folder, run by `submitted.py`. Even if it cannot load, it only forfeits."""

    _may_pass = True

    def __init__(self, rules: Rules, path: str, move_time: float | None) -> None:
        self.rules, self.move_time = rules, move_time or SUBMITTED_MOVE_TIME
        self._setup_time = 5 * max(self.move_time, 1)
        given = Path(path).expanduser()
        self._path, self.files = (local_path(given.parent) / given.name).absolute(), tuple(code_of(given))
        # With a fixed hash seed, a bot that loops over a set of names repeats its games.
        settings = "PYTHONHASHSEED=0", "PYTHONUNBUFFERED=1", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"
        self._launch = ["env", *settings, sys.executable, "-Pm", "sunkcost.bots.submitted", str(self._path)]
        self._unloaded: Fault | None = None
        try:
            self._open_match()
        except Fault as fault:
            self._unloaded = fault.with_traceback(None)

    def begin_game(self, seed: int) -> None:
        if fault := self._unloaded:
            self._unloaded, self._strikes = None, _STRIKES
            raise Fault(f"did not load within {self._setup_time:g} s") if isinstance(fault, Hang) else fault
        super().begin_game(seed)

    def give_up(self, fault: Fault) -> tuple[str, str]:
        """A process is slow to start, so it is kept after a class's error, and losing it is a strike."""
        if (process := self.process) is None:
            return str(fault), ""
        own = str(fault).partition(f"`: {OWN_FAULT}")[2]
        self._match_due = True
        if own and "MemoryError" not in own:
            transcript = process.transcript
        else:
            self.process, self._strikes, transcript = None, self._strikes + 1, process.kill()
        reason = own or self._explained(fault, process.log)
        return reason.replace(f"{self._path.parent}/", ""), transcript.replace(f"{self._path.parent}/", "")

    def _explained(self, fault: Fault, log: bytes) -> str:
        """By its last words, or by the stack from `faulthandler`, which is in ASCII with the latest first."""
        last = log.decode(errors="replace").rstrip().rpartition("\n")[2]
        if last.startswith(OWN_FAULT):
            return printable(last.removeprefix(OWN_FAULT))
        frame = rf'File "({re.escape(str(self._path.parent))}/(?!.*/site-packages/).*)", (line \d+) in '
        found = re.search(frame, log.decode("unicode_escape", "replace"))
        return f"{fault} ({', '.join(found.groups()) if found else self._path})"


def _sources(words: list[str]) -> tuple[tuple[Path, ...], list[str]]:
    """The files of a command that hold its code, and the command that runs them on this machine.

    They are a program given by its path, and any scripts. A program that runs a script is the machine's own.
    """
    files, launch = list[Path](), list(words)
    for i, word in reversed(list(enumerate(words))):
        path, name = split_class_spec(word) or (Path(word), "")
        if path.suffix in _CODE or (i == 0 and "/" in word):
            found = path if files and path.suffix not in _CODE else local_path(path)
            if os.path.isfile(found):  # noqa: PTH113 (any word is safe to ask about)
                files.insert(0, path)
            if found != path and (i or "/" in word):
                launch[i] = f"{found}:{name}" if name else str(found)
    return tuple(files), launch
