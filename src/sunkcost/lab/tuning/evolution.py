"""The stages of a tuning run: its generations, the play-off, and the winner's test against the start."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import RBFInterpolator

from sunkcost import stats
from sunkcost.arena.seeds import game_seed
from sunkcost.heatmaps.weights import Weights, equal
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.training.checkpoint import Record
from sunkcost.lab.tuning import genes as genetics
from sunkcost.lab.tuning.fitness import chance_to_win, fitness
from sunkcost.lab.tuning.panel import Panel

_PLAY_OFF, _TEST = 4, 8
"""How many times a generation's games each finalist plays, and each blend in a comparison after that."""
_LATEST = 2000
"""The most candidates that the surface goes through."""


@dataclass(frozen=True)
class Evolution:
    panel: Panel
    start: Weights
    by_duels: bool
    """Duels hardly care how long a lost game takes. Otherwise candidates rank by their mean shots."""
    population: int
    games: int

    def weights(self, genes: Array) -> Weights:
        (mix,) = genetics.mixes(np.array([genes])).tolist()
        return Weights.with_shares(dict(zip(self.start, mix, strict=True)))

    def generation(self, history: list[Record]) -> Record:
        """The one that follows these."""
        number = len(history) + 1
        seed = game_seed(self.panel.seed, "breeding", number - 1) % 2**32
        if history:
            last = history[-1]
            genes = genetics.next_generation(np.array(last["genes"]), np.array(last["fitness"]), seed)
        else:
            genes = genetics.first_generation(self.start, self.population, seed)
        judged = self._judge(history, genes.round(4), self.games, f"generation {number}")
        return {"generation": number, **judged}

    def conclude(self, history: list[Record]) -> Record:
        everyone = np.concatenate([each["genes"] for each in history])
        ranked = genetics.ranked(everyone, smoothed_fitness(history, everyone, self.games))
        genes = genetics.varied(ranked, max(self.population // 4, 1))
        scores = self._judge(history, genes, _PLAY_OFF * self.games, "play-off")["fitness"]
        finalists = list(map(self.weights, genes))
        winner = finalists[np.argmax(scores)]
        (against_start,) = self._against(self.start, [winner], "against the start")
        best = winner if against_start.high < 0 else self.start
        fewer = [Weights.with_shares(best.shares | {name: 0}) if best[name] else best for name in best]
        without = zip(best, self._against(best, fewer, "left out"), strict=True)
        tuned, even = self.panel.face([best, equal(list(best))], _TEST * self.games, "holdout")
        opponents = zip(self.panel.opponents, tuned, strict=True)
        return {
            "sources": list(best),
            "weights": dict(best),
            "shares": best.shares,
            "start": dict(self.start),
            "kept_start": best is self.start,
            "against_start": against_start.to_json("mean"),
            "without": {name: each.to_json("mean") for name, each in without},
            "holdout": {
                "games": _TEST * self.games,
                **stats.mean(fitness(tuned)).to_json("fitness"),
                **stats.mean(fitness(tuned) - fitness(even)).to_json("gain_over_equal", "gain_"),
                "opponents": [{"opponent": name, **duels.to_json()} for name, duels in opponents],
            },
            "play_off": [{"weights": str(w), "fitness": f} for w, f in zip(finalists, scores, strict=True)],
            "made_by": "sunkcost tune",
        }

    def _against(self, first: Weights, others: list[Weights], role: str) -> list[stats.Estimate]:
        """The shots of each of the others, less those of the first on the same fleets."""
        base, *rest = self.panel.shots([first, *others], _TEST * self.games, role)
        return [stats.difference((each - base).ravel(), self.panel.rules.cells) for each in rest]

    def _judge(self, history: list[Record], genes: Array, games: int, role: str) -> Record:
        blends = list(map(self.weights, genes))
        if self.by_duels:
            scores = np.array(list(map(fitness, self.panel.face(blends, games, role, decide=chance_to_win))))
        else:
            scores = -self.panel.shots(blends, games, role).mean(axis=1)
        se = round(float(np.sqrt(scores.var(axis=1, ddof=1).mean() / games)), 4)
        entry = {"genes": genes.tolist(), "measured": scores.mean(axis=1).round(4).tolist(), "se": se}
        return {**entry, "fitness": smoothed_fitness([*history, entry], genes, self.games).round(4).tolist()}


def smoothed_fitness(history: list[Record], genes: Array, games: int) -> Array:
    """The fitness of these genes, from a smooth surface through the results of all candidates so far.

    A candidate's own games are far too few to rank it: neighbouring blends differ by a tenth of their
    standard error. But blends that lie close play alike, so each can borrow the games of its neighbours.
    """
    places = genetics.places(np.concatenate([each["genes"] for each in history])[-_LATEST:])
    measured = np.concatenate([each["measured"] for each in history])[-_LATEST:]
    member = np.eye(len(history)).repeat([len(each["genes"]) for each in history], axis=0)[-_LATEST:]
    values = np.column_stack([measured, member])
    surface = RBFInterpolator(places, values, kernel="multiquadric", epsilon=2, smoothing=1 / games)
    # Each generation has its own fleets. How easy they were is fitted to what the surface leaves over.
    left = member.T @ (values - surface(places))
    ease = np.linalg.solve(left[:, 1:] + np.eye(len(history)), left[:, 0])
    return np.asarray(surface(genetics.places(genes)) @ np.r_[1, -ease])
