import json
import re
from itertools import pairwise, permutations

import numpy as np
import oslex
import pytest

from sunkcost import Rules, stats
from sunkcost.lab.studies import ladder, reproduce
from sunkcost.lab.studies.ensemble import verdict
from sunkcost.lab.studies.ensemble_error import compare

SOURCE = """
from sunkcost import Source

class Apart(Source):
    def heat(self, batch):
        return batch.unshot * 1.0
"""


def test_the_calculation_agrees_with_listing_every_order_of_shots():
    needs = [max(order.index(0), order.index(1)) + 1 for order in permutations(range(4))]
    turns = [2 * a - 1 if a <= b else 2 * b for a in needs for b in needs]
    expected = np.mean(turns), np.mean(np.array(turns) % 2)
    assert ladder.random_duel(Rules.load(size="2x2", fleet="2")) == pytest.approx(expected)
    assert ladder.random_duel(ladder.RULES) == pytest.approx((182.01, 0.5388), rel=1e-4)


def test_the_report_keeps_the_order_and_matches_the_calculation(cli, tmp_path):
    found = cli("reproduce ladder --games 1000 --workers 1 --json --out", tmp_path).json
    rows, calculated = found["results"]["rows"], found["results"]["calculated"]
    assert found["results"]["published_order"]
    assert all(one["mean_turns"] > other["mean_turns"] for one, other in pairwise(rows[1:]))
    assert abs(rows[0]["mean_turns"] - calculated["mean_turns"]) < 3 * rows[0]["turns_se"]
    assert abs(rows[1]["a"]["win_rate"] - calculated["first_win_rate"]) < 3 * rows[1]["a"]["se"]
    assert json.loads((tmp_path / "report.json").read_text()) == found
    assert "| adjacent: wins | 92.1% | 9" in (tmp_path / "report.md").read_text()
    assert "goes back to the hits that no sunk ship explains" in (tmp_path / "report.html").read_text()
    assert (tmp_path / "ladder.png").read_bytes().startswith(b"\x89PNG")


def test_reproduce_refuses_bad_input_before_playing(cli, tmp_path):
    (tmp_path / "file").touch()
    assert cli("reproduce lader").refuses("did you mean 'ladder'")
    assert cli("reproduce ladder --games 0").refuses("games")
    assert cli("reproduce ladder --out", tmp_path / "file").refuses("cannot write")


def test_the_report_covers_patterns_policies_and_edges(tmp_path):
    report = reproduce("patterns", tmp_path, games=40, workers=1)
    ours = {each.what: each.ours for each in report.comparisons}
    assert ours["Fewest shots on 5x5"] == "12 shots, proven to be the fewest"
    assert [each["games"] for each in report.results["salvo"]] == [40, 4, 4, 4, 4, 4]
    assert {path.name for path in tmp_path.iterdir()} == {
        "report.md",
        "report.json",
        "report.html",
        "patterns.png",
        "smallest.png",
        "smallest-10x10.png",
        "salvo.png",
    }


def test_distance_and_regret_of_a_map():
    truth, unshot = np.tile([0.6, 0.2, 0.2, 0], (3, 1)), np.tile([True, True, True, False], (3, 1))
    distance, regret = compare(np.array([[3, 1, 1, 9], [0, 5, 0, 0], [0, 0, 0, 0]]), truth, unshot)
    assert distance == pytest.approx([0, 0.8, 0.6 - 1 / 3])
    assert regret == pytest.approx([0, 0.4, 0.6 - 1 / 3])


def test_a_verdict_needs_the_whole_interval():
    gains = [stats.mean(values) for values in ([1, 1.1, 0.9], [-1, -1.1, -0.9], [5, -1, 2])]
    assert [verdict(gain) for gain in gains] == ["better", "worse", "not told apart"]


def test_a_reports_command_is_quoted_for_the_users_shell(tmp_path, monkeypatch):
    monkeypatch.setattr(oslex, "join", oslex.join_ms)
    monkeypatch.setattr("sunkcost.lab.studies.ensemble.run", lambda report, **options: None)
    report = reproduce("ensemble", tmp_path, model="my cnn.onnx")
    assert '--seed 0 --model "my cnn.onnx"`' in report.markdown()


def test_the_report_has_every_row_and_chart(tmp_path):
    report = reproduce("ensemble", tmp_path, games=6, workers=1)
    rows, text, page = report.results["rows"], report.path.read_text(), (tmp_path / "report.html").read_text()
    assert len(rows) == 13 and all(len(row["duels"]) == 4 for row in rows.values())
    assert rows["tuned weights"]["minus_tuned"] == 0 and len(rows["ensemble-hunt"]["placers"]) > 2
    assert report.results["verdict"].keys() == {"solo shots", "shots in won duels", "fitness"}
    assert all(words in text for words in ("Tuning beats equal weights", "Tuning pruned", "published 40.5"))
    assert re.findall(r'src="(.{22})', page) == ["data:image/png;base64,"] * 4 and "<table" in page
    files = ["error.png", "regret.png", "report.html", "report.json", "report.md", "solo.png", "tuning.png"]
    assert sorted(path.name for path in tmp_path.iterdir()) == files


def test_the_report_takes_a_users_weights_model_and_opponents(cli, tmp_path, root):
    (tmp_path / "mine.py").write_text(SOURCE)
    mine = {"sources": ["cnn", "mine.py:Apart"], "weights": {"cnn": 1, "mine.py:Apart": 0.2}}
    (tmp_path / "w.json").write_text(json.dumps(mine))
    released = root / "tests/released/files/shipped-cnn.onnx"
    command = f"reproduce ensemble --games 4 --workers 1 --json --out {tmp_path} --weights {tmp_path}/w.json"
    found = cli(f"{command} --opponent random@edge --opponent parity --model", released).json["results"]
    assert found["blends"]["tuned weights"]["weights"] == mine["weights"]
    assert found["rows"]["cnn"]["agent"] == f"cnn:model={released}"
    assert list(found["rows"]["mine.py:Apart"]["duels"]) == ["random@edge", "parity"]
    assert list(found["rows"]["hunt"]["placers"]) == ["edge", "uniform"]
    assert "--opponent random@edge" in (tmp_path / "report.md").read_text()
    assert cli("reproduce ladder --weights 1/0/0/0").refuses("only ensemble")
