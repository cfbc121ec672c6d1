"""The ensemble: each source alone, equal, published and tuned weights, and each source left out."""

from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from sunkcost import plots, stats
from sunkcost.game import Rules
from sunkcost.heatmaps.weights import FIVE, FOUR, SHIPPED, SHIPPED_HUNT, Weights, equal
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.studies import ensemble_error
from sunkcost.lab.studies.report import Comparison, Report, code, each_of
from sunkcost.lab.tuning.ensemble import Tuning, plot_history
from sunkcost.lab.tuning.fitness import Duels, fitness, in_wins
from sunkcost.lab.tuning.panel import Entrant, Panel, blended, hiding_as, label

GAMES = 8000
RULES = Rules.load()
TUNED, EQUAL, PUBLISHED, HUNT = "tuned weights", "equal weights", "published weights", "ensemble-hunt"
_MEASURES = ("solo shots", "shots in won duels", "fitness")
_TITLES = ("Shots to sink a fleet", "Shots in won duels", "Fitness")
_FEWER = 10
"""The rows on which no claim rests play only the first fleets: one in so many."""
_PRUNED = 0.005
"""A share that rounds to 0%."""
_ROLE = "report"


class Row(NamedTuple):
    agent: str
    shots: Array
    """[placers, games]"""
    duels: dict[str, Duels]
    """By opponent."""

    @property
    def mean(self) -> stats.Estimate:
        return stats.count(self.shots.ravel(), RULES.cells)

    def costs(self) -> Array:
        """[measures, games], with less as better."""
        duels = list(self.duels.values())
        return np.array([self.shots.mean(axis=0), in_wins(duels), -fitness(duels)])

    def minus(self, other: "Row") -> list[stats.Estimate]:
        """The paired difference in each measure, over the fleets that both played."""
        games = min(self.shots.shape[1], other.shots.shape[1])
        solo, won, unfit = self.costs()[:, :games] - other.costs()[:, :games]
        return [stats.difference(solo, RULES.cells), stats.difference(won, RULES.cells), stats.mean(unfit)]


def run(report: Report, weights: str = "", model: str = "", opponents: Sequence[str] = ()) -> None:
    tuned = Weights.load(weights or SHIPPED, FIVE if weights.count("/") == len(FOUR) else FOUR)
    blends = {EQUAL: equal(list(tuned)), TUNED: tuned, HUNT: Weights.load(SHIPPED_HUNT)}
    variants = {PUBLISHED: Weights(zip(FOUR, (0.49, 0.60, 0.97, 0), strict=True))}
    variants |= {f"tuned without {name}": Weights(tuned, **{name: 0}) for name in tuned}
    agents: dict[str, Entrant] = {name: name for name in FOUR}
    agents |= {"cnn": f"cnn:model={model}" if model else "cnn", "hunt": "lattice"}
    agents |= {name: Weights({name: 1}) for name in tuned if name not in agents} | blends

    make = partial(blended, RULES, (), model, tuned.folder)
    panel = Panel(RULES, opponents or hiding_as(None, "pool"), make, **report.part(0, 1))
    games = max(report.games // len(panel.hosts), 2)
    played = _play(report, panel, agents, games)
    changed: dict[str, Entrant] = {name: blend for name, blend in variants.items() if blend != tuned}
    rows = played | dict.fromkeys(variants, played[TUNED])
    rows |= _play(report, panel, changed, max(games // _FEWER, 2))

    unseen = "" if weights or model else " None of these fleets had a part in training or tuning."
    placers = ", ".join(code(panel.placers[host]) for host in panel.hosts)
    report.text(
        f"Classic rules. The rows sink the same {rows[TUNED].shots.size:,} fleets, hidden by {placers}."
        f"{unseen} Intervals are 95%, and differences are paired. *Shots to sink a fleet* and *shots in won "
        "duels* are different measures: the second drops the long games, which are the lost ones. The source "
        "hunt plays alone as the agent `lattice`."
    )
    hiders = panel.who_hid(games, _ROLE)
    _claims(report, rows, tuned)
    _published(report, rows, tuned, panel.opponents[0], hiders)
    _solo(report, rows)
    _by_placer(report, played, hiders)
    _duels(report, rows)
    _shares(report, blends | variants)
    ensemble_error.section(report, int(np.clip(report.games // 40, 2, GAMES // 40)), tuned, model)
    if not weights:
        report.section("The tuning run")
        chart = report.picture("tuning", "Fitness and shares by generation")
        plot_history(chart, list(tuned), Tuning.read(SHIPPED).history)


def _play(report: Report, panel: Panel, agents: dict[str, Entrant], games: int) -> dict[str, Row]:
    labels = list(dict.fromkeys(map(label, agents.values())))
    key = sha256(repr((labels, list(panel.opponents))).encode()).hexdigest()[:8]
    store, rows = report.store(f"games-{games}-{report.seed}-{key}.sqlite"), {}
    for name, duels in zip(agents, panel.face(list(agents.values()), games, _ROLE, store), strict=True):
        shots = np.array([duels[host].shots for host in panel.hosts])
        rows[name] = Row(label(agents[name]), shots, dict(zip(panel.opponents, duels, strict=True)))
    return rows


def verdict(gain: stats.Estimate) -> str:
    return {1: "better", 0: "not told apart", -1: "worse"}[gain.side(0)]


def _claims(report: Report, rows: dict[str, Row], tuned: Weights) -> None:
    def answer(gains: dict[str, stats.Estimate], rivals: Sequence[str]) -> str:
        unbeaten = [f"{name} ({verdict(gains[name])})" for name in rivals if gains[name].side(0) < 1]
        return f"**Does not hold**: {', '.join(unbeaten)}" if unbeaten else "**Holds**"

    gains = {
        ours: {m: {name: rows[name].minus(rows[ours])[i] for name in names} for i, m in enumerate(_MEASURES)}
        for ours, names in {TUNED: (EQUAL, PUBLISHED, *tuned), HUNT: (*FIVE, TUNED)}.items()
    }
    claims = (
        ("Tuning beats equal weights", TUNED, [EQUAL]),
        ("The tuned blend beats each of its sources", TUNED, list(tuned)),
        ("With a fifth source, ensemble-hunt beats each of the five (not the study's claim)", HUNT, FIVE),
    )
    answers = ((claim, *(answer(g, names) for g in gains[ours].values())) for claim, ours, names in claims)
    report.section("Verdict", "A claim holds if each paired difference has its whole interval on that side.")
    report.table(("Claim", *_TITLES), answers)
    shares, holds = tuned.shares, {True: "**holds**", False: "**does not hold**"}
    pruned = [name for name, share in shares.items() if share <= _PRUNED * sum(shares.values())]
    leader, said = max(shares, key=lambda name: shares[name]), each_of(gains, verdict)
    report.text(
        f"That Monte Carlo leads {holds[leader == 'montecarlo']}: {leader} has the largest share.",
        f"That information gain is pruned {holds['infogain' in pruned]}. "
        f"Tuning pruned {' and '.join(pruned) or 'no source'}.",
    )
    for ours, found in gains.items():
        table = ((name, *(f"{each[name]:+.2f}" for each in found.values())) for name in found["fitness"])
        report.table((f"Gain of {ours} over", *_TITLES), table)
    report.results |= {"verdict": said[TUNED], "verdict_hunt": said[HUNT], "pruned": pruned, "leader": leader}
    report.results["gains"] = each_of(gains, lambda gain: gain.to_json("gain"))


def _published(report: Report, rows: dict[str, Row], tuned: Weights, opponent: str, hiders: Array) -> None:
    won = {name: row.duels[opponent].shots_in_wins for name, row in rows.items()}
    best, against = min(tuned, key=lambda name: rows[name].mean.value), code(opponent)
    spread = [each.shots_in_wins.value for each in rows[TUNED].duels.values()]
    standing = {1: "above", 0: "level with", -1: "below"}[won[TUNED].side(40.5)]
    report.section(
        "Beside the published figures",
        f"On the published measure, shots in won duels, the tuned ensemble needs {won[TUNED]} against "
        f"{against}: {standing} the published 40.5. The figure says as much about the opponent as about the "
        f"agent: against these {len(spread)} it runs from {np.fmin.reduce(spread):.2f} to "
        f"{np.fmax.reduce(spread):.2f}.",
    )
    same = f"Against {against}. A strong opponent leaves only short wins, whatever the weights."
    rerun = "The study gives no such figure: this is its public agent in 1,106 games, ± a standard error."
    shots = rows[PUBLISHED].shots
    uniform = stats.count(shots[hiders[:, : shots.shape[1]] == "uniform"], RULES.cells)
    report.compare(
        Comparison("Tuned: shots in won duels", "40.5", won[TUNED], f"Against {against}."),
        Comparison("Equal weights: shots in won duels", "about 44.5", won[EQUAL], same),
        Comparison(f"Best source ({best}): shots in won duels", "42 to 45", won[best], same),
        Comparison("Published weights: shots to sink a uniform fleet", "45.42 ± 0.27", uniform, rerun),
    )


def _solo(report: Report, rows: dict[str, Row]) -> None:
    gaps = {name: row.minus(rows[TUNED])[0] for name, row in rows.items()}
    report.section("Shots to sink a fleet")
    table = ((name, f"{row.shots.size:,}", f"{row.mean}", f"{gaps[name]:+.2f}") for name, row in rows.items())
    report.table(("Agent", "Fleets", "Mean shots", "Less the tuned weights; below 0 is better"), table)
    report.results["rows"] = {
        name: {
            "agent": row.agent,
            "games": row.shots.size,
            **row.mean.to_json("mean"),
            **gaps[name].to_json("minus_tuned", "minus_tuned_"),
            **stats.mean(-row.costs()[-1]).to_json("fitness", "fitness_"),
            "duels": {opponent: each.to_json() for opponent, each in row.duels.items()},
        }
        for name, row in rows.items()
    }
    caption = "Shots to sink a fleet, less those of the tuned weights, with the 95% interval"
    with report.chart("solo", caption, height=0.6 + 0.42 * len(gaps)) as axes:
        plots.draw_estimates(axes, gaps, "+.2f")
        axes.axvline(0, color="0.8", zorder=0)


def _by_placer(report: Report, rows: dict[str, Row], hiders: Array) -> None:
    placers, counts = np.unique(hiders, return_counts=True)
    report.text("The same games, by who hid the fleet:")
    table = [("Fleets", *map("{:,}".format, counts))]
    for name, row in rows.items():
        means = {placer: stats.count(row.shots[hiders == placer], RULES.cells) for placer in placers}
        table.append((name, *map(format, means.values())))
        report.results["rows"][name]["placers"] = each_of(means, lambda mean: mean.to_json("mean"))
    report.table(("Mean shots", *map(code, placers)), table)


def _duels(report: Report, rows: dict[str, Row]) -> None:
    report.section(
        "Duels",
        "An opponent is named by how it shoots and how it hides. Our fleets are uniform, and the first move "
        "alternates. Fitness is 100 x win rate - shots in won duels, averaged over the opponents.",
    )
    wins, shots, opponents = [], [], list(map(code, rows[TUNED].duels))
    for name, row in rows.items():
        duels = list(row.duels.values())
        wins.append((name, *(f"{each.win_rate:.1%}" for each in duels), f"{stats.mean(fitness(duels))}"))
        shots.append((name, *(f"{each.shots_in_wins}" for each in duels)))
    report.table(("Win rate", *opponents, "Fitness"), wins)
    report.table(("Shots in won duels", *opponents), shots)


def _shares(report: Report, blends: dict[str, Weights]) -> None:
    report.section(
        "Weights and effective shares",
        "Each cell is a weight, then the share of the final grid that the source makes up: its weight times "
        "1 - w for every later weight w. So a weight changes every earlier source's influence as well as its "
        "own. The flat start makes up any rest, and ranks no cell above another.",
    )
    sources = list(dict.fromkeys(source for blend in blends.values() for source in blend))
    table = (
        (name, *(f"{w[each]:g} ({w.shares[each]:.1%})" if each in w else "" for each in sources))
        for name, w in blends.items()
    )
    report.table(("Blend", *sources), table)
    report.results["blends"] = {name: {"weights": dict(w), "shares": w.shares} for name, w in blends.items()}
