"""Boards as terminal text. Colour adds to the numbers and signs, and never replaces them."""

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from sunkcost.game import ISLAND, SIGNS, Position, Rules
from sunkcost.notation.board import pieces

if TYPE_CHECKING:
    from sunkcost.advice import Advice

_VIRIDIS = ("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725")
_SIGN_STYLES = {"miss": "dim", "hit": "bold red", "sunk": "bold red"}


def grid(rules: Rules, draw: Callable[[int], Text], width: int = 4) -> Text:
    """`draw` gives each cell but the islands."""
    island = Text(f"{ISLAND:>{width - 1}} ", "green")
    drawn = pieces(rules, lambda cell: island if cell in rules.blocked else draw(cell), width)
    return Text.assemble(*drawn, no_wrap=True)


def afloat(position: Position, chances: Sequence[float]) -> str:
    """Which ships a grid leaves afloat, given each one's chance."""
    named = [(ship.name or str(ship.form), p) for ship, p in zip(position.rules.fleet, chances, strict=True)]
    shapes, parts = position.rules.shapes, [name for name, chance in named if chance == 1]
    for shape in dict.fromkeys(shapes):
        alike = [each for each, its in zip(named, shapes, strict=True) if its == shape and 0 < each[1] < 1]
        count = round(sum(chance for _, chance in alike), 6)
        if count and count.is_integer():
            names = list(dict.fromkeys(name for name, _ in alike))
            parts += [f"{count:.0f} of {' and '.join(names)}"] if names[1:] else names * int(count)
        else:
            parts += [f"{name} ({min(max(chance, 0.01), 0.99):.0%} likely)" for name, chance in alike]
    unsaid = position.sunk is None and min(chances) == 1
    cure = " If any is sunk, mark its cells with #, or add a line such as `1 sunk`." if unsaid else ""
    return f"Taken to be afloat: {', '.join(parts)}.{cure}"


def advised(advice: "Advice") -> Text:
    """Its odds, with its shots in brackets."""
    return heatmap(advice.posterior.position, advice.posterior.grid.ravel().tolist(), advice.cells)


def shots(advice: "Advice") -> str:
    """Its shots, each with its chance."""
    chances = advice.posterior.probability
    return ", ".join(f"{name} ({chances[name]:.1%})" for name in advice.shots)


def heatmap(position: Position, chances: Sequence[float], marked: Collection[int] = ()) -> Text:
    """Each unshot cell's chance in percent, with the `marked` cells in brackets."""
    results = {shot.cell: shot.result for shot in position.shots}
    top = max((chances[cell] for cell in position.unshot), default=0) or 1
    percents = [f"{100 * chance:.0f}" if chance else "." for chance in chances]
    digits = max([2, *(len(percents[cell]) for cell in marked if cell not in results)])

    def draw(cell: int) -> Text:
        if cell in results:
            return Text(f" {SIGNS[results[cell]]:>{digits}} ", _SIGN_STYLES[results[cell]])
        level = min(int(chances[cell] / top * len(_VIRIDIS)), len(_VIRIDIS) - 1)
        style = f"{'black' if level >= 4 else 'white'} on {_VIRIDIS[level]}"
        if cell in marked:
            return Text(f"[{percents[cell]:>{digits}}]", f"bold {style}")
        return Text(f"{percents[cell]:>{digits + 1}} ", style)

    return grid(position.rules, draw, digits + 2)
