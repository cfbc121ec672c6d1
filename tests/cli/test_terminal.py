"""`play` and `advise --interactive`. One game goes through a real pseudo-terminal."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import mslex
import pexpect
import psutil
import pytest
from prompts import offered, saved, typing

from sunkcost import Fleet, Profile, Referee, Rules
from sunkcost.session.play import Session

RULES = "--size 4x4 --fleet 'tug 3,raft 2'"


def heed_ctrl_c():
    """A test run started in the background ignores Ctrl-C, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_play_stop_resume_finish_and_review(cli, monkeypatch, tmp_path):
    words = shlex.split(f"-m sunkcost play {RULES} --level random --ships 'A1-A3 C1-C2' --seed 1")
    env = os.environ | {"SUNKCOST_GAMES": str(tmp_path / "my games"), "TERM": "dumb"}
    # The long wait is for a first run, which compiles kernels.
    options = {"env": env, "encoding": "utf-8", "timeout": 300, "preexec_fn": heed_ctrl_c}
    with pexpect.spawn(sys.executable, words, **options) as child:
        child.expect("[0-9a-f]{64}")
        promise = child.after
        child.expect("Your shot: ")
        child.sendline("a1")
        child.expect("(?s)The engine fires.*Your shot: ")
        while psutil.Process(child.pid).status() != psutil.STATUS_SLEEPING:
            time.sleep(0.01)  # Python misses a Ctrl-C that comes between its prompt and its wait for a key.
        child.sendintr()
        child.expect(pexpect.EOF)
    assert child.exitstatus == 0, child.before

    typing(monkeypatch, "Z9", "hint", "peek", *(letter + number for letter in "ABCD" for number in "1234"))
    text = cli(offered(child.before, "Resume with")).out
    for words in (promise, "A1 to D4", "Try ", "Its favourite", "A1 is shot twice"):
        assert words in text
    proof = re.search(r"shown at the start:\n(.*)", text)[1]
    assert subprocess.check_output(proof, shell=True, text=True, env={"PATH": ""}).strip() == promise
    assert cli(offered(text, "Review it with"), "--json").json["steps"][0]["shot"].startswith("A1 ")


def test_salvo_and_resigning(cli, monkeypatch):
    prompts = typing(monkeypatch, "A1", "a1, d4", "resign")
    text = cli(f"play {RULES} --turns salvo --level random --seed 1 --no-review").out
    assert prompts[0] == "Your 2 shots: " and "2 shots, not 1" in text and "You resigned." in text
    assert re.search(r"You fire: A1 \w+, D4 \w+", text)


def test_advise_undo_stop_resume_and_finish(cli, monkeypatch):
    referee = Referee(Fleet.parse("B1-B3 C4-D4", Rules.load(size="4x4", fleet="tug 3,raft 2")))
    told = [f"{cell} {referee.fire(cell).result[0]}" for cell in ("A1", "B1", "B2", "B3")]
    prompts = typing(monkeypatch, "h", "u", "u", "s", "splosh", *told, "tug")
    text = cli(f"advise --interactive {RULES} --agent exact").out
    for words in (f"Took back {prompts[0][:2]} hit", "nothing to undo", "impossible", "splosh"):
        assert words in text
    assert prompts[2] == prompts[0] and prompts[-2].startswith("Which ship (tug, raft")

    command = offered(text, "Resume with")
    assert "--agent=exact" in command
    monkeypatch.setattr("builtins.input", lambda prompt: referee.fire(prompt[:2]).result[0])
    text = cli(command).out
    assert f"sunk, in {len(referee.position.shots)} shots" in text
    assert "--agent=" in offered(text, "Review it with")
    steps = cli(offered(text, "Review it with"), "--json").json["steps"]
    assert ", ".join(step["shot"] for step in steps) == str(referee.position)


def test_advice_keeps_to_a_volley_until_it_is_answered(cli, monkeypatch):
    prompts = typing(monkeypatch, "h", "m", "shots 1")
    text = cli(f"advise --interactive {RULES} --turns salvo --agent exact").out
    volleys = [re.findall(r"[A-D]\d", line) for line in re.findall("fire at (.*)", text)]
    assert list(map(len, volleys)) == [2, 2, 1] and [prompt[:2] for prompt in prompts[:2]] == volleys[0]


def test_a_game_on_one_board_keeps_its_rules(cli, monkeypatch):
    typing(monkeypatch, "A1 m")
    file = saved(cli(f"advise --interactive {RULES} --touch none").out)
    assert len(cli("advise --json --file", file).json["probability"]) == 16
    assert cli("review --json", file).json["shots_par"] < 16
    cli("profile add Ann --game", file)
    assert Profile.open("Ann").games()[0].rules == Rules.load(size=4, fleet="tug 3,raft 2", touch="none")
    assert cli("bench random --games 1 --workers 1 --out", file).refuses("sunkcost one board")


@pytest.mark.parametrize(
    "start", ["advise --interactive", "advise --interactive --mine 'A1-A3 C1-C2'", "play"]
)
def test_rule_options_beside_a_saved_game_must_agree_with_it(cli, monkeypatch, start):
    typing(monkeypatch, "q")
    file = saved(cli(f"{start} {RULES}").out)
    assert cli("advise --size 4x4 --touch any --file", file).code == 0
    commands = ["advise --file", "review", "profile add Ann --game", *["play --resume"] * (start == "play")]
    for command in commands:
        for option in ("--rules classic", "--touch none", "--labels 0-3"):
            assert cli(f"{command} {shlex.quote(file)} {option}").refuses("has its own rules")
    if start == "play":
        assert cli("play --level random --resume", file).refuses("--level differs")
        assert cli("play --level density --first you --resume", file).code == 0


def test_a_new_game_gets_a_new_seed_and_keeps_it(cli, monkeypatch):
    def start(command):
        prompts = typing(monkeypatch, "m", "m")
        text = cli(command).out
        return prompts, json.loads(Path(saved(text)).read_text()), offered(text, "Resume with")

    game = "advise --interactive --size 6x6 --fleet 2 --agent random"
    assert len({tuple(start(game)[0]) for _ in range(3)}) > 1
    before, file, resume = start(game)
    after, again, _ = start(resume)
    assert after[0] == before[-1] and (again["seed"], again["id"]) == (file["seed"], file["id"])
    assert start(f"{game} --seed {file['seed']}")[0] == before
    assert len({cli(game.replace("--interactive", "")).out for _ in range(3)}) == 1


def test_recording_a_game_again_replaces_it(cli, monkeypatch, tmp_path):
    def record(command, *lines):
        typing(monkeypatch, *lines)
        text = cli(command).out
        return cli("profile add Ann --json --game", saved(text)).json["games"], offered(text, "Resume with")

    count, resume = record(f"advise --interactive {RULES}", "A1 h")
    assert (count, record(resume)[0], record(resume, "u", "A1 m", "fleet hidden")[0]) == (1, 1, 1)
    assert str(Profile.open("Ann").games()[0].outgoing) == "A1 miss"
    assert record(f"advise --interactive {RULES}", "A1 m")[0] == 2
    (tmp_path / "old.txt").write_text("B2 miss\n")
    assert [cli("profile add Ann --json", tmp_path / "old.txt").json["games"] for _ in range(2)] == [3, 3]
    typing(monkeypatch, "A1", "resign")
    cli(f"play {RULES} --no-review --profile Ann --save", tmp_path / "played.json")
    assert cli("profile add Ann --json", tmp_path / "played.json").json["games"] == 4


def test_a_profile_with_nothing_under_these_rules_is_said_to_be_so(cli, monkeypatch):
    Profile.open("Ann", create=True)
    assert "no game on record" in cli(f"advise {RULES} --profile Ann").err
    cli("profile add Ann 'A1-A5 C1-C4 E1-E3 G1-G3 I1-I2'")
    for said in (True, False):
        typing(monkeypatch, "resign")
        done = cli(f"play {RULES} --level adaptive --profile Ann")
        assert done.code == 0 and ("no game on record" in done.err) == said


def test_the_terminal_speaks_in_the_players_labels(cli, monkeypatch):
    options, texts = f"{RULES} --labels 'WXYZ 0-3'", []
    typing(monkeypatch, "W0 m", "why", "fleet W0-W2 Y0-Y1", "W0", "u", "W0", "m")
    texts += [cli(f"advise --interactive {options}").out]
    file = json.loads(Path(saved(texts[0])).read_text())
    assert (file["position"][:7], file["fleet"], file["incoming"]) == ("A1 miss", "A1-A3 C1-C2", "A1 hit")
    texts += [cli(f"{command} {saved(texts[0])}").out for command in ("review", "advise --file")]
    typing(monkeypatch, "hint", "W0")
    texts += [cli(f"play {options} --seed 1").out, cli(f"place {options}").out]
    typing(monkeypatch, "W0", "X0")
    texts += [cli(offered(texts[3], "Resume with")).out]
    assert "W0 is shot twice" in texts[-1] and "They fire: W0 hit" in texts[0]
    for text in texts:
        assert re.search(r"\b[W-Z][0-3]\b", text) and not re.search(r"\b[A-D][1-4]\b", text), text


@pytest.mark.parametrize(("command", "line"), [("advise --interactive", "Б2 h"), ("play", "Б2")])
def test_a_cyrillic_cell_at_the_prompt_is_answered_in_cyrillic(cli, monkeypatch, command, line):
    typing(monkeypatch, line)
    text = cli(f"{command} --rules russian --size 6x6 --fleet 4,2 --seed 1").out
    assert re.search("fire at [А-Е]|You fire: Б2", text)
    assert "Б2" in cli("review", saved(text)).out


def test_a_review_shows_its_progress_on_a_terminal(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    (tmp_path / "game.txt").write_text("A1 miss, B2 miss")
    assert re.search("Reviewing.*2/2", cli(f"review {RULES}", tmp_path / "game.txt").err)


def test_commands_are_quoted_for_the_players_shell(cli, monkeypatch, tmp_path):
    monkeypatch.setattr("oslex.join", mslex.join)
    typing(monkeypatch)
    assert f'"{tmp_path / "my game.json"}"' in cli(f"play {RULES} --save", tmp_path / "my game.json").out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--level exec:true", "unknown agent"), ("--ships A1-A2", "5,4,3,3,2"), ("--first me", "first player")],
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
    resume = saved(cli("play --resume", path).out)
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


def test_an_earlier_entry_is_fixed_or_moved_and_the_refused_one_then_taken(cli, monkeypatch):
    def entered(*lines):
        typing(monkeypatch, *lines)
        text = cli(f"advise --interactive {RULES} --agent exact --labels 'A-D 0-3'").out
        return json.loads(Path(saved(text)).read_text())["position"], " ".join(text.split())

    slip = "B0 m", "A1 m", "A0 h"
    position, text = entered(*slip, "fix A1 h")
    assert position == "B1 miss, A2 hit, A1 hit" and "For the first, type: fix A0 miss" in text
    assert entered(*slip, "fix A0 miss")[0] == "B1 miss, A2 miss, A1 miss"
    assert entered(*slip, "fix B0 D3")[0] == "D4 miss, A2 miss, A1 hit"
    position, text = entered("B0 m", "A1 m", "fix", "fix C2 h", "fix B0 A1", "fix B0 s", "fix B0 h", "u")
    assert position == "B1 miss, A2 miss" and "Took back B0 hit" in text
    for words in ("name a shot", "not entered a shot at C2", "A1 is shot twice", "is impossible"):
        assert words in text
