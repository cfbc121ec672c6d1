"""Pages of results, from the templates beside this file. Each is one HTML file, with no script."""

import re
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sunkcost.support.files import write_text


class Shaded(NamedTuple):
    text: str
    shade: str
    """`better`, `worse` or empty."""


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str | Shaded]]
    """Each opens with its name."""
    text_columns: int = 1
    """In a terminal, the columns after these are set as numbers."""

    def markdown(self) -> str:
        lines = (self.header, ["---"] * len(self.header), *self.rows)
        cells = ((str(cell).replace("|", r"\|") for cell in line) for line in lines)
        return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def embedded(chart: Path) -> str:
    """A PNG file as an address that holds it."""
    return f"data:image/png;base64,{b64encode(chart.read_bytes()).decode()}"


def write_page(path: str | Path, template: str, **values: object) -> None:
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from markdown_it import MarkdownIt

    pages = Environment(loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined)
    # With just these rules, HTML, links and images in a user's text stay text.
    pages.filters["markdown"] = MarkdownIt("zero").enable(["backticks", "emphasis"]).renderInline
    pages.filters["estimate"] = re.compile(r"(\S+) \((\S+ to \S+)\)").fullmatch
    write_text(path, pages.get_template(template).render(values))
