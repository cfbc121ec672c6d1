"""Both boards on the command line: advice, a whole game, its review and its record."""

import json
import re

import pytest
from prompts import offered, typing

from sunkcost import Fleet, Profile, Race, Referee, Rules, Session, place
from sunkcost.cli.board import chart
from sunkcost.game import Game
from sunkcost.session.race import Swing

FLAGS, MINE = "--size 5x5 --fleet 3,2,2", "A1-A3 C1-C2 E4-E5"
RULES = Rules.load(size="5x5", fleet="3,2,2")


@pytest.fixture(autouse=True)
def _few_playouts(monkeypatch):
    monkeypatch.setattr("sunkcost.forecast.winning._ENOUGH", 100)


def test_advice_gives_the_chance_with_me_to_move(cli):
    def ask(position, incoming, more=""):
        return cli(f"advise {FLAGS} --json --mine '{MINE}' {more} --incoming", incoming, position).json

    found = ask("B2 miss", "a1, B1 A2")
    assert (found["turn"], found["incoming"]) == ("you", ["A1 hit", "B1 miss", "A2 hit"])
    assert (
        ask("", "A1 A2 A3 C1 C2")["win"]
        < found["win"]
        < ask("B2 miss", "a1, B1 A2", "--against random")["win"]
    )
    assert ask("", "A1 A2 A3 C1 C2 E4 E5")["win"] == 0
    assert ask("B2 miss", "", "--first you")["turn"] == "them"
    assert len(ask("", "C1 C2", "--turns salvo")["shots"]) == 2
    assert "win" not in cli(f"advise {FLAGS} --json").json
    text = cli(f"advise {FLAGS} --mine hidden").out
    assert re.search(
        r"Chance of winning \[#*-*\] .* like a person.\nShots left: about \d+ for you, \d+ for them. Your",
        text,
    )


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--incoming A1", "--mine"),
        ("--agent densty --interactive", "density"),
        ("--mine A1-A2", "3,2,2"),
        (f"--mine '{MINE}' --against densty", "density"),
        (f"--mine '{MINE}' --against persn", "'person'"),
        (f"--mine '{MINE}' --against densty --interactive", "density"),
        (f"--mine '{MINE}' --first me", "first player"),
        (f"--mine '{MINE}' --incoming F1", "off the board"),
    ],
)
def test_advice_refuses(cli, flags, cause):
    assert cli(f"advise {FLAGS} {flags}").refuses(cause)


@pytest.mark.parametrize(
    ("changes", "first"),
    [({"turns": "salvo"}, 1), ({"turns": "again", "touch": "none"}, 0), ({"limit": 8}, 1)],
    ids=str,
)
def test_a_whole_game_is_advised_resumed_recorded_and_reviewed(cli, monkeypatch, changes, first):
    rules, asked = Rules.load(RULES, **changes), []
    game, told = Game((Fleet.parse(MINE, rules), place(rules, seed=3)), first), []

    def read(prompt):
        """Answers as a real game says, and fails if the prompt is for the wrong side or number of shots."""
        asked.append(prompt)
        if len(asked) == 5 and not told:
            return "q"
        if game.mover == 1:
            assert prompt == (f"Their {game.guns} shots? " if game.guns > 1 else "Their shot? ")
            return " ".join(map(rules.cell_name, game.fire(game.position(1).unshot[: game.guns]).cells))
        told.append(rules.parse_cell(prompt[:-2]))
        trial = Referee(game.fleets[1])
        shot = [trial.fire(cell) for cell in [*(each.cell for each in game.position(0).shots), *told]][-1]
        if len(told) == game.guns or not trial.afloat:
            spare = [cell for cell in game.position(0).unshot if cell not in told]
            game.fire([*told, *spare][: game.guns])
            told.clear()
        return shot.text(rules)

    monkeypatch.setattr("builtins.input", read)
    more = " ".join(f"--{key} {value}" for key, value in changes.items())
    done = cli(f"advise --interactive {FLAGS} {more} --seed 1 --first {('you', 'them')[first]} --mine", MINE)
    if not game.over:
        done = cli(offered(done.out, "Resume with"))
    assert {0: "You have won", 1: "They have won", None: "A draw"}[game.winner] in done.out
    assert "Not taken" not in done.out

    found = cli(offered(done.out, "Review it with"), "--json").json
    assert found["shots_lost"] == 0 and len(found["theirs"]["steps"]) == len(game.position(1).shots)
    assert found["swing"][-1]["win"] == (game.winner == 0)
    assert cli(offered(done.out, "Record it with")).code == 0
    [seen] = Profile.open("NAME").games()
    assert seen.incoming.shots == game.position(1).shots and seen.outgoing.shots == game.position(0).shots


def test_a_fleet_added_midway_and_undo_across_a_resume(cli, monkeypatch):
    prompts = typing(
        monkeypatch, "they A1", "B2 m", f"fleet {MINE}", "why", "skip", "B3 m", "A1 A2", "u", "A1"
    )
    done = cli(f"advise --interactive {FLAGS}")
    assert "give your own fleet first" in done.out and "if it misses" in done.out
    assert "Took back A1 hit, A2 hit." in done.out
    assert [prompt.startswith("Their") for prompt in prompts] == [0, 0, 0, 1, 1, 0, 1, 0, 1, 1]
    typing(monkeypatch, "u", "u", "u", "u")
    again = cli(offered(done.out, "Resume with")).out
    assert re.findall(r"Took back (.*)\.", again) == ["B3 miss", "A1 hit", "B2 miss"]
    assert "nothing to undo" in again


def test_their_shot_may_come_with_its_result_if_that_is_true(cli, monkeypatch):
    typing(monkeypatch, "A1 m", "D4 m", "B2 m", "A1 h")
    text = cli(f"advise --interactive {FLAGS} --first them --mine", MINE).out
    assert (
        re.findall("They fire: (.*)", text) == ["D4 miss", "A1 hit"] and "by the fleet it is A1 hit" in text
    )


def test_a_refused_line_does_not_draw_the_board_again(cli, monkeypatch):
    typing(monkeypatch, "Z9", "help")
    assert cli(f"advise --interactive {FLAGS} --first them --mine", MINE).out.count("Chance of winning") == 1


def test_unannounced_sinkings_show_in_the_size_of_their_volleys(cli, monkeypatch):
    prompts = typing(monkeypatch, "m", "m", "m", "B1 B2", "m", "m", "m")
    cli(f"advise --interactive {FLAGS} --turns salvo --feedback silent --seed 1 --mine", MINE)
    assert [prompt for prompt in prompts if "Their" in prompt] == ["Their 3 shots? ", "Their 2 shots? "]


def test_a_corrected_fleet_keeps_the_size_of_their_volleys(cli, monkeypatch):
    prompts = typing(monkeypatch, "m", "m", "m", "B1 B2", "fleet A1-A3 C1-C2 D4-D5", "m", "m", "m")
    cli(f"advise --interactive {FLAGS} --turns salvo --feedback silent --seed 1 --mine", MINE)
    assert [prompt for prompt in prompts if "Their" in prompt] == ["Their 3 shots? ", "Their 2 shots? "]


@pytest.mark.parametrize("boards", ["", f"--mine '{MINE}'"])
def test_a_whole_game_has_volleys_of_the_size_asked_for(cli, monkeypatch, boards):
    typing(monkeypatch)
    text = cli(f"advise --interactive {FLAGS} --turns salvo --shots 2 {boards}").out
    assert re.search("fire at (.*)", text)[1].count("%") == 2


def test_play_ends_with_a_review_of_both_sides(cli, monkeypatch):
    typing(monkeypatch, "hint", *map(RULES.cell_name, range(25)))
    text = cli(f"play {FLAGS} --level 30 --seed 1").out
    assert text.count("if they shoot like dial:strength=30") == 2 and " 50% |" in text
    for who in ("You", "They"):
        fired, left, par, lost, luck = map(float, re.findall(rf"(?m)^{who} .*\.\d *$", text)[-1].split()[-5:])
        assert fired + left == pytest.approx(par + lost - luck, abs=0.21)
    typing(monkeypatch, "A1", "resign")
    assert " 50% |" not in cli(f"play {FLAGS} --no-review").out


def test_the_chart_of_a_long_game_fits_a_terminal_and_ends_with_its_result():
    lines = chart([Swing(n, n, n / 300) for n in range(301)], "Chance:")
    assert max(map(len, lines)) < 80 and lines[1].endswith("*") and lines[-2].startswith("  0% |*")


def test_profiles_take_bare_cells_and_every_kind_of_saved_game(cli, tmp_path):
    session = Session.start(MINE, rules=RULES)
    session.play("B2")
    session.save(tmp_path / "played.json")
    (tmp_path / "advised.txt").write_text("A1 hit, B1 miss")
    add = f"profile add Ann {FLAGS}"
    assert cli(f"{add} --shots 'A1 B1'").refuses("--mine")
    assert cli(f"{add} 'B1-B3 D1-D2 E4-E5' --game", tmp_path / "advised.txt").refuses(
        "by the fleet it is A1 miss"
    )
    assert cli(add, tmp_path / "missing.json").refuses("missing.json") and not Profile.names()
    cli(f"{add} --shots 'A1 B1' --mine", MINE)
    cli(add, tmp_path / "advised.txt")
    cli("profile add Ann", tmp_path / "played.json")
    bare, advised, played = Profile.open("Ann").games()
    assert str(bare.incoming) == str(advised.outgoing) == "A1 hit, B1 miss"
    assert (str(played.fleet), played.incoming) == (MINE, session.game.position(0))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 2}, "upgrade"), ({"incoming": "A1 miss"}, "A1 hit"), ({"format": 3}, "format")],
)
def test_a_damaged_game_of_two_boards_is_refused(cli, tmp_path, change, cause):
    saved = json.loads(Race.of("B2 hit", MINE, "A1", rules=RULES).text())
    (tmp_path / "game.json").write_text(json.dumps(saved | change))
    for command in ("review", "advise --file", "profile add Ann --game"):
        assert cli(command, tmp_path / "game.json").refuses("game.json", cause)
