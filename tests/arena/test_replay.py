import pytest

import sunkcost
from sunkcost import Fleet, Referee, Rules
from sunkcost.agents.ladder import Random
from sunkcost.arena.replay import replay


@pytest.mark.parametrize("turns", ["single", "again", "salvo"])
def test_a_replayed_duel_is_the_one_that_was_played(turns):
    settings = {"rules": Rules.load(turns=turns), "seed": 5}
    records = sunkcost.duel("parity", "density", games=8, workers=1, **settings).records
    for game, record in enumerate(records):
        found = replay("parity", "density", game=game, **settings)
        assert found.turns[0].side == game % 2
        assert record["won"][found.winner]
        for side in (0, 1):
            own = [turn.shots for turn in found.turns if turn.side == side]
            assert (len(own), sum(map(len, own))) == (record["turns"][side], record["shots"][side])


class Learner(Random):
    """Plays otherwise in each game of a match."""

    def begin_match(self, lanes):
        self.played = 0

    def end_game(self, won, revealed):
        self.played += 1

    def scores(self, batch):
        return super().scores(batch) + [cell % (self.played + 2) for cell in range(self.rules.cells)]


def test_a_game_late_in_a_match_replays_what_was_learned():
    settings = {"rules": Rules.load(size="6x6", fleet="2"), "match": 3}
    shots = sunkcost.bench(Learner, games=6, workers=1, **settings).agents[0].shots
    assert [len(replay(Learner, game=game, **settings).turns) for game in range(6)] == shots.tolist()


def test_the_json_is_a_game_that_the_referee_confirms(cli):
    found = cli("replay memory --game 41 --seed 2 --json").json
    referee = Referee(Fleet.parse(found["sides"][0]["target"]))
    for turn in found["turns"]:
        referee.fire(turn["shots"][0].split()[0])
    assert (str(referee.position), referee.afloat) == (found["sides"][0]["position"], 0)


@pytest.mark.parametrize(
    ("preset", "board"),
    [
        ("classic", ["1 2 3 4", "A > > * v", "B * * * v", "C * * * v"]),
        ("russian", ["A B C", "1 v * *", "2 v * *", "3 * * *", "4 > > >"]),
    ],
)
def test_ships_are_drawn_across_and_down(preset, board):
    rules = Rules.load(preset, size="3x4", fleet="3,2")
    found = replay("random", rules=rules, fleets=[Fleet.parse("A4-C4 A1-A2", rules)])
    assert [" ".join(line.split()) for line in found.boards(0).splitlines()] == board


def test_a_typed_position_is_replayed(cli, tmp_path):
    (tmp_path / "game.txt").write_text("A1 miss, A2 hit\nA3 sunk")
    text = cli("replay --size 1x4 --fleet 2 --file", tmp_path / "game.txt").out
    rows = [line for line in text.splitlines() if line.startswith(" A ")]
    assert rows == [" A  *  *  *  *", " A [o] *  *  *", " A  o [x] *  *", " A  o  x [#] *"]
    assert "with shot 3" in text
    assert cli("replay --size 1x4 --fleet 2 --every 0 --file", tmp_path / "game.txt").out.count(" A ") == 2


def test_bad_input_is_refused(cli, tmp_path):
    (tmp_path / "game.txt").write_text("A1 sunk carrier")
    assert cli("replay").refuses("agent")
    assert cli("replay random random random").refuses("agent")
    assert cli("replay random --game -1").refuses("game")
    assert cli("replay random --file x").refuses("not both")
    assert cli("replay --file", tmp_path / "game.txt").refuses("impossible")


def test_text_has_the_players_labels_and_json_the_standard_ones(cli):
    command = "replay random --size 1x2 --fleet 2 --labels 'Б 0-1'"
    assert "Б0 " in cli(command).out and "A1 " in cli(command, "--json").json["sides"][0]["position"]
