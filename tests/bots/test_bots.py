"""Other people's bots, sound and faulty: programs, classes, and `check-bot`."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from programs import PATIENT, SUNKCOST, mock, pids, python_bot, wait_until, wait_until_gone

from sunkcost import Fleet, InputError, Position, Rules, advise, bench, duel
from sunkcost.bots import conformance
from sunkcost.game import PRESETS

SMALL = {"rules": Rules.load(size="4x5", fleet="tug 3,2"), "workers": 1, "move_time": PATIENT}


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("crash", "crashed at `shoot` (exit code 3)"),
        ("flood", "flooded its output: more than one line"),
        ("long-line", "flooded its output: more than 65,536 bytes"),
        ("repeat", "shot A1 twice"),
        ("off-board", "fired an illegal shot: K11 is off the board"),
        ("two", "answered `shoot 1` with 2 cells"),
        ("refuse", "refused `shoot`: tired"),
        ("chatter", "answered `shoot` with 'thinking"),
        ("sore", "crashed at `gameover` (exit code 4)"),
    ],
)
def test_a_fault_forfeits_one_game_and_the_bot_is_restarted(tmp_path, fault, reason):
    (sound := tmp_path / "sound").mkdir()
    result = bench(mock(tmp_path, fault), mock(sound), games=4, **SMALL)
    faulty, expected = (score.shots.tolist() for score in result.agents)
    assert faulty == [expected[0], 20, *expected[2:]]
    assert [score.forfeits for score in result.agents] == [1, 0]
    (found,) = result.faults
    assert found["game"] == 1 and found["reason"].startswith(reason)
    assert "> shoot 1\n< ok A3" in found["transcript"] and "! about to misbehave" in found["transcript"]
    assert found["transcript"].count("newgame") == 1 and "\x1b" not in found["transcript"] + found["reason"]
    assert (len(pids(tmp_path)), len(pids(sound))) == (2, 1)
    wait_until_gone(pids(tmp_path) + pids(sound))


def test_a_bot_that_hangs_forfeits_and_its_children_are_ended(tmp_path):
    result = bench(mock(tmp_path, "hang"), games=3, **{**SMALL, "move_time": 3})
    assert [(f["game"], f["reason"]) for f in result.faults] == [(1, "gave no answer to `shoot` within 3 s")]
    assert len(pids(tmp_path)) == 3
    wait_until_gone(pids(tmp_path))


def test_nothing_is_left_behind_when_the_host_is_killed(tmp_path):
    command = ["bench", mock(tmp_path, "hang", "always"), "--workers", "2", "--move-time", str(PATIENT)]
    with subprocess.Popen([*SUNKCOST, *command], stderr=subprocess.DEVNULL) as host:
        wait_until((tmp_path / "hanging").exists)
        host.kill()
    wait_until_gone(pids(tmp_path))


def test_workers_keep_one_process_each_and_end_it_with_quit(tmp_path):
    bench(mock(tmp_path), games=40, **{**SMALL, "workers": 2})
    wait_until_gone(pids(tmp_path))
    assert (tmp_path / "told").read_text().split().count("quit") == len(pids(tmp_path)) <= 3


def test_a_flood_on_stderr_is_no_fault(tmp_path):
    assert not bench(mock(tmp_path, "noisy"), games=2, **SMALL).forfeits


@pytest.mark.parametrize("placer", [None, "uniform"])
def test_an_illegal_fleet_loses_the_duel(tmp_path, placer):
    result = duel(mock(tmp_path, "overlap"), "random", games=3, placer=placer, **SMALL)
    assert [f["reason"] for f in result.faults] == ["placed an illegal fleet: A1-A3 and A1-A2 overlap"]
    assert result.records[1][["won", "sank"]].tolist() == [(False, False), (True, True)]


def test_forfeits_improve_no_mean_of_either_side(cli, tmp_path):
    bot = mock(tmp_path, "repeat", "always")
    found = cli(f"duel --games 4 --workers 1 --move-time {PATIENT} --json density", bot)
    assert found.code == 1
    found = json.loads(found.out)
    alone = bench("density", fleets=[Fleet.parse("A1-A5 B1-B4 C1-C3 D1-D3 E1-E2")], games=4, workers=1)
    assert (found["a"]["win_rate"], found["b"]["forfeits"], found["b"]["mean_shots_in_wins"]) == (1, 4, 100)
    assert found["a"]["mean_shots_in_wins"] == alone.agents[0].mean.value
    shown = cli(f"bench --games 2 --workers 1 --move-time {PATIENT}", bot)
    assert "100.00" in shown.out and "shot A1 twice" in shown.out and "< ok A1" in shown.err
    assert not duel(bot, bot, games=1, **SMALL).records["won"].any()


def test_what_a_bot_is_told(tmp_path):
    rules = Rules.load(size="1x3", fleet="tug 3", turns="again")
    duel(mock(tmp_path), "random", rules=rules, games=3, match=2, workers=1, move_time=PATIENT)
    told = (tmp_path / "told").read_text().splitlines()
    won = ["place", "shoot 1", "result A1 hit", "shoot 1", "result A2 hit", "shoot 1", "result A3 sunk tug"]
    assert told[3:11] == [*won, "gameover win A1-A3"] and told[16] == "gameover loss A1-A3"
    assert sorted(told[13:16]) == ["incoming A1", "incoming A2", "incoming A3"]
    opening = [line.split()[0] for line in told if line.startswith(("hello", "rules", "newgame", "quit"))]
    assert opening == ["hello", "rules", "newgame", "newgame", "rules", "newgame", "quit"]
    assert json.loads(told[1].removeprefix("rules ")) == rules.to_json()


def test_a_losing_bot_is_told_no_fleet_under_no_reveal(tmp_path):
    rules = Rules.load(size="1x3", fleet="tug 3", turns="again")
    duel(mock(tmp_path), "random", rules=rules, games=2, reveal=False, workers=1, move_time=PATIENT)
    told = (tmp_path / "told").read_text().splitlines()
    assert [line for line in told if line.startswith("gameover")] == ["gameover win A1-A3", "gameover loss"]


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("exec:", "needs a command"),
        ("exec:'open", "cannot read the command"),
        ("exec:./no-such-bot", "could not be started"),
        ("exec:sh -c 'echo no module >&2; exit 7'", "no module"),
        ("no-such-bot.py:Bot", "cannot read"),
        ("examples/bot.py", "exec:python3"),
    ],
)
def test_a_bot_that_cannot_start_is_refused(cli, monkeypatch, root, spec, words):
    monkeypatch.chdir(root)
    assert cli("bench", spec).refuses(words)


def test_a_bot_may_refuse_rules(cli, tmp_path):
    assert cli("bench --rules german", mock(tmp_path)).refuses("ships must be free to touch")


def test_a_program_can_advise(root):
    found = advise(Position.parse("A1 hit, A2 miss"), python_bot(root / "examples/bot.py"))
    assert found.shots == ["B1"]


CLASSES = """
import sys
from helper import FIRST

class Faulty:
    def shoot(self, position, rng):
        print("chatter")
        return eval(self.choice) if len(position.shots) == 2 > 4 * rng.random() else position.unshot[FIRST]

class Raises(Faulty): choice = "1 / 0"
class Exits(Faulty): choice = "sys.exit(1)"
class Repeats(Faulty): choice = "'a1'"
class Forgets(Faulty): choice = "None"
class Hangs(Faulty): choice = "__import__('time').sleep(600)"
class Needy(Faulty):
    def __init__(self, depth): pass
"""


@pytest.fixture
def classes(tmp_path):
    (tmp_path / "helper.py").write_text("FIRST = 0")
    (tmp_path / "my bot.py").write_text(CLASSES)
    return f"{tmp_path}/my bot.py"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Raises", "raised ZeroDivisionError: division by zero ({}, line 8)"),
        ("Exits", "raised SystemExit: 1 ({}, line 8)"),
        ("Repeats", "shot A1 twice"),
        ("Forgets", "chose 'None', which is not a cell of the board"),
    ],
)
def test_a_faulty_class_forfeits_only_those_games(cli, classes, name, reason):
    found = cli("bench --size 4x5 --fleet 3,2 --games 20 --workers 1 --json", f"{classes}:{name}").json
    assert 2 < found["forfeits"] < 18 and {f["reason"] for f in found["faults"]} == {reason.format(classes)}
    assert found["faults"][0]["transcript"].startswith("Position: A1 ")
    assert ("line 8, in shoot" in found["faults"][0]["transcript"]) == reason.startswith("raised")


def test_a_class_that_hangs_forfeits_if_given_a_move_time(classes):
    result = bench(f"{classes}:Hangs", games=6, **{**SMALL, "move_time": 0.2})
    assert {fault["reason"] for fault in result.faults} == {"gave no answer within 0.2 s"}


def test_a_class_that_cannot_be_made_is_refused(cli, classes, tmp_path):
    assert cli("bench", f"{classes}:Needy").refuses("TypeError", "depth")
    assert cli("bench", f"{classes}:Raisse").refuses("did you mean 'Raises'")
    (tmp_path / "broken.py").write_text("\nclass Bot(:")
    assert cli("bench", f"{tmp_path}/broken.py:Bot").refuses("SyntaxError", "line 2")


def test_outside_a_contest_a_fault_is_an_error():
    class Stuck:
        def shoot(self, position, rng):
            return "A1"

    with pytest.raises(InputError, match="Stuck shot A1 twice"):
        advise(Position.parse("A1 miss"), Stuck)


def test_a_class_may_place_and_learn():
    seen = []

    class Corner:
        def place(self, rules, rng):
            return "A1-A3 B1-B2"

        def shoot(self, position, rng):
            return rng.choice(position.unshot)

        def incoming(self, cell):
            seen.append(cell)

        def gameover(self, won, fleet):
            seen.append((won, len(fleet.ships)))

    mine, theirs = duel(Corner, "density", games=1, **SMALL).records[0]
    assert seen[-1] == (mine["won"], 2) and len(seen) == theirs["shots"] + 1
    assert theirs["won"] and {0, 1, 2, 5, 6} <= set(seen)


@pytest.mark.parametrize("starter", ["bot.py", "bot.js", "hunter.py:Hunter"])
def test_the_starter_bots_conform_and_beat_random(cli, root, monkeypatch, starter):
    kinds = ("salvo", "hasbro", "gamepigeon-8", "sploosh-kaboom")
    monkeypatch.setattr(conformance, "PRESETS", {name: PRESETS[name] for name in kinds})
    path = root / "examples" / starter
    if starter == "bot.js" and not shutil.which("node"):
        pytest.skip("needs Node.js")
    spec = {"bot.py": python_bot(path), "bot.js": f"exec:node '{path}'"}.get(starter, str(path))
    found = cli(f"check-bot --move-time {PATIENT} --json", spec).json
    assert found["passed"] and {check["status"] for check in found["checks"]} == {"pass"}
    assert bench(spec, games=10, workers=1, move_time=PATIENT).agents[0].mean.high < 90


@pytest.mark.parametrize(
    ("fault", "failed", "words"),
    [
        ("repeat", "plays alone: it shot A1 twice", "Remember each cell"),
        ("overlap", "plays duels: it placed an illegal fleet", "two ends"),
        ("chatter", "plays alone: it answered `shoot` with", "Logs go to stderr"),
    ],
)
def test_check_bot_explains_a_failure(cli, tmp_path, fault, failed, words):
    found = cli(
        f"check-bot --size 4x5 --fleet 3,2 --move-time {PATIENT}", mock(tmp_path, fault, "always")[5:]
    )
    assert found.code == 1 and f"fail  {failed}" in found.out and words in found.out
    wait_until_gone(pids(tmp_path))


def test_check_bot_tells_failures_from_warnings_and_refusals(cli, tmp_path):
    found = cli("check-bot --size 4x5 --fleet 3,2 --move-time 2 --json", mock(tmp_path, "stay"))
    status = {check["name"]: check["status"] for check in json.loads(found.out)["checks"]}
    expected = {"quits": "fail", "refuses an unknown command": "warn", "plays russian": "skip"}
    assert found.code == 1 and expected.items() <= status.items()
    assert cli("check-bot ./no-such-bot").out.startswith(
        "fail  starts and accepts the rules: it could not be"
    )


@pytest.mark.parametrize("wrap", [np.array, np.uint8, np.float32, lambda cell: np.array(f"A{cell + 1}")])
def test_a_shot_may_be_a_numpy_scalar_or_an_array_of_no_dimensions(wrap):
    class Wrapped:
        def shoot(self, position, rng):
            return wrap(position.unshot[0])

    rules = Rules.load(size="1x6", fleet="2")
    assert bench(Wrapped, rules=rules, games=3, workers=1).to_json()["forfeits"] == 0


def test_check_bot_warns_of_a_bot_that_ignores_its_seed_or_needs_the_fleet(monkeypatch):
    class Restless:
        made = 0

        def __init__(self):
            Restless.made += 1

        def shoot(self, position, rng):
            return position.unshot[-(self.made % 2)]

        def gameover(self, won, fleet):
            assert fleet.ships

    monkeypatch.setattr(conformance, "PRESETS", {})
    *sound, repeats, unshown = conformance.check_bot(Restless, rules=SMALL["rules"]).checks
    assert [check.status for check in (*sound, repeats, unshown)] == ["pass"] * 3 + ["warn"] * 2
    assert "same seed: shot 1 was" in repeats.reason and "--no-reveal" in unshown.advice
