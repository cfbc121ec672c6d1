"""Whether the chance of winning comes true: the table in docs/results.md. Exits 1 if a fifth is 4 points off.

Each duel is asked about at every so many rounds, from a round that is fixed before it is played. To keep
that cheap, each answer has a quarter of the usual work, whose noise can only worsen the fit.
Arguments: a preset, and the number of duels.
"""

import sys

import numpy as np

from sunkcost import Race, Rules, stats
from sunkcost.agents.registry import make_agent
from sunkcost.arena.games import Attack, play
from sunkcost.arena.seeds import game_seeds
from sunkcost.forecast.winning import WORK, prospects
from sunkcost.game.turns import Turn
from sunkcost.inference.belief import UNIFORM
from sunkcost.opponents.placers.registry import make_placer

AGAINST, SEED, TARGET = "density", 31, 0.04
STRIDES = {"classic": 10, "gamepigeon-8": 4}
"""About four questions a duel."""


def duels(rules, count, opponent=AGAINST):
    """As the champion saw them. The first move alternates."""
    games, placer = np.arange(count), make_placer("uniform", rules)
    sides = [
        Attack(make_agent(spec, rules), game_seeds(SEED, f"shooter {n}", games))
        for n, spec in enumerate(("champion:layouts=0", opponent))
    ]
    for n, side in enumerate(sides):
        side.aim_at(placer.place(game_seeds(SEED, f"fleet {n}", games), games))
    play(sides, games % 2)
    for game in games:
        mine, theirs = (side.batch.position(game) for side in sides)
        yield Race(mine, placer.tables.decode(sides[1].fleets[game]), theirs, ("you", "them")[game % 2])


def questions(rules, count, stride, opponent=AGAINST):
    """Each with its duel's number, and whether that was won."""
    for game, race in enumerate(duels(rules, count, opponent)):
        for mine, theirs in race.rounds()[:-1][game // 2 % stride :: stride]:
            then = Race(race.position.prefix(mine), race.fleet, race.incoming.prefix(theirs), race.first)
            now = (then.position, then.incoming), then.fleet, Turn(int(then.turn == "them"), then.guns)
            yield game, now, race.winner == "you"


def forecasts(rules, count, stride):
    for game, now, won in questions(rules, count, stride):
        yield game, prospects(*now, AGAINST, UNIFORM, game, WORK // 4).win, won


def calibrate(preset, count):
    game, said, won = np.transpose(list(forecasts(Rules.load(preset), count, STRIDES.get(preset, 4))))
    fifths, worst = np.minimum(said * 5, 4).astype(int), 0
    for fifth in range(5):
        here = fifths == fifth
        off = stats.mean(100 * (won - said)[here], game[here])
        figures = f"{here.sum():,}", f"{said[here].mean():.1%}", f"{won[here].mean():.1%}", f"{off:+.1f}"
        print(f"| `{preset}` | {20 * fifth} to {20 * fifth + 20}% |", " | ".join(figures), "|", flush=True)
        worst = max(worst, abs(off.value) / 100)
    print(f"In all, won less said: {stats.mean(100 * (won - said), game):+.1f} points")
    return worst <= TARGET


if __name__ == "__main__":
    count = int(sys.argv[2]) if sys.argv[2:] else 2000
    met = [calibrate(preset, count) for preset in sys.argv[1:2] or STRIDES]
    sys.exit(not all(met))
