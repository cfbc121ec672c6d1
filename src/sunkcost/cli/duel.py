from typing import Annotated

from typer import Argument, Option

from sunkcost.cli import options as o
from sunkcost.cli.output import progress_bar
from sunkcost.cli.results import check_outputs, show_result
from sunkcost.game.rules import Rules


@o.with_rules
def duel(
    rules: Rules,
    a: Annotated[str, Argument(help="One agent.")],
    b: Annotated[str, Argument(help="The other.")],
    games: o.Games = 1000,
    seed: o.Seed = 0,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    first: Annotated[str, Option(help="Who starts: a, b or alternate.")] = "alternate",
    match: o.Match = 1,
    placer: o.PlacerSpec = None,
    move_time: o.MoveTime = None,
    store: o.Store = None,
    out: o.Csv = None,
    json: o.Json = False,
) -> None:
    """Play two agents against each other."""
    from sunkcost.arena.duel import duel as run

    check_outputs(store, out)
    with progress_bar("Playing") as progress:
        result = run(
            a,
            b,
            rules=rules,
            games=games,
            seed=seed,
            first=first,
            match=match,
            placer=placer,
            move_time=move_time,
            store=store,
            workers=o.pool(workers, cluster),
            progress=progress,
        )
    if out:
        result.write_csv(out)
    show_result(result, json)
