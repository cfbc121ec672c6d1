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
from sunkcost.notation.drawing import MOST_LINES, Drawing, find_drawings
from sunkcost.notation.lines import Line, drawn_lines
from sunkcost.notation.signs import USUAL, Legend, check_usual, meaning, unclear, without_key
from sunkcost.notation.sunk import Sunk, format_sunk, is_sunk_line, read_sunk
from sunkcost.notation.volleys import heads_turn
from sunkcost.notation.words import is_title, uncommented

_AFLOAT = re.compile(r"(?i)afloat|ships? (left|remain)|remaining ships|^\W*(left|remaining)")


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
    parts = list(find_drawings(iter(drawn), rules, legend))
    drawings = [part for part in parts if isinstance(part, Drawing)]
    if len(drawings) > 1:
        raise InputError(f"a second grid ends on line {drawings[1].number + 1}: give just one")
    if not drawings:
        return None
    (end, signs, rules), notes = drawings[0], []
    for line in (part for part in parts if isinstance(part, Line)):
        note = "" if line.labels else uncommented(without_key(line.text, legend)).strip()
        if (line.number > end and heads_turn(note, rules)) or not (is_title(note) or is_sunk_line(note)):
            if line.number < end:
                raise InputError(f"{quoted(note)} is not part of the grid: put later shots after it")
            break
        notes.append(note)
        end = max(end, line.number)
    else:
        end = len(lines) if len(drawn) < MOST_LINES else end  # Only borders and comments are left.
    return _with_notes(_shots(signs, rules, legend), notes, rules), lines[end + 1 :]


def _with_notes(shots: list[Shot], notes: list[str], rules: Rules) -> Grid:
    """The lines around a grid may say which ships are sunk."""
    told = {read_sunk(note, rules) for note in notes if is_sunk_line(note)}
    if len(told) > 1:
        raise InputError("two lines say which ships are sunk: list them all on one")
    afloat = list(filter(_AFLOAT.search, notes))
    if afloat and not told and {shot.result for shot in shots} - {"miss"} == {"hit"}:
        raise InputError(f"{quoted(afloat[0])} may mean that some hits are wrecks: add a line such as 1 sunk")
    return Grid(rules, tuple(shots), told.pop()) if told else Grid(rules, _with_whole_wrecks(shots, rules))


def _shots(signs: dict[int, str], rules: Rules, legend: Legend) -> list[Shot]:
    # The rules say where the islands are, so any sign will do for them but a hit, which `Position` refuses.
    meant = {cell: meaning(sign, legend) or "" for cell, sign in signs.items()}
    meant = {cell: said for cell, said in meant.items() if cell not in rules.blocked or said[:3] == "hit"}
    shots, hits = [], Counter(meant.values())
    for cell, said in meant.items():
        result, _, name = said.partition(" ")
        if result in ("", "island"):
            fault = "is no island of these rules" if result else "could mean several things"
            raise unclear(f"{quoted(signs[cell])} on {rules.label(cell)} {fault}")
        if result != "unshot":
            is_down = name and hits[said] == rules.named[name].length
            shots.append(Shot(cell, "sunk" if is_down else result, name or None))
    if legend is USUAL:
        check_usual({signs[cell] for cell in meant})
    return shots


def _with_whole_wrecks(shots: list[Shot], rules: Rules) -> tuple[Shot, ...]:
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
            cure = "mark every cell of a sunk ship with #, or add a line such as sunk: 3"
            raise InputError(f"the # on {rules.label(cell)} stands alone: {cure}")
    return tuple(shot._replace(result=results[shot.cell]) for shot in shots)
