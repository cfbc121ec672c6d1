"""Checking a bot before it is entered: a few games, the edges of the protocol, and advice on each failure."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.registry import AgentSpec, agent_label, make_agent, unlabelled
from sunkcost.arena.contest import Contest
from sunkcost.arena.results import tail
from sunkcost.bots.bot import ProgramBot
from sunkcost.bots.player import Fault
from sunkcost.bots.process import BotProcess
from sunkcost.errors import InputError
from sunkcost.game import PRESETS, Fleet, Rules, describe
from sunkcost.inference.batch import Batch
from sunkcost.inference.possible import check_fits
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.registry import FleetSource, place
from sunkcost.support.classes import is_program, split_class_spec
from sunkcost.support.submissions import PREFIX

_ADVICE = {
    "could not be started": "No shell runs the command. Name the interpreter, or an executable file.",
    "gave no answer": "Answer every command with one line, and flush it. --move-time raises the limit.",
    "crashed": "Keep reading commands until `quit`. Lines marked ! are the bot's stderr.",
    "closed its": "Keep stdin and stdout open until `quit`.",
    "does not read": "Read one command before each answer.",
    "flooded": "Write exactly one line for each command. Logs go to stderr.",
    "answered `shoot": "Answer `shoot N` with `ok` and N cells, such as `ok E5`. Logs go to stderr.",
    "answered": "An answer starts with `ok`, or with `error` and a reason. Logs go to stderr.",
    "refused `rules`": "A bot may refuse rules. Check it under rules that it plays, with --rules.",
    "refused": "Answer `ok` to every command in a game, even to one that the bot has no use for.",
    "shot the island": "Leave out the cells in the rules' `blocked`, or refuse rules that have it.",
    "shot": "Remember each cell when it is chosen, not when it is answered, and forget them at a new game.",
    "fired an illegal": "A cell is a letter and a number from 1, such as J10, within the size of the rules.",
    "chose": "Return a cell's name, such as 'E5', or its number, such as one of position.unshot.",
    "placed an illegal": "Give two ends (`A1-A5`) or all cells (`C3+C4+D3`), and mind touching and islands.",
    "raised": "The traceback is in the transcript.",
    "played differently": "Draw all randomness from the game's seed, so that a run can be repeated.",
    "did not exit": "Exit after answering `quit`, and also when stdin ends.",
    "gave no name": "Answer `hello 1` with `ok NAME`.",
    "accepted": "Answer an unknown command with `error REASON`, and carry on.",
}
_UNSHOWN_ADVICE = "Under --no-reveal, `gameover loss` comes alone, and a class's `gameover` gets None."


class Check(NamedTuple):
    name: str
    status: str
    """`pass`, `fail`, `warn` (it can be entered all the same) or `skip` (it refused those rules)."""
    reason: str = ""
    advice: str = ""
    transcript: str = ""


class Conformance(NamedTuple):
    bot: str
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return all(check.status != "fail" for check in self.checks)

    def to_json(self) -> dict[str, Any]:
        return {"bot": self.bot, "passed": self.passed, "checks": [check._asdict() for check in self.checks]}

    def text(self) -> str:
        lines = []
        for name, status, reason, advice, transcript in self.checks:
            lines.append(f"{status:<5} {name}" + (f": it {reason}" if reason else ""))
            lines += [indent(advice, " " * 6), indent(tail(transcript), " " * 8) if status == "fail" else ""]
        verdict = "conforms" if self.passed else "does not conform"
        return "\n".join([*filter(None, lines), "", f"{self.bot} {verdict}."])


def check_bot(
    bot: AgentSpec, *, rules: str | Path | Rules = "classic", move_time: float | None = None
) -> Conformance:
    """Check a class, or a command with or without `exec:`. Other presets are tried too, for warnings."""
    rules = Rules.load(rules)
    check_fits(rules)
    if isinstance(bot, str) and _is_command(unlabelled(bot)):
        bot = f"exec:{bot}"
    return Conformance(agent_label(bot), list(_checks(bot, rules, move_time)))


def _is_command(spec: str) -> bool:
    """Whether it is one that lacks its `exec:`."""
    file, name = split_class_spec(spec) or (None, "")
    if file and file.is_file():
        return not name and is_program(file.read_text(errors="replace"))
    return not spec.startswith(("exec:", PREFIX)) and (not file or " " in spec)


def _checks(spec: AgentSpec, rules: Rules, move_time: float | None) -> Iterator[Check]:
    def check(
        name: str, trial: Callable[[Any], object], failure: str = "warn", under: Rules = rules, tip: str = ""
    ) -> Check:
        """Each trial is given a new bot, so that one failure does not cause the next."""
        try:
            trial(make_agent(spec, under, move_time))
            return Check(name, "pass")
        except InputError as error:
            if "transcript" not in error.fields:
                raise
            reason, transcript = str(error.fields["reason"]), str(error.fields["transcript"])
        if under != rules and reason.startswith("refused `rules`"):
            return Check(name, "skip", reason)
        advice = next((text for start, text in _ADVICE.items() if reason.startswith(start)), "")
        return Check(name, failure, reason, tip or advice, transcript)

    start = check("starts and accepts the rules", _named, "fail")
    yield start
    if start.status == "fail":
        return
    games = check("plays alone", lambda bot: _play([bot], 4), "fail"), check("plays duels", _duels, "fail")
    yield from games
    if isinstance(spec, str) and unlabelled(spec).startswith("exec:"):
        yield check("quits", partial(_talk, _quits), "fail")
        yield check("exits when its input ends", partial(_talk, _exits))
        yield check("refuses an unknown command", partial(_talk, _refuses))
    if all(game.status == "pass" for game in games):
        yield check("repeats a game from its seed", _repeats)
        yield check("loses without being shown the fleet", _loses_unshown, tip=_UNSHOWN_ADVICE)
        for other in PRESETS.values():
            if other != rules:
                yield check(f"plays {describe(other)}", partial(_duels, games=1), under=other)


def _failure(reason: str, transcript: str = "") -> InputError:
    """With the fields of the error for a program that cannot start."""
    return InputError(reason, reason=reason, transcript=transcript)


def _play(agents: list[Agent], games: int, **terms: Any) -> list[list[int]]:
    """The first agent's shots in each game, in matches of two. It must forfeit none."""
    contest = Contest(agents[0].rules, ("",) * len(agents), (None,) * len(agents), games, match=2)
    shots: list[list[int]] = []
    for _, (attack, *_) in replace(contest, **terms).play(agents, 0, games):
        for forfeit in attack.forfeits.values():
            raise _failure(*forfeit)
        shots += attack.cells.tolist()
    return shots


def _named(bot: Agent) -> None:
    if isinstance(bot, ProgramBot) and bot.name.startswith("exec:") and not bot.program.greeting:
        raise _failure("gave no name", "> hello 1\n< ok")


def _duels(bot: Agent, games: int = 4) -> None:
    _play([bot, make_agent("density", bot.rules)], games)


class _Seer(Agent):
    """Knows the fleet and starts, so that even the best bot loses."""

    def __init__(self, fleet: Fleet) -> None:
        super().__init__(fleet.rules)
        self._ships = np.isin(np.arange(fleet.rules.cells), np.concatenate(fleet.ships)).astype(float)

    def scores(self, batch: Batch) -> Array:
        return np.tile(self._ships, (len(batch), 1))


def _loses_unshown(bot: Agent) -> None:
    fleet = place(bot.rules, seed=0)
    fleets = None, FleetSource.of(bot.rules, None, [fleet])
    _play([bot, _Seer(fleet)], 2, fleets=fleets, first="b", reveal=False)


def _repeats(bot: Agent) -> None:
    for shot, cells in enumerate(zip(*_play([bot], 1), *_play([bot], 1), strict=True), 1):
        if cells[0] != cells[1]:
            names = " and then ".join(map(bot.rules.cell_name, cells))
            raise _failure(f"played differently from the same seed: shot {shot} was {names}")


def _talk(talk: Callable[[BotProcess, float], None], bot: ProgramBot) -> None:
    assert bot.program.process
    try:
        talk(bot.program.process, bot.program.move_time)
    except Fault as fault:
        raise _failure(*bot.program.give_up(fault)) from None


def _quits(process: BotProcess, seconds: float) -> None:
    process.ask("quit", seconds)
    if process.exit_code(seconds) is None:
        raise Fault(f"did not exit within {seconds:g} s of `quit`")


def _exits(process: BotProcess, seconds: float) -> None:
    process.hang_up()
    if process.exit_code(seconds) is None:
        raise Fault(f"did not exit within {seconds:g} s of the end of its input")


def _refuses(process: BotProcess, seconds: float) -> None:
    if process.exchange("ahoy", seconds).startswith("ok"):
        raise Fault("accepted the unknown command `ahoy`")
