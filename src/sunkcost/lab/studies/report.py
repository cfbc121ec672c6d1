"""A study's report: a Markdown page with charts, the same as one HTML file, and its figures as JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sunkcost import plots
from sunkcost.pages import Table, embedded, write_page
from sunkcost.stats import Estimate
from sunkcost.support.files import write_text
from sunkcost.support.progress import Progress

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMAT = 1
_MARKDOWN: dict[str, Callable[[Any], str]] = {
    "heading": "## {}".format,
    "text": str,
    "table": Table.markdown,
    "chart": "![{0[caption]}]({0[path].name})".format,
}


def code(text: str) -> str:
    """A user's text as Markdown that shows it as it is."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def each_of(figures: Mapping[str, Any], written: Callable[[Estimate], object]) -> dict[str, Any]:
    """The same nested dictionaries, with each estimate written out."""
    return {key: each_of(x, written) if isinstance(x, dict) else written(x) for key, x in figures.items()}


class Comparison(NamedTuple):
    """A published figure beside ours."""

    what: str
    published: str
    ours: Estimate | str
    reason: str = ""
    """Why they differ, if they do."""
    style: str = ""
    """How to print an estimate."""

    def to_json(self) -> dict[str, object]:
        ours = {"ours": self.ours} if isinstance(self.ours, str) else self.ours.to_json("ours")
        return {"what": self.what, "published": self.published or None, **ours, "reason": self.reason}


@dataclass
class Report:
    study: str
    title: str
    folder: Path
    games: int
    """The size of the study's main measurement. Any others scale with it."""
    seed: int = 0
    workers: int | None = None
    progress: Progress | None = None
    comparisons: list[Comparison] = field(default_factory=list)
    results: dict[str, Any] = field(default_factory=dict)
    """The study's own figures, for the JSON."""
    _blocks: list[tuple[str, Any]] = field(default_factory=list)
    _stores: list[Path] = field(default_factory=list)

    @property
    def path(self) -> Path:
        return self.folder / "report.md"

    def part(self, index: int, parts: int) -> dict[str, Any]:
        """The arena's keywords for one of several equal parts of the work, with progress for the whole."""
        whole = self.progress
        progress = whole and (lambda done, of: whole(index * of + done, parts * of))
        return {"seed": self.seed, "workers": self.workers, "progress": progress}

    def section(self, heading: str, *paragraphs: str) -> None:
        self._blocks.append(("heading", heading))
        self.text(*paragraphs)

    def text(self, *paragraphs: str) -> None:
        """Paragraphs may hold Markdown's code and emphasis."""
        self._blocks += [("text", each) for each in paragraphs]

    def table(self, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        self._blocks.append(("table", Table(header, list(rows))))

    def compare(self, *comparisons: Comparison) -> None:
        """Add a table of published figures beside ours."""
        self.comparisons += comparisons
        rows = ((c.what, c.published or "-", format(c.ours, c.style), c.reason) for c in comparisons)
        self.table(("Figure", "Published", "Ours (95% interval)", "Reason for any gap"), rows)

    def picture(self, name: str, caption: str) -> Path:
        """Show a picture here. Returns the path to draw it to."""
        self._blocks.append(("chart", {"caption": caption, "path": self.folder / f"{name}.png"}))
        return self.folder / f"{name}.png"

    @contextmanager
    def chart(self, name: str, caption: str, height: float = 3.4) -> Iterator["Axes"]:
        """Show a chart here, with a legend if anything in it has a label."""
        with plots.figure(self.picture(name, caption), height=height) as drawing:
            axes = drawing.subplots()
            yield axes
            if axes.get_legend_handles_labels()[1]:
                drawing.legend(loc="outside upper center", ncols=3)

    def store(self, name: str) -> Path:
        """A file for games, from which a stopped study resumes. `write` deletes it, so a rerun plays anew."""
        self._stores.append(self.folder / name)
        return self.folder / name

    def markdown(self) -> str:
        blocks = (_MARKDOWN[kind](each) for kind, each in self._blocks)
        return "\n\n".join([f"# {self.title}", *blocks]) + "\n"

    def to_json(self) -> dict[str, Any]:
        run = {"study": self.study, "games": self.games, "seed": self.seed}
        comparisons = [each.to_json() for each in self.comparisons]
        return {"version": FORMAT, **run, "comparisons": comparisons, "results": self.results}

    def write(self) -> None:
        page = self.path.with_suffix(".html")
        write_text(self.path, self.markdown())
        write_page(page, "study.html", title=self.title, blocks=self._blocks, embedded=embedded)
        write_text(self.path.with_suffix(".json"), json.dumps(self.to_json(), indent=1, allow_nan=False))
        for path in self._stores:
            path.unlink(missing_ok=True)
