"""Charts, written as PNG, SVG or PDF. Matplotlib is imported only when one is drawn."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil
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


def check_path(path: str | Path) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"cannot plot to {path}: the name must end in .png, .svg or .pdf")
    check_writable(path)


@contextmanager
def figure(path: str | Path, width: float = 4.6, height: float = 3.4) -> Iterator["Figure"]:
    """Yield a figure to draw on, then save it. At the default width in inches, a phone can show it."""
    from matplotlib import rc_context, rcsetup
    from matplotlib.figure import Figure

    check_path(path)
    lines = rcsetup.cycler(linestyle=["-", "--", ":"]) * rcsetup.cycler(color=_COLOURS)
    style: Any = {"axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False}
    with rc_context(style | {"text.parse_math": False, "axes.prop_cycle": lines}):
        drawing = Figure(figsize=(width, height), dpi=150, layout="constrained")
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


def plot_heatmaps(
    path: str | Path, position: Position, maps: Mapping[str, Any], ringed: Sequence[int], key: str = ""
) -> None:
    """A board for each map by its title, with each unshot cell's figure in percent."""
    signs = {shot.cell: SIGNS[shot.result] for shot in position.shots}
    signs |= dict.fromkeys(position.rules.blocked, ISLAND)
    rows, side = (len(maps) + 2) // 3, 6 if len(maps) == 1 else 4
    columns = ceil(len(maps) / rows)
    with figure(path, side * columns, (side + 0.4) * rows + 0.3) as drawing:
        drawing.set_layout_engine("compressed")
        for n, (title, heat) in enumerate(maps.items(), 1):
            values = np.where(np.isin(range(heat.size), list(signs)), np.nan, heat.ravel())
            texts = [signs.get(cell, f"{100 * value:.0f}") for cell, value in enumerate(values)]
            top, axes = np.nanmax(values, initial=1e-9), drawing.add_subplot(rows, columns, n, title=title)
            for cell, text in draw_board(axes, position.rules, values, texts, vmin=0, vmax=top).items():
                text.set_color("white" if values[cell] < 0.6 * top else "black")
                if cell in ringed:
                    text.set_bbox({"boxstyle": "circle", "fill": False, "edgecolor": "red", "linewidth": 2})
        island = f"   {ISLAND} island" * bool(position.rules.blocked)
        drawing.supxlabel(f"{key}o miss   x hit   # sunk{island}", fontsize="medium")


def draw_estimates(axes: "Axes", estimates: Mapping[str, stats.Estimate], style: str = ".2f") -> None:
    """A row for each, from the top: its name and figures, above a point with its interval."""
    for row, (name, each) in enumerate(estimates.items()):
        axes.errorbar(each.value, row, xerr=[[each.value - each.low], [each.high - each.value]], fmt="o")
        axes.text(0, row - 0.25, f"{name[:100]}: {each:{style}}", transform=axes.get_yaxis_transform())
    axes.set_yticks(range(len(estimates)), [])
    axes.set_ylim(len(estimates) - 0.5, -0.8)
    axes.grid(axis="y", color="0.9")
    axes.tick_params(left=False)
    axes.spines["left"].set_visible(False)
    if style.endswith("%"):
        axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")


def draw_shares(axes: "Axes", shots: Mapping[str, NDArray[Any]]) -> None:
    """The share of each agent's games that took each number of shots."""
    first, every = next(iter(shots.values())), np.concatenate(list(shots.values()))
    # Wider bins keep the lines of a short run from turning into noise.
    width = max(1, round(2 * np.std(first) / len(first) ** (1 / 4)))
    edges = np.arange(every.min() - width, every.max() + 2 * width, width) - 0.5
    for name, each in shots.items():
        shares = np.histogram(each, edges, density=True)[0]
        axes.plot(edges[:-1] + width / 2, 100 * shares, label=_label(name))
    axes.set(xlabel="Shots to sink the fleet", ylabel="Games (%)")


def draw_finished(axes: "Axes", lengths: Mapping[str, NDArray[Any]]) -> None:
    """The share of each agent's games that were over by then."""
    for name, each in lengths.items():
        steps = np.arange(max(each.min() - 1, 0), each.max() + 1)
        axes.plot(steps, 100 * np.bincount(each).cumsum()[steps] / len(each), label=_label(name))
    axes.set(xlabel="Shots", ylabel="Games finished (%)")


def _label(name: str) -> str:
    return fill(name, 40, max_lines=3)


def plot_distributions(
    path: str | Path, agents: Mapping[str, tuple[NDArray[Any], stats.Estimate]], title: str
) -> None:
    """From each agent's shots and their mean: the means, best first, above the spread of the games."""
    names = sorted(agents, key=lambda name: agents[name][1].value)
    shots, heights = {name: agents[name][0] for name in names}, (0.5 + 0.45 * len(names), 3.5)
    with figure(path, 10, sum(heights) + 1.5 + 0.15 * len(names)) as drawing:
        axes = drawing.subplot_mosaic([["means", "means"], ["shares", "finished"]], height_ratios=heights)
        draw_estimates(axes["means"], {name: agents[name][1] for name in names})
        axes["means"].set(xlabel="Mean shots to sink a fleet, with its 95% interval")
        draw_shares(axes["shares"], shots)
        draw_finished(axes["finished"], shots)
        drawing.legend(handles=axes["shares"].lines, loc="outside lower center", ncols=min(len(names), 3))
        drawing.suptitle(fill(title, 100))
