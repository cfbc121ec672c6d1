import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from sunkcost import Fleet, InputError, Position, Profile, Rules, advice, place
from sunkcost.opponents.profile_files import folder

RULES = Rules.load()
FLEET = "A1-A5 C1-C4 J8-J10 E1-E3 G10-H10"
VERSION_1 = {
    "version": 1,
    "name": "Ann",
    "games": [
        {
            "rules": {
                "size": [3, 3],
                "fleet": [["tug", 2], [None, 1]],
                "touch": "any",
                "feedback": "name",
                "turns": "single",
            },
            "fleet": "A1-A2 C3-C3",
            "incoming": "B2 hit, B3 sunk tug",
        }
    ],
}


def test_a_profile_changes_the_advice(cli):
    for total in (1, 2, 3):
        assert cli("profile add Ann --json", FLEET).json["games"] == total
    found = cli("advise --profile ann --json", "A1 hit, A2 hit, B2 miss").json
    assert found["agent"] == "champion"
    assert found["probability"]["J9"] > 0.95
    assert found["probability"][found["shots"][0]] > 0.95
    assert "an earlier fleet" in cli("profile show ANN").out
    assert cli("profile list --json").json["profiles"] == ["Ann"]


@pytest.mark.parametrize("agent", ["champion", "adaptive", "lattice", "exact", "salvo", "rollout"])
def test_the_shot_follows_the_same_belief_as_the_odds(agent):
    for _ in range(3):
        Profile.open("Ann", create=True).record(RULES, Fleet.parse(FLEET))
    found = advice.advise("E5 miss", agent, profile="Ann")
    assert found.posterior.probability[found.shots[0]] > 0.7


@pytest.mark.parametrize("command", ["advise", "place", "bench adaptive:profile=Ann --games 1"])
def test_a_profile_with_games_under_other_rules_only_is_refused(cli, command):
    Profile.open("Ann", create=True).record(RULES, Fleet.parse(FLEET))
    named = "" if "Ann" in command else "--profile Ann"
    assert cli(f"{command} {named} --rules gamepigeon-8").refuses("'Ann' has no games under these rules")


def test_a_profile_changes_the_hiding(cli):
    top_half = ", ".join(f"{RULES.cell_name(cell)} miss" for cell in range(50))
    for _ in range(5):
        cli("profile add Ann --shots", top_half)
    fleets = [place(RULES, "adaptive:profile=Ann", seed=seed) for seed in range(10)]
    assert sum(cell < 50 for fleet in fleets for ship in fleet.ships for cell in ship) < 25
    assert cli("place --profile Ann --seed 3 --json").json["fleet"] == str(fleets[3])
    assert cli("place --profile Ann --placer edge").refuses("needs the placer adaptive")
    for _ in range(5):
        cli("profile add Ann+edge --shots", top_half)
    assert cli("place --profile Ann+edge --seed 3 --json").json["fleet"] == str(fleets[3])


def test_games_count_under_rules_with_the_same_fleets(cli):
    cli("profile add Ann", FLEET)
    assert [len(Profile.open("Ann").games(Rules.load(name))) for name in ("hasbro", "russian")] == [1, 0]
    assert cli("profile show Ann --rules russian --json").json["other_games"] == 1


def test_undo_and_delete(cli, tmp_path):
    (tmp_path / "fleets.txt").write_text(f"{FLEET}\n{FLEET}\n")
    assert cli("profile add Ann --json --fleets", tmp_path / "fleets.txt").json["added"] == 2
    assert [cli("profile undo Ann --json").json["games"] for _ in range(2)] == [1, 0]
    assert cli("profile undo Ann").refuses("no game")
    assert cli("advise --profile Ann --prior uniform --json").json["exact"]
    assert cli("advise --profile Anne").refuses("unknown profile", "Ann")
    cli("profile delete Ann")
    assert cli("advise --profile Ann").refuses("unknown profile", "profile add")


@pytest.mark.parametrize("name", ["../up", "/etc/x", "a\\b", "CON", "Иван", ".", "[bold]x"])
def test_a_name_is_never_a_path(cli, name):
    assert name in cli("profile add", name, FLEET).out
    assert Profile.open(name).path.parent == folder()
    assert Profile.names() == [name]


def test_bad_input_records_nothing(cli):
    assert cli("profile add Ann").refuses("fleet")
    assert cli("profile add Ann A1-A5").refuses()
    assert cli("profile add Ann --shots 'Z9 miss'").refuses("Z9")
    for name in ("", "a\nb", "x" * 41, "a,b"):
        assert cli("profile add", name, FLEET).refuses("no profile name")
    assert Profile.names() == []


@pytest.mark.parametrize(
    "text", ["E5 miss, A1 hit, A2 sunk destroyer", "x x o" + " ." * 7 + ("\n." + " ." * 9) * 9]
)
def test_a_game_is_kept_though_their_fleet_was_never_shown(cli, text):
    profile, ours, theirs = Profile.open("Ann", create=True), Position.parse(text), Position.parse("B2 miss")
    profile.record(RULES, outgoing=ours)
    profile.record(RULES, incoming=theirs, outgoing=ours)
    profile.record(RULES, Fleet.parse(FLEET), outgoing=ours)
    assert [game.outgoing for game in profile.games()] == [ours, ours, None]
    assert [game.incoming for game in profile.games()] == [None, theirs, None]
    shown = cli("profile show Ann --json").json
    assert (shown["fleets"], shown["unseen_fleets"], shown["searches"]) == (1, 2, 1)


def test_a_game_with_an_id_has_one_record_and_can_be_taken_back():
    profile, slip, mended = Profile.open("Ann", create=True), *map(Position.parse, ("E5 hit", "E5 miss"))
    profile.record(RULES, outgoing=slip, game="one")
    profile.record(RULES, outgoing=slip)
    profile.record(RULES, outgoing=slip, game="two")
    assert profile.record(RULES, outgoing=mended, game="one") == 3
    assert [game[3:] for game in profile.games()] == [(slip, None), (slip, "two"), (mended, "one")]
    assert profile.undo(game="two") == 2
    with pytest.raises(InputError, match="no game to take back"):
        profile.undo(game="two")
    assert [game.game for game in profile.games()] == [None, "one"]


def test_shots_that_no_fleet_explains_are_not_recorded():
    profile = Profile.open("Ann", create=True)
    for ours, words in (
        (Position.parse("A1 sunk carrier"), "impossible"),
        (Position.parse(""), "nothing to record"),
        (Position.parse("A1 miss", "russian"), "rules of the game"),
    ):
        with pytest.raises(InputError, match=words):
            profile.record(RULES, outgoing=ours)
    assert profile.games() == []


def test_version_1_opens():
    profile = Profile.open("Ann", create=True)
    profile.path.write_text(json.dumps(VERSION_1))
    (game,) = profile.games()
    assert game.fleet.ships == ((0, 1), (8,))
    assert game.incoming.shots[1].name == "tug"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (json.dumps({**VERSION_1, "version": 2}), "upgrade"),
        (json.dumps(VERSION_1)[:50], "damaged"),
        ("[]", "a profile: it must be a JSON object"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_as_it_is(cli, text, words):
    path = Profile.open("Ann", create=True).path
    path.write_text(text)
    assert cli("profile add Ann", FLEET).refuses(words, path.name)
    assert path.read_text() == text


@pytest.mark.parametrize("game", [7, {"rules": {}}, {"rules": {}, "fleet": "A1-A2", "incoming": None}])
def test_a_damaged_game_names_its_file(game):
    profile = Profile.open("Ann", create=True)
    profile.path.write_text(json.dumps({**VERSION_1, "games": [game]}))
    with pytest.raises(InputError, match=profile.path.name):
        profile.games()


def test_games_that_end_at_once_are_all_kept():
    def record(_):
        Profile.open("Ann", create=True).record(RULES, Fleet.parse(FLEET))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(record, range(8)))
    assert len(Profile.open("Ann").games()) == 8


@pytest.mark.parametrize("kept", [0, 50])
def test_a_damaged_profile_is_listed_and_can_be_deleted(cli, kept):
    path = Profile.open("Ann", create=True).path
    for name in ("ann", label := "Ann" if kept else path.name):
        path.write_text(json.dumps(VERSION_1)[:kept])
        assert f"{label} (unreadable" in cli("profile list").out
        assert "damaged" in cli("profile list --json").json["unreadable"][label]
        assert cli("profile delete --json", name).json == {"deleted": label} and not path.exists()


def test_only_the_games_that_are_learned_from_are_parsed(cli, monkeypatch):
    profile, game = Profile.open("Ann", create=True), VERSION_1["games"][0]
    unread = {**game, "fleet": "never parsed", "incoming": "never parsed"}
    games = [unread] * 5 + [{**game, "incoming": None}] * 3 + [{**game, "fleet": None}] * 3
    profile.path.write_text(json.dumps({**VERSION_1, "games": games}))
    monkeypatch.setattr("sunkcost.opponents.profiles.REMEMBERED", 3)
    shown = cli("profile show Ann --size 3x3 --fleet 2,1 --json").json
    assert (shown["fleets"], shown["searches"]) == (8, 8)
    assert cli("place --profile Ann --size 3x3 --fleet 2,1").code == 0
