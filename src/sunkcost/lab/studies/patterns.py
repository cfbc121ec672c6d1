"""Hunt patterns, the advice to finish a hit ship at once in Salvo, and the warning about edges."""

from itertools import combinations

from sunkcost import plots, stats
from sunkcost.agents.salvo import DEFAULT_POLICY, POLICIES
from sunkcost.arena.bench import bench
from sunkcost.arena.duel import duel
from sunkcost.lab.studies.report import Comparison, Report
from sunkcost.solvers.patterns import pattern

GAMES = 20_000
PUBLISHED_SHOTS = "B2 B4 C3 D2 D4 A3 C1 C5 E3 A1 A5 E1 E5"
_SIDE_SHARE = 10
"""The default policy meets top-N in the full number of games. Other rows take this many times fewer."""


def run(report: Report) -> None:
    fewer = max(2, report.games // _SIDE_SHARE)
    _patterns(report)
    _salvo(report, fewer)
    _edges(report, fewer)


def _patterns(report: Report) -> None:
    greedy, smallest = pattern("5x5", 2), pattern("5x5", 2, optimal=True)
    large, large_smallest = pattern("10x10", 2), pattern("10x10", 2, optimal=True)
    counts, after = greedy.to_json()["counts"], pattern("5x5", 2, "C3").to_json()["counts"]
    report.results["patterns"] = [each.to_json() for each in (greedy, smallest, large, large_smallest)]
    report.section("Hunt patterns for a two-cell ship")
    spots = ", ".join(str(counts[cell]) for cell in ("A1", "A2", "B2"))
    neighbours = ", ".join(str(after[cell]) for cell in ("B3", "C2", "C4", "D3"))
    colours = "The greedy rule starts on B2, whose colour has 13 cells. The other colour has 12."
    report.compare(
        Comparison("Placements on 5x5", "40", str(len(greedy.placements))),
        Comparison("Over a corner, an edge cell and an inner cell", "2, 3, 4", spots),
        Comparison("Over each neighbour of a miss on C3", "3, 3, 3, 3", neighbours),
        Comparison("Greedy shots on 5x5", PUBLISHED_SHOTS, " ".join(greedy.shots)),
        Comparison("Fewest shots on 5x5", "13", smallest.verdict, colours),
        Comparison("Greedy shots on 10x10", "50", str(len(large.shots))),
        Comparison("Fewest shots on 10x10", "50", large_smallest.verdict),
    )
    for name, each in {"patterns": greedy, "smallest": smallest, "smallest-10x10": large_smallest}.items():
        each.plot(report.picture(name, f"The order of the shots on {each.rules.size_name}"))


def _salvo(report: Report, fewer: int) -> None:
    rivals = [pair for pair in combinations(POLICIES, 2) if pair != (DEFAULT_POLICY, "top")]
    plan = [((DEFAULT_POLICY, "top"), report.games), *((pair, fewer) for pair in rivals)]
    duels = {}
    for i, ((a, b), games) in enumerate(plan):
        store = report.store(f"unfinished-{a}-{b}-{games}-{report.seed}.db")
        specs = f"salvo:policy={a}", f"salvo:policy={b}"
        duels[a, b] = duel(*specs, rules="salvo", games=games, store=store, **report.part(i, len(plan)))
    report.results["salvo"] = [each.to_json() for each in duels.values()]
    wins = {pair: each.a.win_rate for pair, each in duels.items()}
    report.section(
        "Salvo: finish a hit ship, or find more?",
        "The study advises finishing a hit ship at once, and does not test it. `finish` does so, `find` "
        "hunts until every ship is hit, `balanced` weighs the two, and `top` fires at the likeliest cells. "
        "All four work from the same odds. Preset salvo, uniform fleets; the first move alternates.",
    )
    report.compare(*(_compare(a, b, games, wins[a, b]) for (a, b), games in plan))
    with report.chart("salvo", "Duels won by the first named, with the 95% interval") as axes:
        plots.draw_estimates(axes, {f"{a} against {b}": each for (a, b), each in wins.items()}, ".1%")
        axes.axvline(0.5, color="0.8", zorder=0)


def _compare(a: str, b: str, games: int, wins: stats.Estimate) -> Comparison:
    winner, loser = (a, b) if wins.value > 0.5 else (b, a)
    as_advised = {winner: ", as advised", loser: ", against the advice"}.get("finish", "")
    verdict = f"{winner} is better{as_advised}." if wins.side(0.5) else "Not settled by these games."
    advice = "finishing is advised" if "finish" in (a, b) else ""
    return Comparison(f"{a} against {b}: wins in {games:,} duels", advice, wins, verdict, ".2%")


def _edges(report: Report, games: int) -> None:
    uniform, edge = (
        bench("density", "parity", placer=placer, games=games, seed=report.seed, workers=report.workers)
        for placer in ("uniform", "edge")
    )
    report.results["edges"] = [uniform.to_json(), edge.to_json()]
    report.section(
        "Shooting the edges last",
        "The study warns that an opponent who notices will hide on the edges. `density` counts placements "
        "as the study does, and so comes to the edges late; `parity` hunts everywhere alike. "
        f"Shots to sink a classic fleet, {uniform.games:,} games each:",
    )
    rows = [(u.agent, f"{u.mean}", f"{e.mean}") for u, e in zip(uniform.agents, edge.agents, strict=True)]
    report.table(("Shooter", "Uniform fleets", "Edge-loving fleets"), rows)
