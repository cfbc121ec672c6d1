from typing import Annotated

from typer import Argument, Option

from sunkcost.cli.options import Games, Json, Match, PlacerSpec, Seed, Workers, with_rules
from sunkcost.cli.output import progress_bar, show, show_json, table
from sunkcost.game.rules import Rules


@with_rules
def duel(
    rules: Rules,
    a: Annotated[str, Argument(help="One agent.")],
    b: Annotated[str, Argument(help="The other.")],
    games: Games = 1000,
    seed: Seed = 0,
    workers: Workers = None,
    first: Annotated[str, Option(help="Who starts: a, b or alternate.")] = "alternate",
    match: Match = 1,
    placer: PlacerSpec = None,
    json: Json = False,
) -> None:
    """Play two agents against each other."""
    from sunkcost.arena.duel import duel as run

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
            workers=workers,
            progress=progress,
        )
    if json:
        show_json(result.to_json())
        return
    rows = [
        (side.agent, f"{side.win_rate:.2%}", f"{side.mean_shots_in_wins}") for side in (result.a, result.b)
    ]
    show(
        f"Duels: {result.title}", "", table(("agent", "wins (95% interval)", "shots in won duels"), rows), ""
    )
    show(f"Turns of both players: {result.mean_turns}")
