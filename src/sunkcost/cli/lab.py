"""Commands for a researcher: `lab`, `reproduce` and `pattern`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.console import RenderableType
from rich.text import Text
from typer import Argument, Exit, Option, Typer

import sunkcost
from sunkcost.cli import board
from sunkcost.cli.options import HIDERS, Json, Plot, Pool, Seed, Workers, call, mixed, with_pool, with_rules
from sunkcost.cli.output import answer, progress_bar, table, then_writing
from sunkcost.errors import InputError
from sunkcost.game import SIGNS, Rules, format_placement

if TYPE_CHECKING:
    from sunkcost.lab.gates.gate import Gate, Verdict
    from sunkcost.solvers.patterns import Pattern

lab = Typer(no_args_is_help=True, help="Test one agent against another, on terms declared beforehand.")

Folder = Annotated[Path, Option(help="The lab's folder, which holds its ledger.")]
GateName = Annotated[str, Argument(help="The gate's name.")]
_REASONS = {
    "the interval is above the least gain": "the candidate saves more than the least gain",
    "the interval includes the least gain": "these games do not show whether it saves the least gain",
    "the interval is below the least gain": "the candidate falls short of the least gain",
}
"""The ledger's reasons speak of the gain's interval, whose sign is not that of the one shown."""


@lab.command()
@with_rules
def freeze(
    rules: Rules,
    name: Annotated[str, Argument(help="The holdout's name.")],
    fleets: Annotated[int, Option(help="How many fleets each attempt may play.")] = 10_000,
    attempts: Annotated[int, Option(help="How many gates it allows before it is retired.")] = 5,
    error_rate: Annotated[float, Option(help="Shared equally among the attempts.")] = 0.05,
    placer: Annotated[list[str] | None, Option(help=f"{HIDERS} [default: uniform]")] = None,
    seed: Annotated[int | None, Option(help="Fixes the fleets. [default: unforeseeable]")] = None,
    folder: Folder = Path("record"),
    json: Json = False,
) -> None:
    """Freeze a holdout: fleets that no other command plays."""
    holdout = call(sunkcost.Lab(folder).freeze, locals(), placer=mixed(placer) or "uniform")
    text = f"Froze {name} in {folder}: {holdout.title}; {fleets:,} for each of {attempts} attempts."
    answer(json, holdout.to_json(), text)


@lab.command()
def declare(
    name: GateName,
    candidate: Annotated[str, Argument(help="The agent that is meant to need fewer shots.")],
    incumbent: Annotated[str, Argument(help="The agent to beat.")],
    holdout: Annotated[str, Option(help="The holdout, which gives the rules and the fleets.")],
    estimator: Annotated[str, Option(help="paired, adjusted or advantage.")] = "paired",
    games: Annotated[int | None, Option(help="The most games. [default: all of the attempt's]")] = None,
    looks: Annotated[int, Option(help="Above 1, it may stop at a half, a quarter... of the games.")] = 1,
    error_rate: Annotated[float | None, Option(help="[default, and most: the attempt's share]")] = None,
    least_gain: Annotated[float, Option(help="Shots a game that the candidate must be shown to save.")] = 0.0,
    max_game_time: Annotated[float | None, Option(help="The candidate's mean seconds a game.")] = None,
    max_move_time: Annotated[float | None, Option(help="The candidate's seconds for any one move.")] = None,
    folder: Folder = Path("record"),
    json: Json = False,
) -> None:
    """Declare a gate. This uses one of the holdout's attempts."""
    gate = call(sunkcost.Lab(folder).declare, locals())
    answer(json, gate.to_json(), *_declaration(gate))


@lab.command()
@with_pool
def run(
    name: GateName, workers: Pool, folder: Folder = Path("record"), plot: Plot = None, json: Json = False
) -> None:
    """Play a declared gate, or go on with it, and enter its verdict. Exits 1 unless it is promoted."""
    opened = sunkcost.Lab(folder)
    with progress_bar("Playing") as progress:
        verdict = opened.run(name, workers=workers, progress=progress)
    gate = opened.read().gate(name)
    with then_writing((plot, lambda path: opened.plot(name, path))):
        answer(json, verdict.to_json(), *_declaration(gate), *_verdict(gate, verdict.as_shown(gate.terms)))
    raise Exit(0 if verdict.outcome == "promoted" else 1)


@lab.command()
def ledger(folder: Folder = Path("record"), json: Json = False) -> None:
    """List the holdouts, and every gate with its verdict."""
    contents = sunkcost.Lab(folder).read()
    holdouts, gates = [], []
    for each in contents.holdouts.values():
        count = contents.used(each)
        used = f"{count} of {each.attempts}" + ", retired" * (count == each.attempts)
        holdouts.append((each.name, each.title, used, f"{each.fleets:,}", f"{each.error_rate:g}"))
    for name, gate in contents.gates.items():
        found = contents.verdicts.get(name)
        result = (found.outcome, f"{found.games:,}", f"{found.difference:+.3f}") if found else ("open",)
        pair = gate.candidate.label, gate.incumbent.label
        gates.append((name, *pair, gate.holdout.name, gate.terms.estimator, *result))
    first = table(("holdout", "", "attempts used", "fleets each", "error rate"), holdouts, text_columns=3)
    header = "gate", "candidate", "incumbent", "holdout", "estimator", "verdict", "games", "difference"
    note = "A difference is the candidate's shots less the incumbent's, so below 0 is better."
    answer(json, contents.to_json(), first, *(("", table(header, gates, 6), note) if gates else ()))


@lab.command()
@with_pool
def verify(
    workers: Pool,
    names: Annotated[list[str] | None, Argument(help="Gates. [default: all]")] = None,
    replay: Annotated[int, Option(help="Games of each gate to play again.")] = 10,
    bots: Annotated[bool, Option("--bots", help="Also run the outside programs that it names.")] = False,
    seed: Seed = 0,
    folder: Folder = Path("record"),
    json: Json = False,
) -> None:
    """Recheck the ledger without using an attempt. Exits 1 if it was edited or a check fails."""
    from sunkcost.lab.gates.ledger import BROKEN

    try:
        with progress_bar("Replaying") as progress:
            checks = sunkcost.Lab(folder).verify(
                *names or (), replay=replay, bots=bots, seed=seed, workers=workers, progress=progress
            )
    except InputError as error:
        if error.code != BROKEN:
            raise
        answer(json, {"ok": False, "gates": [], "problem": str(error)}, f"Not verified: {error}")
        raise Exit(1) from None
    lines = ["The ledger's seals hold."]
    for each in checks:
        lines.append(f"{each.gate}: {each.status}: {each.detail}")
        lists = {"Checked": each.checked, "Not checked": each.unchecked}
        lines += [f"  {which}: {'; '.join(parts)}." for which, parts in lists.items() if parts]
    sound = all(each.status != "failed" for each in checks)
    answer(json, {"ok": sound, "gates": [each._asdict() for each in checks]}, *lines)
    raise Exit(0 if sound else 1)


def _declaration(gate: "Gate") -> Iterator[str]:
    terms, holdout = gate.terms, gate.holdout
    sizes = " or ".join(f"{size:,}" for size in terms.test.sizes)
    limits = {"a game": terms.max_game_time, "a move": terms.max_move_time}
    ceilings = "".join(f"; at most {limit:g} s {each}" for each, limit in limits.items() if limit is not None)
    errors = f"error rate {terms.error_rate:.3g}; least gain {terms.least_gain:g}"
    yield f"Gate {gate.name}: {gate.candidate.spec} against {gate.incumbent.spec}"
    yield f"Holdout {holdout.name}, attempt {gate.attempt} of {holdout.attempts}: {holdout.title}"
    yield f"Terms: {terms.estimator}; {sizes} games; {errors}{ceilings}"


def _verdict(gate: "Gate", verdict: "Verdict") -> Iterator[RenderableType]:
    costs, estimator, cells = verdict.costs, gate.terms.estimator, gate.holdout.rules.cells
    means = [
        (gate.candidate.label, f"{verdict.candidate.within(0, cells):.3f}", f"{costs.candidate_game:.3g}"),
        (gate.incumbent.label, f"{verdict.incumbent.within(0, cells):.3f}", f"{costs.incumbent_game:.3g}"),
    ]
    shots = f"shots{', luck taken out' * (estimator == 'adjusted')} (95% interval)"
    differences = [
        ("as they fell, at 95%", f"{-verdict.paired:+.3f}"),
        (f"{estimator}, at the gate's error rate", f"{verdict.difference:+.3f}"),
    ]
    yield from ("", table((f"in {verdict.games:,} games", shots, "seconds a game"), means))
    yield from ("", table(("candidate - incumbent", "shots; below 0 is better"), differences), "")
    if verdict.forfeits:
        yield f"Games forfeited: {verdict.forfeits:,}; `sunkcost bench` shows why."
    if costs.slowest_move is not None:
        yield f"The candidate's slowest move: {costs.slowest_move:.3g} s"
    yield f"Verdict: {verdict.outcome}, as {_REASONS.get(verdict.reason, verdict.reason)}."


def reproduce(
    study: Annotated[str, Argument(help="patterns, ladder, ensemble or record.")],
    out: Annotated[Path | None, Option(help="The report's folder. [default: reports/STUDY]")] = None,
    games: Annotated[int | None, Option(help="Games a row. [default: the study's own]")] = None,
    weights: Annotated[str | None, Option(help="For ensemble: a file of weights, or 1/0.8/0/0.")] = None,
    model: Annotated[Path | None, Option(help="For ensemble: your own CNN.")] = None,
    opponent: Annotated[list[str] | None, Option(help="For ensemble: AGENT@PLACER; repeat it.")] = None,
    seed: Seed = 0,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Rerun a published study, and write a report with our figures beside its own."""
    with progress_bar("Playing") as progress:
        report = call(sunkcost.reproduce, locals(), opponents=opponent, progress=progress)
    answer(json, report.to_json(), report.markdown().rstrip())
    print(f"Wrote {report.path}, with report.html, report.json and the charts beside it.", file=sys.stderr)


def pattern(
    size: Annotated[str | None, Option(help="Letters by numbers. [default: the rules' board]")] = None,
    ship: Annotated[int | None, Option(help="The ship's length. [default: the rules' shortest]")] = None,
    misses: Annotated[list[str] | None, Option(help='Cells known to be empty, such as "C3 D4".')] = None,
    optimal: Annotated[bool, Option("--optimal", help="Find a smallest pattern, with proof.")] = False,
    time_limit: Annotated[float, Option(help="Seconds for that search; then it gives its bound.")] = 30,
    placements: Annotated[bool, Option("--placements", help="List where the ship can lie.")] = False,
    rules: Annotated[str, Option(help="A preset or a .toml file, for the board and the ship.")] = "classic",
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Give shots that are sure to hit a ship of some length, wherever it lies."""
    found = call(sunkcost.pattern, locals(), misses=misses or ())
    with then_writing((plot, found.plot)):
        answer(json, found.to_json(), *_pattern(found, placements))


def _pattern(found: "Pattern", list_placements: bool) -> Iterator[RenderableType]:
    rules = found.rules

    def numbered(numbers: dict[int, int]) -> Text:
        labels = {cell: str(n) for cell, n in numbers.items() if n}
        labels |= dict.fromkeys(found.misses, SIGNS["miss"])
        return board.grid(rules, lambda cell: Text(f"{labels.get(cell, '.'):>3} "))

    ship = f"{'length' if rules.is_straight else 'shape'} {rules.fleet[0].form}"
    yield f"Placements of a ship of {ship} on {rules.size_name}: {len(found.placements)}"
    if not found.placements:
        yield "The misses leave it no room, so there is nothing to shoot."
        return
    if list_placements:
        yield " ".join(format_placement(each, rules, labelled=True) for each in found.placements)
    yield from ("", "Placements over each cell:", numbered(dict(enumerate(found.counts))))
    yield from ("", "Order of the shots:", numbered({cell: n for n, cell in enumerate(found.cells, 1)}))
    yield from ("", f"{found.verdict}:", " ".join(map(rules.label, found.cells)))
