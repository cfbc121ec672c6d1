"""The routes in which the engine hides a fleet or plays: against a person, or against another agent."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Literal

import numpy as np
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from sunkcost.agents.registry import AGENTS, make_agent
from sunkcost.errors import InputError
from sunkcost.game import MAX_SHIPS, Game, Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.possible import check_fits
from sunkcost.inference.sweep import Sweep
from sunkcost.kernels.sample.fleets import uniform_fleets
from sunkcost.opponents.placers.registry import hidden_fleet
from sunkcost.opponents.placers.registry import place as random_fleet
from sunkcost.session.computer import Computer, built_in
from sunkcost.session.play import Session
from sunkcost.session.tally import Json, fleet_json, position_json
from sunkcost.web.routes import store
from sunkcost.web.routes.bodies import CELLS, FLEET, Body, Cells, Line, Ruled, Seed, Word

_TRIES = 10**6


@lru_cache(maxsize=64)
def _check_placing(rules: Rules) -> None:
    """A placer that cannot sweep the board tries a hundred times longer than this before it gives up."""
    check_fits(rules)
    empty = Batch.empty(rules, np.zeros(1))
    if not uniform_fleets(empty.geometry, np.arange(2), _TRIES)[1] and not Sweep(empty).possible:
        raise InputError("this fleet is too crowded for the web app to place: use fewer ships or more room")


class PlaceBody(Ruled):
    fleet: Cells | None = Field(None, description="A fleet to read, as ships or as a grid.")
    hidden: bool = Field(False, description="Whether it should be hard to find, and not uniformly random.")
    profile: Word | None = Field(None, description="The opponent to hide it from.")


def place(body: PlaceBody) -> Json:
    """A `fleet`, as each ship's cells, with its `rules`: uniformly random, hard to find, or as given."""
    rules = body.game_rules()
    if body.fleet:
        fleet = body.read_fleet(body.fleet, rules)
        rules = fleet.rules  # The text may bring its own labels.
    else:
        _check_placing(rules)
        fleet = hidden_fleet(rules, body.profile) if body.hidden else random_fleet(rules)
    return {"rules": rules.to_json(letters=True), "fleet": fleet_json(fleet)}


def agents(body: Ruled) -> Json:
    """The built-in `agents` that can play these `rules`."""
    rules = body.game_rules()
    return {"rules": rules.to_json(letters=True), "agents": _able(rules)}


@lru_cache(maxsize=64)
def _able(rules: Rules) -> list[str]:
    check_fits(rules)
    able = []
    for name in AGENTS:
        with suppress(InputError):
            make_agent(name, rules)
            able.append(name)
    return able


class WatchBody(Ruled):
    agents: list[Word] = Field(min_length=2, max_length=2, examples=[["density", "exact"]])
    seed: Seed = 0
    moves: list[Line] = Field([], max_length=2 * CELLS, description="The `moves` of the answer before.")


def watch(body: WatchBody) -> Json:
    """One more volley between two built-in `agents`. Each of the `sides` has its fleet, shots and heat.

    After the first volley, only the side that `moved` has a new heatmap; the other's is null.
    """
    rules = body.game_rules()
    _check_placing(rules)
    # The seed fixes both fleets, so the moves so far are all that it takes to go on.
    players = [Computer(built_in(agent), rules, body.seed, side) for side, agent in enumerate(body.agents)]
    game = Game((players[0].hide(), players[1].hide()))
    game.replay(body.moves)
    if game.over:
        raise InputError("the game is over")
    moved = game.fire(players[game.mover].volley(game.position(game.mover), game.guns)).side
    heats = {n: players[n].heatmap(game.position(n)) for n in (0, 1) if n == moved or not body.moves}
    sides = [
        {
            "fleet": fleet_json(game.fleets[side]),
            "position": position_json(game.position(side)),
            "heat": _by_cell(rules, heats[side]) if side in heats else None,
        }
        for side in (0, 1)
    ]
    winner = "draw" if game.over and game.winner is None else game.winner
    progress = {"moves": game.moves, "moved": moved, "winner": winner}
    return {"rules": rules.to_json(letters=True), **progress, "sides": sides}


class NewGameBody(Ruled):
    fleet: Cells = Field(description="Your ships, separated by spaces.", examples=[FLEET])
    level: Word = Field("density", description="A built-in agent.")
    first: Literal["you", "engine"] = "you"
    profile: Word | None = Field(None, description="Your profile, which the game is added to.")


def new_game(body: NewGameBody) -> Json:
    """Start a game. The answer has its `id`, and the `commitment` that binds the engine to its fleet."""
    store.check_room_for(body.profile)
    rules, level = body.game_rules(), built_in(body.level)
    _check_placing(rules)
    fleet = body.read_fleet(body.fleet, rules)
    session = Session.start(fleet, level, engine_first=body.first == "engine", profile=body.profile)
    return {"id": store.add(session), **session.view()}


class GameBody(Body):
    game: SkipJsonSchema[str]
    """From the path."""


class ShotsBody(GameBody):
    cells: list[Word] = Field(max_length=MAX_SHIPS, examples=[["E5"]])


def show(body: GameBody) -> Json:
    """The game as the person may see it. `reveal` is null until the game is over."""
    return {"id": body.game, **store.load(body.game).view()}


def fire(body: ShotsBody) -> Json:
    """Fire as many `cells` as the game has `guns`, when `turn` is `you`."""
    return _after(body.game, lambda session: session.fire(body.cells))


def reply(body: GameBody) -> Json:
    """Have the engine fire one volley, when `turn` is `engine`."""
    return _after(body.game, Session.reply)


def resign(body: GameBody) -> Json:
    """Give up, and see the engine's fleet."""
    return _after(body.game, Session.resign)


def thoughts(body: GameBody) -> Json:
    """Where the engine thinks the person's ships are: `heat` is 1 for the cell that it likes best."""
    session = store.load(body.game)
    return {"heat": _by_cell(session.game.rules, session.thoughts())}


def _after(game: str, move: Callable[[Session], object]) -> Json:
    session = store.load(game)
    move(session)
    session.save(store.path_of(game))
    return {"id": game, **session.view()}


def _by_cell(rules: Rules, values: Iterable[float]) -> dict[str, float]:
    return {rules.cell_name(cell): value for cell, value in enumerate(values)}
