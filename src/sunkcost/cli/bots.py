"""Commands for a bot's author: `agents`, `engine` and `check-bot`."""

from textwrap import indent
from typing import Annotated

from typer import Argument, Exit

import sunkcost
from sunkcost.cli import options as o
from sunkcost.cli.options import Json
from sunkcost.cli.output import show, show_json, table
from sunkcost.game import Rules
from sunkcost.support import specs


def agents(json: Json = False) -> None:
    """List the agents and placers, with their options."""
    from sunkcost.agents.registry import AGENTS
    from sunkcost.opponents.placers.registry import PLACERS

    lists = {"agent": specs.catalogue("agent", AGENTS), "placer": specs.catalogue("placer", PLACERS)}
    if json:
        show_json({f"{what}s": entries for what, entries in lists.items()})
        return
    for what, entries in lists.items():
        rows = [
            (each[what], each["description"], " ".join(f"{k}={v}" for k, v in each["options"].items()))
            for each in entries
        ]
        show(table((what, "", "options"), rows, text_columns=3), "")


def engine(agent: Annotated[str, Argument(help="An agent, or path/bot.py:Class.")]) -> None:
    """Serve an agent over the bot protocol, on stdin and stdout."""
    sunkcost.engine(agent)


_TRANSCRIPT_TAIL = 16


@o.with_rules
def check_bot(
    rules: Rules,
    bot: Annotated[str, Argument(help='A command, such as "exec:node bot.js", or path/bot.py:Class.')],
    move_time: o.MoveTime = None,
    json: o.Json = False,
) -> None:
    """Test that a bot keeps to the protocol, and explain each failure. Exits 1 if it does not."""
    found = sunkcost.check_bot(bot, rules=rules, move_time=move_time)
    if json:
        show_json(found.to_json())
    else:
        for check in found.checks:
            print(f"{check.status:<5} {check.name}" + (f": it {check.reason}" if check.reason else ""))
            if check.advice:
                print(indent(check.advice, " " * 6))
            if check.status == "fail":
                print(indent("\n".join(check.transcript.splitlines()[-_TRANSCRIPT_TAIL:]), " " * 8))
        print(f"\n{found.bot} {'conforms' if found.passed else 'does not conform'}.")
    raise Exit(0 if found.passed else 1)
