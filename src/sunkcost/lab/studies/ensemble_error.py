"""How far each heatmap is from the exact posterior, move by move."""

from functools import partial

import numpy as np

from sunkcost import stats
from sunkcost.agents.ensemble import Ensemble
from sunkcost.arena.games import play_solo
from sunkcost.arena.pool import map_tasks
from sunkcost.arena.seeds import deal
from sunkcost.game import Rules
from sunkcost.heatmaps.weights import Weights
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Effort
from sunkcost.inference.odds import odds
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.studies.report import Report, each_of

_STAGES = {"moves 1-10": (0, 10), "11-20": (10, 20), "21-30": (20, 30), "31-40": (30, 40), "41 on": (40, 100)}
_GAMES_A_TASK = 25
_FEWEST = 0.1
"""The chart ends where less than this share of the games is still going."""


class _Watched(Ensemble):
    def __init__(self, rules: Rules, games: int, weights: Weights, model: str) -> None:
        super().__init__(rules, weights=weights, model=model)
        for part in self.parts:
            part.source.prepare()
        self.errors = np.full((2, len(weights) + 1, games, rules.cells), np.nan)
        """[distance or regret, maps, games, moves], and NaN once a game is over."""

    def scores(self, batch: Batch) -> Array:
        blended = super().scores(batch)
        truth = odds(batch, effort=Effort.EXACT).cells * batch.unshot
        for i, heat in enumerate([*(part.source.heat(batch) for part in self.parts), blended]):
            self.errors[:, i][:, batch.lanes, batch.boards.shots] = compare(heat, truth, batch.unshot)
        return blended


def compare(heat: Array, truth: Array, unshot: Array) -> tuple[Array, Array]:
    """The distance and regret [games] of a map. One that is all zero counts as flat."""
    heat = heat * unshot
    heat = np.where(heat.any(axis=1, keepdims=True), heat, unshot)
    gaps = heat / heat.sum(axis=1, keepdims=True) - truth / truth.sum(axis=1, keepdims=True)
    hottest = heat == heat.max(axis=1, keepdims=True)
    return np.abs(gaps).sum(axis=1) / 2, truth.max(axis=1) - np.average(truth, axis=1, weights=hottest)


def _watch(weights: Weights, model: str, seed: int, games: Array) -> Array:
    rules = Rules.load()
    agent = _Watched(rules, len(games), weights, model)
    play_solo(agent, *deal(rules, seed, "watched", games))
    return agent.errors


def section(report: Report, games: int, weights: Weights, model: str) -> None:
    tasks = np.split(np.arange(games), range(_GAMES_A_TASK, games, _GAMES_A_TASK))
    watched = map_tasks(partial(_watch, weights, model, report.seed), tasks, report.workers)
    names, percents = [*weights, "blend"], 100 * np.concatenate(watched, axis=2)
    distance, regret = (dict(zip(names, each, strict=True)) for each in percents)
    report.section(
        "Error against the exact posterior",
        f"Every map is computed for every position of {games:,} games of the tuned ensemble on uniform "
        "fleets. Distance is the share of a map's heat that would have to move for it to match the exact "
        "posterior. Regret is the chance of a hit that is given up by shooting its hottest cell. Density and "
        "information gain only rank cells and are not chances, so regret is the fairer measure of them. A "
        "CNN that has learned habits departs from this posterior on purpose.",
    )
    results = report.results.setdefault("error", {"games": games})
    for measure, chart, maps in (("distance", "error", distance), ("regret", "regret", regret)):
        title = f"{measure.capitalize()} (%)"
        means = {name: {s: _mean(maps[name][:, a:b]) for s, (a, b) in _STAGES.items()} for name in maps}
        report.table((title, *_STAGES), ((name, *map(format, means[name].values())) for name in maps))
        results[measure] = each_of(means, lambda mean: mean.to_json("percent"))
        going = np.flatnonzero(np.isfinite(maps["blend"]).mean(axis=0) >= _FEWEST)
        with report.chart(chart, f"Each map's {measure} by move number", height=3.8) as axes:
            for name, values in maps.items():
                axes.plot(going + 1, np.nanmean(values[:, going], axis=0), label=name)
            axes.set_yscale("symlog", linthresh=0.1)
            axes.yaxis.set_major_formatter("{x:g}")
            axes.set(xlabel="Move", ylabel=title, ylim=(0, 100))
    if {"density", "montecarlo"} <= weights.keys():
        gap = regret["montecarlo"] - regret["density"]
        early, late = _mean(gap[:, :10]), _mean(gap[:, 20:])
        holds = results["density_early_montecarlo_late"] = early.low > 0 > late.high
        report.text(
            f"That density is sharper early and Monte Carlo late **{'holds' if holds else 'is not shown'}**. "
            f"Monte Carlo's regret less density's is {early:+.2f} in moves 1-10 and {late:+.2f} from move 21."
        )


def _mean(values: Array) -> stats.Estimate:
    games, moves = np.nonzero(~np.isnan(values))
    return stats.mean(values[games, moves], games)
