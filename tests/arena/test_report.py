"""What a tournament's report tells its reader."""

import re

import pytest

from sunkcost import Rules, tournament

RULES = Rules.load(size="6x6", fleet="4,3,2")
TWIN = "density:favour=50.000000000000000000000000000000000000"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    tournament("random", "density", TWIN, rules=RULES, games=40, workers=1).write_report(path)
    return path


def test_it_says_who_is_better_and_what_is_unsettled(report, cli, tmp_path):
    page = report.read_text()
    assert f"<li>density beats random. Unsettled: density against {TWIN}.</li>" in page
    assert f"<li>{TWIN} needs fewer shots than random.</li>" in page
    flags = "--size 6x6 --fleet 4,3,2 --workers 1 --report", tmp_path / "r.html"
    assert "exact beats random." in cli(f"tournament random --games 40 {flags[0]}", flags[1]).out
    assert "beats" not in cli(f"tournament random --games 4 {flags[0]}", flags[1]).out


def test_draws_do_not_make_both_of_a_pair_look_worse(tmp_path):
    result = tournament("density", TWIN, rules=Rules.load(RULES, limit=14), games=60, workers=1)
    result.write_report(tmp_path / "report.html")
    assert result.standings[0].win_rate.high < 0.5
    assert 'class="worse"' not in (tmp_path / "report.html").read_text().partition("<h2>Shots")[0]


def test_random_is_never_called_better_than_exact(report):
    misses = report.read_text().partition("Where the misses fall")[2]
    [row] = re.findall(r'<th scope="row">random</th>.*', misses)
    assert 'class="worse"' in row and 'class="better"' not in misses.partition("<h3>random")[2]


def test_percentiles_are_explained(report):
    assert "Percentiles" in report.read_text() and "Median" in report.read_text()
