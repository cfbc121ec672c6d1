"""Requests of every sort that the page can make. The build runs them to learn how the kernels are called.

`python tour.py` prints each kernel that the routes' modules import, with the kinds of its arguments.
"""

import ast
import json
import os
import sys
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from browser.kinds import in_order, kind_of, written
from sunkcost import Position, Referee, Rules, place
from sunkcost.kernels.play.games import Games

RULES = [
    {"preset": "classic"},
    {"preset": "gamepigeon-8"},
    {"size": "6x6", "fleet": "4,3,2", "turns": "salvo"},
    {"size": "6x6", "fleet": "3,2", "feedback": "sunk", "limit": 30},
    {"size": "6x6", "fleet": "3,2,2,1,1,1", "feedback": "silent", "touch": "corners", "turns": "again"},
    {"size": "5x6", "fleet": "XX/X.,3,2", "feedback": "reveal", "touch": "none", "blocked": "C3"},
]
PAST_A_FLOAT = {"size": "3x26", "fleet": "3,3,3,3,2,2,2,2,2,1,1,1,1,1", "touch": "any"}
"""Rules with so many layouts that they are counted a second time, in integers."""


def tour(ask, specs=RULES, seed=0):
    """`ask` is a function of a route and a body."""
    priors = ask("options", {})["priors"]
    ask("odds", {"rules": PAST_A_FLOAT, "prior": "uniform"})
    for number, spec in enumerate(specs):
        rules = Rules.from_json(spec)
        fleet, game = place(rules, seed=seed), _game(rules, seed)
        late, profile = game.shots[:-2], f"Opponent {seed}.{number}"
        early, middle, late = (str(Position(rules, late[:n])) for n in (2, len(late) // 2, len(late)))
        mine = {"mine": str(fleet), "incoming": "A1"}
        ask("record", {"rules": spec, "position": str(game), "fleet": str(fleet), "profile": profile})
        ask("position", {"rules": spec, "position": middle, **mine})
        ask("advise", {"rules": spec, "position": early})
        for belief in ({"prior": "uniform"}, {"profile": profile}, {"prior": priors[-1 - number - seed]}):
            ask("advise", {"rules": spec, "position": middle, **belief})
        ask("advise", {"rules": spec, "position": late, "prior": "uniform"})
        ask("explain", {"rules": spec, "position": middle, "agent": "ensemble"})
        ask("win", {"rules": spec, "position": late, **mine})
        ask("review", {"rules": spec, "position": str(game), "start": len(game.shots) - 2})
        ask("place", {"rules": spec, "hidden": True, "profile": profile})
        for agent in ask("agents", {"rules": spec})["agents"]:
            ask("watch", {"rules": spec, "agents": [agent, "random"], "seed": seed})
        started = ask("games", {"rules": spec, "fleet": str(fleet), "level": "adaptive", "first": "engine"})
        for step in ("reply", "thoughts", "resign"):
            ask(f"games/{started['id']}/{step}", {})


def _game(rules, seed):
    """A whole game, with a miss for each hit."""
    referee = Referee(place(rules, seed=seed))
    ships = [cell for ship in referee.fleet.ships for cell in ship]
    water = [cell for cell in referee.position.unshot[::-1] if cell not in ships][::2]
    for number, cell in enumerate(ships):
        for each in (*water[number : number + 1], cell):
            referee.fire(each)
    return referee.position


def recording():
    """From now on, the kinds of arguments that Python gives each kernel gather in the dictionary returned."""
    from numba.core.registry import CPUDispatcher

    calls, run = {}, CPUDispatcher.__call__

    def note(kernel, *given, **named):
        kind = kind_of(in_order(kernel.py_func, given, named))
        calls.setdefault(_name(kernel), {}).setdefault(kind)
        return run(kernel, *given, **named)

    CPUDispatcher.__call__ = note
    return calls


def _name(kernel):
    return f"{kernel.__module__}:{kernel.__name__}"


def _imported_kernels():
    """Those that any module in use imports, whether or not a request has come to their call."""
    for name, module in list(sys.modules.items()):
        if name.startswith("sunkcost.") and not name.startswith("sunkcost.kernels"):
            for node in ast.walk(ast.parse(Path(module.__file__).read_bytes())):
                if isinstance(node, ast.ImportFrom) and node.module.startswith("sunkcost.kernels."):
                    found = (resolve_name(f"{node.module}:{alias.name}") for alias in node.names)
                    yield from (_name(each) for each in found if _is_for_pages(each))


def _is_for_pages(kernel):
    """Not one that plays whole games, since only the arena deals those."""
    return hasattr(kernel, "py_func") and Games not in kernel.py_func.__annotations__.values()


def signatures():
    from sunkcost.web.routes.table import ask

    calls = recording()
    tour(ask)
    needed = {name: list(calls.get(name, ())) for name in {*calls, *_imported_kernels()}}
    # The parts reach every kernel, the rare ones too.
    from sunkcost.compiling import PARTS

    for part in PARTS.values():
        if any(name not in calls for name in needed):
            part()
    return {name: [*map(written, needed[name] or calls[name])] for name in sorted(needed)}


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ.update(SUNKCOST_GAMES=f"{folder}/games", SUNKCOST_PROFILES=f"{folder}/profiles")
        print(json.dumps(signatures()))
