"""The README and the docs, held to the product."""

import doctest
import pkgutil
import re
from pathlib import Path

import pytest

import sunkcost
from sunkcost.lab.studies import record

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    """Of its headings, as GitHub makes them."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text()], ids=lambda page: page.name
)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text().replace("\n```\n", "\n\n")
    test = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pytest.mark.parametrize(
    ("command", "shown"), re.findall(r"^\$ sunkcost (.*)\n((?:[^$`].*\n|\n)*)", README, re.MULTILINE)
)
def test_readme_commands(cli, monkeypatch, command, shown):
    monkeypatch.chdir(ROOT)
    done = cli(command)
    assert done.code == 0, done.err
    for part in re.split(r"\n|\.\.\.", shown):
        assert " ".join(part.split()) in " ".join(done.out.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_page_and_public_name_is_listed():
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in README] == []
    listed = (ROOT / "docs/reference/python.md").read_text().partition("## What is public")[2]
    assert all(getattr(sunkcost, name) and f"`{name}`" in listed for name in sunkcost.__all__)
    assert all(map(pkgutil.resolve_name, re.findall(r"`(sunkcost\.[\w.]+)`", listed)))


def test_the_headline_comes_from_the_ledger_and_from_todays_agents():
    lab = record.own_lab()
    contents = lab.read()
    assert record.headline(contents)[1].markdown() in README
    assert record.headline(contents)[1].markdown() in (ROOT / "docs/results.md").read_text()
    gates = [record.latest(contents, agent).gate for agent in record.PAIRS]
    assert [check.status for check in lab.verify(*gates, replay=2, workers=1)] == ["ok"] * len(gates)
