"""The commands of a bot's author: playing many games, looking at them again, and the bot protocol."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import oslex
from typer import Argument, Exit, Option, Typer

import sunkcost
from sunkcost.cli import options as o
from sunkcost.cli import output
from sunkcost.cli.output import progress_bar, show_json, then_writing
from sunkcost.cli.results import show_conformance, show_result
from sunkcost.errors import InputError
from sunkcost.game import Position, Rules
from sunkcost.support import specs
from sunkcost.support.files import check_writable, read_text
from sunkcost.support.overwrites import real

if TYPE_CHECKING:
    from sunkcost.arena.results import Result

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
    _check_outputs(play["store"], out, summary, plot)
    with progress_bar("Playing") as progress:
        result = sunkcost.bench(
            *agents, rules=rules, games=games, fleets=fleets, adjusted=adjusted, progress=progress, **play
        )
    _conclude(result, json, (out, result.write_csv), (summary, result.write_summary), (plot, result.plot))


@o.with_rules
@o.with_play
def duel(
    rules: Rules,
    play: o.Play,
    a: Annotated[str, Argument(help="One agent.")],
    b: Annotated[str, Argument(help="The other.")],
    games: o.Games = 1000,
    first: Annotated[str, Option(help="Who starts: a, b or alternate.")] = "alternate",
    no_reveal: o.NoReveal = False,
    out: o.Csv = None,
    json: o.Json = False,
) -> None:
    """Play two agents against each other."""
    _check_outputs(play["store"], out)
    with progress_bar("Playing") as progress:
        result = sunkcost.duel(
            a, b, rules=rules, games=games, first=first, reveal=not no_reveal, progress=progress, **play
        )
    _conclude(result, json, (out, result.write_csv))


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
    _check_outputs(play["store"], report, out, summary)
    with progress_bar("Playing") as progress:
        result = sunkcost.tournament(
            *agents, rules=rules, games=games, fleets=fleets, progress=progress, **play
        )

    def write_report(path: Path) -> None:
        result.write_report(path)
        print(f"\nThe report is in {path}", file=sys.stderr)

    _conclude(result, json, (out, result.write_csv), (summary, result.write_summary), (report, write_report))


@o.with_rules
def replay(
    rules: Rules,
    agents: Annotated[list[str] | None, Argument(help="One agent of a bench, or both of a duel.")] = None,
    game: Annotated[int, Option(help="Which game of that run, counted from 0.")] = 0,
    seed: o.Seed = 0,
    placer: o.PlacerSpec = None,
    fleets: o.Fleets = None,
    match: o.Match = 1,
    first: Annotated[str, Option(help="Who starts a duel: a, b or alternate.")] = "alternate",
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
        found = sunkcost.replay(
            *names,
            game=game,
            rules=rules,
            seed=seed,
            placer=o.mixed(placer),
            fleets=fleets,
            match=match,
            first=first,
            reveal=not no_reveal,
        )
    elif names:
        raise InputError("give agents or --file, not both")
    else:
        found = Replay.of_position(Position.parse(read_text(file), rules, signs=signs))
    if json:
        show_json(found.to_json())
    else:
        print(found.text(every))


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
        show_result(run.result, json)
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
    with progress_bar("Playing") as progress:
        result = sunkcost.StoredRun(file).resume(trust=trust, workers=workers, progress=progress)
    _conclude(result, json)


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

    lists = {"agent": specs.catalogue("agent", AGENTS), "placer": specs.catalogue("placer", PLACERS)}
    if json:
        show_json({f"{what}s": entries for what, entries in lists.items()})
        return
    for what, entries in lists.items():
        rows = [
            (each[what], each["description"], " ".join(f"{k}={v}" for k, v in each["options"].items()))
            for each in entries
        ]
        output.show(output.table((what, "", "options"), rows, text_columns=3), "")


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
    show_conformance(found, json)
    raise Exit(0 if found.passed else 1)


def _conclude(result: "Result", json: bool, *exports: tuple[Path | None, Callable[[Path], None]]) -> None:
    with then_writing(*exports):
        show_result(result, json)
    if result.failed:
        raise Exit(1)


def _check_outputs(store: Path | None, *exports: Path | None) -> None:
    """Refuse, before a long run, files that cannot be written or that would replace each other."""
    given = [path for path in (store, *exports) if path]
    for path in given:
        if sum(real(other) == real(path) for other in given) > 1:
            raise InputError(f"{path} is named for two different outputs")
        check_writable(path, updates=path is store)
