"""Checking a bot before it is entered: a few games, the edges of the protocol, and advice on each failure."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunkcost.agents.base import Agent, Forfeit
from sunkcost.agents.registry import AgentSpec, agent_label, make_agent, unlabelled
from sunkcost.arena.contest import Contest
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
_UNSHOWN = "loses without being shown the fleet"
_UNSHOWN_ADVICE = "Under --no-reveal, `gameover loss` comes alone, and a class's `gameover` gets None."


class Check(NamedTuple):
    name: str
    status: str
    """`pass`, `fail`, `warn` (it can be entered all the same) or `skip` (it refused those rules)."""
    reason: str = ""
    advice: str = ""
    transcript: str = ""


@dataclass(frozen=True)
class Conformance:
    bot: str
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return all(check.status != "fail" for check in self.checks)

    def to_json(self) -> dict[str, Any]:
        return {"bot": self.bot, "passed": self.passed, "checks": [check._asdict() for check in self.checks]}


_Trial = Callable[[Any], Forfeit | None]
"""Given the bot as an Agent, which for an `exec:` spec is a ProgramBot."""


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
    def check(name: str, trial: _Trial, failure: str = "fail", under: Rules = rules) -> Check:
        """Each check gets a new bot, so that one failure does not cause the next."""
        try:
            found = trial(make_agent(spec, under, move_time))
        except InputError as error:
            if error.code != "not-started":
                raise
            found = Forfeit(str(error.fields["reason"]), str(error.fields["transcript"]))
        if found is None:
            return Check(name, "pass")
        if under != rules and found.reason.startswith("refused `rules`"):
            return Check(name, "skip", found.reason)
        advice = next((text for start, text in _ADVICE.items() if found.reason.startswith(start)), "")
        advice = _UNSHOWN_ADVICE if name == _UNSHOWN else advice
        return Check(name, failure, found.reason, advice, found.transcript)

    program = isinstance(spec, str) and unlabelled(spec).startswith("exec:")
    yield (start := check("starts and accepts the rules", _named if program else lambda _: None))
    if start.status == "fail":
        return
    games = [check("plays alone", _solo), check("plays duels", _duels)]
    yield from games
    if program:
        yield check("quits", _talking(_quits))
        yield check("exits when its input ends", _talking(_exits), "warn")
        yield check("refuses an unknown command", _talking(_refuses), "warn")
    if all(game.status == "pass" for game in games):
        yield check("repeats a game from its seed", _repeats, "warn")
        yield check(_UNSHOWN, _loses_unshown, "warn")
        for other in PRESETS.values():
            if other != rules:
                yield check(f"plays {describe(other)}", lambda agent: _duels(agent, 1), "warn", other)


def _play(
    agents: list[Agent], games: int, match: int, **terms: Any
) -> tuple[Forfeit | None, list[list[int]]]:
    """The first agent's first forfeit, and its shots in each game until then."""
    contest = Contest(agents[0].rules, ("",) * len(agents), (None,) * len(agents), games, 0, match, "a")
    shots: list[list[int]] = []
    for _, (attack, *_) in replace(contest, **terms).play(agents, 0, games):
        if attack.forfeits:
            return next(iter(attack.forfeits.values())), shots
        shots += attack.cells.tolist()
    return None, shots


def _named(bot: ProgramBot) -> Forfeit | None:
    return None if bot.program.greeting else Forfeit("gave no name", "> hello 1\n< ok")


def _solo(agent: Agent) -> Forfeit | None:
    return _play([agent], games=4, match=2)[0]


def _duels(agent: Agent, games: int = 4) -> Forfeit | None:
    return _play([agent, make_agent("density", agent.rules)], games, match=2)[0]


class _Seer(Agent):
    """Knows the fleet and starts, so that even the best bot loses."""

    def __init__(self, fleet: Fleet) -> None:
        super().__init__(fleet.rules)
        self._ships = np.isin(np.arange(fleet.rules.cells), np.concatenate(fleet.ships)).astype(float)

    def scores(self, batch: Batch) -> Array:
        return np.tile(self._ships, (len(batch), 1))


def _loses_unshown(agent: Agent) -> Forfeit | None:
    fleet = place(agent.rules, seed=0)
    fleets = None, FleetSource.of(agent.rules, None, [fleet])
    return _play([agent, _Seer(fleet)], 2, 2, fleets=fleets, first="b", reveal=False)[0]


def _repeats(agent: Agent) -> Forfeit | None:
    (fault, first), (later, second) = _play([agent], 1, 1), _play([agent], 1, 1)
    if fault or later or first == second:
        return fault or later
    shot = int(np.argmax(np.not_equal(first, second)))
    cells = " and then ".join(agent.rules.cell_name(game[0][shot]) for game in (first, second))
    return Forfeit(f"played differently from the same seed: shot {shot + 1} was {cells}", "")


def _talking(talk: Callable[[BotProcess, float], None]) -> _Trial:
    def trial(bot: ProgramBot) -> Forfeit | None:
        assert bot.program.process
        try:
            talk(bot.program.process, bot.program.move_time)
        except Fault as fault:
            return Forfeit(*bot.program.give_up(fault))
        return None

    return trial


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
