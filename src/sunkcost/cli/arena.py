"""Commands that play many games: `bench`, `duel`, `tournament`, `replay` and `runs`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import sunkcost
from sunkcost.cli import options as o
from sunkcost.cli import output
from sunkcost.cli.options import Fleets, Json, Match, NoReveal, PlacerSpec, Seed, Signs, mixed, with_rules
from sunkcost.cli.output import progress_bar, show_json, then_writing
from sunkcost.cli.results import check_outputs, show_result
from sunkcost.errors import InputError
from sunkcost.game import Position, Rules
from sunkcost.support.files import read_text
from sunkcost.support.overwrites import real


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
    plot: o.Plot = None,
    json: o.Json = False,
) -> None:
    """Measure how many shots agents need to sink the same fleets."""
    from sunkcost import plots

    check_outputs(play["store"], out, plot)
    if plot:
        plots.check_path(plot)
    with progress_bar("Playing") as progress:
        result = sunkcost.bench(
            *agents, rules=rules, games=games, fleets=fleets, adjusted=adjusted, progress=progress, **play
        )
    with then_writing((out, result.write_csv), (plot, result.plot)):
        show_result(result, json)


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
    check_outputs(play["store"], out)
    with progress_bar("Playing") as progress:
        result = sunkcost.duel(
            a, b, rules=rules, games=games, first=first, reveal=not no_reveal, progress=progress, **play
        )
    with then_writing((out, result.write_csv)):
        show_result(result, json)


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
    json: o.Json = False,
) -> None:
    """Play a round robin, rate the agents, and show where each loses shots."""
    if out and out.suffix.lower() == ".html":
        raise InputError("--out writes CSV: name the HTML file with --report")
    check_outputs(play["store"], report, out)
    with progress_bar("Playing") as progress:
        result = sunkcost.tournament(
            *agents, rules=rules, games=games, fleets=fleets, progress=progress, **play
        )
    with then_writing((out, result.write_csv), (report, result.write_report)):
        show_result(result, json)
    print(f"\nThe report is in {report}", file=sys.stderr)


@with_rules
def replay(
    rules: Rules,
    agents: Annotated[list[str] | None, Argument(help="One agent of a bench, or both of a duel.")] = None,
    game: Annotated[int, Option(help="Which game of that run, counted from 0.")] = 0,
    seed: Seed = 0,
    placer: PlacerSpec = None,
    fleets: Fleets = None,
    match: Match = 1,
    first: Annotated[str, Option(help="Who starts a duel: a, b or alternate.")] = "alternate",
    no_reveal: NoReveal = False,
    file: Annotated[str | None, Option(help="Replay a typed position instead, or stdin with -.")] = None,
    signs: Signs = None,
    store: Annotated[Path | None, Option(help="Read the game from this stored run instead.")] = None,
    every: Annotated[int, Option(help="Turns between boards; 0 for only the first and last.")] = 1,
    json: Json = False,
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
            placer=mixed(placer),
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
        output.show_json(run.to_json())
        return
    versions = ", ".join(f"{name} {version}" for name, version in run.versions.items())
    output.show(f"A {run.command} of {', '.join(run.agents)}, with {versions}")
    output.show(f"{run.stored:,} of {run.games:,} games are stored.", "")
    if run.result:
        show_result(run.result, json)
    else:
        output.show(run.title, "`sunkcost runs resume` plays the rest.")


@runs.command()
@o.with_pool
def resume(
    file: _File,
    workers: o.Pool,
    trust: Annotated[bool, Option("--trust", help="Allow the bots that the file names to run.")] = False,
    json: o.Json = False,
) -> None:
    """Play the games that a run lacks, and show its result."""
    with output.progress_bar("Playing") as progress:
        result = sunkcost.StoredRun(file).resume(trust=trust, workers=workers, progress=progress)
    show_result(result, json)


@runs.command()
def export(
    file: _File, to: Annotated[Path, Argument(help="A .csv file, or .html for a tournament.")]
) -> None:
    """Write the games so far as CSV, or a tournament's report."""
    from sunkcost.arena.tournament import Tournament

    run = sunkcost.StoredRun(file)
    if real(to) == real(file):
        raise InputError(f"{to} is the run itself: export to another file")
    if to.suffix.lower() != ".html":
        run.write_csv(to)
    elif isinstance(run.result, Tournament):
        run.result.write_report(to)
    else:
        raise InputError("only a complete tournament has an HTML report")
