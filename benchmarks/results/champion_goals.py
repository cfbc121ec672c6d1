"""The champion's figures in docs/results.md that no gate can give. Name functions to run only those.

No tuning uses these seeds.
"""

import sys

import numpy as np

import sunkcost
from sunkcost import Position, Rules, stats
from sunkcost.agents.champion import Champion
from sunkcost.agents.search import spare_misses
from sunkcost.arena.games import play_solo
from sunkcost.arena.seeds import game_seeds
from sunkcost.forecast.branches import after, possible_answers
from sunkcost.inference.batch import Batch
from sunkcost.inference.layouts import every_layout
from sunkcost.inference.odds import odds
from sunkcost.opponents.placers.registry import make_placer

SEED, LANES = 14, 100


def attacks(agent, placer, games):
    for numbers in np.split(np.arange(games), range(LANES, games, LANES)):
        fleets = make_placer(placer, agent.rules).place(game_seeds(SEED, "fleet", numbers), numbers)
        agent.begin_match(len(numbers))
        yield play_solo(agent, game_seeds(SEED, "shooter", numbers), fleets)


def limit(games=400):
    """The chance of finishing: exactly that of the quick policy, plus what the search gains on it."""
    champion = Champion(rules := Rules.load("sploosh-kaboom"))

    def unsearched(one):
        if champion.reaches(one)[0] and (listed := every_layout(one, 0, champion.search.layouts)):
            return 1 - champion.search.cost(one, 0, listed, spare_misses(one, 0))
        (cell,) = champion.shoot(one, np.ones(1, int))
        answers = possible_answers(one, cell, odds(one).placements)
        outcomes = after(one, cell, answers)
        return sum(p * unsearched(outcomes.take(np.array([i]))) for i, p in enumerate(answers["chance"]))

    base = unsearched(Batch.of([Position(rules)]))
    played = [(champion.gains, each.sank) for each in attacks(champion, "uniform", games)]
    gains, sank = map(np.concatenate, zip(*played, strict=True))
    print(
        f"{base:.2%} without the search, {stats.mean(base + gains):.2%} with it; {stats.rate(sank):.1%} did"
    )


def tiny():
    """Over every layout. The two optima are also in the docs of Canon-Regularis/mayflower."""
    for fleet in ("2", "3", "2,2", "3,2"):
        rules = Rules.load(size=4, fleet=fleet)
        best, empty = sunkcost.solve(Position(rules)).shots, Batch.of([Position(rules)])
        fleets = (every_layout(empty, 0, 1000).slots % empty.geometry.cells.shape[1]).astype(np.int16)
        ours = play_solo(Champion(rules), np.zeros(len(fleets), int), fleets).shots.mean()
        print(f"| {fleet} | {best:.6f} | {ours:.6f} | {ours / best - 1:.2%} |", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("limit", "tiny"):
        globals()[part]()
