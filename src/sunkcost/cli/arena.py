"""The commands of a bot's author: playing many games, looking at them again, and the bot protocol."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import oslex
from typer import Argument, Exit, Option, Typer

import sunkcost
from sunkcost.cli import options as o
from sunkcost.cli import output
from sunkcost.cli.output import answer, progress_bar, show_json, table, then_writing
from sunkcost.errors import InputError
from sunkcost.game import Position, Rules
from sunkcost.support import specs
from sunkcost.support.files import check_writable, read_text
from sunkcost.support.overwrites import real

if TYPE_CHECKING:
    from sunkcost.arena.results import Result

_First = Annotated[str, Option(help="Who starts a duel: a, b or alternate.")]
_Summary = Annotated[Path | None, Option(help="Also write a CSV file with a row for each entrant.")]


@o.with_rules
@o.with_play
def bench(
    rules: Rules,
    play: o.Play,
    agents: o.Agents,
    games: o.Games = 1000,
    fleets: o.Fleets = None,
    adjusted: Annotated[bool, Option("--adjusted", help="Also give the means with luck taken out.")] = False,
    out: o.Csv = None,
    summary: _Summary = None,
    plot: o.Plot = None,
    json: o.Json = False,
) -> None:
    """Measure how many shots agents need to sink the same fleets."""
    run = partial(sunkcost.bench, *agents, rules=rules, games=games, fleets=fleets, adjusted=adjusted, **play)
    _play(run, json, play["store"], write_csv=out, write_summary=summary, plot=plot)


@o.with_rules
@o.with_play
def duel(
    rules: Rules,
    play: o.Play,
    a: Annotated[str, Argument(help="One agent.")],
    b: Annotated[str, Argument(help="The other.")],
    games: o.Games = 1000,
    first: _First = "alternate",
    no_reveal: o.NoReveal = False,
    out: o.Csv = None,
    json: o.Json = False,
) -> None:
    """Play two agents against each other."""
    run = partial(sunkcost.duel, a, b, rules=rules, games=games, first=first, reveal=not no_reveal, **play)
    _play(run, json, play["store"], write_csv=out)


@o.with_rules
@o.with_play
def tournament(
    rules: Rules,
    play: o.Play,
    agents: o.Agents,
    games: Annotated[int, Option(help="Duels for each pair, and solo games for each agent.")] = 200,
    fleets: o.Fleets = None,
    report: Annotated[Path, Option(help="Where to write the HTML report.")] = Path("tournament.html"),
    out: o.Csv = None,
    summary: _Summary = None,
    json: o.Json = False,
) -> None:
    """Play a round robin, rate the agents, and show where each loses shots."""
    if out and out.suffix.lower() == ".html":
        raise InputError("--out writes CSV: name the HTML file with --report")
    run = partial(sunkcost.tournament, *agents, rules=rules, games=games, fleets=fleets, **play)
    _play(run, json, play["store"], write_csv=out, write_summary=summary, write_report=report)


@o.with_rules
def replay(
    rules: Rules,
    agents: Annotated[list[str] | None, Argument(help="One agent of a bench, or both of a duel.")] = None,
    game: Annotated[int, Option(help="Which game of that run, counted from 0.")] = 0,
    seed: o.Seed = 0,
    placer: o.PlacerSpec = None,
    fleets: o.Fleets = None,
    match: o.Match = 1,
    first: _First = "alternate",
    no_reveal: o.NoReveal = False,
    file: Annotated[str | None, Option(help="Replay a typed position instead, or stdin with -.")] = None,
    signs: o.Signs = None,
    store: Annotated[Path | None, Option(help="Read the game from this stored run instead.")] = None,
    every: Annotated[int, Option(help="Turns between boards; 0 for only the first and last.")] = 1,
    json: o.Json = False,
) -> None:
    """Show any game of a bench or a duel as text boards, given that run's settings or its file."""
    from sunkcost.arena.replay import Replay

    names = agents or []
    if store is not None and file is not None:
        raise InputError("give --store or --file, not both")
    if store is not None:
        found = sunkcost.StoredRun(store).replay(*names, game=game)
    elif file is None:
        run = partial(sunkcost.replay, *names, rules=rules, seed=seed, placer=o.mixed(placer), fleets=fleets)
        found = run(game=game, match=match, first=first, reveal=not no_reveal)
    elif names:
        raise InputError("give agents or --file, not both")
    else:
        found = Replay.of_position(Position.parse(read_text(file), rules, signs=signs))
    answer(json, found.to_json(), found.text(every))


runs = Typer(no_args_is_help=True, help="Show, resume or export a run that --store kept.")

_File = Annotated[Path, Argument(help="The file that --store wrote.")]


@runs.command()
def show(file: _File, json: o.Json = False) -> None:
    """Show a run's settings and progress, and its result once it is complete."""
    run = sunkcost.StoredRun(file)
    if json:
        show_json(run.to_json())
        return
    versions = ", ".join(f"{name} {version}" for name, version in run.versions.items())
    output.show(f"A {run.command} of {', '.join(run.agents)}, with {versions}")
    output.show(f"{run.stored:,} of {run.games:,} games are stored.", "")
    if run.result:
        _show(run.result)
    else:
        output.show(run.title)
        print(f"To play the rest: {oslex.join(['sunkcost', 'runs', 'resume', str(file)])}")


@runs.command()
@o.with_pool
def resume(
    file: _File,
    workers: o.Pool,
    trust: Annotated[bool, Option("--trust", help="Allow the bots that the file names to run.")] = False,
    json: o.Json = False,
) -> None:
    """Play the games that a run lacks, and show its result."""
    _play(partial(sunkcost.StoredRun(file).resume, trust=trust, workers=workers), json)


@runs.command()
def export(
    file: _File, to: Annotated[Path, Argument(help="A .csv file, or .html for a tournament.")]
) -> None:
    """Write the games so far as CSV, or a tournament's report."""
    from sunkcost.arena.tournament import Tournament

    run = sunkcost.StoredRun(file)
    if to.suffix.lower() != ".html":
        run.write_csv(to)
    elif isinstance(run.result, Tournament):
        run.result.write_report(to)
    else:
        raise InputError("only a complete tournament has an HTML report")


def agents(json: o.Json = False) -> None:
    """List the agents and placers, with their options."""
    from sunkcost.agents.registry import AGENTS
    from sunkcost.opponents.placers.registry import PLACERS

    lists, tables = {}, []
    for what, registry in {"agent": AGENTS, "placer": PLACERS}.items():
        lists[f"{what}s"] = entries = specs.catalogue(what, registry)
        rows = [
            (each[what], each["description"], " ".join(f"{k}={v}" for k, v in each["options"].items()))
            for each in entries
        ]
        tables.append(table((what, "", "options"), rows, text_columns=3))
    answer(json, lists, tables[0], "", tables[1])


def engine(agent: Annotated[str, Argument(help="An agent, or path/bot.py:Class.")]) -> None:
    """Serve an agent over the bot protocol, on stdin and stdout."""
    sunkcost.engine(agent)


@o.with_rules
def check_bot(
    rules: Rules,
    bot: Annotated[str, Argument(help='A command, such as "exec:node bot.js", or path/bot.py:Class.')],
    move_time: o.MoveTime = None,
    json: o.Json = False,
) -> None:
    """Test that a bot keeps to the protocol, and explain each failure. Exits 1 if it does not."""
    found = sunkcost.check_bot(bot, rules=rules, move_time=move_time)
    answer(json, found.to_json(), found.text())
    raise Exit(0 if found.passed else 1)


def _play(run: Callable[..., "Result"], json: bool, store: Path | None = None, **files: Path | None) -> None:
    """Show the result of `run`. Each of the `files` goes by the result's method that writes it."""
    # Files that cannot be written, or that would replace each other, are refused before a long run.
    given = [path for path in (store, *files.values()) if path]
    for path in given:
        if sum(real(other) == real(path) for other in given) > 1:
            raise InputError(f"{path} is named for two different outputs")
        check_writable(path, updates=path is store)
    with progress_bar("Playing") as progress:
        result = run(progress=progress)
    with then_writing(*((path, getattr(result, method)) for method, path in files.items())):
        if json:
            show_json(result.to_json())
        else:
            _show(result)
    if "write_report" in files:
        print(f"\nThe report is in {files['write_report']}", file=sys.stderr)
    if result.failed:
        raise Exit(1)


def _show(result: "Result") -> None:
    from sunkcost.arena.results import tail

    output.show(f"{result.HEADING}: {result.title}")
    for each in result.paragraphs():
        output.show("", each if isinstance(each, str) else table(*each))
    if result.problems:
        output.show("", f"Forfeits, each scored as a loss and {result.rules.cells} wasted shots:")
        output.show(*(f"  {agent}: {problem}" for agent, problem in result.problems.items()))
    if result.faults and (end := tail(result.faults[0]["transcript"])):
        print(f"\nThe end of the first transcript (--json and --store keep more):\n{end}", file=sys.stderr)
