"""A position drawn as a grid, which says what each cell showed and nothing about the order of the shots."""

import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from sunkcost.errors import InputError, quoted
from sunkcost.game.placement import zone
from sunkcost.game.rules import Rules
from sunkcost.game.shot import ISLAND, SIGNS, Shot
from sunkcost.notation.board import frame
from sunkcost.notation.drawing import MOST_LINES, find_drawing
from sunkcost.notation.lines import drawn_lines
from sunkcost.notation.signs import CURE, OWN_SIGNS, USUAL, Legend, check_usual, meaning, without_key
from sunkcost.notation.sunk import Sunk, format_sunk, is_sunk_line, read_sunk
from sunkcost.notation.volleys import heads_turn
from sunkcost.notation.words import is_title, uncommented

SIGNS_LINE = re.compile(r"(?im)^[ \t]*signs:(.*)$")


class Grid(NamedTuple):
    rules: Rules
    """With the grid's own labels."""
    shots: tuple[Shot, ...] = ()
    sunk: Sunk | None = None


def format_grid(grid: Grid) -> list[str]:
    """Where hits are on named ships, those are numbered, and a first line says how."""
    rules, names = grid.rules, dict.fromkeys(shot.name for shot in grid.shots if shot.name)
    own: dict[str | None, str] = {name: str(n) for n, name in enumerate(names, 1)}
    signs = {shot.cell: own.get(shot.name, SIGNS[shot.result]) for shot in grid.shots}
    signs |= dict.fromkeys(rules.blocked, ISLAND)
    rows, columns, cells = frame(rules)
    lines = [columns, *([signs.get(cell, ".") for cell in row] for row in cells)]
    labels = (label.rjust(1 if rules.letters == "rows" else 2) for label in ("", *rows))
    return [
        *["signs: " + " ".join(map("=".join, zip(names, own.values(), strict=True)))] * bool(own),
        *(" ".join([label, *line]) for label, line in zip(labels, lines, strict=True)),
        *([] if grid.sunk is None else [format_sunk(grid.sunk)]),
    ]


def split_grid(lines: list[str], rules: Rules, legend: Legend) -> tuple[Grid, list[str]] | None:
    """The grid that the lines start with, if they do, and the lines that are left for later shots."""
    drawn = list(islice(drawn_lines(lines, rules, legend), MOST_LINES))
    drawing = find_drawing(drawn, rules, legend)
    if not drawing:
        return None
    rules, told, end = replace(rules, labels=drawing.labels), set(), drawing.end
    for line in (line for line in drawn if not drawing.start <= line.number < drawing.end):
        text = uncommented(without_key(line.text, legend))
        if is_sunk_line(text):
            told.add(read_sunk(text, rules))
        elif line.number < drawing.start and not is_title(text):
            raise InputError(f"{quoted(text.strip())} stands before the grid: put later shots after it")
        elif line.number >= drawing.end and (heads_turn(line.text, rules) or not is_title(text)):
            break
        end = max(end, line.number + 1)
    if len(told) > 1:
        raise InputError("two lines say which ships are sunk: list them all on one")
    sunk, shots = next(iter(told), None), _shots(drawing.signs, rules, legend)
    return Grid(rules, tuple(shots if sunk is not None else _with_whole_wrecks(shots, rules)), sunk), lines[
        end:
    ]


def _shots(signs: dict[int, str], rules: Rules, legend: Legend) -> list[Shot]:
    # The rules say where the islands are, so any sign will do for them but a hit, which `Position` refuses.
    meant = {cell: meaning(sign, legend) or "" for cell, sign in signs.items()}
    meant = {
        cell: said for cell, said in meant.items() if cell not in rules.blocked or said.startswith("hit")
    }
    shots, hits = [], Counter(meant.values())
    for cell, said in meant.items():
        result, _, name = said.partition(" ")
        if result in ("", "island"):
            fault = "is no island of these rules" if result else "could mean several things"
            raise InputError(f"{quoted(signs[cell])} on {rules.label(cell)} {fault}: {CURE}", tip=OWN_SIGNS)
        if result != "unshot":
            is_down = name and hits[said] == rules.named[name].length
            shots.append(Shot(cell, "sunk" if is_down else result, name or None))
    if legend is USUAL:
        check_usual({signs[cell] for cell in meant})
    return shots


def _with_whole_wrecks(shots: list[Shot], rules: Rules) -> list[Shot]:
    """Without a line on what is sunk, each cell of a wreck must be marked, or follow from the rules."""
    results = {shot.cell: shot.result for shot in shots}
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
    return [shot._replace(result=results[shot.cell]) for shot in shots]
