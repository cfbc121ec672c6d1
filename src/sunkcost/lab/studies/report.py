"""A study's report: a Markdown page with charts, the same as one HTML file, and its figures as JSON."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sunkcost.lab.studies.page import html_page
from sunkcost.stats import Estimate
from sunkcost.support.files import write_text
from sunkcost.support.progress import Progress

FORMAT = 1


def code(text: str) -> str:
    """A user's text as Markdown that shows it as it is."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


class Settings(NamedTuple):
    games: int
    """The size of the study's main measurement. Any others scale with it."""
    seed: int
    workers: int | None
    progress: Progress | None

    def part(self, index: int, parts: int) -> "Settings":
        """These settings for one of several equal parts of the work, with progress told for the whole."""
        if (whole := self.progress) is None:
            return self
        return self._replace(progress=lambda done, total: whole(index * total + done, parts * total))


class Comparison(NamedTuple):
    """A published figure beside ours."""

    what: str
    published: str
    ours: Estimate | str
    reason: str = ""
    """Why they differ, if they do."""
    style: str = ".2f"
    """How to print an estimate."""

    def cells(self) -> tuple[str, ...]:
        ours = self.ours if isinstance(self.ours, str) else format(self.ours, self.style)
        return self.what, self.published or "-", ours, self.reason

    def to_json(self) -> dict[str, object]:
        ours = {"ours": self.ours} if isinstance(self.ours, str) else self.ours.to_json("ours")
        return {"what": self.what, "published": self.published or None, **ours, "reason": self.reason}


@dataclass
class Report:
    study: str
    title: str
    folder: Path
    settings: Settings
    comparisons: list[Comparison] = field(default_factory=list)
    results: dict[str, Any] = field(default_factory=dict)
    """The study's own figures, for the JSON."""
    flags: str = ""
    """The rest of the command that made it."""
    _blocks: list[str] = field(default_factory=list)
    _journals: list[Path] = field(default_factory=list)

    @property
    def path(self) -> Path:
        return self.folder / "report.md"

    def heading(self, text: str) -> None:
        self._blocks.append(f"## {text}")

    def text(self, paragraph: str) -> None:
        self._blocks.append(paragraph)

    def verbatim(self, text: str) -> None:
        self._blocks.append(f"```text\n{text}\n```")

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        lines = (header, ["---"] * len(header), *rows)
        cells = ((cell.replace("|", "&#124;") for cell in line) for line in lines)
        self._blocks.append("\n".join(f"| {' | '.join(line)} |" for line in cells))

    def compare(self, *comparisons: Comparison) -> None:
        """Add a table of published figures beside ours."""
        self.comparisons += comparisons
        header = ("Figure", "Published", "Ours (95% interval)", "Reason for any gap")
        self.table(header, (each.cells() for each in comparisons))

    def chart(self, name: str, caption: str) -> Path:
        """Show a chart here. Returns the path to draw it to."""
        self._blocks.append(f"![{caption}]({name}.png)")
        return self.folder / f"{name}.png"

    def journal(self, name: str) -> Path:
        """A file for games, from which a stopped study resumes. `write` deletes it, so a rerun plays anew."""
        self._journals.append(self.folder / name)
        return self._journals[-1]

    def markdown(self) -> str:
        command = f"sunkcost reproduce {self.study} --games {self.settings.games} --seed {self.settings.seed}"
        return (
            "\n\n".join([f"# {self.title}", f"Made by {code(command + self.flags)}.", *self._blocks]) + "\n"
        )

    def to_json(self) -> dict[str, Any]:
        run = {"study": self.study, "games": self.settings.games, "seed": self.settings.seed}
        comparisons = [each.to_json() for each in self.comparisons]
        return {"version": FORMAT, **run, "comparisons": comparisons, "results": self.results}

    def write(self) -> None:
        write_text(self.path, self.markdown())
        write_text(self.path.with_suffix(".html"), html_page(self.title, self.markdown(), self.folder))
        write_text(self.path.with_suffix(".json"), json.dumps(self.to_json(), indent=1, allow_nan=False))
        for path in self._journals:
            path.unlink(missing_ok=True)
