import math
import re
from collections import Counter

import numpy as np
import pytest

from sunkcost import Referee, Rules, bench, duel
from sunkcost.arena.replay import Replay
from sunkcost.arena.tournament import tournament
from sunkcost.stats import ratings

RULES = Rules.load(size="6x6", fleet="4,3,2")


class Quitter:
    def shoot(self, position, rng):
        if len(position.shots) == 9 and rng.random() < 0.5:
            raise ValueError("<script>alert(1)</script>")
        return rng.choice(position.unshot)


Quitter.__name__ = "<b>Quitter"


@pytest.fixture(scope="module")
def result():
    return tournament("random", "density", "density:favour=50", Quitter, rules=RULES, games=59, workers=1)


def test_standings_come_from_duels_with_sides_swapped(result):
    standing = {s.agent: s for s in result.standings}
    settings = {"rules": RULES, "games": 30, "first": "a", "workers": 1}
    first, second = duel("density", "random", **settings).a, duel("random", "density", **settings).b
    expected = (first.win_rate.value + second.win_rate.value) / 2
    assert standing["density"].against["random"].value == pytest.approx(expected)
    # The same policy under two names must split every deal.
    assert standing["density"].against["density:favour=50"].value == 0.5
    assert standing["density"].rating.value == pytest.approx(standing["density:favour=50"].rating.value)
    assert [s.agent for s in result.standings][2:] == ["random", "<b>Quitter"]
    assert standing["density"].rating.low > standing["random"].rating.high
    assert standing["random"].solo.mean == bench("random", rules=RULES, games=60, workers=1).agents[0].mean


@pytest.mark.parametrize("index", [0, 1, 3])
def test_misses_fall_where_the_plain_referee_says(result, index):
    contest, played = result.contests[index], result.played[index]
    name = Replay.of_played(contest, played).sides[0].agent
    solo = next(s.solo for s in result.standings if s.agent == name)
    finished = np.flatnonzero(~played.records["forfeit"][:, 0])
    assert (solo.misses.sum(axis=(1, 2)) + RULES.ship_cells == solo.shots)[finished].all()
    for game in finished[:5].tolist():
        shooter, expected = Replay.of_contest(contest, game).sides[0], Counter()
        referee = Referee(shooter.fleet)
        for shot in shooter.position.shots:
            fired = {each.cell for each in referee.position.shots}
            wounded = any(0 < len(fired.intersection(ship)) < len(ship) for ship in shooter.fleet.ships)
            expected[referee.afloat - 1, wounded] += referee.fire(shot.cell).result == "miss"
        assert Counter(dict(np.ndenumerate(solo.misses[game]))) == expected


def test_the_report_stands_alone_and_keeps_bots_text_as_text(result, tmp_path):
    result.write_report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    headings = ["Standings", "Head to head", "Shots to sink a fleet", "Where the misses fall", "Each entrant"]
    assert re.findall("<h2>(.*?)</h2>", page) == headings
    assert "<script" not in page and "<b>" not in page and "&lt;script&gt;alert" in page
    assert re.findall(r'(?:src|href)="(\w+)', page) == ["data", "data"]
    assert f">{result.standings[0].rating.value:+.0f}<small>" in page


@pytest.mark.parametrize("after", [0, 12])
def test_no_figure_improves_by_a_forfeit(after):
    class Scan:
        def shoot(self, position, rng):
            return position.unshot[0]

    class Crashes:
        def shoot(self, position, rng):
            return position.unshot[0 if len(position.shots) < after else 999]

    found = {s["agent"]: s for s in tournament(Scan, Crashes, games=2, workers=1).to_json()["standings"]}
    assert all(found["Crashes"][key] < found["Scan"][key] for key in ("rating", "win_rate"))
    sound, broken = found["Scan"]["solo"], found["Crashes"]["solo"]
    for table in ("lost", "misses"):
        assert sound[table]
        assert all(a["mean"] < b["mean"] for a, b in zip(sound[table], broken[table], strict=True))
    assert all(sound[key] <= broken[key] for key in ("mean", "median", "mean_turns"))
    assert broken["games_per_second"] == 0


def test_two_ratings_differ_by_the_log_odds():
    wins = np.zeros((2, 2, 99))
    wins[0, 1, :74], wins[1, 0, 74:] = 1, 1
    best, worst = ratings(wins)
    assert best.value == pytest.approx(-worst.value) == pytest.approx(200 * math.log10(74.5 / 25.5))
    assert best.se == pytest.approx(200 / math.log(10) / math.sqrt(100 * 0.745 * 0.255), rel=0.02)
    assert all(
        0 < each.se < 500 for each in ratings(np.triu(np.ones((6, 6)), 1)[:, :, None].repeat(10**4, 2))
    )


def test_the_command(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = cli("tournament random --size 4x4 --fleet 2 --games 1 --workers 1 --json").json
    assert {s["agent"] for s in found["standings"]} == {"random", "exact"} and found["games"] == 2
    assert (tmp_path / "tournament.html").exists()
    assert cli("tournament random random").refuses("entered twice")
    assert cli("tournament random --out a.html").refuses("--report")
