"""Charts, written as PNG, SVG or PDF. Matplotlib is imported only when one is drawn."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sunkcost import stats
from sunkcost.errors import InputError
from sunkcost.game import ISLAND, SIGNS, Position, Rules
from sunkcost.notation.board import frame
from sunkcost.support.files import check_writable, replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.text import Text

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
"""Okabe and Ito's, which stay apart for the colour-blind."""
_DASHES = ("-", "--", ":")
_LABEL_WIDTH = 36


def check_path(path: str | Path) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"cannot plot to {path}: the name must end in .png, .svg or .pdf")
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


def draw_board(
    axes: "Axes", rules: Rules, shades: NDArray[Any], texts: Sequence[str], **style: Any
) -> dict[int, "Text"]:
    """A labelled board, from each cell's shade and text. Returns the drawn texts by cell, to be restyled."""
    rows, columns, cells = frame(rules)
    size = min(10, 130 / max(rules.size))
    axes.pcolormesh(shades[np.array(cells)], **style)
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.set(aspect="equal", ylim=(len(rows), 0))
    axes.tick_params(length=0, labeltop=True, labelbottom=False, labelsize=size)
    axes.spines[:].set_visible(False)
    return {
        int(cell): axes.text(column + 0.5, row + 0.5, texts[cell], ha="center", va="center", fontsize=size)
        for (row, column), cell in np.ndenumerate(np.array(cells))
    }


def plot_heatmap(
    path: str | Path, position: Position, chances: NDArray[Any], ringed: Sequence[int] = ()
) -> None:
    """A board with each unshot cell's chance in percent."""
    signs = {shot.cell: SIGNS[shot.result] for shot in position.shots}
    signs |= dict.fromkeys(position.rules.blocked, ISLAND)
    values = np.where(np.isin(range(chances.size), list(signs)), np.nan, chances.ravel())
    texts = [signs.get(cell, f"{100 * value:.0f}") for cell, value in enumerate(values)]
    top = np.nanmax(values, initial=1e-9)
    style = {"cmap": "viridis", "vmin": 0, "vmax": top}
    with figure(path, 6, 6.2) as drawing:
        axes = drawing.subplots()
        for cell, text in draw_board(axes, position.rules, values, texts, **style).items():
            text.set_color("white" if values[cell] < 0.6 * top else "black")
            if cell in ringed:
                text.set_bbox({"boxstyle": "circle", "fill": False, "edgecolor": "red", "linewidth": 2})
        island = f"   {ISLAND} island" * bool(position.rules.blocked)
        axes.set_xlabel(f"Chance of a ship, in percent.   o miss   x hit   # sunk{island}")


def draw_estimates(
    axes: "Axes",
    estimates: Mapping[str, stats.Estimate],
    style: str = ".2f",
    colours: Sequence[str] = _COLOURS[:1],
) -> None:
    """A row for each, from the top: a point with its interval, and the figures at the right."""
    for row, each in enumerate(estimates.values()):
        reach = [[each.value - each.low], [each.high - each.value]]
        axes.errorbar(each.value, row, xerr=reach, fmt="o", capsize=3, color=colours[row % len(colours)])
    rows = range(len(estimates))
    axes.set_yticks(rows, [fill(name, _LABEL_WIDTH, max_lines=3) for name in estimates])
    axes.set_ylim(len(estimates) - 0.5, -0.5)
    axes.grid(axis="y", color="0.92")
    figures = axes.secondary_yaxis("right")
    figures.set_ticks(rows, [format(each, style) for each in estimates.values()])
    figures.tick_params(length=0)
    figures.spines[:].set_visible(False)


def plot_distributions(
    path: str | Path,
    agents: Mapping[str, tuple[NDArray[Any], stats.Estimate]],
    title: str,
    narrow: bool = False,
) -> None:
    """From each agent's shots and their mean: the means, best first, above the spread of the games.

    A `narrow` chart fits a phone, and leaves out the means.
    """
    names = sorted(agents, key=lambda name: agents[name][1].value)
    shots, top = {name: agents[name][0] for name in names}, 0.9 + 0.38 * len(names)
    if narrow:
        with figure(path, 3.8, 5.2 + 0.3 * len(names)) as drawing:
            _draw_spread(shots, *drawing.subplots(2, 1))
            drawing.legend(loc="outside lower left", frameon=False, handlelength=1.2)
        return
    with figure(path, 10, top + 4.2 + 0.15 * len(names)) as drawing:
        rows = drawing.add_gridspec(2, 1, height_ratios=(top, 3.9 + 0.15 * len(names)))
        above, below = drawing.add_subfigure(rows[0]), drawing.add_subfigure(rows[1])
        draw_estimates(axes := above.subplots(), {name: agents[name][1] for name in names}, colours=_COLOURS)
        axes.set(xlabel="Mean shots to sink a fleet, with its 95% interval")
        _draw_spread(shots, *below.subplots(1, 2, sharex=True))
        below.legend(loc="outside lower center", ncols=min(len(names), 3), frameon=False)
        drawing.suptitle(fill(title, 100))


def _draw_spread(shots: Mapping[str, NDArray[Any]], share: "Axes", finished: "Axes") -> None:
    names = list(shots)
    played = np.concatenate([shots[name] for name in names])
    least, most = int(played.min()), int(played.max())
    # Wider bins keep the lines of a short run from turning into noise.
    width = max(1, round(2 * np.std(shots[names[0]]) / max(len(shots[names[0]]), 1) ** (1 / 4)))
    edges = np.arange(least - width, most + 2 * width, width) - 0.5
    for i, name in enumerate(names):
        style: dict[str, Any] = {
            "color": _COLOURS[i % len(_COLOURS)],
            "linestyle": _DASHES[i // len(_COLOURS) % len(_DASHES)],
        }
        fraction = np.histogram(shots[name], edges, density=True)[0]
        share.plot(edges[:-1] + width / 2, 100 * fraction, linewidth=1.2, **style)
        done = np.bincount(shots[name], minlength=most + 1).cumsum()[least - 1 :] / len(shots[name])
        label = fill(name, _LABEL_WIDTH, max_lines=3)
        finished.plot(range(least - 1, most + 1), 100 * done, linewidth=1.2, label=label, **style)
    share.set(xlabel="Shots to sink the fleet", ylabel="Games (%)")
    finished.set(xlabel="Shots", ylabel="Games finished (%)")
