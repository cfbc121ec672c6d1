"""The routes that keep no state."""

from contextlib import suppress
from functools import lru_cache

from fastapi import APIRouter

from sunkcost import advice
from sunkcost.agents.explain import explain as explain_position
from sunkcost.agents.registry import AGENTS, make_agent
from sunkcost.errors import InputError
from sunkcost.game import PRESETS, Fleet, Rules
from sunkcost.inference.possible import check_fits
from sunkcost.opponents.learning import believed
from sunkcost.opponents.placers.registry import hidden_fleet
from sunkcost.opponents.placers.registry import place as place_fleet
from sunkcost.opponents.prior import PRIORS
from sunkcost.opponents.profiles import Profile
from sunkcost.review import Review, review_turns
from sunkcost.session.computer import built_in
from sunkcost.session.play import LEVELS
from sunkcost.session.shapes import DRAW, Json, fleet_json, position_json
from sunkcost.session.watch import Exhibition
from sunkcost.web.bodies import (
    AdviceBody,
    ExplainBody,
    OddsBody,
    PlaceBody,
    ReviewBody,
    Ruled,
    WatchBody,
)
from sunkcost.web.queues import ODDS, SEARCH
from sunkcost.web.shapes import by_cell, for_a_second

router = APIRouter(prefix="/api")


@router.post("/advise", dependencies=SEARCH)
def advise(body: AdviceBody) -> Json:
    """The best `shots` and every cell's `probability`, as `sunkcost advise --json` gives them."""
    return advice.advise(body.parsed(), body.adviser(), shots=body.shots, **body.beliefs()).to_json()


@router.post("/odds", dependencies=ODDS)
def odds(body: OddsBody) -> Json:
    """The quick half of advice: `probability`, `exact`, `layouts`, `error` and `warning`."""
    return _analysis(body).posterior.to_json()


@router.post("/choose", dependencies=SEARCH)
def choose(body: AdviceBody) -> Json:
    """The searched half of advice: `shots`."""
    return {"shots": _analysis(body, body.adviser(), body.shots).shots}


def _analysis(body: OddsBody, agent: str | None = None, shots: int | None = None) -> advice.Advice:
    position, given = body.parsed(), body.beliefs()
    belief = believed(position.rules, given["prior"], given["profile"])
    return advice.Advice(position, belief, agent, shots=shots, seed=given.get("seed", 0))


@router.post("/explain", dependencies=SEARCH)
def explain(body: ExplainBody) -> Json:
    """An ensemble's `sources`, each with its `percent` and `heat`, their `blend`, and any `left_out`."""
    return explain_position(body.parsed(), built_in(body.agent)).to_json()


@router.post("/review", dependencies=SEARCH)
def review(body: ReviewBody) -> Json:
    """About a second's worth of a review, as `sunkcost review --json` gives it, with each step's odds.

    Ask again with `start` set to `next` until that is null. The totals are those of each part alone:
    they add up, but for `shots_par` and `shots_left`, which are those of its start and its end.
    """
    position = body.parsed()
    turns = review_turns(position, body.adviser(), volleys=body.volleys, start=body.start, **body.beliefs())
    steps = [step for turn in for_a_second(turns) for step in turn]
    part = Review(tuple(steps)).to_json()
    for step, shown in zip(steps, part["steps"], strict=True):
        shown.update(probability=step.before.probability, before=position_json(step.before.position))
    more = steps and steps[-1].number < len(position.shots)
    return {**part, "next": steps[-1].number if more else None}


@router.post("/place", dependencies=SEARCH)
def place(body: PlaceBody) -> Json:
    """A `fleet`, as each ship's cells, with its `rules`: uniformly random, hard to find, or as given."""
    rules = body.game_rules() if body.fleet else body.rules_to_place()
    if body.fleet:
        fleet = Fleet.parse(body.fleet, rules)
    elif body.hidden:
        fleet = hidden_fleet(rules, body.profile)
    else:
        fleet = place_fleet(rules)
    return {"rules": rules.to_json(letters=True), "fleet": fleet_json(fleet)}


@router.post("/agents", dependencies=SEARCH)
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


@router.post("/watch", dependencies=SEARCH)
def watch(body: WatchBody) -> Json:
    """Play one more volley between two agents. Each of the `sides` has its fleet, its shots and its heat.

    After the first volley, only the side that `moved` has a new heatmap; the other's is null.
    """
    show = Exhibition(body.rules_to_place(), body.agents, body.seed, body.moves)
    game, moved = show.game, show.step().side
    sides = [
        {
            "fleet": fleet_json(game.fleets[side]),
            "position": position_json(game.position(side)),
            "heat": by_cell(game.rules, show.heatmap(side)) if side == moved or not body.moves else None,
        }
        for side in (0, 1)
    ]
    winner = DRAW if game.over and game.winner is None else game.winner
    progress = {"moves": game.moves, "moved": moved, "winner": winner}
    return {"rules": game.rules.to_json(letters=True), **progress, "sides": sides}


@router.get("/options")
def options() -> Json:
    """What a request may name: `presets`, `agents`, `levels`, `priors` and `profiles`."""
    return {
        "presets": {name: rules.to_json(letters=True) for name, rules in PRESETS.items()},
        "agents": list(AGENTS),
        "levels": LEVELS,
        "priors": list(PRIORS),
        "profiles": Profile.names(),
    }
