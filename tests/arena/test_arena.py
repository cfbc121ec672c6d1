import csv
import json
import os
import subprocess
import sys
import time
from itertools import islice
from queue import SimpleQueue

import numpy as np
import pytest
from programs import without_speed

from sunkcost import Fleet, InputError, Referee, Rules, bench, duel, place
from sunkcost.arena import pool
from sunkcost.arena.pool import run_tasks
from sunkcost.arena.replay import replay


class InOrder:
    def shoot(self, position, rng):
        return position.unshot[0]


class Remembers:
    """Shoots first where the last fleet of the match lay."""

    cells = ()

    def shoot(self, position, rng):
        return max(position.unshot, key=lambda cell: cell in self.cells)

    def gameover(self, won, fleet):
        self.cells = {cell for ship in fleet.ships for cell in ship}


class DeafToCtrlC(SimpleQueue):
    """As on Windows, where every wait must therefore be short."""

    def get(self, timeout=None):
        assert timeout and timeout < 1
        return super().get(timeout=timeout)


def test_random_needs_the_calculated_number_of_shots():
    found = bench("random", games=20_000, workers=1).agents[0].mean
    assert abs(found.value - 17 * 101 / 18) < 4 * found.se < 0.15


def test_results_depend_on_the_seed_and_not_on_workers_or_the_number_of_games(monkeypatch):
    monkeypatch.setattr(pool, "SimpleQueue", DeafToCtrlC)

    def shots(**settings):
        return bench("density", "random", **settings).agents[0].shots.tolist()

    alone = shots(games=210, workers=1)
    assert shots(games=210, workers=2) == shots(games=210, workers=200) == alone
    assert shots(games=7, workers=1) == alone[:7] != shots(games=7, workers=1, seed=1)
    one, two = (duel("density", "random", games=210, match=7, workers=n).to_json() for n in (1, 2))
    assert one == two


def plain_duel(fleets, side):
    """Both sides shoot the cells in order. Returns each one's shots, turns and whether it won."""
    rules, referees, turns = fleets[0].rules, [Referee(fleet) for fleet in fleets], [0, 0]
    while all(referee.afloat for referee in referees):
        mine, guns = referees[side], {"single": 1, "again": None, "salvo": referees[1 - side].afloat}
        for cell in islice(mine.position.unshot, guns[rules.turns]):
            missed = mine.fire(cell).result == "miss"
            if not mine.afloat or (missed and rules.turns == "again"):
                break
        turns[side], side = turns[side] + 1, 1 - side
    return [(len(r.position.shots), n, not r.afloat) for r, n in zip(referees, turns, strict=True)]


@pytest.mark.parametrize("turns", ["single", "again", "salvo"])
@pytest.mark.parametrize("first", ["a", "b", "alternate"])
def test_turns_go_as_with_the_plain_referee(turns, first):
    settings = {"rules": Rules.load(size="4x5", fleet="3,2,1", turns=turns), "first": first}
    records = duel(InOrder, InOrder, games=6, workers=1, **settings).records
    for game, record in enumerate(records):
        fleets = [side.fleet for side in replay(InOrder, InOrder, game=game, **settings).sides]
        starter = {"a": 0, "b": 1, "alternate": game % 2}[first]
        assert record[["shots", "turns", "won"]].tolist() == plain_duel(fleets, starter)


def test_solo_salvo_counts_shots_up_to_the_last_sinking():
    fleet = Fleet.parse("A1-A5 B1-B4 C1-C3 D1-D3 E1-E2", "salvo")
    score = bench(InOrder, rules="salvo", fleets=[fleet], games=1).agents[0]
    assert (score.shots.tolist(), score.turns.tolist()) == ([42], [9])


def test_learning_lasts_for_a_match_and_errors_are_taken_over_matches():
    score = bench(Remembers, fleets=[place(seed=1)], games=8, match=3, workers=1).agents[0]
    assert (score.shots == 17).tolist() == [False, True, True, False, True, True, False, True]
    assert score.mean.se < np.std(score.shots) / 8**0.5 / 2


def test_a_file_of_fleets_is_played_in_order_and_starts_over(cli, tmp_path):
    (tmp_path / "two.txt").write_text("A1-A2\n# a comment\nB2-B3\n")
    (tmp_path / "bot.py").write_text("class Bot:\n  def shoot(self, p, rng): return p.unshot[0]\n")
    found = cli(
        "bench --size 3x3 --fleet 2 --games 5 --workers 1 --json",
        *(f"{tmp_path}/bot.py:Bot", "--fleets", tmp_path / "two.txt", "--out", tmp_path / "games.csv"),
    )
    rows = list(csv.DictReader((tmp_path / "games.csv").open()))
    assert [row["shots"] for row in rows] == ["2", "6", "2", "6", "2"]
    assert list(rows[0]) == ["agent", "game", "match", "shots", "turns", "forfeit"]
    assert (found.json["fleets"], found.json["agents"][0]["mean"]) == ("two.txt", 3.6)


def test_bench_prints_what_the_library_returns(cli, tmp_path):
    found = cli("bench density random --games 50 --seed 3 --workers 1 --json").json
    library = bench("density", "random", games=50, seed=3, workers=1)
    assert without_speed(found) == without_speed(json.loads(json.dumps(library.to_json())))
    assert {"agent", "games", "mean", "se", "median", "games_per_second"} <= set(found["agents"][0])
    text = cli("bench density random --games 50 --seed 3 --workers 1 --plot", tmp_path / "a.svg").out
    assert f"{library.agents[0].mean}" in text and "random - density" in text
    assert "<svg" in (tmp_path / "a.svg").read_text()


def test_duel_prints_what_its_csv_holds(cli, tmp_path):
    found = cli("duel density density --games 40 --workers 1 --json --out", tmp_path / "a.csv").json
    rows = list(csv.DictReader((tmp_path / "a.csv").open()))
    wins = [int(row["shots"]) for row in rows[::2] if row["won"] == "1"]
    assert found["a"]["win_rate"] == len(wins) / 40 == pytest.approx(1 - found["b"]["win_rate"])
    assert found["a"]["mean_shots_in_wins"] == pytest.approx(np.mean(wins))
    assert found["mean_turns"] == sum(int(row["turns"]) for row in rows) / 40
    assert [row["first"] for row in rows[:4]] == ["1", "0", "0", "1"]
    assert "shots in won duels" in cli("duel random density --games 1").out


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("bench densty", "did you mean 'density'"),
        ("bench density:favor=3", "favour"),
        ("bench random --games 0", "games must be from 1"),
        ("bench random --games 100000000000000000000", "10,000,000"),
        ("bench random --workers 0", "workers must be"),
        ("bench random --match 0", "match must be"),
        ("bench random --move-time 0", "move time"),
        ("bench random --move-time nan", "move time"),
        ("bench random --workers 2 --cluster 127.0.0.1:1", "not both"),
        ("bench random --cluster ''", "HOST:PORT"),
        ("bench random --placer edge --fleets none.txt", "not both"),
        ("bench random --fleets none.txt", "cannot read none.txt"),
        ("bench random --plot a.gif", ".png, .svg or .pdf"),
        ("bench random --out same --store same", "two different outputs"),
        ("bench random --size 3x3 --fleet 3,3,3 --touch none", "does not fit"),
        ("duel random random --first c", "first player"),
    ],
)
def test_bad_input_is_refused(cli, command, words):
    assert cli(command).refuses(words)


def test_a_huge_run_reports_progress_at_once():
    def stop(done, total):
        raise InterruptedError(done, total)

    with pytest.raises(InterruptedError) as stopped:
        bench("random", games=10**7, workers=2, progress=stop)
    assert stopped.value.args == (500_000, 10**7)


def test_a_worker_that_dies_is_reported():
    with pytest.raises(InputError, match="worker process died"):
        list(run_tasks(os._exit, [1, 1], 2))


def test_the_play_clock_stops_while_a_kernel_loads():
    from numba.core.compiler_lock import global_compiler_lock

    from sunkcost.kernels.core.loading import play_clock

    wall, began = time.perf_counter(), play_clock()
    with global_compiler_lock:
        with global_compiler_lock:
            time.sleep(0.05)
        time.sleep(0.05)
    assert 0 <= play_clock() - began <= time.perf_counter() - wall - 0.1


def test_workers_on_a_cold_cache_compile_once_and_say_so_once(tmp_path):
    script = """if True:
        import os, time, numpy as np
        from sunkcost.arena.pool import run_tasks

        def compiles(folder):
            from sunkcost.kernels.core.rng import derive
            open(f"{folder}/{os.getpid()}", "w").close()
            while len(os.listdir(folder)) < 2:
                time.sleep(0.01)
            derive(np.arange(2), np.arange(2))
            return sum(derive.stats.cache_misses.values())

        os.mkdir("met")
        print(sorted(misses for _, misses in run_tasks(compiles, ["met", "met"], 2)))
    """
    env = {**os.environ, "SUNKCOST_CACHE": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", script], env=env, cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr.count("Compiling")) == ("[0, 1]\n", 1), done.stderr


def test_luck_carries_no_mean_past_the_cells():
    (score,) = bench("random", games=3, workers=1).agents
    score.shots, score.luck = np.array([99, 100, 100]), np.array([1.0, 3.0, 9.0])
    assert score.adjusted.low < score.adjusted.value == score.adjusted.high == 100


def test_a_long_line_goes_whole_into_a_pipe(cli, tmp_path):
    (fleets := tmp_path / f"{'my fleets ' * 20}.txt").write_text("A1-A2")
    shown = cli("bench random --size 3x3 --fleet 2 --games 1 --workers 1 --fleets", fleets)
    assert fleets.name in shown.out
