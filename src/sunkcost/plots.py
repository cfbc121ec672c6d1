"""Charts, written as PNG or SVG. Matplotlib is imported only when one is drawn."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sunkcost.errors import InputError
from sunkcost.files import check_writable, replacing
from sunkcost.game.position import Position
from sunkcost.game.shot import SIGNS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def check_path(path: str | Path) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg"):
        raise InputError(f"cannot plot to {path}: the name must end in .png or .svg")
    check_writable(path)


@contextmanager
def figure(path: str | Path, width: float = 7, height: float = 4.5) -> Iterator["Figure"]:
    """Yield a figure to draw on, then save it."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    check_path(path)
    with rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        drawing = Figure(figsize=(width, height), dpi=130, layout="constrained")
        yield drawing
        with replacing(path) as scratch:
            drawing.savefig(scratch)


def draw_heatmap(axes: "Axes", position: Position, chances: NDArray[Any], ringed: Sequence[int] = ()) -> None:
    """A board with each unshot cell's chance in percent."""
    rules = position.rules
    cells = np.arange(rules.cells).reshape(rules.size)
    rows, columns = list(ascii_uppercase[: rules.size[0]]), [str(n + 1) for n in range(rules.size[1])]
    if rules.letters == "columns":
        cells, rows, columns = cells.T, columns, rows
    signs = {shot.cell: SIGNS[shot.result] for shot in position.shots}
    values = np.where(np.isin(cells, list(signs)), np.nan, chances.ravel()[cells])
    top = np.nanmax(values, initial=1e-9)
    axes.imshow(values, cmap="viridis", vmin=0, vmax=top)
    for (row, column), cell in np.ndenumerate(cells):
        value = values[row, column]
        text, colour = signs.get(int(cell), f"{100 * value:.0f}"), "white" if value < 0.6 * top else "black"
        ring = (
            {"boxstyle": "circle", "fill": False, "edgecolor": "red", "linewidth": 2}
            if cell in ringed
            else None
        )
        size = min(10, 130 / max(rules.size))
        axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=size, bbox=ring)
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(len(rows)), rows)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)


def plot_heatmap(
    path: str | Path, position: Position, chances: NDArray[Any], ringed: Sequence[int] = ()
) -> None:
    with figure(path, 6, 6.2) as drawing:
        axes = drawing.subplots()
        draw_heatmap(axes, position, chances, ringed)
        axes.set_xlabel("Chance of a ship, in percent.   o miss   x hit   # sunk")


def plot_distributions(path: str | Path, shots: Mapping[str, NDArray[Any]], title: str) -> None:
    with figure(path, 10, 4.2) as drawing:
        share, finished = drawing.subplots(1, 2)
        for name, counts in shots.items():
            fraction = np.bincount(counts) / max(len(counts), 1)
            share.step(range(len(fraction)), 100 * fraction, where="mid")
            finished.step(range(len(fraction)), 100 * fraction.cumsum(), where="post", label=name)
        share.set(xlabel="Shots to sink the fleet", ylabel="Games (%)")
        finished.set(xlabel="Shots", ylabel="Games finished (%)")
        finished.legend(frameon=False)
        drawing.suptitle(title)
