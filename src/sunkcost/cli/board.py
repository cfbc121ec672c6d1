"""Boards as terminal text. Colour adds to the numbers and signs, and never replaces them."""

from collections.abc import Callable, Collection, Sequence
from string import ascii_uppercase

from rich.text import Text

from sunkcost.game.position import Position
from sunkcost.game.rules import Rules
from sunkcost.game.shot import SIGNS

_VIRIDIS = ("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725")
_SIGN_STYLES = {"miss": "dim", "hit": "bold red", "sunk": "bold red"}


def grid(rules: Rules, draw: Callable[[int], Text], width: int = 4) -> Text:
    """A labelled board, with each cell as `draw` gives it in `width` characters."""
    letters = [(ascii_uppercase[i], i * rules.size[1]) for i in range(rules.size[0])]
    numbers = [(str(i + 1), i) for i in range(rules.size[1])]
    rows, columns = (letters, numbers) if rules.letters == "rows" else (numbers, letters)
    text = Text("   " + "".join(f"{label:>{width - 1}} " for label, _ in columns), no_wrap=True)
    for label, row in rows:
        text.append(f"\n{label:>2} ")
        for _, column in columns:
            text.append(draw(row + column))
    return text


def heatmap(position: Position, chances: Sequence[float], marked: Collection[int] = ()) -> Text:
    """Each unshot cell's chance in percent, with the `marked` cells in brackets."""
    results = {shot.cell: shot.result for shot in position.shots}
    top = max((chances[cell] for cell in position.unshot), default=0) or 1

    def draw(cell: int) -> Text:
        if cell in results:
            return Text(f"  {SIGNS[results[cell]]} ", _SIGN_STYLES[results[cell]])
        percent = f"{100 * chances[cell]:.0f}" if chances[cell] else "."
        level = min(int(chances[cell] / top * len(_VIRIDIS)), len(_VIRIDIS) - 1)
        style = f"{'black' if level >= 4 else 'white'} on {_VIRIDIS[level]}"
        return (
            Text(f"[{percent:>2}]"[:4], f"bold {style}") if cell in marked else Text(f"{percent:>3} ", style)
        )

    return grid(position.rules, draw)
