"""The ensemble: each source alone, equal, published and tuned weights, and each source left out."""

from collections.abc import Mapping, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path

import numpy as np

from sunkcost import plots, stats
from sunkcost.agents.ensemble import Ensemble
from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.heatmaps.weights import FIVE, FOUR, SHIPPED, SHIPPED_HUNT, Weights, equal, is_inline
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.studies import ensemble_claims, ensemble_error
from sunkcost.lab.studies.ensemble_claims import EQUAL, HUNT, PUBLISHED, TUNED, Row
from sunkcost.lab.studies.report import Report, Settings, code
from sunkcost.lab.tuning.ensemble import Tuning, plot_history
from sunkcost.lab.tuning.fitness import fitness
from sunkcost.lab.tuning.panel import OPPONENTS, Entrant, Panel, hiding_as

GAMES = 8000
_PUBLISHED = Weights(zip(FOUR, (0.49, 0.60, 0.97, 0), strict=True))
_FEWER = 10
"""The rows on which no claim rests play only the first fleets: one in so many."""
_ROLE = "report"


def run(
    report: Report, weights: str | Path = "", model: str | Path = "", opponents: Sequence[str] = ()
) -> None:
    settings = report.settings
    rules, model = Rules.load(), str(model)
    tuned = Weights.load(weights or SHIPPED, FIVE if str(weights).count("/") == len(FOUR) else FOUR)
    blends = {EQUAL: equal(list(tuned)), TUNED: tuned, HUNT: Weights.load(SHIPPED_HUNT)}
    variants = {PUBLISHED: _PUBLISHED}
    variants |= {f"tuned without {name}": Weights(tuned, **{name: 0}) for name in tuned}
    agents: dict[str, str | Entrant] = {name: name for name in FOUR}
    agents |= {"cnn": f"cnn:model={model}" if model else "cnn", "hunt": "lattice"}
    alone = {name: Weights({name: 1}) for name in tuned if name not in agents}

    def entrant(blend: Weights) -> Entrant:
        blend.folder = tuned.folder
        label = ", ".join(f"{name} {weight:g}" for name, weight in blend.items() if weight)
        return Entrant(label or "no source", partial(Ensemble, rules, weights=blend, model=model))

    panel = Panel(rules, opponents or hiding_as(OPPONENTS, "pool"), settings.seed, settings.workers)
    games = max(settings.games // len(panel.hosts), 2)
    agents |= {name: entrant(blend) for name, blend in (alone | blends).items()}
    rows = _play(report, panel, agents, games, settings.part(0, 2))
    same = {name: rows[TUNED] for name, blend in variants.items() if blend == tuned}
    rest = {name: entrant(blend) for name, blend in variants.items() if name not in same}
    rest_rows = same | _play(report, panel, rest, max(games // _FEWER, 2), settings.part(1, 2))
    rows |= {name: rest_rows[name] for name in variants}

    unseen = "" if weights or model else " None of these fleets had a part in training or tuning."
    placers = ", ".join(code(panel.placers[host]) for host in panel.hosts)
    report.text(
        f"Classic rules. The rows sink the same {rows[TUNED].shots.size:,} fleets, hidden by {placers}."
        f"{unseen} Intervals are 95%, and differences are paired. *Shots to sink a fleet* and *shots in won "
        "duels* are different measures: the second drops the long games, which are the lost ones. The source "
        "hunt plays alone as the agent `lattice`."
    )
    hiders = panel.who_hid(games, _ROLE)
    ensemble_claims.verdict_section(report, rows, tuned)
    ensemble_claims.published_section(report, rows, list(tuned), panel.opponents, hiders)
    _solo(report, rows, panel.opponents)
    _by_placer(report, {name: rows[name] for name in agents}, hiders)
    _duels(report, rows, panel.opponents)
    _shares(report, blends | variants)
    watched = int(np.clip(settings.games // 40, 2, GAMES // 40))
    ensemble_error.section(report, watched, tuned, model)
    history = _history(weights or SHIPPED)
    if history:
        report.section("The tuning run")
        plot_history(report.picture("tuning", "Fitness and shares by generation"), list(tuned), history)


def _history(weights: str | Path) -> list[dict[str, object]]:
    try:
        return [] if is_inline(weights) else Tuning.read(weights).history
    except InputError:
        return []  # The file was written by hand.


def _play(
    report: Report, panel: Panel, agents: Mapping[str, str | Entrant], games: int, settings: Settings
) -> dict[str, Row]:
    labels = {name: each if isinstance(each, str) else each.label for name, each in agents.items()}
    distinct = {labels[name]: each for name, each in agents.items()}
    key = sha256(repr((list(distinct), panel.opponents)).encode()).hexdigest()[:8]
    journal = report.store(f"games-{games}-{settings.seed}-{key}.sqlite")
    played = panel.face(list(distinct.values()), games, _ROLE, settings.progress, journal) if agents else []
    rows = {
        label: Row(label, np.array([duels[host].shots for host in panel.hosts]), duels)
        for label, duels in zip(distinct, played, strict=True)
    }
    return {name: rows[label] for name, label in labels.items()}


def _solo(report: Report, rows: dict[str, Row], opponents: Sequence[str]) -> None:
    gaps = {name: row.minus(rows[TUNED]) for name, row in rows.items()}
    report.section("Shots to sink a fleet")
    table = ((name, f"{row.shots.size:,}", f"{row.mean}", f"{gaps[name]:+.2f}") for name, row in rows.items())
    report.table(("Agent", "Fleets", "Mean shots", "Paired difference from tuned"), table)
    report.results["rows"] = {
        name: {
            "agent": row.agent,
            "games": row.shots.size,
            **row.mean.to_json("mean"),
            **gaps[name].to_json("minus_tuned", "minus_tuned_"),
            **stats.mean(fitness(row.duels)).to_json("fitness", "fitness_"),
            "duels": {opponent: each.to_json() for opponent, each in zip(opponents, row.duels, strict=True)},
        }
        for name, row in rows.items()
    }
    caption = "Shots to sink a fleet, less those of the tuned weights, with the 95% interval"
    with report.chart("solo", caption, height=0.6 + 0.42 * len(gaps)) as axes:
        plots.draw_estimates(axes, gaps, "+.2f")
        axes.axvline(0, color="0.8", zorder=0)


def _by_placer(report: Report, rows: dict[str, Row], hiders: Array) -> None:
    placers, counts = np.unique(hiders, return_counts=True)
    report.text("The same games, by who hid the fleet:")
    table = []
    for name, row in rows.items():
        means = {placer: stats.count(row.shots[hiders == placer], 100) for placer in placers}
        table.append((name, *map(format, means.values())))
        report.results["rows"][name]["placers"] = {key: each.to_json("mean") for key, each in means.items()}
    report.table(("Mean shots", *map(code, placers)), [("Fleets", *map("{:,}".format, counts)), *table])


def _duels(report: Report, rows: dict[str, Row], opponents: Sequence[str]) -> None:
    report.section(
        "Duels",
        "An opponent is named by how it shoots and how it hides. Our fleets are uniform, and the first move "
        "alternates. Fitness is 100 x win rate - shots in won duels, averaged over the opponents.",
    )
    wins, shots = [], []
    for name, (_, _, duels) in rows.items():
        wins.append((name, *(f"{each.win_rate:.1%}" for each in duels), f"{stats.mean(fitness(duels))}"))
        shots.append((name, *(f"{each.shots_in_wins:.2f}" for each in duels)))
    report.table(("Win rate", *map(code, opponents), "Fitness"), wins)
    report.table(("Shots in won duels", *map(code, opponents)), shots)


def _shares(report: Report, blends: dict[str, Weights]) -> None:
    report.section(
        "Weights and effective shares",
        "Each cell is a weight, then the share of the final grid that the source makes up: its weight times "
        "1 - w for every later weight w. So a weight changes every earlier source's influence as well as its "
        "own. The flat start makes up any rest, and ranks no cell above another.",
    )
    sources = list(dict.fromkeys(source for blend in blends.values() for source in blend))
    table = (
        (name, *(f"{w[each]:g} ({w.shares[each]:.1%})" if each in w else "" for each in sources))
        for name, w in blends.items()
    )
    report.table(("Blend", *sources), table)
    report.results["blends"] = {name: {"weights": dict(w), "shares": w.shares} for name, w in blends.items()}
