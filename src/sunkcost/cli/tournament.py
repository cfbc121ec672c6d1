import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from sunkcost.cli import options as o
from sunkcost.cli.output import progress_bar
from sunkcost.cli.results import check_outputs, show_result
from sunkcost.errors import InputError
from sunkcost.game.rules import Rules


@o.with_rules
def tournament(
    rules: Rules,
    agents: o.Agents,
    games: Annotated[int, Option(help="Duels for each pair, and solo games for each agent.")] = 200,
    seed: o.Seed = 0,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    placer: o.PlacerSpec = None,
    fleets: o.Fleets = None,
    match: o.Match = 1,
    move_time: o.MoveTime = None,
    store: o.Store = None,
    report: Annotated[Path, Option(help="Where to write the HTML report.")] = Path("tournament.html"),
    out: o.Csv = None,
    json: o.Json = False,
) -> None:
    """Play a round robin, rate the agents, and show where each loses shots."""
    from sunkcost.arena.tournament import tournament as run

    if out and out.suffix.lower() == ".html":
        raise InputError("--out writes CSV: name the HTML file with --report")
    check_outputs(store, report, out)
    with progress_bar("Playing") as progress:
        result = run(
            *agents,
            rules=rules,
            games=games,
            seed=seed,
            placer=placer,
            fleets=fleets,
            match=match,
            move_time=move_time,
            store=store,
            workers=o.pool(workers, cluster),
            progress=progress,
        )
    if out:
        result.write_csv(out)
    result.write_report(report)
    show_result(result, json)
    print(f"\nThe report is in {report}", file=sys.stderr)
