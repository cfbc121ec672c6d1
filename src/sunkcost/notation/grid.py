"""A position drawn as a grid, which says what each cell showed and nothing about the order of the shots."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sunkcost.errors import InputError, quoted
from sunkcost.game.placement import zone
from sunkcost.game.rules import Rules
from sunkcost.game.shot import ISLAND, SIGNS, Shot
from sunkcost.notation.board import frame
from sunkcost.notation.drawing import MOST_LINES, find_drawing
from sunkcost.notation.lines import is_idle, is_row
from sunkcost.notation.rows import split_row
from sunkcost.notation.signs import CURE, TIP, USUAL, Legend, check_usual, meaning
from sunkcost.notation.sunk import Sunk, format_sunk, mentions_sunk, read_sunk
from sunkcost.notation.table import MOST_TITLE_LINES, is_title


class Grid(NamedTuple):
    shots: tuple[Shot, ...] = ()
    sunk: Sunk | None = None


def format_grid(grid: Grid, rules: Rules) -> list[str]:
    signs = {shot.cell: SIGNS[shot.result] for shot in grid.shots} | dict.fromkeys(rules.blocked, ISLAND)
    rows, columns, cells = frame(rules)
    lines = [columns, *([signs.get(cell, ".") for cell in row] for row in cells)]
    labels = (label.rjust(1 if rules.letters == "rows" else 2) for label in ("", *rows))
    drawn = [" ".join([label, *line]) for label, line in zip(labels, lines, strict=True)]
    return drawn if grid.sunk is None else [*drawn, format_sunk(grid.sunk)]


def split_grid(lines: list[str], rules: Rules, legend: Legend) -> tuple[Grid, list[str]]:
    """The grid that a text starts with, which is empty if it does not, and the lines that are left."""
    lines = [line for line in lines if not is_idle(line, rules, legend)]
    places = [n for n, line in enumerate(lines[: 2 * MOST_LINES]) if not _is_aside(line, rules, legend)]
    if not (drawing := find_drawing([lines[n] for n in places], rules, legend)):
        return Grid(), lines
    end = places[drawing.end - 1] + 1
    sunk, after = _split_sunk(
        [line for line in lines[:end] if _is_aside(line, rules, legend)], lines[end:], rules
    )
    results = _results(drawing.signs, rules, legend)
    if sunk is None:
        results = _with_whole_wrecks(results, rules)
    return Grid(tuple(Shot(cell, result) for cell, result in results.items()), sunk), after


def _is_aside(line: str, rules: Rules, legend: Legend) -> bool:
    """Whether a line may say what is sunk. Among a user's own signs, the word may be one."""
    return bool(mentions_sunk(line)) and not (
        "sunk" in legend and is_row(line, split_row(line, legend), rules, legend)
    )


def _split_sunk(before: Sequence[str], after: list[str], rules: Rules) -> tuple[Sunk | None, list[str]]:
    """What the lines around a grid say is sunk, and those after it that say something else."""
    told, notes = [sunk for line in before if (sunk := read_sunk(line, rules)) is not None], []
    for line in after[:MOST_TITLE_LINES]:
        sunk = read_sunk(line, rules)
        if sunk is None and not is_title(line):
            break
        notes.append(line if sunk is None else "")
        told += [] if sunk is None else [sunk]
    if len(set(told)) > 1:
        raise InputError("two lines say which ships are sunk: list them all on one")
    return next(iter(told), None), notes + after[len(notes) :]


def _results(signs: dict[int, str], rules: Rules, legend: Legend) -> dict[int, str]:
    results = {}
    # The rules say where the islands are, so any sign will do for them but a hit, which `Position` refuses.
    signs = {cell: s for cell, s in signs.items() if cell not in rules.blocked or meaning(s, legend) == "hit"}
    for cell, sign in signs.items():
        if not (result := meaning(sign, legend)):
            raise InputError(
                f"{quoted(sign)} on {rules.label(cell)} could mean several things: {CURE}", tip=TIP
            )
        if result == "island":
            raise InputError(
                f"{quoted(sign)} on {rules.label(cell)} is no island of these rules: {CURE}", tip=TIP
            )
        if result != "unshot":
            results[cell] = result
    if legend is USUAL:
        check_usual(set(signs.values()))
    return results


def _with_whole_wrecks(results: dict[int, str], rules: Rules) -> dict[int, str]:
    """Without a line on what is sunk, each cell of a wreck must be marked, or follow from the rules."""
    sunk = [cell for cell, result in results.items() if result == "sunk"]
    sideways = replace(rules, touch="corners")
    for cell in sunk:
        near = [other for other in zone(sideways, (cell,)) - {cell} if results.get(other, "miss") != "miss"]
        if rules.touch != "any":
            # Ships cannot share a side, so a hit beside a sunk cell is part of the same wreck.
            sunk += [other for other in near if results[other] == "hit"]
            results = results | dict.fromkeys(near, "sunk")
        elif not set(near) & set(sunk) and all(ship.length > 1 for ship in rules.fleet):
            raise InputError(
                f"the # on {rules.label(cell)} stands alone: mark every cell of a sunk ship with #,"
                " add a line such as sunk: 3, or list the shots in order"
            )
    return results
