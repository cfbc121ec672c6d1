from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sunkcost.cli.options import Fleets, Games, Json, Match, PlacerSpec, Plot, Seed, Workers, with_rules
from sunkcost.cli.output import progress_bar, show, show_json, table
from sunkcost.files import check_writable
from sunkcost.game.rules import Rules


@with_rules
def bench(
    rules: Rules,
    agents: Annotated[list[str], Argument(help="Agents, such as density or montecarlo:samples=500.")],
    games: Games = 1000,
    seed: Seed = 0,
    workers: Workers = None,
    placer: PlacerSpec = None,
    fleets: Fleets = None,
    match: Match = 1,
    out: Annotated[Path | None, Option(help="Also write every game to this CSV file.")] = None,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Measure how many shots agents need to sink the same fleets."""
    from sunkcost import plots
    from sunkcost.arena.bench import bench as run

    if out:
        check_writable(out)
    if plot:
        plots.check_path(plot)
    with progress_bar("Playing") as progress:
        result = run(
            *agents,
            rules=rules,
            games=games,
            seed=seed,
            placer=placer,
            fleets=fleets,
            match=match,
            workers=workers,
            progress=progress,
        )
    if out:
        result.write_csv(out)
    if plot:
        result.plot(plot)
    if json:
        show_json(result.to_json())
        return
    first, *others = result.agents
    rows = [
        (
            s.agent,
            f"{s.mean}",
            *(f"{s.percentiles[p]:g}" for p in (50, 5, 25, 75, 95)),
            f"{s.games_per_second:,.0f}",
        )
        for s in result.agents
    ]
    header = ("agent", "mean (95% interval)", "median", "5%", "25%", "75%", "95%", "games/s/core")
    show(f"Shots to sink a fleet: {result.title}", "", table(header, rows))
    if rules.turns != "single":
        show("", table(("agent", "mean turns"), [(s.agent, f"{s.mean_turns}") for s in result.agents]))
    if others:
        differences = [(f"{s.agent} - {first.agent}", f"{s.minus(first):+.2f}") for s in others]
        show("", table(("paired difference", "shots (95% interval)"), differences))
