"""The strategy ladder: each rule of thumb duels a random shooter."""

from functools import partial
from math import comb
from typing import NamedTuple

import numpy as np

from sunkcost import plots
from sunkcost.arena.duel import Duel, duel
from sunkcost.game import Rules
from sunkcost.lab.studies.report import Comparison, Report
from sunkcost.stats import Estimate

GAMES = 20_000
RULES = Rules.load(fleet="5,4,3,2")
"""The study does not give its fleet. This one fits its figures for two random shooters."""
STRATEGIES = {
    "random": "Shoots any cell that it has not shot yet.",
    "adjacent": "Shoots at random until it hits, and then walks from the hit to the left, right, up and down."
    " When a ship sinks it forgets every hit, even one on another ship.",
    "memory": "Like adjacent, but goes back to the hits that no sunk ship explains.",
    "parity": "Like memory, but hunts on one colour of a checkerboard, since every ship covers both colours.",
}


class Rung(NamedTuple):
    agent: str
    first: str
    wins: float
    """As published, like `turns`."""
    turns: float | None

    @property
    def name(self) -> str:
        return self.agent + (", always first" if self.first == "a" else "")


RUNGS = (
    Rung("random", "alternate", 0.504, 182.1),
    Rung("random", "a", 0.536, None),
    Rung("adjacent", "alternate", 0.921, 132.3),
    Rung("memory", "alternate", 0.981, None),
    Rung("parity", "alternate", 0.994, 97),
)


def random_duel(rules: Rules) -> tuple[float, float]:
    """By calculation, for two random shooters taking single turns: the mean turns, and the starter's wins.

    A random shooter is done within t shots if they include all k ship cells: comb(t, k) / comb(cells, k).
    """
    done = np.array([comb(t, rules.ship_cells) for t in range(rules.cells + 1)], float)
    chances = np.diff(done / done[-1])
    first, second = np.indices((rules.cells, rules.cells)) + 1
    both = np.outer(chances, chances)
    return float((both * np.minimum(2 * first - 1, 2 * second)).sum()), float(both[first <= second].sum())


def run(report: Report) -> None:
    play = partial(duel, b="random", rules=RULES, games=report.games)
    duels = [play(r.agent, first=r.first, **report.part(i, len(RUNGS))) for i, r in enumerate(RUNGS)]
    report.results["rows"] = [each.to_json() for each in duels]
    report.section("The strategies", "Each adds one idea to the one before it.")
    report.table(("Strategy", "What it does"), STRATEGIES.items())
    report.section(
        "Against a random shooter",
        f"Each strategy plays {report.games:,} duels against a random shooter on uniform fleets ({RULES}). "
        "The first move alternates unless said. Turns are both players' added together.",
    )
    report.compare(*(each for pair in map(_compare, RUNGS, duels) for each in pair))
    _order(report, duels)
    with report.chart("ladder", "Duels won against a random shooter") as axes:
        plots.draw_estimates(axes, {r.name: d.a.win_rate for r, d in zip(RUNGS, duels, strict=True)}, ".1%")
        axes.plot([rung.wins for rung in RUNGS], range(len(RUNGS)), "kx", label="published")
    _calculation(report, duels)


def _compare(rung: Rung, played: Duel) -> list[Comparison]:
    wins, turns = played.a.win_rate, played.mean_turns
    # The published figure has an error of its own, from its own 20,000 games.
    widen = np.sqrt(1 + len(played.records) / GAMES)

    def reason(ours: Estimate, published: float | None, better: int) -> str:
        if published is None:
            return ""
        if abs(ours.value - published) <= widen * (ours.high - ours.low) / 2:
            return "Within the two runs' sampling error."
        if rung.agent == "random":
            return "Chance, in their run or ours: see the calculation."
        return f"Ours is {'stronger' if better * (ours.value - published) > 0 else 'weaker'}: see below."

    published_turns = f"{rung.turns:g}" if rung.turns else ""
    return [
        Comparison(f"{rung.name}: wins", f"{rung.wins:.1%}", wins, reason(wins, rung.wins, 1), ".2%"),
        Comparison(f"{rung.name}: turns", published_turns, turns, reason(turns, rung.turns, -1)),
    ]


def _order(report: Report, duels: list[Duel]) -> None:
    kept = bool((np.diff([each.a.win_rate.value for each in duels]) > 0).all())
    report.results["published_order"] = kept
    longest = int(duels[-1].records["shots"][:, 0].max())
    lucky = comb(longest, RULES.ship_cells) / comb(RULES.cells, RULES.ship_cells)
    report.text(
        f"The win rates {'keep' if kept else 'do not keep'} the published order.",
        "The study describes its strategies in words, which leave open how a walk ends and how hits are "
        "matched to a sinking, so a gap for those three cannot be traced to one cause. Ours always try all "
        "four ways, and drop a hit only when a sinking surely explains it. "
        f"Our parity never fired more than {longest} shots, and a random shooter is done that soon in "
        f"{lucky:.2%} of its games. The published one lost {1 - RUNGS[-1].wins:.1%}, "
        "which suggests that it sometimes left a wounded ship.",
    )


def _calculation(report: Report, duels: list[Duel]) -> None:
    (turns, wins), (classic_turns, classic_wins) = random_duel(RULES), random_duel(Rules.load("classic"))
    report.results["calculated"] = {"mean_turns": turns, "first_win_rate": wins}
    report.section(
        "Two random shooters, by calculation",
        "The study does not give its fleet. Its figures fit 5,4,3,2 and not the classic one.",
    )
    lengths = f"{RUNGS[0].turns}", f"{turns:.2f}", f"{duels[0].mean_turns}", f"{classic_turns:.2f}"
    starts = f"{RUNGS[1].wins:.1%}", f"{wins:.2%}", f"{duels[1].a.win_rate:.2%}", f"{classic_wins:.2%}"
    header = ("", "Published", "Calculated, 5,4,3,2", "Played, 5,4,3,2", "Calculated, classic")
    report.table(header, [("Turns", *lengths), ("Starter wins", *starts)])
