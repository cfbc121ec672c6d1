"""How far each heatmap is from the exact posterior, move by move."""

from functools import partial
from typing import NamedTuple

import numpy as np

from sunkcost import stats
from sunkcost.agents.ensemble import Ensemble
from sunkcost.arena.games import play_solo
from sunkcost.arena.pool import map_tasks
from sunkcost.arena.seeds import game_seeds
from sunkcost.game import Rules
from sunkcost.heatmaps.weights import Weights
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Effort
from sunkcost.inference.odds import odds
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.studies.report import Report
from sunkcost.opponents.placers.uniform import Uniform

_STAGES = {"moves 1-10": (0, 10), "11-20": (10, 20), "21-30": (20, 30), "31-40": (30, 40), "41 on": (40, 100)}
_GAMES_A_TASK = 25
_FEWEST = 0.1
"""The chart ends where less than this share of the games is still going."""


class Errors(NamedTuple):
    """Each is [games, moves, maps], and NaN once a game is over."""

    distance: Array
    """The share of a map's heat that would have to move to match the posterior (total variation)."""
    regret: Array
    """How much less likely to hit its hottest cell is than the likeliest cell."""


class _Watched(Ensemble):
    def __init__(self, rules: Rules, games: int, weights: Weights, model: str) -> None:
        super().__init__(rules, weights=weights, model=model)
        for part in self.parts:
            part.source.prepare()
        self.errors = Errors(*np.full((2, games, rules.cells, len(weights) + 1), np.nan))

    def scores(self, batch: Batch) -> Array:
        blended = super().scores(batch)
        maps = [*(part.source.heat(batch) for part in self.parts), blended]
        truth = odds(batch, effort=Effort.EXACT).cells * batch.unshot
        for i, heat in enumerate(maps):
            at = batch.lanes, batch.boards.shots, i
            self.errors.distance[at], self.errors.regret[at] = compare(heat, truth, batch.unshot)
        return blended


def compare(heat: Array, truth: Array, unshot: Array) -> tuple[Array, Array]:
    """The distance and regret [games] of a map. One that is all zero counts as flat."""
    heat = heat * unshot
    heat = np.where(heat.any(axis=1, keepdims=True), heat, unshot)
    gaps = heat / heat.sum(axis=1, keepdims=True) - truth / truth.sum(axis=1, keepdims=True)
    hottest = heat == heat.max(axis=1, keepdims=True)
    return np.abs(gaps).sum(axis=1) / 2, truth.max(axis=1) - np.average(truth, axis=1, weights=hottest)


def _watch(weights: Weights, model: str, task: tuple[int, Array]) -> Errors:
    (seed, games), rules = task, Rules.load()
    agent = _Watched(rules, len(games), weights, model)
    fleets = Uniform(rules).place(game_seeds(seed, "watched fleet", games), games)
    play_solo(agent, game_seeds(seed, "watched shooter", games), fleets)
    return agent.errors


def section(report: Report, games: int, weights: Weights, model: str) -> None:
    settings = report.settings
    tasks = [(settings.seed, np.arange(games)[i : i + _GAMES_A_TASK]) for i in range(0, games, _GAMES_A_TASK)]
    maps, watch = [*weights, "blend"], partial(_watch, weights, model)
    errors = Errors(*np.concatenate(map_tasks(watch, tasks, settings.workers), axis=1))
    report.section(
        "Error against the exact posterior",
        f"Every map is computed for every position of {games:,} games of the tuned ensemble on uniform "
        "fleets. Distance is the share of a map's heat that would have to move for it to match the exact "
        "posterior. Regret is the chance of a hit that is given up by shooting its hottest cell. Density and "
        "information gain only rank cells and are not chances, so regret is the fairer measure of them. A "
        "CNN that has learned habits departs from this posterior on purpose.",
    )
    report.results["error"] = {"games": games}
    for measure, values in errors._asdict().items():
        rows, found = [], {}
        for i, name in enumerate(maps):
            means = {stage: _mean(100 * values[:, slice(*moves), i]) for stage, moves in _STAGES.items()}
            rows.append((name, *map(format, means.values())))
            found[name] = {stage: each.to_json("percent") for stage, each in means.items()}
        report.table((f"{measure.capitalize()} (%)", *_STAGES), rows)
        report.results["error"][measure] = found
    if {"density", "montecarlo"} <= weights.keys():
        _claim(report, dict(zip(maps, np.moveaxis(errors.regret, -1, 0), strict=True)))
    _chart(report, errors, maps)


def _claim(report: Report, regret: dict[str, Array]) -> None:
    gap = 100 * (regret["montecarlo"] - regret["density"])
    early, late = _mean(gap[:, :10]), _mean(gap[:, 20:])
    holds = report.results["error"]["density_early_montecarlo_late"] = early.low > 0 > late.high
    report.text(
        f"That density is sharper early and Monte Carlo late **{'holds' if holds else 'is not shown'}**. "
        f"Monte Carlo's regret less density's is {early:+.2f} in moves 1-10, and {late:+.2f} from move 21 on."
    )


def _mean(values: Array) -> stats.Estimate:
    games, moves = np.nonzero(~np.isnan(values))
    return stats.mean(values[games, moves], games)


def _chart(report: Report, errors: Errors, maps: list[str]) -> None:
    moves = int(((~np.isnan(errors.regret[..., 0])).mean(axis=0) >= _FEWEST).sum())
    for name, (measure, values) in zip(("error", "regret"), errors._asdict().items(), strict=True):
        with report.chart(name, f"Each map's {measure} by move number", height=3.8) as axes:
            axes.plot(range(1, moves + 1), 100 * np.nanmean(values[:, :moves], axis=0), label=maps)
            axes.set_yscale("symlog", linthresh=0.1)
            axes.yaxis.set_major_formatter("{x:g}")
            axes.set(xlabel="Move", ylabel=f"{measure.capitalize()} (%)", ylim=(0, 100))
