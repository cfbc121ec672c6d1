"""Serving an agent over the bot protocol. It gets the calls that a contest makes, and plays alike."""

import json
import re
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from typing import BinaryIO

from sunkcost.agents.registry import AgentSpec, agent_label, make_agent
from sunkcost.agents.seat import Seat
from sunkcost.arena.contest import Contest
from sunkcost.arena.seeds import game_seed
from sunkcost.bots.program import VERSION, WANTS_SEED
from sunkcost.errors import InputError, quoted, unknown
from sunkcost.game import PRESETS, Fleet, Position, Referee, Rules, volley_size
from sunkcost.inference.effort import sampled
from sunkcost.inference.odds import odds
from sunkcost.inference.possible import check_fits
from sunkcost.notation.shots import parse_shot

_LONGEST_COMMAND = 1 << 16


class Match:
    """An agent under one set of rules. The methods from `newgame` on answer those commands."""

    def __init__(self, spec: AgentSpec, rules: Rules) -> None:
        check_fits(rules)
        self.rules, self.agent = rules, make_agent(spec, rules)
        # Kernels are compiled or loaded now, under the long time limit of `rules`, and not during a move.
        trial = make_agent("random", rules) if self.agent.is_bot else self.agent
        pair = [trial, make_agent("random", rules)]
        for _, attacks in Contest(rules, ("", ""), (None, None), 2, match=2).play(pair, 0, 2):
            odds(attacks[0].batch, effort=sampled(1))
            attacks[0].batch.announce(0, [])

    def begin(self) -> None:
        self.seat, self.playing = Seat(self.agent), False

    def newgame(self, seed: str) -> None:
        number = _seed(seed, "newgame SEED")
        self.position, self.volley, self.theirs = Position(self.rules), 0, list[int]()
        self.defence: Referee | None = None
        self.seat.begin_game(number)
        self.playing = True

    def place(self, seed: str) -> str:
        fleet = self.seat.hide(_seed(seed, "place SEED") if seed else game_seed(self.seat.seed, "own fleet"))
        self.defence = Referee(fleet)
        return str(fleet)

    def shoot(self, count: str) -> str:
        wanted = _number(count, "shoot N")
        if wanted < 1:
            raise InputError("ask for at least one shot")
        self._pass_on_volley()
        self.volley = min(wanted, len(self.position.unshot))
        cells = self.seat.shoot(self.position, self.volley) if self.volley else []
        return " ".join(map(self.rules.cell_name, cells))

    def result(self, entry: str) -> None:
        if not entry:
            raise InputError("write result CELL RESULT, such as result E5 miss")
        self.position = self.position.after(parse_shot(entry, self.rules))
        self.volley -= 1
        if self.volley <= 0 or self.position.finished:
            self.seat.answered(self.position)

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
        self.seat.end_game(outcome == "win", revealed, self.defence.position if self.defence else None)

    def _pass_on_volley(self) -> None:
        """The opponent's shots arrive one by one, but an agent is told of a whole volley."""
        if self.theirs:
            volley, self.theirs = self.theirs, []
            self.seat.incoming(volley)


class Server:
    """One end of the protocol: a command in, an answer out."""

    def __init__(self, agent: AgentSpec) -> None:
        self.spec = agent
        self.match: Match | None = None
        _check_spec(agent)

    def answer(self, line: str) -> str:
        word, rest = [*line.split(maxsplit=1), "", ""][:2]
        try:
            return f"ok {self._handler(word)(rest.strip()) or ''}".rstrip()
        except InputError as error:
            if error.__cause__:
                traceback.print_exception(error.__cause__)
            return f"error {' '.join(str(error).split())}"

    def _handler(self, word: str) -> Callable[[str], str | None]:
        opening = {"hello": self._hello, "rules": self._rules, "quit": lambda _: None}
        in_play = ("newgame", "place", "shoot", "result", "incoming", "gameover")
        if word in opening:
            return opening[word]
        if word not in in_play:
            raise unknown("command", word, [*opening, *in_play])
        if self.match is None:
            raise InputError(f"send rules before {word}")
        if word != "newgame" and not self.match.playing:
            raise InputError(f"send newgame before {word}")
        handler: Callable[[str], str | None] = getattr(self.match, word)
        return handler

    def _hello(self, version: str) -> str:
        if version != str(VERSION):
            raise InputError(f"this engine speaks version {VERSION} of the protocol, not {quoted(version)}")
        return f"sunkcost {' '.join(agent_label(self.spec).split())} {WANTS_SEED}"

    def _rules(self, text: str) -> None:
        rules = _parse_rules(text)
        if self.match is None or self.match.rules != rules:
            self.match = Match(self.spec, rules)
        self.match.begin()


def engine(agent: AgentSpec, commands: BinaryIO | None = None, answers: BinaryIO | None = None) -> None:
    """Answer commands until `quit` or their end. The streams default to stdin and stdout."""
    commands, answers = commands or sys.stdin.buffer, answers or sys.stdout.buffer
    with redirect_stdout(sys.stderr), suppress(BrokenPipeError):
        served = Server(agent)
        while line := commands.readline(_LONGEST_COMMAND):
            text = line.decode("utf-8-sig", "replace").strip()
            if len(line) == _LONGEST_COMMAND:
                while line and not line.endswith(b"\n"):
                    line = commands.readline(_LONGEST_COMMAND)
                answer = f"error a command has at most {_LONGEST_COMMAND:,} bytes"
            else:
                answer = served.answer(text)
            answers.write(f"{answer}\n".encode(errors="replace"))
            answers.flush()
            if text.split()[:1] == ["quit"]:
                return


def _check_spec(spec: AgentSpec) -> None:
    """Refuse at once an agent that plays no preset. The rules to come are not known yet."""
    errors = []
    for rules in PRESETS.values():
        try:
            make_agent(spec, rules)
            return
        except InputError as error:
            errors.append(error)
    raise errors[0]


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


def _seed(text: str, usage: str) -> int:
    return _number(text, usage) % 2**63
