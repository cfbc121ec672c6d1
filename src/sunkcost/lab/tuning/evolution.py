"""The stages of a tuning run: its generations, the play-off, and the winner's last measurement."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sunkcost import stats
from sunkcost.agents.base import Agent
from sunkcost.arena.seeds import game_seed
from sunkcost.heatmaps.weights import Weights, equal
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.tuning import genes as genetics
from sunkcost.lab.tuning.fitness import Duels, fitness
from sunkcost.lab.tuning.panel import Entrant, Panel
from sunkcost.lab.tuning.surface import Round, Surface
from sunkcost.support.progress import Progress

_PLAY_OFF, _HOLDOUT = 4, 8
"""How many times a generation's games each finalist plays, and then the winner."""

Record = dict[str, Any]


@dataclass(frozen=True)
class Evolution:
    panel: Panel
    names: Sequence[str]
    make: Callable[[Weights], Agent]
    measure: Callable[[Sequence[Duels]], Array]
    population: int
    games: int
    progress: Progress | None

    def weights(self, genes: Array) -> Weights:
        return Weights.with_shares(
            dict(zip(self.names, genetics.mixes(genes[None])[0].tolist(), strict=True))
        )

    def generation(self, history: list[Record]) -> Record:
        """The one that follows these."""
        number = len(history) + 1
        seed = game_seed(self.panel.seed, "breeding", number - 1) % 2**32
        if history:
            genes = self._breed(np.array(history[-1]["genes"]), np.array(history[-1]["fitness"]), seed)
        else:
            genes = genetics.founders(self.population, len(self.names), seed)
        return {"generation": number, **self._judge(history, genes.round(4), 1, f"generation {number}")}

    def conclude(self, history: list[Record]) -> Record:
        final = self._judge(history, self._finalists(history), _PLAY_OFF, "play-off")
        finalists, scores = [self.weights(np.array(each)) for each in final["genes"]], final["fitness"]
        winner = finalists[np.argmax(scores)]
        tuned, even = self._face([winner, equal(self.names)], _HOLDOUT, "holdout")
        opponents = zip(self.panel.opponents, tuned, strict=True)
        return {
            "sources": list(self.names),
            "weights": dict(winner),
            "shares": winner.shares,
            "holdout": {
                "games": _HOLDOUT * self.games,
                **stats.mean(fitness(tuned)).to_json("fitness"),
                **stats.mean(fitness(tuned) - fitness(even)).to_json("gain_over_equal", "gain_"),
                "opponents": [{"opponent": name, **duels.to_json()} for name, duels in opponents],
            },
            "play_off": [{"weights": str(w), "fitness": f} for w, f in zip(finalists, scores, strict=True)],
            "made_by": "sunkcost tune",
        }

    def _breed(self, genes: Array, scores: Array, seed: int) -> Array:
        return genetics.next_generation(genes, scores, seed)

    def _judge(self, history: list[Record], genes: Array, times: int, role: str) -> Record:
        played = self._face(list(map(self.weights, genes)), times, role)
        games = np.array(list(map(self.measure, played)))
        se = float(np.sqrt(games.var(axis=1, ddof=1).mean() / games.shape[1]))
        entry = {
            "genes": genes.tolist(),
            "measured": games.mean(axis=1).round(4).tolist(),
            "se": round(se, 4),
        }
        return {**entry, "fitness": _surface([*history, entry]).at(genetics.places(genes)).round(4).tolist()}

    def _finalists(self, history: list[Record]) -> Array:
        everyone = np.concatenate([each["genes"] for each in history])
        scores = _surface(history).at(genetics.places(everyone))
        return genetics.varied(genetics.ranked(everyone, scores), max(self.population // 4, 1))

    def _face(self, blends: list[Weights], times: int, role: str) -> list[list[Duels]]:
        """Equal blends play only once."""
        entrants = {str(each): Entrant(str(each), partial(self.make, each)) for each in blends}
        played = self.panel.face(list(entrants.values()), times * self.games, role, self.progress)
        return [played[list(entrants).index(str(each))] for each in blends]


def _surface(entries: list[Record]) -> Surface:
    rounds = [Round(genetics.places(np.array(e["genes"])), np.array(e["measured"]), e["se"]) for e in entries]
    return Surface(rounds)


class FirstEvolution(Evolution):
    """Finishes a stopped run of version 1 as it began: each candidate by its own games, and no spacing."""

    def weights(self, genes: Array) -> Weights:
        return Weights(zip(self.names, genetics.clipped(genes).tolist(), strict=True))

    def _elite(self, genes: Array, scores: Array) -> Array:
        return genetics.ranked(genes, scores)[: max(len(genes) // 4, 1)]

    def _breed(self, genes: Array, scores: Array, seed: int) -> Array:
        kept = self._elite(genes, scores)
        return np.vstack([kept, genetics.children(genes, scores, len(genes) - len(kept), seed)])

    def _judge(self, history: list[Record], genes: Array, times: int, role: str) -> Record:
        played = self._face(list(map(self.weights, genes)), times, role)
        return {
            "genes": genes.tolist(),
            "fitness": [round(float(fitness(each).mean()), 4) for each in played],
        }

    def _finalists(self, history: list[Record]) -> Array:
        return self._elite(np.array(history[-1]["genes"]), np.array(history[-1]["fitness"]))
