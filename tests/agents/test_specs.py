"""The kinds of spec: labels, files and sources."""

import json

import pytest

from sunkcost import InputError, Rules, Source, StoredRun, bench
from sunkcost.agents.registry import agent_label, runs_outside_code

SMALL = {"rules": Rules.load(size="4x5", fleet="3,2"), "workers": 1, "games": 5}
FLAGS = "--size 4x5 --fleet 3,2 --workers 1 --games 5"
SCAN = "class Scan:\n    def shoot(self, position, rng):\n        return position.unshot[0]\n"
HEAT = "from sunkcost import Source\nclass Early(Source):\n    heat = lambda *_: range(20, 0, -1)"


def test_a_label_stands_in_tables_and_files_and_the_store_keeps_the_spec(cli, tmp_path):
    store = tmp_path / "run.db"
    shown = cli(f"bench {FLAGS} old=random 'new one=density:favour=9' --store", store).out
    assert "new one - old" in shown and "below 0 is better" in shown and "density" not in shown
    assert StoredRun(store).agents == ["old", "new one"]
    assert cli(f"bench {FLAGS} old=random 'new one=parity' --store", store).refuses("another run")
    assert cli("bench a=random a=density").refuses("two agents have the label 'a'")
    assert cli("tournament exact=random density").refuses("yardstick")


def test_a_label_hides_no_outside_code(tmp_path, monkeypatch):
    assert all(runs_outside_code(f"density={spec}") for spec in ("exec:true", "a.py", "submission:a"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rate=2.py").write_text(SCAN)
    unlabelled = ["rate=2.py:Scan", "density:favour=9", "exec:env A=1 bot"]
    assert list(map(agent_label, unlabelled)) == unlabelled

    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bench("random", "density=rate=2.py", store="run.db", progress=stop, **SMALL)
    with pytest.raises(InputError, match="--trust"):
        StoredRun("run.db").resume()


def test_a_source_shoots_its_hottest_cell_and_one_class_needs_no_name(tmp_path):
    class Cold(Source):
        def heat(self, batch):
            return -batch.unshot.astype(int)

    (tmp_path / "scan.py").write_text(SCAN + "class Heir(Scan): pass")
    (tmp_path / "heat.py").write_text(HEAT)
    (tmp_path / "two.py").write_text(SCAN + SCAN.replace("Scan", "Other"))
    scan, heat = bench(tmp_path / "scan.py", tmp_path / "heat.py", **SMALL).agents
    assert scan.shots.tolist() == heat.shots.tolist()
    with pytest.raises(InputError, match="has both Scan and Other: name one"):
        bench(tmp_path / "two.py", **SMALL)
    with pytest.raises(InputError, match="Cold gave heat that is negative"):
        bench(Cold, **SMALL)


@pytest.mark.parametrize("agents", ["density", "density random --game 1", "density random --turns salvo"])
def test_review_opens_a_replay(cli, tmp_path, agents):
    replay = cli(f"replay --size 4x5 --fleet 3,2 --json {agents}").json
    (file := tmp_path / "game.json").write_text(json.dumps(replay))
    found = cli("review --agent density --json", file).json
    assert len(found["steps"]) == sum(len(turn["shots"]) for turn in replay["turns"] if turn["side"] == 0)
    file.write_text(json.dumps({**replay, "sides": []}))
    assert cli("review", file).refuses("cannot open", "as a replay")
