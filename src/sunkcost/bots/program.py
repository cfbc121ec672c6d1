"""An outside program as an agent: the host's side of the bot protocol."""

import json
import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from sunkcost.agents.base import Forfeit
from sunkcost.bots.bot import Bot, BotPlacer, Fault, legal_shot
from sunkcost.bots.process import BotProcess, split_command
from sunkcost.errors import InputError, quoted
from sunkcost.game import Position, Rules
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array
from sunkcost.support.classes import split_class_spec
from sunkcost.support.folders import local_path

VERSION = 1
MOVE_TIME, SETUP_TIME = 5.0, 60.0
"""Seconds for an answer; `hello` and `rules` get the longer limit."""
WANTS_SEED = "+seed"
"""A bot that ends its name with this word is sent `place SEED`, to hide as it would in process."""
_CODE = (".jar", ".js", ".lua", ".mjs", ".php", ".pl", ".py", ".rb", ".sh", ".ts", ".wasm")


class Program(Bot):
    """Plays one game at a time. The process lives until it is faulty or the agent is freed."""

    lanes = 1

    def __init__(self, rules: Rules, command: str, move_time: float | None = None) -> None:
        super().__init__(rules, f"exec:{command}")
        self.command, self.move_time = command, move_time or MOVE_TIME
        self.placer = BotPlacer(self)
        self.process: BotProcess | None = None
        self.greeting = ""
        self._match_due, self._played = True, False
        """Whether the next game needs `rules` first, and whether any was played since the last `rules`."""
        self.files, self._launch = _sources(split_command(command))
        # A program that cannot start, or cannot play these rules, is refused before any game.
        try:
            self._open_match()
        except Fault as fault:
            forfeit = Forfeit(str(fault), self.drop(0))
            log = [line[2:] for line in forfeit.transcript.splitlines() if line.startswith("! ")]
            tip = f"; its stderr ends {quoted(log[-1])}, and `check-bot` shows more" if log else ""
            raise InputError(f"{self.name} {fault}", "not-started", tip=tip, **forfeit._asdict()) from None

    def clock(self) -> float:
        """Another program's work does not show in this process's time."""
        return time.perf_counter()

    def begin_match(self, lanes: int) -> None:
        self._refuse_many(lanes)
        self._match_due = self._match_due or self._played

    def begin_game(self, seeds: Array) -> None:
        self.position = Position(self.rules)
        with self.guarded(0):
            if self.process and self._played:
                self.process.forget()
            if self._match_due:
                self._open_match()
            self._played = True
            self._ask(f"newgame {seeds[0]}")

    def place(self, lane: int, seed: int) -> str:
        return self._ask(f"place {seed}" if self.greeting.endswith(f" {WANTS_SEED}") else "place")

    def shoot(self, batch: Batch, counts: Array) -> Array:
        self._refuse_many(len(batch))
        if batch.unordered.any():
            raise InputError(f"{self.name} needs the shots in order, which a grid does not give")
        volley = np.full((1, counts[0]), -1)
        # Asked for advice, it is first told the results of shots that it did not choose.
        self.answered(batch, batch.lanes)
        if self.playing(0):
            with self.guarded(0):
                volley[0] = self._legal(self._ask(f"shoot {counts[0]}").split(), counts[0])
        return volley

    def answered(self, own: Batch, lanes: Array) -> None:
        for n in range(len(self.position.shots), own.boards.shots[0]):
            self.position = self.position.after(own.shot(0, n))
            self._tell(f"result {self.position.shots[-1].text(self.rules, ranges=True)}")

    def incoming(self, lanes: Array, volleys: Array) -> None:
        for cell in volleys[volleys >= 0].tolist():
            self._tell(f"incoming {self.rules.cell_name(cell)}")

    def end_game(self, won: Array, revealed: Array) -> None:
        self._tell(f"gameover {'win' if won[0] else 'loss'} {self.shown(revealed[0]) or ''}".rstrip())

    def drop(self, lane: int) -> str:
        process, self.process, self._match_due = self.process, None, True
        if process is None:
            return ""
        process.kill()
        return process.transcript

    def _refuse_many(self, games: int) -> None:
        if games > 1:
            raise InputError(f"{self.name} plays one game at a time, and cannot be used here")

    def _open_match(self) -> None:
        seconds = max(SETUP_TIME, self.move_time)
        if self.process is None:
            self.process = BotProcess(self._launch)
            self.greeting = self.process.ask(f"hello {VERSION}", seconds)
        self.process.ask(f"rules {json.dumps(self.rules.to_json(), ensure_ascii=False)}", seconds)
        self._match_due = self._played = False

    def _ask(self, command: str) -> str:
        assert self.process
        return self.process.ask(command, self.move_time)

    def _tell(self, command: str) -> None:
        if self.playing(0):
            with self.guarded(0):
                self._ask(command)

    def _legal(self, names: list[str], count: int) -> tuple[int, ...]:
        if len(names) != count:
            raise Fault(f"answered `shoot {count}` with {len(names)} cells")
        position = self.position
        for name in names:
            position = replace(position, pending=(*position.pending, legal_shot(name, position)))
        return position.pending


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
