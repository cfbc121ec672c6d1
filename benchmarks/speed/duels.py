"""The ladder's five rows of duels, and what choosing a Salvo volley jointly costs."""

import sunkcost
from benchmarks.speed import Row, fastest
from sunkcost.lab.studies import ladder


def seconds(a, b, games, **settings):
    return fastest(lambda: sunkcost.duel(a, b, games=games, workers=1, **settings), repeats=1)


def run():
    share = 5
    rows = [
        share * seconds(rung.agent, "random", ladder.GAMES // share, rules=ladder.RULES, first=rung.first)
        for rung in ladder.RUNGS
    ]
    total, ratio = sum(rows), max(rows) / rows[0]
    yield Row("Five rows of 20,000 duels, from a fifth of them", f"{total:.1f} s", "under 60 s", total < 60)
    yield Row("The slowest row, against the random one", f"{ratio:.2f} times", "at most 3 times", ratio <= 3)
    joint, top = (seconds(agent, agent, 100, rules="salvo") for agent in ("salvo", "salvo:policy=top"))
    yield Row("Salvo duels on one core", f"{100 / joint:.0f} a second")
    yield Row("Joint volleys, against top-N", f"{joint / top:.2f} times", "at most 2 times", joint <= 2 * top)
