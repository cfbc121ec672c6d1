"""The stages of a tuning run: its generations, the play-off, and the winner's last measurement."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.interpolate import RBFInterpolator

from sunkcost import stats
from sunkcost.agents.base import Agent
from sunkcost.arena.seeds import game_seed
from sunkcost.heatmaps.weights import Weights, equal
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.training.checkpoint import Record
from sunkcost.lab.tuning import genes as genetics
from sunkcost.lab.tuning.fitness import Duels, fitness
from sunkcost.lab.tuning.panel import Entrant, Panel
from sunkcost.support.progress import Progress

_PLAY_OFF, _HOLDOUT = 4, 8
"""How many times a generation's games each finalist plays, and then the winner."""
_LATEST = 2000
"""The most candidates that the surface goes through."""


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
            genes = genetics.next_generation(
                np.array(history[-1]["genes"]), np.array(history[-1]["fitness"]), seed
            )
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

    def _judge(self, history: list[Record], genes: Array, times: int, role: str) -> Record:
        played = self._face(list(map(self.weights, genes)), times, role)
        games = np.array(list(map(self.measure, played)))
        se = float(np.sqrt(games.var(axis=1, ddof=1).mean() / games.shape[1]))
        entry = {
            "genes": genes.tolist(),
            "measured": games.mean(axis=1).round(4).tolist(),
            "se": round(se, 4),
        }
        return {**entry, "fitness": smoothed_fitness([*history, entry], genes, self.games).round(4).tolist()}

    def _finalists(self, history: list[Record]) -> Array:
        everyone = np.concatenate([each["genes"] for each in history])
        scores = smoothed_fitness(history, everyone, self.games)
        return genetics.varied(genetics.ranked(everyone, scores), max(self.population // 4, 1))

    def _face(self, blends: list[Weights], times: int, role: str) -> list[list[Duels]]:
        """Equal blends play only once."""
        entrants = {str(each): Entrant(str(each), partial(self.make, each)) for each in blends}
        played = self.panel.face(list(entrants.values()), times * self.games, role, self.progress)
        return [played[list(entrants).index(str(each))] for each in blends]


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
