"""The record attempt: the ledger's headline figures, rechecked, and what its gates say of method."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from sunkcost import stats
from sunkcost.errors import InputError
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.gates import headline
from sunkcost.lab.gates.contents import Contents
from sunkcost.lab.gates.gate import Verdict, shots_saved
from sunkcost.lab.gates.lab import Lab
from sunkcost.lab.studies.report import Comparison, Report, code

GAMES = 20
"""Games of each gate to play again. As many as a gate has, or more, repeats all of it."""
BOARDS, THEIR_GAIN = 40, 47.18 - 46.35
"""The published attempt: its size, and the shots that its rollouts seemed to save."""
_DRAWS = 2000
_ERRORS = stats.Z95 + NormalDist().inv_cdf(0.8)
"""How many standard errors a gain must be, to be found four times in five."""


def run(report: Report) -> None:
    lab = headline.own_lab()
    contents = lab.read()
    verdicts = {agent: headline.latest(contents, agent)[1] for agent in headline.PAIRS}
    _figures(report, contents)
    _gates(report, lab, contents, [verdict.gate for verdict in verdicts.values()])
    searches = [name for name in contents.verdicts if contents.gates[name].terms.estimator == "advantage"]
    if searches:
        _estimators(report, contents.verdicts[searches[-1]], lab.games(searches[-1]))
    rng = np.random.default_rng(report.settings.seed % 2**64)
    _rollouts(report, verdicts["rollout"])
    _forty_boards(report, verdicts["rollout"], shots_saved(lab.games(verdicts["rollout"].gate)), rng)
    _equal_agents(report, shots_saved(lab.games(verdicts["lattice"].gate)), rng)


def _figures(report: Report, contents: Contents) -> None:
    means = {agent.strip("`"): shots for agent, (shots, _) in headline.figures(contents).items()}
    ours = means["champion"]
    report.section("Shots to sink a uniform classic fleet")
    report.table(*headline.table(contents))
    below, lead = ours.high < headline.PUBLISHED.value, headline.PUBLISHED.minus(ours)
    report.text(
        f"The champion's 95% interval {'lies' if below else 'does not lie'} below the published"
        f" {headline.PUBLISHED.value}. With that figure's own error, our lead over the program behind it is"
        f" {lead:+.2f} shots, which {'shows' if lead.low > 0 else 'does not show'} that ours is the stronger."
    )
    report.results["figures"] = [{"agent": agent, **shots.to_json("mean")} for agent, shots in means.items()]


def _gates(report: Report, lab: Lab, contents: Contents, names: list[str]) -> None:
    games, seed, workers, progress = report.settings
    checks = lab.verify(*names, replay=games, seed=seed, workers=workers, progress=progress)
    for check in checks:
        if check.status == "failed":
            raise InputError(f"gate {check.gate} fails its check: {check.detail}")
    details, rows = {check.gate: f"{check.status}: {check.detail}" for check in checks}, []
    for name, gate in contents.gates.items():
        pair = f"{code(gate.candidate.spec)} against {code(gate.incumbent.spec)}"
        rate = f"{gate.terms.error_rate:.3g}"
        rows.append((name, pair, *contents.result(name), rate, details.get(name, "")))
    report.section("Every gate in the ledger", "Only the gates that are quoted here were rechecked.")
    report.table(("Gate", "Agents", "Verdict", "Games", "Shots saved", "Error rate", "Rechecked now"), rows)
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
        axes.axvspan(
            verdict.gain.low, verdict.gain.high, alpha=0.6, label=f"the gate, {verdict.games:,} games"
        )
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
