"""The flags, JSON keys, routes and calls that the docs of 8dbd5d7 show still work.

documented.json lists the flags and keys. It holds only words that those docs give as code.
"""

import io
import json
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from fastapi.testclient import TestClient
from released import user
from released.command import RULES, SHIPS, SHOTS, SMALL, ask, load, run, scratch

import sunkcost
from sunkcost.web.app import create_app

COMMANDS = (
    *("advise", "play", "review", "place", "pattern", "serve", "agents", "bench", "duel", "tournament"),
    *("replay", "engine", "check-bot", "compile", "reproduce"),
    *("train", "train-forecast", "tune", "tune-lattice", "tune-policy"),
    *(f"profile {word}" for word in ("add", "list", "show", "undo", "delete")),
    *(f"runs {word}" for word in ("show", "resume", "export")),
    *(f"lab {word}" for word in ("freeze", "declare", "run", "ledger", "verify")),
)


def keys(value, path=""):
    if isinstance(value, dict):
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from keys(each, f"{path}.{key}")
    elif isinstance(value, list):
        for each in value:
            yield from keys(each, f"{path}[]")


def flags():
    for command in COMMANDS:
        yield (
            command,
            re.findall(r"--[a-z-]+", " ".join(re.findall(r"\n  (--.*?)(?:  |\n)", run(f"{command} --help")))),
        )
    for kind, entries in ask("agents").items():
        for entry in entries:
            yield f"{kind[:-1]} {entry[kind[:-1]]}", entry["options"]


def printed_keys():
    Path("shots.txt").write_text(SHOTS)
    arena = f"{SMALL} --games 4 --seed 1 --workers 1"
    for command in (
        f"advise '{SHOTS}' {SMALL} --shots 2 --exact --prior human:apart=0.5 --seed 1",
        f"advise --file shots.txt {SMALL} --explain --mine '{SHIPS}' --incoming 'A1 B1' --first them",
        f"review shots.txt {SMALL} --agent density --seed 1",
        "pattern --size 4x4 --ship 2 --misses C3 --optimal --placements",
        f"profile add Cy '{SHIPS}' --shots '{SHOTS}' {SMALL}",
        f"profile show Cy {SMALL}",
        "profile list",
        f"bench density parity {arena} --adjusted --limit 9",
        f"duel density user.py:Stuck {arena} --match 2 --limit 12 --no-reveal --store run.db",
        f"tournament density parity {arena}",
        "runs show run.db",
        f"replay density parity {SMALL} --game 1 --seed 1",
        "lab ledger --folder lab",
        "lab verify adjusted --folder lab --replay 0",
    ):
        yield command, keys(json.loads(run(f"{command} --json", code=int("Stuck" in command))))


def routes():
    small = {"rules": {"size": "4x5", "fleet": "3,2"}}
    asked = {**small, "position": SHOTS}
    beliefs = {**asked, "prior": "human", "profile": "Ann", "seed": 1}
    boards = {**asked, "mine": SHIPS, "incoming": "A1 B1 C1", "first": "you"}
    with TestClient(create_app(), base_url="http://localhost") as client:
        assert all(client.get(page).is_success for page in ("/", "/docs", "/openapi.json"))
        game = client.post("/api/games", json={**small, "fleet": SHIPS}).json()["id"]
        for name, body in {
            "options": None,
            "status": None,
            "advise": {**beliefs, "shots": 2},
            "advise impossible": {"position": "C3 sunk"},
            "odds": beliefs,
            "choose": {**beliefs, "agent": "density"},
            "explain": asked,
            "position": boards,
            "answers": {**asked, "cell": "A1", "result": "sunk"},
            "win": {**boards, "against": "parity"},
            "swing": boards,
            "review": asked,
            "record": {**boards, "profile": "Di"},
            "place": {**small, "hidden": True},
            "agents": small,
            "watch": {**small, "agents": ["density", "parity"], "seed": 1},
            "games/ID/shots": {"cells": ["A1"]},
            "games/ID/reply": {},
            "games/ID/thoughts": None,
            "games/ID/resign": {},
            "games/ID": None,
        }.items():
            route = f"/api/{name.split()[0].replace('ID', game)}"
            answer = client.get(route) if body is None else client.post(route, json=body)
            assert answer.status_code == (422 if "impossible" in name else 200), answer.text
            # A new game's fleet is random, and so are the keys of the shots at it.
            yield name, [key for key in keys(answer.json()) if "ID" not in name or "[]" not in key]


LISTS = (flags, printed_keys, routes)


@pytest.mark.parametrize("listing", LISTS)
def test_nothing_that_the_docs_show_is_gone(listing):
    with scratch("files-8dbd5d7"):
        now = {name: set(found) for name, found in listing()}
    then = load("documented.json")[listing.__name__]
    assert [(name, each) for name in then for each in then[name] if each not in now[name]] == []


def has(thing, names):
    return all(hasattr(thing, name) for name in names.split())


def test_a_players_calls():
    from sunkcost.review import review
    from sunkcost.session.play import Session

    position, fleet = sunkcost.Position.parse(SHOTS, rules=RULES), sunkcost.Fleet.parse(SHIPS, RULES)
    assert (str(position), str(fleet), RULES.parse_cell("B1"), RULES.cell_name(5)) == (SHOTS, SHIPS, 5, "B1")
    assert sunkcost.Ship.drawn("XXX/X..", "hook").length == 4
    referee = sunkcost.Referee(fleet)
    assert [referee.fire(cell).result for cell in ("B1", "D4", 19)] == ["miss", "hit", "sunk"]
    assert referee.afloat == 1 and not referee.position.finished
    with pytest.raises(sunkcost.ImpossiblePosition) as impossible:
        sunkcost.posterior(sunkcost.Position.parse("B1 miss, A2 miss, A1 hit, D5 miss", RULES))
    assert impossible.value.entry == 2 and isinstance(impossible.value, sunkcost.InputError)

    prior = sunkcost.Prior(RULES, lambda ship, cells: 3.0 if cells[-1] < 5 else 1.0, apart=0.5)
    odds = sunkcost.posterior(position, prior=prior, exact=True, seed=1)
    assert has(odds, "layouts exact error warning") and odds.grid.shape == (4, 5)
    assert odds.probability["A1"] > sunkcost.posterior(SHOTS, rules=RULES).probability["A1"]
    profile = sunkcost.Profile.open("Cy", create=True)
    profile.record(RULES, fleet=fleet, incoming=position)
    profile.record(RULES, outgoing=position)
    assert has(profile, "names undo delete") and len(profile.games()) == 2
    advice = sunkcost.advise(position, "champion", shots=1, seed=1, exact=True, profile="Cy")
    assert has(advice, "shots posterior runners_up to_json shots_left") and has(advice.outlook, "reason")
    assert has(advice.candidates[0], "cell") and sunkcost.place(RULES, "adaptive:profile=Cy")
    found = review(position, "density", volleys=None, seed=1, prior="human", profile=None)
    assert has(found, "shots_par shots_lost shots_luck") and all(step.number for step in found.worst())
    assert has(sunkcost.explain(position), "sources percents blend left_out to_json")

    session = Session.start(SHIPS, level=70, rules=RULES, engine_first=False, profile=None, seed=1)
    assert session.fire(["A1"]).shots and session.reply().shots and session.play("B1") == session.view()
    assert sunkcost.Session.from_json(session.to_json()).view() == session.view()
    assert has(session, "resign save load") and isinstance(session.race, sunkcost.Race)
    race = sunkcost.Race.of(SHOTS, SHIPS, "A1 B1 C1", first="you", rules=RULES)
    assert (race.turn, race.guns, race.winner, str(race.incoming)[:6]) == ("you", 1, None, "A1 hit")
    assert has(race.prospects("random", seed=1, prior="human"), "win draw error shots_left their_shots_left")
    assert has(race.review("density", against="random", seed=1), "yours theirs swing")
    assert has(race, "swing record") and sunkcost.Race.parse(race.text()).turn == "you"


def test_a_bot_authors_classes_and_calls():
    with scratch("files-8dbd5d7"):
        settings = {"rules": RULES, "workers": 1}
        salvo = sunkcost.Rules.load(RULES, turns="salvo")
        assert not sunkcost.duel(user.Bot, "random", rules=salvo, games=2, workers=1).forfeits
        assert {"place", "incoming int", "gameover bool True"} <= set(user.Bot.heard)
        result = sunkcost.bench(user.Mine, user.Scan, games=4, adjusted=True, store="run.db", **settings)
        mine, scan = result.agents
        assert has(mine.minus(scan), "value se low high") and has(mine, "adjusted adjusted_minus")
        assert has(result, "write_csv") and has(sunkcost.StoredRun("run.db"), "stored games result resume")
        assert sunkcost.replay("parity", "random", rules=RULES, game=3).text()
        assert sunkcost.advise(SHOTS, "user.py:Mine", rules=RULES).shots == ["D5"]
        answers, told = io.BytesIO(), b'rules {"size": [4, 5], "fleet": [2]}\nnewgame 1\nshoot 1\n'
        sunkcost.engine(user.Scan, io.BytesIO(told), answers)
        assert answers.getvalue() == b"ok\nok\nok A1\n"

        lab = sunkcost.Lab("new")
        lab.freeze("new", rules=RULES, fleets=100, attempts=1, seed=1)
        lab.declare("new", "user.py:Boaster", "user.py:Scan", holdout="new", estimator="advantage")
        assert has(lab.run("new", workers=1), "as_shown")
        assert np.array_equal(4 * lab.games("new")["advantage"], lab.games("new")["incumbent"])
    assert sunkcost.solve(sunkcost.Position(sunkcost.Rules.load(size="2x3", fleet="3"))).shots == 3.5


def test_the_names_that_are_not_called_here():
    from sunkcost.envs import duel, observe, openspiel
    from sunkcost.web import server

    assert has(sunkcost, "Shot Posterior Advice compile tournament check_bot reproduce pattern")
    assert has(sunkcost, "Ensemble Source train train_forecast tune tune_lattice tune_policy")
    assert has(duel, "env") and has(openspiel, "OpenSpielBot") and has(server, "serve")
    solo = gymnasium.make("sunkcost/Battleship-v0", rules=RULES, placer="edge", max_steps=50)
    solo.reset(seed=0)
    planes, *_, info = solo.step(7)
    assert np.array_equal(planes, observe(solo.unwrapped.position)) and not info["action_mask"][7]
