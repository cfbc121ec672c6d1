"""The bot's end of the protocol, for any player."""

import json
import random
import re
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import BinaryIO

from sunkcost.bots.player import Player
from sunkcost.errors import InputError, quoted, unknown
from sunkcost.game import PRESETS, Fleet, Position, Referee, Rules, volley_size
from sunkcost.notation.shots import parse_shot

VERSION = 1
WANTS_SEED = "+seed"
"""A bot that ends its name with this word is sent `place SEED`, to hide as it would in process."""
OWN_FAULT = "The bot "
"""Opens a sentence in which a submission's process says what went wrong, in an `error` or as it ends."""
_LONGEST_COMMAND = 1 << 16
_COMMANDS = ("hello", "rules", "quit", "newgame", "place", "shoot", "result", "incoming", "gameover")


class Match:
    """The methods from `newgame` on answer those commands."""

    def __init__(self, player: Player, rules: Rules) -> None:
        self.player, self.rules, self.playing = player, rules, False

    def newgame(self, seed: str) -> None:
        self.seed = _number(seed, "newgame SEED") % 2**63
        self.position, self.volley, self.theirs = Position(self.rules), 0, list[int]()
        self.defence: Referee | None = None
        self.player.begin_game(self.seed)
        self.playing = True

    def place(self, seed: str) -> str:
        own_seed = random.Random(f"fleet {self.seed}").getrandbits(53)
        fleet = self.player.hide(_number(seed, "place SEED") % 2**63 if seed else own_seed)
        self.defence = Referee(fleet) if fleet else None
        return str(fleet or "")

    def shoot(self, count: str) -> str:
        wanted = _number(count, "shoot N")
        if wanted < 1:
            raise InputError("ask for at least one shot")
        self._pass_on_volley()
        self.volley = min(wanted, len(self.position.unshot))
        cells = self.player.shoot(self.position, self.volley) if self.volley else []
        return " ".join(map(self.rules.cell_name, cells))

    def result(self, entry: str) -> None:
        if not entry:
            raise InputError("write result CELL RESULT, such as result E5 miss")
        self.position = self.position.after(_parse_shot(entry, self.rules))
        self.volley -= 1
        if self.volley <= 0 or self.position.finished:
            self.player.answered(self.position)

    def incoming(self, name: str) -> None:
        cell = self.rules.parse_cell(name)
        if self.defence and self.defence.afloat and cell in self.defence.position.unshot:
            self.defence.fire(cell)
        self.theirs.append(cell)
        if volley_size(self.rules) == 1:
            self._pass_on_volley()

    def gameover(self, text: str) -> None:
        outcome, _, ships = text.partition(" ")
        if outcome != "loss" and not (outcome == "win" and ships):
            raise InputError("write gameover win FLEET, gameover loss FLEET, or gameover loss alone")
        revealed = Fleet.parse(ships, self.rules) if ships else None
        self._pass_on_volley()
        self.playing = False
        self.player.end_game(outcome == "win", revealed, self.defence.position if self.defence else None)

    def _pass_on_volley(self) -> None:
        """The opponent's shots arrive one by one, but an agent is told of a whole volley."""
        if self.theirs:
            volley, self.theirs = self.theirs, []
            self.player.incoming(volley)


class Server:
    """One end of the protocol: a command in, an answer out."""

    match: Match | None = None

    def __init__(self, name: str, seat: Callable[[Rules], Player]) -> None:
        """`seat` gives the player for a new match."""
        self.name, self.seat = name, seat

    def serve(self, commands: BinaryIO, answers: BinaryIO) -> None:
        with suppress(BrokenPipeError):
            while line := commands.readline(_LONGEST_COMMAND):
                text = line.decode("utf-8-sig", "replace").strip()
                if len(line) == _LONGEST_COMMAND:
                    while line and not line.endswith(b"\n"):
                        line = commands.readline(_LONGEST_COMMAND)
                    answer = f"error a command has at most {_LONGEST_COMMAND:,} bytes"
                else:
                    answer = self.answer(text)
                answers.write(f"{answer}\n".encode(errors="replace"))
                answers.flush()
                if text.split()[:1] == ["quit"]:
                    return

    def answer(self, line: str) -> str:
        word, rest = [*line.split(maxsplit=1), "", ""][:2]
        try:
            return f"ok {self._obey(word, rest.strip()) or ''}".rstrip()
        except InputError as error:
            if error.__cause__:
                traceback.print_exception(error.__cause__)
            return f"error {' '.join(str(error).split())}"

    def _obey(self, word: str, text: str) -> object:
        if word not in _COMMANDS:
            raise unknown("command", word, _COMMANDS)
        if word == "hello":
            if text != str(VERSION):
                raise InputError(f"this engine speaks version {VERSION} of the protocol, not {quoted(text)}")
            return " ".join([*self.name.split(), WANTS_SEED])
        if word == "rules":
            rules = _parse_rules(text)
            self.match = Match(self.seat(rules), rules)
        if word in ("rules", "quit"):
            return None
        if self.match is None or not (self.match.playing or word == "newgame"):
            raise InputError(f"send {'newgame' if self.match else 'rules'} before {word}")
        return getattr(self.match, word)(text)


_parse_shot = lru_cache(maxsize=1 << 12)(parse_shot)
"""Reading a result takes longer than most bots take to shoot, and the same ones come in every game."""


@lru_cache(maxsize=1)
def _parse_rules(text: str) -> Rules:
    try:
        settings = json.loads(text)
    except (ValueError, RecursionError):
        settings = None
    if not isinstance(settings, dict):
        raise InputError("rules takes one JSON object")
    rules = Rules.from_json(settings).unlabelled
    # The protocol leaves out how a board is drawn, and an agent may know a preset only by its whole value.
    return next((each for each in PRESETS.values() if replace(rules, letters=each.letters) == each), rules)


def _number(text: str, usage: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,40}", text):
        raise InputError(f"write {usage} with a whole number, not {quoted(text)}")
    return int(text)
