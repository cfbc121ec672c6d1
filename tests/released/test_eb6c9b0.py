"""The files that eb6c9b0 wrote still open. contents.json is what that release found in them."""

import io
import json
import re
import shlex
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from fastapi.testclient import TestClient
from released.command import HERE, RULES, SHOTS, SMALL, ask, load, run, scratch
from released.compare import differences

import sunkcost
from sunkcost.agents.ladder import Random
from sunkcost.session.play import Session
from sunkcost.web.app import create_app

TRAIN = {"rules": RULES, "epochs": 2, "games": 4, "workers": 1}
TUNE = {
    "rules": RULES,
    "model": "small.onnx",
    "opponents": ["density@edge"],
    "population": 4,
    "generations": 2,
    "games": 2,
    "workers": 1,
}
DUEL = f"duel montecarlo:samples=4 user.py:Scan {SMALL} --games 8 --seed 2 --workers 1"
LADDER = "reproduce ladder --games 4 --seed 1 --workers 1"


def rule_file():
    rules = sunkcost.Rules.load("rules.toml")
    assert ask("place --rules rules.toml")["rules"] == rules.to_json()
    return [rules.to_json(), rules.letters]


def fleet_and_position_files():
    fleets = [ask(f"replay random {SMALL} --fleets fleets.txt --game {n}")["sides"][0] for n in range(5)]
    assert [side["target"] for side in fleets] == Path("fleets.txt").read_text().splitlines()
    return ask(f"advise --file advised.txt {SMALL} --prior uniform --agent density")


def model_and_ensemble_weights():
    agent = "ensemble:weights=small.json,model=small.onnx"
    return ask(f"advise '{SHOTS}' {SMALL} --explain --prior uniform --agent {agent}")


def model_trained_further():
    card = ask(f"train {SMALL} --start small.onnx --fleets fleets.txt --epochs 1 --games 2 --workers 1")
    run(f"bench cnn:model=cnn.onnx {SMALL} --games 1 --workers 1")
    return card["settings"]


def stopped_training():
    epochs = []
    card = sunkcost.train("stopped.onnx", **TRAIN, on_epoch=lambda entry: epochs.append(entry["epoch"]))
    assert epochs == [2] and [path.name for path in Path().glob("stopped.onnx*")] == ["stopped.onnx"]
    run(f"bench cnn:model=stopped.onnx {SMALL} --games 1 --workers 1")
    return [card["settings"], card["history"][:2]]


def stopped_tuning():
    numbers = []
    found = sunkcost.tune("stopped.json", **TUNE, on_generation=lambda e: numbers.append(e["generation"]))
    assert numbers == [2]
    return [found["settings"], found["history"][0]]


def stopped_lattice_tuning():
    steps = []
    found = sunkcost.tune_lattice(
        "stopped-lattice.json", RULES, steps=2, workers=1, progress=lambda done, _: steps.append(done)
    )
    assert steps == [2] and not differences(json.loads(Path("small-lattice.json").read_text()), found)
    return found["nudged_shots"]


def ledger():
    verified = ask("lab verify paired --folder lab --replay 100 --workers 1")
    unplayed = ask("lab verify --folder lab --replay 0")
    games = [sunkcost.Lab("lab").games(name) for name in ("paired", "advantage")]
    columns = [{name: each[name].tolist() for name in each.dtype.names} for each in games]
    return [ask("lab ledger --folder lab"), verified, unplayed, columns]


def stopped_gate():
    (path,) = Path("lab/running").glob("*/0.npy")
    # The verdict's cost shows whether these games were kept or played again.
    chunk = np.load(path)
    chunk["candidate"]["seconds"] = 1200
    np.save(path, chunk)
    verdict = ask("lab run stopped --folder lab --workers 1")
    assert round(sunkcost.Lab("lab").run("stopped").costs.candidate_game) == 1000
    assert ask("lab verify stopped --folder lab --replay 300 --workers 1")["gates"][0]["status"] == "ok"
    return {key: verdict[key] for key in verdict if key not in ("costs", "evidence")}


def profile():
    games = sunkcost.Profile.open("ann").games()
    listed = [[game.rules.to_json(), str(game.fleet), str(game.incoming)] for game in games]
    odds = ask(f"advise '{SHOTS}' {SMALL} --profile Ann --prior uniform --agent density")
    return [listed, ask(f"profile show Ann {SMALL}"), odds, ask(f"place {SMALL} --profile Ann --seed 1")]


def terminal_game():
    session = Session.load("game.json")
    session.save("again.json")
    assert not differences(*(json.loads(Path(name).read_text()) for name in ("game.json", "again.json")))
    run("play --resume game.json", "D1 D2\nresign\n")
    resumed = json.loads(Path("game.json").read_text())
    return [session.commitment, resumed, ask("review game.json --prior uniform --agent density")]


def web_game():
    (path,) = Path("games/web").glob("*.json")
    with TestClient(create_app(), base_url="http://localhost") as client:
        route = f"/api/games/{path.stem}"
        shown = client.get(route).json()
        assert client.post(f"{route}/reply", json={}).status_code == 200
        return [shown, client.post(f"{route}/resign", json={}).json()]


def finished_tournament():
    return _whole_run("tournament.db", ["density", "user.py:Stuck", "density parity", "user.py:Stuck parity"])


def finished_duel():
    return _whole_run(HERE.parent / "data/run-format-1.db", [""])


def stopped_run():
    before = ask("runs show stopped.db")
    assert 0 < before["stored"] < before["games"]
    assert ask("runs resume stopped.db --trust --workers 1") == ask(DUEL)
    assert ask(f"{DUEL} --store stopped.db") == ask(DUEL)
    return [before, _whole_run("stopped.db", [""])]


def _whole_run(path, contests):
    path = shlex.quote(str(path))
    run(f"runs export {path} games.csv")
    games = [ask(f"replay {agents} --store {path} --game 1") for agents in contests]
    return [ask(f"runs show {path}"), Path("games.csv").read_text().splitlines(), games]


def report():
    with patch.multiple(Random, _step=0.0, batches=0):  # The random numbers of that release.
        printed = ask(f"{LADDER} --out new")
    assert printed == json.loads(Path("new/report.json").read_text())
    assert not differences(json.loads(Path("report.json").read_text()), printed)
    return {path.name: True for path in Path("new").iterdir()}


def talk_to_a_bot():
    assert talk() == Path("arena.txt").read_text()


def talk():
    """What the arena says to a program, in solo games and in duels."""
    bot = f"exec:{shlex.join([sys.executable, '-IS', str(HERE / 'program.py')])}"
    named = {"size": "4x5", "fleet": "cruiser 3, patrol boat 2"}
    options = {"workers": 1, "move_time": 600}
    sunkcost.bench(bot, rules=sunkcost.Rules.load(**named, feedback="name-hits"), games=1, **options)
    rules = sunkcost.Rules.load(**named, feedback="reveal", turns="salvo")
    sunkcost.duel(f"{bot} +seed", "density", rules=rules, games=2, match=2, **options)
    # How often a bot is started, and whether its `quit` comes before the next start, is left open.
    lines = Path("talk.txt").read_text().splitlines()
    pairs = [f"{told}\n{said}\n" for told, said in zip(lines[::2], lines[1::2], strict=True)]
    opening = ("> hello", "> rules")
    kept = [each for i, each in enumerate(pairs) if not (each.startswith(opening) and each in pairs[:i])]
    return "".join(each for each in kept if not each.startswith("> quit"))


def talk_to_the_engine():
    stored = Path("engine.txt").read_text()
    now = served([line[2:] for line in stored.splitlines()[::2]])
    any_fleet = re.compile(r"> place\n< ok \S+ \S+\n")  # Without a seed, which one is left open.
    assert any_fleet.split(now) == any_fleet.split(stored)


def served(commands):
    answers = io.BytesIO()
    sunkcost.engine("density", io.BytesIO("".join(f"{line}\n" for line in commands).encode()), answers)
    lines = [
        "error" if line.startswith("error ") else line for line in answers.getvalue().decode().splitlines()
    ]
    return "".join(f"> {told}\n< {said}\n" for told, said in zip(commands, lines, strict=True))


READERS = (
    *(rule_file, fleet_and_position_files, model_and_ensemble_weights, model_trained_further),
    *(stopped_training, stopped_tuning, stopped_lattice_tuning, ledger, stopped_gate, profile),
    *(terminal_game, web_game, finished_tournament, finished_duel, stopped_run, report),
    *(talk_to_a_bot, talk_to_the_engine),
)


@pytest.mark.parametrize("reader", READERS)
def test_its_files_still_serve(reader):
    with scratch("files"):
        assert differences(load("contents.json")[reader.__name__], reader()) == []
