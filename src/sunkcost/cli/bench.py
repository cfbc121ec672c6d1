from sunkcost.cli import options as o
from sunkcost.cli.output import progress_bar
from sunkcost.cli.results import check_outputs, show_result
from sunkcost.game.rules import Rules


@o.with_rules
def bench(
    rules: Rules,
    agents: o.Agents,
    games: o.Games = 1000,
    seed: o.Seed = 0,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    placer: o.PlacerSpec = None,
    fleets: o.Fleets = None,
    match: o.Match = 1,
    move_time: o.MoveTime = None,
    store: o.Store = None,
    out: o.Csv = None,
    plot: o.Plot = None,
    json: o.Json = False,
) -> None:
    """Measure how many shots agents need to sink the same fleets."""
    from sunkcost import plots
    from sunkcost.arena.bench import bench as run

    check_outputs(store, out, plot)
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
            move_time=move_time,
            store=store,
            workers=o.pool(workers, cluster),
            progress=progress,
        )
    if out:
        result.write_csv(out)
    if plot:
        result.plot(plot)
    show_result(result, json)
