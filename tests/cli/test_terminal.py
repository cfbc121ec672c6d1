"""`play` and `advise --interactive`, through a real pseudo-terminal."""

import os
import re
import shlex
import signal
import sys
from hashlib import sha256

import pexpect
import pytest

from sunkcost import Fleet, Profile, Referee, Rules
from sunkcost.session.play import Session

RULES = "--size 4x4 --fleet 'tug 3,raft 2'"


def heed_ctrl_c():
    """A test run started in the background ignores Ctrl-C, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def terminal(tmp_path):
    children = []

    def start(command):
        env = os.environ | {"SUNKCOST_GAMES": str(tmp_path / "my games"), "TERM": "dumb"}
        words = ["-m", "sunkcost", *shlex.split(command)]
        # The patience is for a first run, which compiles kernels.
        options = {"env": env, "encoding": "utf-8", "timeout": 300, "preexec_fn": heed_ctrl_c}
        children.append(pexpect.spawn(sys.executable, words, **options))
        children[-1].delaybeforesend = None
        return children[-1]

    yield start
    for child in children:
        child.close(force=True)


def ended(child):
    """All that was printed since the last match, once the command has exited cleanly."""
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 0, child.before
    assert "Traceback" not in child.before
    return child.before


def offered(text, label):
    return re.search(rf"{label}: sunkcost (.*)", text)[1]


def say(child, line, prompt):
    child.sendline(line)
    child.expect(prompt)
    return child.before


def test_play_stop_resume_finish_and_review(terminal, cli):
    child = terminal(f"play {RULES} --level random --ships 'A1-A3 C1-C2' --seed 1")
    child.expect("[0-9a-f]{64}")
    promise = child.after
    child.expect("Your shot: ")
    assert "A1 to D4" in say(child, "Z9", "Your shot: ")
    assert "Try " in say(child, "hint", "Your shot: ")
    assert "favourite" in say(child, "peek", "Your shot: ")
    assert "The engine fires" in say(child, "a1", "Your shot: ")
    child.sendintr()

    child = terminal(offered(ended(child), "Resume with"))
    child.expect("Your shot: ")
    assert promise in child.before
    assert "A1 is shot twice" in say(child, "A1", "Your shot: ")
    for cell in range(1, 16):
        child.sendline(Rules.load(size="4x4", fleet="2").cell_name(cell))
        if child.expect(["Your shot: ", "(You win|The engine wins), in"]):
            break
    text = ended(child)
    assert sha256(re.search(r"printf %s '(.*)'", text)[1].encode()).hexdigest() == promise
    assert cli(offered(text, "Review it with"), "--json").json["steps"][0]["shot"].startswith("A1 ")


def test_salvo_and_resigning(terminal):
    child = terminal(f"play {RULES} --turns salvo --level random --seed 1")
    child.expect("Your 2 shots: ")
    assert "2 shots, not 1" in say(child, "A1", "Your 2 shots: ")
    assert re.search(r"You fire: A1 \w+, D4 \w+", say(child, "a1, d4", "Your (2 shots|shot): "))
    child.sendline("resign")
    assert "You resigned." in ended(child)


def test_advise_undo_stop_resume_and_finish(terminal, cli):
    prompt, referee = (
        r"([A-D][1-4])\? ",
        Referee(Fleet.parse("B1-B3 C4-D4", Rules.load(size="4x4", fleet="tug 3,raft 2"))),
    )
    child = terminal(f"advise --interactive {RULES} --agent exact")
    child.expect(prompt)
    first = child.match[1]
    assert f"Took back {first} hit" in say(child, "h", prompt) + say(child, "u", prompt)
    assert child.match[1] == first
    assert "nothing to undo" in say(child, "u", prompt)
    assert "impossible" in say(child, "s", prompt)
    assert "splosh" in say(child, "splosh", prompt)
    for cell in ("A1", "B1", "B2"):
        say(child, f"{cell} {referee.fire(cell).result[0]}", prompt)
    say(child, "B3 s", r"Which ship \(tug, raft")
    say(child, referee.fire("B3").name, prompt)
    child.sendeof()

    command = offered(ended(child), "Resume with")
    assert "--agent=exact" in command
    child = terminal(command)
    while referee.afloat:
        child.expect(prompt)
        child.sendline(referee.fire(child.match[1]).result[0])
    text = ended(child)
    assert f"sunk, in {len(referee.position.shots)} shots" in text
    steps = cli(offered(text, "Review it with"), "--json").json["steps"]
    assert ", ".join(step["shot"] for step in steps) == str(referee.position)


def test_advice_keeps_to_a_volley_until_it_is_answered(terminal):
    child = terminal(f"advise --interactive {RULES} --turns salvo --agent exact")
    child.expect(r"fire at (\w+) \S+ (\w+) ")
    first, second = child.match.groups()
    child.expect(rf"{first}\? ")
    assert "fire at" not in say(child, "h", rf"{second}\? ")
    say(child, "m", "fire at")
    say(child, "shots 1", r"fire at \w+ \(\S+\)\r\n")
    child.sendline("q")
    assert "--turns salvo" in ended(child)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--level exec:true", "unknown agent"), ("--ships A1-A2", "lengths"), ("--first me", "first player")],
)
def test_play_refuses(flags, cause, cli, tmp_path):
    assert cli(f"play {flags} --save", tmp_path / "game.json").refuses(cause)


def test_play_never_saves_over_a_file(cli, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert cli("play --save", tmp_path / "notes").refuses("exists")
    assert cli("play --resume", tmp_path / "notes").refuses("saved game")
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize("moves", [[], ["B2"]])
def test_two_terminals_on_one_game_undo_nothing(cli, monkeypatch, tmp_path, moves):
    path, lines = tmp_path / "game.json", iter(["q", "the other moves", *moves, "q"])

    def read(_):
        if (line := next(lines)) != "the other moves":
            return line
        other = Session.load(path)
        other.fire(["A1"])
        other.save(path)
        return next(lines)

    monkeypatch.setattr("builtins.input", read)
    cli(f"play {RULES} --level random --save", path)
    resume = shlex.split(offered(cli("play --resume", path).out, "Resume with"))[-1]
    first_shots = [Session.load(each).game.position(0).shots[0].cell for each in (path, resume)]
    assert first_shots == [0, 5 if moves else 0]


def test_the_winning_shot_stands_though_the_profile_is_damaged(cli, monkeypatch, tmp_path, caplog):
    def read(_):
        if len(cells) == 1:
            Profile.open("Ann").path.write_text("{")
        return session.game.rules.cell_name(cells.pop())

    session = Session.start(
        Fleet.parse("A1-A2", Rules.load(size=9, fleet="2")), "random", profile="Ann", seed=1
    )
    session.save(tmp_path / "game.json")
    cells = list(session.game.fleets[1].ships[0])
    monkeypatch.setattr("builtins.input", read)
    done = cli("play --resume", tmp_path / "game.json")
    assert "You win" in done.out and "Not taken" not in done.out and "not added to the profile" in caplog.text
