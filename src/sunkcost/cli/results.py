"""The results of a bench, a duel, a tournament or `check-bot` as text."""

import sys
from textwrap import indent
from typing import TYPE_CHECKING

from sunkcost.cli.output import show, show_json, table

if TYPE_CHECKING:
    from sunkcost.arena.bench import Bench
    from sunkcost.arena.duel import Duel
    from sunkcost.arena.results import Result
    from sunkcost.arena.tournament import Tournament
    from sunkcost.bots.conformance import Conformance

_TRANSCRIPT_TAIL = 16


def show_result(result: "Result", json: bool) -> None:
    from sunkcost.arena.bench import Bench
    from sunkcost.arena.duel import Duel
    from sunkcost.arena.tournament import Tournament

    if json:
        show_json(result.to_json())
        return
    if isinstance(result, Bench):
        _show_bench(result)
    elif isinstance(result, Duel):
        _show_duel(result)
    elif isinstance(result, Tournament):
        _show_tournament(result)
    if result.problems:
        _show_problems(result)


def _show_bench(result: "Bench") -> None:
    first, *others = result.compared
    rows = []
    for s in result.agents:
        speed = f"{s.games_per_second:,.{0 if s.games_per_second >= 10 else 2}f}"
        rows.append((s.agent, f"{s.mean}", *(f"{s.percentiles[p]:g}" for p in (50, 5, 25, 75, 95)), speed))
    header = ("agent", "mean (95% interval)", "median", "5%", "25%", "75%", "95%", "games/s/core")
    show(f"Shots to sink a fleet: {result.title}", "", table(header, rows))
    if result.rules.limit:
        rates = [(s.agent, f"{s.finish_rate:.2%}") for s in result.agents]
        show("", table(("agent", f"sunk within {result.rules.limit} shots"), rates))
    if result.rules.turns != "single":
        show("", table(("agent", "mean turns"), [(s.agent, f"{s.mean_turns}") for s in result.agents]))
    if others:
        differences = [(f"{s.agent} - {first.agent}", f"{s.minus(first):+.2f}") for s in others]
        show(
            "",
            table(("paired difference, below 0 is better", "shots as they fell (95% interval)"), differences),
        )
    if first.adjusted:
        means = [(s.agent, f"{s.adjusted:.3f}") for s in result.agents]
        means += [(f"{s.agent} - {first.agent}", f"{s.adjusted_minus(first):+.3f}") for s in others]
        show("", table(("with the luck taken out", "shots (95% interval)"), means))


def _show_duel(result: "Duel") -> None:
    rows = [(s.agent, f"{s.win_rate:.2%}", f"{s.mean_shots_in_wins}") for s in (result.a, result.b)]
    show(f"Duels: {result.title}", "", table(("agent", "wins (95% interval)", "shots in won duels"), rows))
    show("", f"Turns of both players: {result.mean_turns}")
    if result.draw_rate:
        show(f"Draws, with both out of shots: {result.draw_rate:.2%}")


def _show_tournament(result: "Tournament") -> None:
    from sunkcost.arena.verdicts import PHASES_NOTE, verdicts
    from sunkcost.forecast.luck import PHASES, STAGES

    rows = [(s.agent, f"{s.rating:+.0f}", f"{s.win_rate:.1%}", f"{s.solo.shots}") for s in result.standings]
    shots = "shots to sink a fleet" + ", luck taken out" * bool(result.yardstick.lost)
    show(f"Tournament: {result.title}", "", table(("agent", "Elo (95% interval)", "duels won", shots), rows))
    for heading, lines in verdicts(result.standings).items():
        show("", f"{heading}:", *(f"  {line}" for line in lines))
    if result.yardstick.lost:
        lost = [
            (s.agent, p, *(f"{s.solo.lost[p, n].value:+.2f}" for n in STAGES), f"{s.solo.lost[p, None]:+.2f}")
            for s in result.standings
            for p in PHASES
        ]
        show("", table(("shots lost a game", "", *STAGES, "all (95% interval)"), lost, text_columns=2))
    else:
        misses = [(s.agent, *(f"{s.solo.mean_misses(p)}" for p in PHASES)) for s in result.standings]
        show("", table(("misses a game", *PHASES), misses))
    show(PHASES_NOTE)


def _show_problems(result: "Result") -> None:
    show("", f"Forfeits, each scored as a loss and {result.rules.cells} wasted shots:")
    print(*(f"  {agent}: {problem}" for agent, problem in result.problems.items()), sep="\n")
    if tail := next((_tail(fault["transcript"]) for fault in result.faults), ""):
        print(f"\nThe end of the first transcript (--json and --store keep more):\n{tail}", file=sys.stderr)


def show_conformance(found: "Conformance", json: bool) -> None:
    if json:
        show_json(found.to_json())
        return
    for check in found.checks:
        print(f"{check.status:<5} {check.name}" + (f": it {check.reason}" if check.reason else ""))
        if check.advice:
            print(indent(check.advice, " " * 6))
        if check.status == "fail":
            print(indent(_tail(check.transcript), " " * 8))
    print(f"\n{found.bot} {'conforms' if found.passed else 'does not conform'}.")


def _tail(transcript: str) -> str:
    return "\n".join(transcript.splitlines()[-_TRANSCRIPT_TAIL:])
