"""The files that 8dbd5d7 wrote still open. contents-8dbd5d7.json is what that release found in them."""

import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from released.command import RULES, SHOTS, SMALL, ask, load, run, scratch
from released.compare import differences

import sunkcost
from sunkcost.web.app import create_app

FILES = "files-8dbd5d7"
ODD = "--rules odd.toml"
"""Every rule that the release added."""
SALVO = sunkcost.Rules.load(RULES, turns="salvo")
TRAIN = {"rules": RULES, "placer": "edge+centre", "epochs": 2, "games": 40, "workers": 1}
TUNE = {
    "rules": RULES,
    "model": "small.onnx",
    "sources": ["density", "cnn", "user.py:Last"],
    "opponents": ["density@edge"],
    "fitness": "shots",
    "population": 4,
    "generations": 2,
    "games": 4,
    "workers": 1,
}
BENCH = f"bench user.py:Scan {SMALL} --games 8 --seed 2 --adjusted --workers 1"


def only(answer, *keys):
    return {key: answer[key] for key in keys}


def stored(pattern):
    (path,) = Path().glob(pattern)
    return path, json.loads(path.read_text())


def rule_file():
    return ask(f"place {ODD}")["rules"]


def model_and_ensemble_weights():
    agent = "ensemble:weights=small.json,model=small.onnx"
    return ask(f"advise '{SHOTS}' {SMALL} --explain --prior uniform --agent {agent}")["explanation"]


def model_trained_further():
    card = ask(f"train {SMALL} --start small.onnx --placer edge --epochs 1 --games 4 --workers 1")
    return [card["settings"], card["history"][0]]


def shots_left_model():
    """The adjusted mean depends on every weight of the model in `models`."""
    return only(ask(BENCH)["agents"][0], "mean", "adjusted")


def policies():
    """Each is tuned for its rules alone, so the champion must take it up, and refuse it when damaged."""
    for rules, name in ((SMALL, "*_1.json"), (f"{SMALL} --turns salvo", "*_salvo.json")):
        path, policy = stored(f"models/policy{name}")
        assert not ask(f"bench champion:layouts=0 {rules} --games 2 --workers 1")["agents"][0]["forfeits"]
        path.write_text(json.dumps(policy | {"network": "AAAA"}))
        run(f"bench champion:layouts=0 {rules} --games 2 --workers 1", code=2)


def one_board_game():
    path = next(Path("games").glob("*.txt"))
    return only(
        ask(f"advise --file {path} {SMALL} --prior uniform --agent density"), "layouts", "probability"
    )


def two_board_game():
    advice = ask("advise --file two-boards.json --prior uniform --agent density")
    run("profile add Bo --game two-boards.json")
    recorded = sunkcost.Profile.open("Bo").games()
    kept = only(advice, "layouts", "probability", "mine", "incoming", "turn", "guns", "winner")
    return [kept, [[game.rules.to_json(), str(game.incoming)] for game in recorded]]


def game_against_a_strength():
    session = sunkcost.Session.load("game.json")
    assert not differences(stored("game.json")[1], session.to_json())
    return json.loads(json.dumps(session.view()))


def web_game():
    with TestClient(create_app(), base_url="http://localhost") as client:
        return client.get(f"/api/games/{stored('games/web/*.json')[0].stem}").json()


def profile_with_a_lost_game():
    odds = ask(f"advise '{SHOTS}' {SMALL} --profile Ann --prior uniform --agent density")["probability"]
    return [ask(f"profile show Ann {SMALL}"), only(ask(f"profile show Ann {ODD}"), "fleets"), odds]


def finished_runs():
    run("runs export duel.db games.csv")
    shown = [only(ask(f"runs show {name}.db"), "agents", "stored", "result") for name in ("duel", "bench")]
    return [shown, Path("games.csv").read_text(), ask("replay --store duel.db --game 1")]


def stopped_run():
    assert 0 < ask("runs show stopped.db")["stored"] < 8
    return ask("runs resume stopped.db --trust --workers 1")


def ledger():
    games = sunkcost.Lab("lab").games("adjusted")
    verified = ask("lab verify --folder lab --replay 20 --workers 1")["gates"][0]["status"]
    return [
        ask("lab ledger --folder lab"),
        verified,
        {name: games[name].tolist() for name in games.dtype.names},
    ]


def stopped_gate():
    return only(ask("lab run stopped --folder lab --workers 1"), "outcome", "games", "gain")


def stopped_training():
    epochs = []
    card = sunkcost.train("stopped.onnx", **TRAIN, on_epoch=lambda entry: epochs.append(entry["epoch"]))
    assert epochs == [2] and [path.name for path in Path().glob("stopped.onnx*")] == ["stopped.onnx"]
    assert card["history"][2]["validation_loss"] < card["history"][0]["validation_loss"] - 0.001
    return [card["settings"], card["history"][:2]]


def stopped_tuning():
    numbers = []
    found = sunkcost.tune("stopped.json", **TUNE, on_generation=lambda e: numbers.append(e["generation"]))
    assert numbers == [2]
    return [found["settings"], found["history"][0]]


def stopped_policies():
    premiums, steps = stored("stopped/*_salvo.partial")[1]["numbers"], []
    sunkcost.tune_policy(RULES, out="stopped", games=40, progress=lambda done, _: steps.append(done))
    numbers = sunkcost.tune_policy(SALVO, out="stopped", games=40)["numbers"]
    assert steps == [40] and numbers.keys() == premiums.keys()
    assert {path.suffix for path in Path("stopped").iterdir()} == {".json"}


READERS = (
    *(rule_file, model_and_ensemble_weights, model_trained_further, shots_left_model, policies),
    *(one_board_game, two_board_game, game_against_a_strength, web_game, profile_with_a_lost_game),
    *(finished_runs, stopped_run, ledger, stopped_gate, stopped_training, stopped_tuning, stopped_policies),
)


@pytest.mark.parametrize("reader", READERS)
def test_its_files_still_serve(reader):
    with scratch(FILES):
        assert differences(load("contents-8dbd5d7.json")[reader.__name__], reader()) == []
