"""Serving an agent over the bot protocol. It gets the calls that a contest makes, and plays alike."""

import sys
from contextlib import redirect_stdout
from functools import lru_cache
from typing import BinaryIO

from sunkcost.agents.base import Agent
from sunkcost.agents.registry import AgentSpec, agent_label, make_agent
from sunkcost.agents.seat import Seat
from sunkcost.arena.contest import Contest
from sunkcost.bots.protocol import Server
from sunkcost.errors import InputError
from sunkcost.game import PRESETS, Rules
from sunkcost.inference.effort import sampled
from sunkcost.inference.odds import odds
from sunkcost.inference.possible import check_fits


def engine(agent: AgentSpec, commands: BinaryIO | None = None, answers: BinaryIO | None = None) -> None:
    """Answer commands until `quit` or their end. The streams default to stdin and stdout."""
    commands, answers = commands or sys.stdin.buffer, answers or sys.stdout.buffer
    with redirect_stdout(sys.stderr):
        _check_spec(agent)
        served(agent).serve(commands, answers)


def served(spec: AgentSpec) -> Server:
    @lru_cache(maxsize=1)
    def ready(rules: Rules) -> Agent:
        check_fits(rules)
        agent = make_agent(spec, rules)
        # Kernels are compiled or loaded now, under the long time limit of `rules`, and not during a move.
        pair = [make_agent("random", rules) if agent.is_bot else agent, make_agent("random", rules)]
        for _, attacks in Contest(rules, ("", ""), (None, None), 2, match=2).play(pair, 0, 2):
            odds(attacks[0].batch, effort=sampled(1))
            attacks[0].batch.announce(0, [])
        return agent

    return Server(f"sunkcost {agent_label(spec)}", lambda rules: Seat(ready(rules)))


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
