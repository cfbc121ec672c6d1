"""`engine`: our agents served over the bot protocol."""

import io
import json
import shlex

import pytest
from programs import PATIENT, SUNKCOST

from sunkcost import Fleet, Rules, bench, duel
from sunkcost.bots import program
from sunkcost.bots.server import engine, served

CLASSIC = f"rules {json.dumps(Rules.load().to_json())}"


def test_an_agent_behind_a_real_process_plays_the_same_games():
    served, settings = f"exec:{shlex.join(SUNKCOST)} engine exact", {"workers": 1, "move_time": PATIENT}
    inside, outside = bench("exact", served, games=12, **settings).agents
    assert inside.shots.tolist() == outside.shots.tolist()


@pytest.fixture
def wired(monkeypatch):
    """`exec:AGENT` talks to an engine in this process, which spares starting Python for each case."""

    class Wire:
        def __init__(self, words):
            self.engine = served(*words)

        def ask(self, command, seconds):
            word, _, value = self.engine.answer(command).partition(" ")
            assert word == "ok", value
            return value

        def forget(self):
            pass

    monkeypatch.setattr(program, "BotProcess", Wire)


@pytest.mark.parametrize(
    ("agent", "rules"),
    [
        *(("density", name) for name in ("classic", "salvo", "hasbro", "russian", "gamepigeon-8")),
        ("density", Rules.load(size="5x7", fleet="3,3,tug 2", feedback="silent")),
        ("memory", "classic"),
        ("adaptive", Rules.load(size="6x6", fleet="3,2,2")),
        ("adaptive", Rules.load(size="6x6", fleet="3,2,2", turns="salvo")),
    ],
)
def test_duels_and_matches_are_the_same_through_the_protocol(wired, agent, rules):
    inside, outside = (
        duel("density", spec, rules=rules, games=5, match=4, workers=1).records
        for spec in (agent, f"exec:{agent}")
    )
    assert inside.tolist() == outside.tolist()


@pytest.mark.parametrize("turns", ["single", "salvo"])
def test_a_loser_who_is_shown_nothing_learns_the_same_through_the_protocol(wired, turns):
    terms = {"rules": Rules.load(size="6x6", fleet="3,2,2", turns=turns), "placer": "edge", "workers": 1}
    inside, outside = (
        duel("adaptive:layouts=0", spec, games=10, match=10, reveal=False, **terms).records
        for spec in ("adaptive:layouts=0", "exec:adaptive:layouts=0")
    )
    assert inside.tolist() == outside.tolist() and not inside["won"][:5, 1].all()


def test_a_game_may_be_lost_before_any_shot():
    answers = talk(
        "adaptive:layouts=0", CLASSIC, "newgame 1", "place", "gameover loss", "newgame 2", "shoot 1"
    )
    assert [answer.split()[0] for answer in answers] == ["ok"] * 6


def talk(agent, *commands):
    answers = io.BytesIO()
    engine(agent, io.BytesIO(b"\n".join(c.encode(errors="surrogateescape") for c in commands)), answers)
    return answers.getvalue().decode().splitlines()


def test_a_session():
    hello, rules, new, placed, shots, result, aimed, quit_ = talk(
        "density",
        "hello 1\r",
        CLASSIC,
        "newgame 7",
        "place",
        "shoot 3",
        "result A1 hit",
        "shoot 1",
        "quit",
        "x",
    )
    assert hello.startswith("ok sunkcost density") and {rules, new, result, quit_} == {"ok"}
    assert Fleet.parse(placed.removeprefix("ok ")) and len(set(shots.split()[1:])) == 3
    assert aimed in ("ok A2", "ok B1")


def test_shoot_gives_all_the_cells_that_are_left():
    rules = f"rules {json.dumps(Rules.load(size='1x3', fleet='1').to_json())}"
    answer = talk("random", rules, "newgame 1", "result A2 miss", "shoot 5")[-1]
    assert sorted(answer.split()) == ["A1", "A3", "ok"]


def test_every_bad_command_gets_one_error_line_and_the_engine_goes_on():
    early = ["shoot 1", "hello 2", "", "ahoy", "\udcff", "rules", "rules [", "rules []", 'rules {"size": 0}']
    early += ['rules {"size": [2, 2], "fleet": [[null, 2], [null, 1]], "touch": "none"}', "x" * 200_000]
    late = ["shoot", "shoot 0", "shoot x", "result", "result Z99 hit", "result B1 boom", "result A1 miss"]
    late += ["incoming 5", "gameover draw", "gameover win", "gameover win A1-A2", "newgame", "place x"]
    answers = talk("density", *early, CLASSIC, "shoot 1", "newgame 1", "result A1 miss", *late, "shoot 1")
    words = [answer.split()[0] for answer in answers]
    assert words == ["error"] * len(early) + ["ok", "error", "ok", "ok"] + ["error"] * len(late) + ["ok"]


def test_a_class_is_served_and_its_fault_is_an_error(capsys):
    class Loud:
        def shoot(self, position, rng):
            print("thinking")
            return position.unshot[0] if not position.shots else {}["plan"]

    answers = talk(Loud, CLASSIC, "newgame 1", "shoot 1", "result A1 miss", "shoot 1", "shoot 1", "newgame 2")
    assert answers[2] == "ok A1" and answers[4].startswith("error Loud raised KeyError: 'plan'")
    assert [answer.split()[0] for answer in answers[5:]] == ["error", "ok"]
    printed = capsys.readouterr()
    assert not printed.out and "Traceback" in printed.err


def test_an_unknown_agent_is_refused_at_once(cli):
    assert cli("engine densty").refuses("did you mean 'density'")
