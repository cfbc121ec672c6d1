"""Boards as HTML tables, which is how a notebook shows them. They keep its colours, light or dark."""

from collections.abc import Collection, Iterable, Sequence
from html import escape

from sunkcost.game.placement import Placement
from sunkcost.game.rules import Rules
from sunkcost.game.shot import ISLAND, SIGNS, Shot
from sunkcost.notation.board import frame

_CELL = "width:2em;min-width:2em;height:2em;padding:0;text-align:center;"
_LABEL = f'<th style="{_CELL}font-weight:normal">{{}}</th>'
_TABLE = "display:inline-table;border-collapse:collapse;margin:0 1.5em 0 0"
_SHADES = {"hit": "#e5484d99", "sunk": "#e5484ddd", "miss": "transparent"}


def board_html(
    rules: Rules,
    caption: str,
    shots: Iterable[Shot] = (),
    ships: Iterable[Placement] = (),
    chances: Sequence[float] = (),
    marked: Collection[int] = (),
) -> str:
    """A cell shows its result, or else its ship or its chance in percent. The `marked` are ringed."""
    taken = dict.fromkeys(rules.blocked, (ISLAND, "#30a46c88"))
    taken |= {cell: ("S", "#88888888") for ship in ships for cell in ship}
    taken |= {shot.cell: (SIGNS[shot.result], _SHADES[shot.result]) for shot in shots}
    free = {cell: chance for cell, chance in enumerate(chances) if chance and cell not in taken}
    top = max(free.values(), default=1)
    for cell, chance in free.items():
        taken[cell] = f"{100 * chance:.0f}", f"#3e8bff{round(200 * (chance / top) ** 2):02x}"

    def draw(cell: int) -> str:
        text, shade = taken.get(cell, ("", "transparent"))
        ring = ";outline:2px solid;outline-offset:-2px;font-weight:bold" * (cell in marked)
        style = f"{_CELL}border:1px solid #8886;background:{shade}{ring}"
        return f'<td title="{rules.label(cell)}" style="{style}">{text}</td>'

    rows, columns, cells = frame(rules)
    lines = ["".join(map(_LABEL.format, ["", *columns]))]
    lines += [_LABEL.format(a) + "".join(map(draw, row)) for a, row in zip(rows, cells, strict=True)]
    body = "".join(f'<tr style="background:none">{line}</tr>' for line in lines)
    return f'<table style="{_TABLE}"><caption>{escape(caption)}</caption>{body}</table>'
