"""A tournament in words, tables and charts: for a terminal, and for `pages/tournament.html`."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from sunkcost import plots
from sunkcost.arena.settings import versions
from sunkcost.arena.standings import Solo, Standing
from sunkcost.forecast.luck import PHASES, STAGES
from sunkcost.pages import Shaded, Table, embedded

_NOTE = (
    "An agent is finishing while some ship is hit and still afloat, and hunting otherwise. One that is slow"
    " to finish spends little of its game hunting, so only the sum of the two compares agents."
)
_PHASES = [phase.title() for phase in PHASES]
_SHADES = {1: "better", 0: "", -1: "worse"}


def for_terminal(standings: Sequence[Standing], yardstick: Solo) -> Iterator[str | Table]:
    yield _standings(standings, yardstick)
    for heading, lines in _verdicts(standings).items():
        yield "\n  ".join([f"{heading}:", *lines])
    solos = [each.solo for each in standings]
    if yardstick.lost:
        lost = [
            (s.agent, p, *(f"{s.lost[p, n].value:+.2f}" for n in STAGES), f"{s.lost[p, None]:+.2f}")
            for s, p in product(solos, PHASES)
        ]
        yield Table(("shots lost a game", "", *STAGES, "all (95% interval)"), lost, text_columns=2)
    else:
        misses = [(s.agent, *(f"{s.mean_misses(p)}" for p in PHASES)) for s in solos]
        yield Table(("misses a game", *PHASES), misses)
    yield _NOTE


def for_page(standings: Sequence[Standing], yardstick: Solo) -> dict[str, object]:
    """What the template needs beside the result. Those that are functions take one entrant's `Solo`."""
    solos = {solo.agent: solo for solo in [*(each.solo for each in standings), yardstick]}
    return {
        "verdicts": _verdicts(standings),
        "standings": _standings(standings, yardstick),
        "head_to_head": _head_to_head(standings),
        "charts": dict(_charts(solos)),
        "percentiles": _percentiles(solos, yardstick),
        "misses": _misses(solos, yardstick),
        "lost": _lost,
        "by_ships": _by_ships,
        "phases_note": _NOTE,
        "version": versions()["sunkcost"],
    }


def _verdicts(standings: Sequence[Standing]) -> dict[str, list[str]]:
    """By heading: what is settled and what is not, in sentences. Each pair is judged alone, at 95%."""
    by_shots = sorted(standings, key=lambda each: each.solo.estimate.value)
    duels = _judged(standings, lambda a, b: a.decided[b.agent].side(0.5), ("beats", "loses to"))
    verbs = "needs fewer shots than", "needs more shots than"
    solo = _judged(by_shots, lambda a, b: b.solo.gap(a.solo).side(0), verbs)
    return {"In duels": list(duels), "Alone, on the same fleets": list(solo)}


def _judged(
    ranked: Sequence[Standing], compare: Callable[[Standing, Standing], int], verbs: tuple[str, str]
) -> Iterator[str]:
    """Each agent beside those that rank below it."""
    for n, each in enumerate(ranked[:-1], 1):
        openings = {1: f"{each.agent} {verbs[0]}", -1: f"{each.agent} {verbs[1]}"}
        openings[0] = f"Unsettled: {each.agent} against"
        sides = {other.agent: compare(each, other) for other in ranked[n:]}
        groups = {words: [name for name in sides if sides[name] == side] for side, words in openings.items()}
        yield " ".join(f"{words} {_listed(names)}." for words, names in groups.items() if names)


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _standings(standings: Sequence[Standing], yardstick: Solo) -> Table:
    shots = "Shots to sink a fleet" + ", luck taken out" * bool(yardstick.lost)
    header = ["Agent", "Elo (95% interval)", "Duels won", shots]
    header += ["Forfeits"] * any(s.forfeits for s in standings)
    rows = [
        (s.agent, f"{s.rating:+.0f}", f"{s.win_rate:.1%}", f"{s.solo.estimate}", f"{s.forfeits:,}")
        for s in standings
    ]
    return Table(header, [row[: len(header)] for row in rows])


def _head_to_head(standings: Sequence[Standing]) -> Table:
    def wins(s: Standing, other: str) -> Shaded | str:
        rate = s.against.get(other)
        return Shaded(f"{rate:.1%}", _SHADES[s.decided[other].side(0.5)]) if rate else ""

    names = [s.agent for s in standings]
    rows = [(s.agent, *(wins(s, name) for name in names)) for s in standings]
    return Table(("Agent", *(f"v {name}" for name in names)), rows)


def _charts(solos: dict[str, Solo]) -> Iterator[tuple[str, str]]:
    shots = {agent: solo.shots for agent, solo in solos.items()}
    charts = {"How long games took": plots.draw_shares, "Games finished": plots.draw_finished}
    for caption, draw in charts.items():
        with TemporaryDirectory() as folder:
            with plots.figure(Path(folder, "chart.png"), height=3.2 + 0.3 * len(shots)) as drawing:
                draw(drawing.subplots(), shots)
                drawing.legend(loc="outside lower left")
            yield caption, embedded(Path(folder, "chart.png"))


def _percentiles(solos: dict[str, Solo], yardstick: Solo) -> Table:
    header = ("Median" if p == 50 else f"{p}% of games" for p in yardstick.percentiles)
    rows = [(agent, *(f"{n:.0f}" for n in solo.percentiles.values())) for agent, solo in solos.items()]
    return Table(("Agent", *header), rows)


def _lost(solo: Solo) -> Table:
    rows = [(stage or "All", *(f"{solo.lost[p, stage]:+z.2f}" for p in PHASES)) for stage in (*STAGES, None)]
    return Table(("Shots lost", *_PHASES), rows)


def _misses(solos: dict[str, Solo], yardstick: Solo) -> Table:
    def extra(solo: Solo) -> Shaded | str:
        more = solo.gap(yardstick)
        return "" if solo is yardstick else Shaded(f"{more:+z.2f}", _SHADES[-more.side(0)])

    rows = [(agent, *(f"{s.mean_misses(p)}" for p in PHASES), extra(s)) for agent, s in solos.items()]
    return Table(("Agent", *_PHASES, "Shots v exact" + ", luck taken out" * bool(yardstick.lost)), rows)


def _by_ships(solo: Solo) -> Table:
    ships = solo.misses.shape[1]
    rows = [(str(n), *(f"{solo.mean_misses(p, n)}" for p in PHASES)) for n in range(ships, 0, -1)]
    return Table(("Misses, by ships afloat", *_PHASES), rows)
