"""The tables and charts of a tournament's report. Its words and layout are in `pages/tournament.html`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from sunkcost import plots
from sunkcost.arena.settings import versions
from sunkcost.arena.standings import Solo, Standing
from sunkcost.arena.verdicts import PHASES_NOTE, verdicts
from sunkcost.forecast.luck import PHASES, STAGES
from sunkcost.pages import Shaded, Table, embedded

_PHASES = [phase.title() for phase in PHASES]
_SHADES = {1: "better", 0: "", -1: "worse"}


def tables(standings: Sequence[Standing], yardstick: Solo) -> dict[str, object]:
    """What the template needs beside the result. Those that are functions take one entrant's `Solo`."""
    solos = {solo.score.agent: solo for solo in [*(each.solo for each in standings), yardstick]}
    return {
        "verdicts": verdicts(standings),
        "standings": _standings(standings),
        "head_to_head": _head_to_head(standings),
        "charts": dict(_charts(solos)),
        "percentiles": _percentiles(solos, yardstick),
        "misses": _misses(solos, yardstick),
        "lost": _lost,
        "by_ships": _by_ships,
        "phases_note": PHASES_NOTE,
        "version": versions()["sunkcost"],
    }


def _standings(standings: Sequence[Standing]) -> Table:
    header = ["Agent", "Rating", "Duels won", "Shots", *["Forfeits"] * any(s.forfeits for s in standings)]
    rows = [
        (s.agent, f"{s.rating:+.0f}", f"{s.win_rate:.1%}", f"{s.solo.shots}", f"{s.forfeits:,}")
        for s in standings
    ]
    return Table(header, [row[: len(header)] for row in rows])


def _head_to_head(standings: Sequence[Standing]) -> Table:
    def wins(s: Standing, other: str) -> Shaded | str:
        return (
            "" if other == s.agent else Shaded(f"{s.against[other]:.1%}", _SHADES[s.decided[other].side(0.5)])
        )

    names = [s.agent for s in standings]
    rows = [(s.agent, *(wins(s, name) for name in names)) for s in standings]
    return Table(("Agent", *(f"v {name}" for name in names)), rows)


def _charts(solos: dict[str, Solo]) -> Iterator[tuple[str, str]]:
    shots = {agent: solo.score.shots for agent, solo in solos.items()}
    for caption, draw in (
        ("How long games took", plots.draw_shares),
        ("Games finished", plots.draw_finished),
    ):
        with TemporaryDirectory() as folder:
            with plots.figure(Path(folder, "chart.png"), height=3.2 + 0.3 * len(shots)) as drawing:
                draw(drawing.subplots(), shots)
                drawing.legend(loc="outside lower left")
            yield caption, embedded(Path(folder, "chart.png"))


def _percentiles(solos: dict[str, Solo], yardstick: Solo) -> Table:
    header = ("Median" if p == 50 else f"{p}% of games" for p in yardstick.score.percentiles)
    rows = [(agent, *(f"{n:.0f}" for n in solo.score.percentiles.values())) for agent, solo in solos.items()]
    return Table(("Agent", *header), rows)


def _lost(solo: Solo) -> Table:
    rows = [(stage or "All", *(f"{solo.lost[p, stage]:+z.2f}" for p in PHASES)) for stage in (*STAGES, None)]
    return Table(("Shots lost", *_PHASES), rows)


def _misses(solos: dict[str, Solo], yardstick: Solo) -> Table:
    def extra(solo: Solo) -> Shaded | str:
        more = solo.minus(yardstick)
        return "" if solo is yardstick else Shaded(f"{more:+z.2f}", _SHADES[-more.side(0)])

    rows = [(agent, *(f"{s.mean_misses(p)}" for p in PHASES), extra(s)) for agent, s in solos.items()]
    return Table(("Agent", *_PHASES, "Shots v exact" + ", luck taken out" * bool(yardstick.lost)), rows)


def _by_ships(solo: Solo) -> Table:
    ships = solo.misses.shape[1]
    rows = [(str(n), *(f"{solo.mean_misses(p, n)}" for p in PHASES)) for n in range(ships, 0, -1)]
    return Table(("Misses, by ships afloat", *_PHASES), rows)
