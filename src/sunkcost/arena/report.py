"""A tournament as one HTML page, with no script and nothing to fetch."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from sunkcost import plots
from sunkcost.arena.report_html import HEAD, PHONE, Cell, cell, shade, table
from sunkcost.arena.results import Result
from sunkcost.arena.settings import versions
from sunkcost.arena.standings import Solo, Standing
from sunkcost.arena.verdicts import ADVICE, PHASES_NOTE, verdicts
from sunkcost.forecast.luck import PHASES, STAGES
from sunkcost.support.files import write_text

_FAULTS_SHOWN = 20


def write_report(path: str | Path, result: Result, standings: Sequence[Standing], yardstick: Solo) -> None:
    parts = [
        HEAD,
        f"<p>{escape(result.title)}. Small figures are 95% intervals. Blue is clearly better, and orange"
        " clearly worse.</p>",
        *_verdicts(standings),
        *_standings(standings),
        *_head_to_head(standings),
        *_distributions(standings, yardstick),
        *_lost(standings),
        *_misses(standings, yardstick, len(result.rules.fleet)),
        *_forfeits(result, standings),
        f"<p><small>sunkcost {versions()['sunkcost']}</small></p>\n",
    ]
    write_text(path, "\n".join(parts))


def _verdicts(standings: Sequence[Standing]) -> Iterable[str]:
    for heading, lines in verdicts(standings).items():
        yield f"<h3>{heading}</h3><ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"
    yield f"<p>Each pair is judged at 95%. {ADVICE}</p>"


def _standings(standings: Sequence[Standing]) -> Iterable[str]:
    def figures(s: Standing) -> Iterable[Cell]:
        yield from (cell(s.rating, "+.0f"), cell(s.win_rate, ".1%"), cell(s.solo.shots))
        if any(each.forfeits for each in standings):
            yield Cell(f"{s.forfeits:,}")

    yield "<h2>Standings</h2><p>Ratings are Elo, and average 0. Shots to sink a fleet are from solo games"
    yield "with the luck taken out.</p>" if standings[0].solo.lost else "as they fell.</p>"
    header = ["Agent", "Rating", "Duels won", "Shots", *["Forfeits"] * any(s.forfeits for s in standings)]
    yield table(header, ((s.agent, figures(s)) for s in standings))


def _head_to_head(standings: Sequence[Standing]) -> Iterable[str]:
    def figures(s: Standing) -> Iterable[Cell]:
        return (cell(s.against.get(n), ".1%", shade(s.decided.get(n), 0.5)) for n in names)

    names = [s.agent for s in standings]
    yield "<h2>Head to head</h2><p>How often each agent beat each other. The colours leave out any draws.</p>"
    yield table(("Agent", *(f"v {name}" for name in names)), ((s.agent, figures(s)) for s in standings))


def _distributions(standings: Sequence[Standing], yardstick: Solo) -> Iterable[str]:
    solos = _with(standings, yardstick)

    def chart(narrow: bool) -> str:
        with TemporaryDirectory() as folder:
            drawn = {solo.score.agent: (solo.score.shots, solo.shots) for solo in solos}
            plots.plot_distributions(path := Path(folder, "shots.svg"), drawn, "", narrow)
            return f"data:image/svg+xml;base64,{base64.b64encode(path.read_bytes()).decode()}"

    yield f'<h2>Shots to sink a fleet</h2><picture><source media="{PHONE}" srcset="{chart(True)}">'
    yield f'<img alt="Each agent\'s distribution of shots" src="{chart(False)}"></picture>'
    yield "<h3>Percentiles</h3><p>The shots within which that share of an agent's games were finished.</p>"
    header = ("Median" if p == 50 else f"{p}% of games" for p in yardstick.score.percentiles)
    rows = ((s.score.agent, [Cell(f"{n:.0f}") for n in s.score.percentiles.values()]) for s in solos)
    yield table(("Agent", *header), rows)


def _lost(standings: Sequence[Standing]) -> Iterable[str]:
    def rows(solo: Solo) -> Iterable[tuple[str, list[Cell]]]:
        return ((n or "All", [cell(solo.lost[p, n], "+z.2f") for p in PHASES]) for n in (*STAGES, None))

    if standings[0].solo.lost:
        yield "<h2>Where the shots are lost</h2><p>The shots that each agent's choices add to a game, by the"
        yield f"estimate of the shots left. {PHASES_NOTE}</p>"
        yield _by_agent("Shots", {s.agent: rows(s.solo) for s in standings})


def _misses(standings: Sequence[Standing], yardstick: Solo, ships: int) -> Iterable[str]:
    def totals(solo: Solo) -> Iterable[Cell]:
        yield from (cell(solo.mean_misses(phase)) for phase in PHASES)
        extra = None if solo is yardstick else solo.minus(yardstick)
        yield cell(extra, "+z.2f", shade(extra, 0, "worse", "better"))

    def rows(solo: Solo) -> Iterable[tuple[str, list[Cell]]]:
        return ((str(n), [cell(solo.mean_misses(p, n)) for p in PHASES]) for n in range(ships, 0, -1))

    solos = _with(standings, yardstick)
    yield f"<h2>Where the misses fall</h2><p>Misses a game. {PHASES_NOTE} The last column sets all its shots"
    yield "beside <code>exact</code>'s on the same fleets, as in the standings. A forfeit counts"
    yield "as the worst possible game in each figure.</p>"
    header = "Agent", *map(str.title, PHASES), "Shots v exact"
    yield table(header, ((solo.score.agent, totals(solo)) for solo in solos))
    yield _by_agent("Ships afloat", {solo.score.agent: rows(solo) for solo in solos})


def _with(standings: Sequence[Standing], yardstick: Solo) -> list[Solo]:
    return list(dict.fromkeys([*(s.solo for s in standings), yardstick]))


def _by_agent(label: str, agents: Mapping[str, Iterable[tuple[str, list[Cell]]]]) -> str:
    header = label, *map(str.title, PHASES)
    each = (f"<div><h3>{escape(name)}</h3>{table(header, rows)}</div>" for name, rows in agents.items())
    return f'<div class="agents">{"".join(each)}</div>'


def _forfeits(result: Result, standings: Sequence[Standing]) -> Iterable[str]:
    if not result.forfeits:
        return
    yield f"<h2>Forfeits</h2><p>{result.forfeits.total():,} in all. These are each agent's first.</p>"
    for standing in standings:
        for fault in [each for each in result.faults if each["agent"] == standing.agent][:_FAULTS_SHOWN]:
            where = f"against {fault['opponent']}" if fault["opponent"] else "alone"
            summary = f"{fault['agent']}, game {fault['game']} {where}: {fault['reason']}"
            yield f"<details><summary>{escape(summary)}</summary>"
            yield f"<pre>{escape(fault['transcript'])}</pre></details>"
