"""Writes the files of 8dbd5d7, and what it answers. Run it only with that release: see README.md."""

import re
import shutil
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from fastapi.testclient import TestClient
from released import test_8dbd5d7 as stored
from released.command import HERE, RULES, SHIPS, SHOTS, SMALL, run, save, scratch
from released.compare import steady
from released.test_documented import LISTS

import sunkcost
from sunkcost.web.app import create_app

ODD_RULES = """version = 1
size = "5x6"
fleet = "hook XXX/X.., 2"
flip = true
blocked = "C3"
turns = "salvo"
volley = 2
limit = 20
"""


def stop(*_):
    raise KeyboardInterrupt


def write_models():
    sunkcost.train("small.onnx", **stored.TRAIN)
    sunkcost.tune("small.json", **stored.TUNE)
    sunkcost.train_forecast(RULES, games=250, epochs=5, workers=1)
    with suppress(KeyboardInterrupt):
        sunkcost.train("stopped.onnx", **stored.TRAIN, on_epoch=lambda entry: entry["epoch"] and stop())
    with suppress(KeyboardInterrupt):
        sunkcost.tune("stopped.json", **stored.TUNE, on_generation=stop)
    for rules in (RULES, stored.SALVO):
        sunkcost.tune_policy(rules, games=40)
        with suppress(KeyboardInterrupt), patch("sunkcost.lab.tuning.policy.ROUND", 20):
            sunkcost.tune_policy(rules, out="stopped", games=40, progress=stop)


def write_games():
    Path("odd.toml").write_text(ODD_RULES)
    odd = sunkcost.Rules.load("odd.toml")
    fleet = sunkcost.place(odd, seed=1)
    run(f"advise --interactive {SMALL} --agent density", "B2 m\nA2 h\nA1 s\nq\n")
    run(f"advise --interactive {stored.ODD} --mine '{fleet}' --first them", "A1 B2\nD2 m\nE5 h\nA4\nq\n")
    next(Path("games").glob("*.json")).rename("two-boards.json")
    profile = sunkcost.Profile.open("Ann", create=True)
    profile.record(RULES, fleet=sunkcost.Fleet.parse(SHIPS, RULES))
    profile.record(RULES, outgoing=sunkcost.Position.parse(SHOTS, RULES))
    profile.record(odd, fleet=fleet)
    run(f"play {stored.ODD} --level 70 --first engine --seed 3 --save game.json", "B2 D4\nquit\n")
    with TestClient(create_app(), base_url="http://localhost") as client:
        body = {"rules": odd.to_json(), "fleet": str(fleet), "level": "parity"}
        game = client.post("/api/games", json=body).json()["id"]
        for step, body in (("shots", {"cells": ["B2", "A1"]}), ("reply", {})):
            client.post(f"/api/games/{game}/{step}", json=body).raise_for_status()


def write_runs():
    duel = f"duel density parity {stored.ODD} --placer edge+centre --no-reveal --games 4 --workers 1"
    run(f"{duel} --store duel.db")
    run(f"{stored.BENCH} --store bench.db")
    with suppress(KeyboardInterrupt):
        settings = {"rules": RULES, "games": 8, "seed": 2, "adjusted": True, "workers": 1}
        sunkcost.bench("user.py:Scan", **settings, store="stopped.db", progress=stop)
    lab = sunkcost.Lab("lab")
    lab.freeze("small", rules=RULES, fleets=300, attempts=3, seed=1)
    lab.declare("adjusted", "density", "random", holdout="small", games=100, estimator="adjusted")
    lab.run("adjusted", workers=1)
    lab.declare("stopped", "montecarlo:samples=4", "parity", holdout="small", estimator="adjusted")
    with suppress(KeyboardInterrupt):
        lab.run("stopped", workers=1, progress=stop)


def documented(listing):
    """Its flags and keys, less those whose last word the release's docs never give as code."""
    docs = Path(sunkcost.__file__).parents[2] / "docs"
    text = " ".join(
        page.read_text() for folder in ("guides", "reference") for page in (docs / folder).iterdir()
    )
    words = set(re.findall(r"[\w-]+", " ".join(re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))))
    with scratch(stored.FILES):
        found = {name: sorted(set(each)) for name, each in listing()}
    known = re.compile(r"[a-z_-]+")
    return {
        name: [
            key
            for key in keys
            if all(known.fullmatch(part) for part in _parts(key)) and _parts(key)[-1] in words
        ]
        for name, keys in found.items()
    }


def _parts(key):
    return key.replace("[]", "").strip(".").split(".")


if __name__ == "__main__":
    with scratch():
        for write in (write_models, write_games, write_runs):
            write()
        shutil.rmtree(HERE / stored.FILES, ignore_errors=True)
        unwanted = shutil.ignore_patterns("*lock", "*.py", "*.png", ".gitignore", "__pycache__")
        shutil.copytree(".", HERE / stored.FILES, ignore=unwanted)
    contents = {}
    for reader in stored.READERS:
        with scratch(stored.FILES):
            contents[reader.__name__] = steady(reader())
    save("contents-8dbd5d7.json", contents)
    save("documented.json", {listing.__name__: documented(listing) for listing in LISTS})
