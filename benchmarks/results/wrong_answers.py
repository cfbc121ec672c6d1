"""Whether a wrong answer is among the suspects: the table in docs/results.md. Exits 1 below 80%.

In each game one answer, chosen at random, is changed to one of the other results. The shooter believes it and
plays on, until the position is impossible or the fleet is sunk. Arguments: the number of games, and presets.
"""

import sys
import time

import numpy as np

from sunkcost import ImpossiblePosition, Position, Referee, Rules, Shot, place, stats
from sunkcost.agents.registry import make_agent
from sunkcost.agents.seat import Seat
from sunkcost.inference.possible import check_possible, has_layout
from sunkcost.opponents.learning import believed

SEED, TARGET = 21, 0.8


def play(seat, fleet, seed, wrong=None, rng=None):
    """What the shooter was told."""
    referee, told = Referee(fleet), Position(fleet.rules)
    seat.begin_game(seed)
    while referee.afloat and not told.finished:
        shot = referee.fire(seat.shoot(told, 1)[0])
        if len(told.shots) == wrong:
            shot = Shot(shot.cell, str(rng.choice([r for r in ("miss", "hit", "sunk") if r != shot.result])))
        told = told.after(shot)
        if wrong is not None and len(told.shots) > wrong and has_layout(told) is False:
            break
    return told


def measure(preset, games):
    rules, rng = Rules.load(preset), np.random.default_rng(SEED)
    seat, belief, ranks, seconds = Seat(make_agent("density", rules)), believed(rules, None), [], []
    for game in range(games):
        fleet = place(rules, "pool", seed=SEED * 10**6 + game)
        wrong = int(rng.integers(len(play(seat, fleet, game).shots)))
        told, start = play(seat, fleet, game, wrong, rng), time.process_time()
        try:
            check_possible(told, belief)
        except ImpossiblePosition as error:
            seconds.append(time.process_time() - start)
            entries = [suspect.entry for suspect in error.suspects]
            ranks.append((error.entry == wrong, entries[:1] == [wrong], wrong in entries))
    shares = [f"{stats.mean(100.0 * column):.1f}" for column in np.transpose(ranks)]
    print(f"| `{preset}` | {games} | {len(ranks)} |", " | ".join(shares), "|", flush=True)
    print(f"Seconds for a refusal: {np.median(seconds):.2f} at the median", file=sys.stderr)
    return np.mean(ranks, axis=0)[2] >= TARGET


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 500
    met = [measure(preset, count) for preset in sys.argv[2:] or ("classic", "gamepigeon-8")]
    sys.exit(not all(met))
