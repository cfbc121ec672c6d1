"""The record attempt: the ledger's headline figures, rechecked, and what its gates say of method."""

from dataclasses import astuple, replace
from pathlib import Path
from statistics import NormalDist

import numpy as np

from sunkcost import stats
from sunkcost.errors import InputError
from sunkcost.game import PRESETS
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.gates.contents import Contents
from sunkcost.lab.gates.gate import Verdict, shots_saved
from sunkcost.lab.gates.lab import Lab
from sunkcost.lab.studies.report import Comparison, Report
from sunkcost.pages import Table
from sunkcost.support.folders import PACKAGE

GAMES = 20
"""Games of each gate to play again. As many as a gate has, or more, repeats all of it."""
PAIRS = {"lattice": "exact", "champion": "lattice", "rollout": "exact"}
"""Each candidate's incumbent."""
BEST_PUBLISHED = stats.normal(43.96, 0.13)
BOARDS, THEIR_GAIN = 40, 47.18 - 46.35
"""The published attempt: its size, and the shots that its rollouts seemed to save."""
_DRAWS = 2000
_ERRORS = stats.Z95 + NormalDist().inv_cdf(0.8)
"""How many standard errors a gain must be, to be found four times in five."""


def run(report: Report) -> None:
    lab = own_lab()
    contents = lab.read()
    verdicts = {agent: latest(contents, agent) for agent in PAIRS}
    _figures(report, contents)
    _recheck(report, lab, [verdict.gate for verdict in verdicts.values()])
    searches = [name for name in contents.verdicts if contents.gates[name].terms.estimator == "advantage"]
    if searches:
        _estimators(report, contents.verdicts[searches[-1]], lab.games(searches[-1]))
    rng = np.random.default_rng(report.seed % 2**64)
    _rollouts(report, verdicts["rollout"])
    _forty_boards(report, verdicts["rollout"], shots_saved(lab.games(verdicts["rollout"].gate)), rng)
    _equal_agents(report, shots_saved(lab.games(verdicts["lattice"].gate)), rng)


def own_lab() -> Lab:
    """The project's lab: in the clone that this package runs from, or else in the working folder."""
    for folder in (PACKAGE.parents[1] / "record", Path("record")):
        if (folder / "ledger.txt").is_file():
            return Lab(folder)
    raise InputError("the project's ledger is record/ledger.txt in its repository: run this in a clone")


def latest(contents: Contents, candidate: str) -> Verdict:
    """The last verdict, good or bad, on a candidate against its incumbent on uniform classic fleets."""
    wanted = (candidate, PAIRS[candidate], PRESETS["classic"], "uniform")
    for verdict in reversed(contents.verdicts.values()):
        gate = contents.gates[verdict.gate]
        # The headline is about each agent as it comes; only `rollout` is a method under test.
        name = gate.candidate.spec.partition(":")[0] if candidate == "rollout" else gate.candidate.spec
        if (name, gate.incumbent.spec, gate.holdout.rules, gate.holdout.placer) == wanted:
            return verdict.as_shown(gate.terms)
    raise InputError(f"the ledger has no verdict on {candidate} against {PAIRS[candidate]}")


def headline(contents: Contents) -> tuple[dict[str, stats.Estimate], Table]:
    """Each agent's mean shots, and their table as the README has it."""
    champion, lattice = latest(contents, "champion"), latest(contents, "lattice")
    if champion.outcome != "promoted":
        raise InputError(f"the champion's last gate, {champion.gate}, was {champion.outcome}")

    def row(agent: str, shots: stats.Estimate, digits: int, basis: str) -> tuple[str, ...]:
        value, se, low, high = (f"{x:.{digits}f}" for x in astuple(shots))
        return agent, f"{value} ± {se}", f"{low} to {high}", basis

    means = {"champion": champion.candidate, "lattice": lattice.candidate, "exact": lattice.incumbent}
    rows = []
    for agent, verdict in zip(means, (champion, lattice, lattice), strict=True):
        adjusted = ", with the luck taken out" * (contents.gates[verdict.gate].terms.estimator == "adjusted")
        rows.append(row(f"`{agent}`", means[agent], 3, f"{verdict.games:,} holdout fleets{adjusted}"))
    rows.append(row("Best published", BEST_PUBLISHED, 2, "the README of AdminGodZ/Broadside"))
    return means, Table(("Agent", "Mean shots ± standard error", "95% interval", "Measured by"), rows)


def _figures(report: Report, contents: Contents) -> None:
    means, table = headline(contents)
    below, lead = means["champion"].high < BEST_PUBLISHED.value, BEST_PUBLISHED.minus(means["champion"])
    report.section("Shots to sink a uniform classic fleet")
    report.table(table.header, table.rows)
    report.text(
        f"The champion's 95% interval {'lies' if below else 'does not lie'} below the published"
        f" {BEST_PUBLISHED.value}. With that figure's own error, our lead over the program behind it is"
        f" {lead:+.2f} shots, which {'shows' if lead.low > 0 else 'does not show'} that ours is the stronger."
    )
    report.results["figures"] = [{"agent": agent, **shots.to_json("mean")} for agent, shots in means.items()]


def _recheck(report: Report, lab: Lab, names: list[str]) -> None:
    checks = lab.verify(*names, replay=report.games, **report.part(0, 1))
    for check in checks:
        if check.status == "failed":
            raise InputError(f"gate {check.gate} fails its check: {check.detail}")
    report.section("The gates that are quoted here", "`sunkcost lab ledger` lists every gate, failures too.")
    report.table(("Gate", "Rechecked now"), ((each.gate, f"{each.status}: {each.detail}") for each in checks))
    report.results["checks"] = [check._asdict() for check in checks]


def _estimators(report: Report, verdict: Verdict, games: Array) -> None:
    assert verdict.disagreement
    advantage, paired, gap = stats.mean(games["advantage"]), verdict.paired, verdict.disagreement
    spreads = float(games["advantage"].std()), float(shots_saved(games).std())
    report.section(f"Two estimators of what a search gains, in gate {verdict.gate}")
    rows = [
        ("Sum of exact advantages", f"{advantage:+.4f}", f"{spreads[0]:.3f}"),
        ("Paired difference in shots", f"{paired:+.4f}", f"{spreads[1]:.3f}"),
        ("The second minus the first", f"{gap:+.4f}", ""),
    ]
    report.table(("Estimator", "Shots saved (95% interval)", "Standard deviation a game"), rows)
    agree, ratio = gap.low <= 0 <= gap.high, (spreads[1] / spreads[0]) ** 2
    report.text(
        f"On the same {verdict.games:,} games they {'agree' if agree else 'differ'} at the 95% level."
        f" Paired play needs {ratio:,.0f} times as many games for an interval of the same width."
    )
    found = {**advantage.to_json("advantage", "advantage_"), **paired.to_json("paired", "paired_")}
    report.results["estimators"] = {**found, "agree": agree, "games_ratio": ratio}


def _rollouts(report: Report, verdict: Verdict) -> None:
    gain = stats.normal(verdict.gain.value, verdict.gain.se)
    size = f"{BOARDS} boards against our {verdict.games:,}"
    report.section("Rollouts against the exact posterior")
    report.compare(
        Comparison("`exact`, mean shots", "47.18", verdict.incumbent, size),
        Comparison("`rollout`, mean shots", "46.35", verdict.candidate, size),
        Comparison("Shots saved", f"{THEIR_GAIN:.2f}", gain, f"{size}, and other rollouts", ".3f"),
        Comparison("Verdict", "not promoted", verdict.outcome),
    )
    paired, ours = (
        round(verdict.games * (_ERRORS * each.se / gain.value) ** 2) for each in (verdict.paired, gain)
    )
    report.text(
        f"To show a gain of that size at the 95% level four times in five, paired play needs {paired:,}"
        f" boards, and this gate's estimator {ours:,}."
    )
    report.results["boards_needed"] = {"paired": paired, "gate": ours}


def _forty_boards(report: Report, verdict: Verdict, differences: Array, rng: np.random.Generator) -> None:
    draws = rng.choice(differences, (_DRAWS, BOARDS))
    attempts = [stats.mean(draw) for draw in draws]
    gains = draws.mean(axis=1)
    width = float(np.mean([each.high - each.value for each in attempts]))
    unsettled = float(np.mean([each.low <= 0 <= each.high for each in attempts]))
    ahead, behind = float(np.mean(gains >= THEIR_GAIN)), float(np.mean(gains < 0))
    report.section(
        f"How little {BOARDS} boards can tell",
        f"We drew {_DRAWS:,} sets of {BOARDS} from that gate's games, whose mean gain is"
        f" {differences.mean():+.2f}. A set's 95% interval reaches {width:.2f} shots either way on average,"
        f" and includes zero in {unsettled:.0%} of the sets. In {behind:.0%} of them `rollout` seems the"
        f" worse agent, and in {ahead:.0%} it seems to save the published {THEIR_GAIN:.2f} shots or more.",
    )
    with report.chart("forty-boards", f"The gain that {BOARDS} boards seem to show") as axes:
        axes.hist(gains, bins=30, color="lightgrey")
        axes.axvspan(verdict.gain.low, verdict.gain.high, alpha=0.6, label=f"all {verdict.games:,} games")
        axes.axvline(THEIR_GAIN, color="red", label="published")
        axes.set(xlabel="Shots saved by rollouts", ylabel=f"Sets of {BOARDS} boards")
    report.results["forty_boards"] = {"half_width": width, "includes_zero": unsettled, "seems_worse": behind}


def _equal_agents(report: Report, differences: Array, rng: np.random.Generator) -> None:
    """Swapping the two sides of each real game at random makes two agents that are equal by construction."""
    test, promoted, peeked = stats.SequentialTest(3200, 6, 0.05), [], []
    unshared = replace(test, error_rate=test.error_rate * test.looks)
    for _ in range(_DRAWS):
        gains = rng.choice(differences, test.most) * rng.choice((-1, 1), test.most)
        promoted.append(test.side(gains[: test.stop(gains)]) > 0)
        peeked.append(unshared.side(gains[: unshared.stop(gains)]) > 0)
    rate = stats.rate(promoted)
    report.section(
        "Gates between equal agents",
        f"We simulated {_DRAWS:,} gates of up to {test.most:,} games, with {test.looks} looks and an error"
        f" rate of {test.error_rate:.0%}, from real games with sides swapped at random. They promoted in"
        f" {rate:.1%}. With a plain 95% interval at each look, it would have been"
        f" {stats.rate(peeked):.1%}.",
    )
    report.results["equal_agents"] = {"error_rate": test.error_rate, **rate.to_json("promoted")}
