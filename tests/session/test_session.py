import hashlib
import json
import random

import pytest

from sunkcost import Fleet, InputError, Position, Rules, place, posterior
from sunkcost.agents.registry import make_agent
from sunkcost.arena.contest import Contest
from sunkcost.game.turns import Game
from sunkcost.inference.tables import tables
from sunkcost.opponents.profiles import Profile
from sunkcost.session.computer import Computer
from sunkcost.session.play import ENGINE, PERSON, Session
from sunkcost.session.tally import announcements, tally, untold, worked_out

SMALL = {"size": "5x5", "fleet": "3,2,2"}


def take_turn(session, rng):
    game = session.game
    if game.mover == ENGINE:
        return session.reply()
    return session.fire(list(map(game.rules.cell_name, rng.sample(game.position(PERSON).unshot, game.guns))))


@pytest.mark.parametrize("turns", ["single", "again", "salvo"])
def test_turns_go_as_in_the_arena(turns):
    rules = Rules.load(**SMALL, turns=turns)
    for seed in range(5):
        agents = [make_agent(agent, rules) for agent in ("density", "random")]
        [(_, attacks)] = Contest(rules, ("", ""), (None, None), 1, seed=seed).play(agents, 0, 1)
        arena = [attack.batch.position(0) for attack in attacks]
        players = [Computer(agent, rules, seed, side) for side, agent in enumerate(("density", "random"))]
        game = Game(tuple(tables(rules).decode(attack.fleets[0]) for attack in attacks[::-1]))
        while not game.over:
            game.fire(players[game.mover].volley(game.position(game.mover), game.guns))
        assert [str(each) for each in arena] == [str(Position(rules, game.position(s).shots)) for s in (0, 1)]


@pytest.mark.parametrize("turns", ["single", "again", "salvo"])
def test_a_game_resumed_at_every_turn_is_the_same_game(turns, tmp_path):
    fleet = place(Rules.load("russian", **SMALL, turns=turns), seed=1)
    whole, resumed = (Session.start(fleet, "density", engine_first=True, seed=7) for _ in range(2))
    rng, twin = random.Random(1), random.Random(1)
    while whole.winner is None:
        resumed.save(tmp_path / "game.json")
        resumed = Session.load(tmp_path / "game.json")
        assert take_turn(whole, rng) == take_turn(resumed, twin)
    assert resumed.winner == whole.winner
    assert resumed.game.rules == fleet.rules


def test_the_hash_binds_the_fleet_and_hides_it():
    one, other = (Session.start(place(seed=1), "random", seed=3) for _ in range(2))
    assert hashlib.sha256(one.secret.encode()).hexdigest() == one.commitment
    assert Fleet.parse(one.secret.partition(" ")[2]) == one.game.fleets[ENGINE] == other.game.fleets[ENGINE]
    assert one.commitment != other.commitment
    assert len({str(Session.start(place(seed=1), "random").game.fleets[ENGINE]) for _ in range(3)}) == 3


def test_the_engine_fires_the_same_wherever_the_ships_are():
    openings = {
        Session.start(place(seed=seed), "density", engine_first=True, seed=5).reply().cells
        for seed in range(6)
    }
    assert len(openings) == 1


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["A1"], "3 shots, not 1"),
        (["A1", "A2", "a1"], "A1 is shot twice"),
        (["A1", "A2", "F1"], "off the board"),
    ],
)
def test_a_bad_volley_changes_nothing(cells, cause):
    session = Session.start(place(Rules.load(**SMALL, turns="salvo"), seed=1), "random")
    with pytest.raises(InputError, match=cause):
        session.fire(cells)
    assert not session.game.position(PERSON).shots
    with pytest.raises(InputError, match="your turn"):
        session.reply()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "upgrade"),
        ({"level": "exec:true"}, "unknown agent"),
        ({"moves": ["A1", "A1", "A1"]}, "A1 is shot twice"),
        ({"fleets": {}}, "lacks 'fleets.you'"),
        ({"rules": 3}, "saved game"),
    ],
)
def test_a_damaged_save_is_refused(change, cause, tmp_path):
    path = tmp_path / "game.json"
    Session.start(place(seed=1), "random").save(path)
    with pytest.raises(InputError, match=cause):
        Session.parse(json.dumps(json.loads(path.read_text()) | change))


def test_a_save_of_version_1_opens():
    session = Session.parse("""{"format": "sunkcost game", "version": 1, "level": "density", "seed": "7",
        "rules": {"size": [3, 3], "fleet": [["tug", 2]], "touch": "any", "feedback": "name",
        "turns": "single", "letters": "rows"}, "salt": "00", "profile": null,
        "fleets": {"you": "A1-A2", "engine": "C2-C3"},
        "first": "you", "moves": ["C2", "B2", "C3"], "resigned": false}""")
    assert (session.winner, str(session.game.position(PERSON))) == (PERSON, "C2 hit, C3 sunk tug")


def test_adaptive_shows_the_scores_that_it_shoots_by():
    adaptive, champion = (Session.start(place(seed=2), level, seed=1) for level in ("adaptive", "champion"))
    assert adaptive.thoughts() == pytest.approx(champion.thoughts())


def test_adaptive_learns_a_fleet_that_a_person_reuses(tmp_path, monkeypatch):
    monkeypatch.setenv("SUNKCOST_PROFILES", str(tmp_path))
    fleet = place(seed=2)
    for _ in range(4):
        Session.start(fleet, "random", profile="Player one").resign()
    assert [game.fleet for game in Profile.open("Player one").games()] == [fleet] * 4
    session, rng = Session.start(fleet, "adaptive", profile="Player one", seed=1), random.Random(0)
    assert session.thoughts().index(1) in set().union(*fleet.ships)
    while session.winner is None:
        take_turn(session, rng)
    assert len(session.game.position(ENGINE).shots) < 22
    assert len(Profile.open("Player one").games()) == 5


@pytest.mark.parametrize(
    ("rules", "text", "result", "expected"),
    [
        ("classic", "A1 hit", "hit", ["A2 hit"]),
        ("classic", "A1 hit", "sunk", ["A2 sunk destroyer"]),
        ("classic", "A3 hit, A4 hit", "sunk", ["A2 sunk cruiser", "A2 sunk submarine", "A2 sunk destroyer"]),
        ("classic", "", "sunk", ["A2 sunk"]),
        ("hasbro", "A1 hit carrier, B1 miss", "hit", ["A2 hit carrier"]),
        ("russian", "A1 hit", "sunk", ["A2 sunk"]),
        ("gamepigeon-8", "A1 hit, A3 hit", "sunk", ["A2 sunk A1-A3"]),
    ],
)
def test_only_possible_details_are_asked_for(rules, text, result, expected):
    position = Position.parse(text, rules)
    assert [shot.text(position.rules) for shot in announcements(position, 1, result)] == expected


def test_tally_works_out_an_unnamed_sinking():
    afloat, wrecks = tally(Position.parse("A1 hit, A2 hit, A3 sunk, J1 hit", "german"))
    assert wrecks == [0, 1, 2]
    assert [ship.length for ship, up in zip(Rules.load("german").fleet, afloat, strict=True) if not up] == [3]


def test_a_sunk_ship_is_worked_out_only_while_the_entries_leave_no_doubt():
    slip, mended = (Position.parse(f"F3 {result}, G3 hit, H3 sunk") for result in ("miss", "hit"))
    assert str(worked_out(slip)) == "F3 miss, G3 hit, H3 sunk destroyer"
    assert worked_out(mended) == mended
    assert [shot.name for shot in untold(mended)[2]] == ["cruiser", "submarine", "destroyer"]


def test_a_view_is_plain_json():
    session = Session.start(rules=Rules.load(**SMALL, turns="salvo"), seed=1)
    view = session.play(range(session.game.guns))
    assert view == json.loads(json.dumps(view))


def test_the_engine_takes_a_person_for_a_stranger_and_another_agent_not():
    rules = Rules.load(**SMALL)
    odds = {prior: posterior("", rules=rules, prior=prior).grid.ravel() for prior in ("stranger", "uniform")}
    faced = {
        "stranger": Session.start(None, "exact", rules=rules).thoughts(),
        "uniform": Computer("exact", rules, 0, 0).heatmap(Position(rules)),
    }
    for prior, heat in faced.items():
        assert heat == pytest.approx(odds[prior] / odds[prior].max(), abs=0.04)
    assert faced["stranger"] != pytest.approx(faced["uniform"], abs=0.08)


def test_hints_and_the_review_believe_what_the_engines_placer_does(cli, tmp_path):
    def reviewed(level, profile=None):
        session = Session.start(None, level, rules=rules, profile=profile, seed=1)
        hinted = posterior("", rules=rules, prior=session.race.prior).probability["A1"]
        session.play("A1")
        session.resign()  # The profile now has this game too.
        session.save(tmp_path / "game.json")
        [step] = cli("review --json", tmp_path / "game.json").json["steps"]
        assert step["chance"] == pytest.approx(hinted)
        return hinted

    rules = Rules.load(**SMALL)
    for level, prior in (("density", "uniform"), ("adaptive", "hidden")):
        assert reviewed(level, "Ann") == pytest.approx(
            posterior("", rules=rules, prior=prior).probability["A1"]
        )
        Profile.open("Ann").delete()
    first, second = (reviewed("adaptive", "Ann") for _ in range(2))
    assert second < first / 10
