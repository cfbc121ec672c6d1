"""Stored runs."""

import logging
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from programs import SUNKCOST, wait_until, without_speed

from sunkcost import InputError, Rules, bench, duel, place
from sunkcost.arena.contest import Contest
from sunkcost.arena.records import EXTRAS, Column
from sunkcost.arena.replay import replay
from sunkcost.arena.runs import StoredRun
from sunkcost.arena.store import run_stored
from sunkcost.arena.tournament import tournament

SMALL = "--size 5x5 --fleet 3,2 --workers 1"
BOT = """
import os, time

class Bot:
    games = 0

    def shoot(self, position, rng):
        Bot.games += not position.shots
        if Bot.games > 30 and "STALL" in os.environ:
            open(os.environ["STALL"], "w").close()
            time.sleep(600)
        return rng.choice(position.unshot) if rng.random() < 0.99 else "A1"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(BOT)


def sql(query):
    with closing(sqlite3.connect("run.db")) as db, db:
        return db.execute(query).fetchall()


def test_a_killed_run_resumes_with_no_game_lost_or_doubled(cli, tmp_path, monkeypatch):
    command = f"duel bot.py:Bot density {SMALL} --games 80 --match 2 --json"
    with monkeypatch.context() as stalling:
        stalling.setenv("STALL", "stalled")
        with subprocess.Popen([*SUNKCOST, *command.split(), "--store", "run.db"]) as host:
            wait_until((tmp_path / "stalled").exists)
            host.kill()
    assert cli("runs show run.db --json").json["stored"] == 30
    assert cli("runs export run.db part.csv").code == 0
    assert len((tmp_path / "part.csv").read_text().splitlines()) == 1 + 2 * 30
    assert cli("replay --store run.db --game 50").refuses("not played yet")
    assert cli("runs resume run.db").refuses("bot.py:Bot", "--trust")

    steps = []
    StoredRun("run.db").resume(trust=True, workers=1, progress=lambda done, total: steps.append(done))
    assert steps == [40, 50, 60, 70, 80] and sql("SELECT count(*) FROM games") == [(160,)]
    whole = cli(command, "--out", "whole.csv").json
    assert whole["forfeits"] and cli("runs show run.db --json").json["result"] == whole
    assert cli(command, "--store", "run.db").json == whole
    cli("runs export run.db stored.csv")
    assert (tmp_path / "stored.csv").read_text() == (tmp_path / "whole.csv").read_text()


def test_a_run_resumes_after_the_disk_was_full(cli):
    command = f"bench random {SMALL} --games 4000 --json".split()
    bench("random", games=1)  # Kernels are cached now, so that only the run has anything to write.
    limited = ["sh", "-c", 'ulimit -f 200; exec "$@"', "sh", *SUNKCOST, *command, "--store", "run.db"]
    full = subprocess.run(limited, capture_output=True, text=True)
    assert full.returncode == 2 and "cannot write run.db" in full.stderr and "Traceback" not in full.stderr
    assert 0 < StoredRun("run.db").stored < 4000
    assert without_speed(cli(*command, "--store", "run.db").json) == without_speed(cli(*command).json)


def test_a_stored_tournament_gives_the_same_result_report_and_games(cli, tmp_path):
    rules = Rules.load("russian", size="5x6", fleet="3,1")
    settings = {"rules": rules, "fleets": [place(rules, seed=seed) for seed in range(3)], "seed": 2**70}
    result = tournament("random", "density", games=6, store="run.db", workers=1, **settings)
    stored = StoredRun("run.db")
    assert without_speed(stored.result.to_json()) == without_speed(result.to_json())
    assert set(stored.versions) == {"sunkcost", "numpy", "numba", "python", "draws"}
    assert stored.replay("random", game=5) == replay("random", game=5, **settings)
    assert stored.replay("density", "random", game=2) == replay(
        "density", "random", game=2, first="a", **settings
    )
    assert cli("replay --store run.db").refuses("'density' 'random'")
    assert "Elo" in cli("runs show run.db").out
    cli("runs export run.db report.html")
    assert "Head to head" in (tmp_path / "report.html").read_text()


def test_labels_change_no_game_and_nothing_that_is_stored():
    class Corner:
        def place(self, rules, rng):
            return "A1-A3 B1-B2"

        def shoot(self, position, rng):
            return position.rules.cell_name(position.unshot[0])

    rules = Rules.load(size="4x4", fleet="3,2", labels="A-D 0-3")
    for placer in (None, Corner):
        duel(Corner, Corner, rules=rules, placer=placer, games=1, store=f"{bool(placer)}.db")
        assert str(StoredRun(f"{bool(placer)}.db").replay().sides[0].fleet) == "A1-A3 B1-B2"
    assert "Turn 1, Corner (a): A0 hit" in StoredRun("True.db").replay().text()


def test_a_forfeited_game_is_replayed_without_its_bot(cli, tmp_path):
    fault = duel("bot.py:Bot", "random", rules="salvo", games=16, store="run.db", workers=1).faults[0]
    (tmp_path / "bot.py").unlink()
    assert "Forfeit: bot.py:Bot (a) shot A1 twice" in cli("replay --store run.db --game", fault["game"]).out
    found = cli("replay --store run.db --json --game", fault["game"]).json
    assert found["winner"] == 1
    assert sum(len(turn["shots"]) for turn in found["turns"]) == sum(
        side["position"].count(",") + 1 for side in found["sides"]
    )


def test_other_games_are_never_mixed_in(cli, tmp_path):
    command = f"bench bot.py:Bot {SMALL} --games 5 --store run.db"
    assert cli(command).code == 0
    assert cli(command, "--seed", 1).refuses("another run", "seed")
    assert cli(command, "--touch", "none").refuses("other rules")
    sql("""UPDATE run SET versions = '{"sunkcost": "0.0.1"}'""")
    assert cli(command).refuses("sunkcost 0.0.1")
    (tmp_path / "bot.py").write_text(f"{BOT}# better\n")
    assert cli(command).refuses("bot.py has changed")
    assert cli("runs export run.db run.db").refuses("is a stored run")
    assert cli("runs show run.db").code == 0


def test_a_class_given_directly_is_pinned_by_its_file():
    class Bot:
        def shoot(self, position, rng):
            return position.unshot[0]

    bench(Bot, games=1, store="run.db")
    assert "test_runs.py" in sql("SELECT settings FROM run")[0][0]


def test_files_that_are_not_runs_are_refused_and_left_alone(cli, tmp_path):
    assert cli("bench random --store bot.py").refuses("not a stored run")
    assert (tmp_path / "bot.py").read_text() == BOT
    assert cli("runs show none.db").refuses("no such file") and cli("bench typo --store none.db").code == 2
    assert not (tmp_path / "none.db").exists()
    sql("CREATE TABLE recipes (name)")
    assert cli("bench random --store run.db").refuses("not a stored run")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("PRAGMA user_version = 2", "upgrade"),
        ("UPDATE run SET settings = '{}'", "damaged"),
        ("UPDATE games SET side = 7", "damaged"),
    ],
)
def test_a_newer_or_damaged_run_is_refused(change, words):
    bench("random", games=1, store="run.db")
    sql(change)
    with pytest.raises(InputError, match=words):
        StoredRun("run.db")


def test_a_run_stored_by_the_first_release_still_opens(root, caplog):
    run = StoredRun(root / "tests/data/run-format-1.db")
    assert (run.command, run.agents, run.stored) == ("duel", ["random", "density"], 4)
    assert "when random drew other random numbers" in caplog.text
    assert run.replay(game=3).winner == int(run.result.records["won"][3, 1])


def test_a_new_extra_is_stored_and_read_back(tmp_path, monkeypatch):
    monkeypatch.setitem(EXTRAS, "afloat", Column("<f4", lambda attack: attack.afloat + 0.5))
    monkeypatch.setitem(EXTRAS, "opening", Column("<i2", lambda attack: attack.cells[:, :2], lambda rules: 2))
    path, settings = tmp_path / "run.db", (Rules.load(size="4x4", fleet="3,2"), ("density",), (None,), 6)
    (played,) = run_stored("bench", [Contest(*settings, extras=("afloat", "opening"))], path, 1, None)
    run = StoredRun(path)
    (read,) = run.result.played
    assert (read.records == played.records).all() and (read.records["afloat"] == 0.5).all()
    assert read.records["opening"][3, 0].tolist() == [
        turn.shots[0].cell for turn in run.replay(game=3).turns[:2]
    ]
    with pytest.raises(InputError, match="another run"):
        run_stored("bench", [Contest(*settings)], path, 1, None)


@pytest.mark.parametrize("stays", [False, True])
def test_a_run_goes_on_past_a_reader_and_leaves_a_file_that_can_be_copied(tmp_path, stays):
    def progress(done, total):
        if not seen:
            reader.execute("BEGIN")
        seen.append(reader.execute("SELECT count(*) FROM games").fetchone())
        if done == total:
            reader.rollback() if stays else reader.close()

    with closing(sqlite3.connect("run.db")) as reader:
        seen = []
        result = bench("bot.py:Bot", games=16, store="run.db", workers=1, progress=progress)
        shutil.copy("run.db", "copy.db")
    assert seen == [(2,)] * 8 and [path.name for path in tmp_path.glob("run.db*")] == ["run.db"]
    assert without_speed(StoredRun("copy.db").result.to_json()) == without_speed(result.to_json())


def test_a_run_that_must_wait_for_a_reader_at_its_end_says_so(monkeypatch):
    def let_go(note):
        notes.append(note)
        reader.rollback()

    def read(done, total):
        if done < total:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM games").fetchall()

    monkeypatch.setattr(logging.getLogger("sunkcost"), "warning", let_go)
    with closing(sqlite3.connect("run.db")) as reader:
        notes = []
        bench("bot.py:Bot", games=3, store="run.db", workers=1, progress=read)
        shutil.copy("run.db", "copy.db")
    assert notes == ["Waiting for another program to let go of run.db."] and StoredRun("copy.db").stored == 3
