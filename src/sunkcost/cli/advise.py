import sys
from pathlib import Path
from random import randrange
from typing import TYPE_CHECKING, Annotated, Any

from rich.console import RenderableType
from typer import Argument, Option

from sunkcost.cli import board
from sunkcost.cli.options import Against, Json, Plot, Prior, Profile, Seed, Signs, with_rules
from sunkcost.cli.output import progress_bar, show, show_json, then_writing
from sunkcost.errors import InputError
from sunkcost.game import ISLAND, Position, Rules
from sunkcost.session.two_boards import is_race
from sunkcost.support.files import read_text

if TYPE_CHECKING:
    from sunkcost.advice import Advice
    from sunkcost.cli.asking import Asking
    from sunkcost.session.race import Race

_BASES = {
    "exact": ".",
    "learned": ", by a learned estimate.",
    "rough": ", by a rough estimate: `sunkcost train-forecast` learns a better one for these rules.",
}


@with_rules
def advise(
    rules: Rules,
    position: Annotated[str, Argument(help='The shots so far, such as "E5 miss, E6 hit".')] = "",
    file: Annotated[str | None, Option(help="Read the position from a file, or from stdin with -.")] = None,
    agent: Annotated[str | None, Option(help="Who chooses the shot. [default: the strongest]")] = None,
    shots: Annotated[int | None, Option(help="How many shots. [default: 1; in Salvo, a full volley]")] = None,
    prior: Prior = "uniform",
    profile: Profile = None,
    exact: Annotated[bool, Option("--exact", help="Wait for exact odds rather than sampling.")] = False,
    explain: Annotated[bool, Option("--explain", help="Show the costs, and an ensemble's maps.")] = False,
    interactive: Annotated[bool, Option("--interactive", help="Advise a whole game, shot by shot.")] = False,
    mine: Annotated[
        str | None,
        Option(metavar="FLEET", help="Your ships, for the chance of winning; or hidden, to be given some."),
    ] = None,
    incoming: Annotated[
        str, Option(metavar="CELLS", help='Their shots at you, in order, such as "E5 F6".')
    ] = "",
    against: Against = None,
    first: Annotated[str | None, Option(help="Who began: you or them. [default: it is your turn]")] = None,
    signs: Signs = None,
    seed: Seed = 0,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Give the best next shot, and every cell's chance of holding a ship."""
    if file is not None and position:
        raise InputError("give a position or --file, not both")
    if interactive and (json or explain or plot or file == "-"):
        raise InputError("--interactive cannot go with --json, --explain, --plot or --file -")
    text, race = position if file is None else read_text(file), None
    if is_race(text):
        from sunkcost.session.race import Race

        if mine or incoming:
            raise InputError(
                "a saved game of two boards has its own fleet and shots: drop --mine and --incoming"
            )
        saved = Race.parse(text, file or "the position")
        race = Race.of(saved.position, saved.fleet, saved.incoming, first=first or saved.first)
    elif mine is None and (incoming or first or (against and not interactive)):
        raise InputError("--incoming, --against and --first need your own fleet: give it with --mine")
    parsed = race.position if race else Position.parse(text, rules, signs=signs)

    if plot:
        from sunkcost import plots

        plots.check_path(plot)
    if agent is None and len(parsed.rules.fleet) <= 5:
        _compile_first_advice()

    from sunkcost.cli.asking import Asking, candidates

    if explain and agent:
        from sunkcost.agents.explain import explainable

        agent = str(explainable(agent, parsed.rules))
    if mine is not None:
        from sunkcost.cli.two_boards import own_fleet
        from sunkcost.session.race import Race

        fleet = own_fleet(mine, rules, profile, seed or None)
        race = Race.of(parsed, fleet, incoming, first=first or ("you" if interactive else None))
        if interactive and not seed and not parsed.shots:
            seed = randrange(1, 10**6)  # Or an opponent could learn the shots, which would never vary.
    asking = Asking(agent, shots, profile, seed, prior, against, exact)
    if interactive:
        from sunkcost.cli.interactive import interact

        interact(race or parsed, asking)
        return
    guns = race.guns if race and race.turn == "you" else race.volley() if race else None
    found = asking.advice(parsed, guns if shots is None else None)
    figures, lines = _two_boards(asking.against_them(race), asking, found) if race else ({}, [])

    def draw(path: Path) -> None:
        plots.plot_heatmap(path, parsed, found.posterior.grid, found.cells)

    with then_writing((plot, draw)):
        if explain:
            figures |= _explain(found, agent, seed, json)
        if json:
            show_json(found.to_json() | figures)
            return
        _show_advice(found)
        if explain and found.candidates:
            show("", candidates(found))
        show(*lines)


def _two_boards(
    race: "Race", asking: "Asking", advice: "Advice"
) -> tuple[dict[str, Any], list[RenderableType]]:
    """What my own board adds, as JSON and as text."""
    from sunkcost.cli.two_boards import standing, waters

    found, own = race.prospects(**asking.beliefs), waters("Your fleet", race.incoming, race.fleet)
    figures = {"mine": str(race.fleet), "against": race.against, **race.to_json(), **found.to_json()}
    return figures, ["", own, str(race.fleet), *standing(race, found, advice.shots_left)]


def _compile_first_advice() -> None:
    from sunkcost import compiling
    from sunkcost.kernels.core.cache import notice

    if compiling.missing(compiling.FIRST_ADVICE):
        print(notice(), file=sys.stderr)
        with progress_bar("Compiling") as progress:
            compiling.compile(progress, compiling.FIRST_ADVICE)


def _explain(advice: "Advice", agent: str | None, seed: int, json: bool) -> dict[str, Any]:
    """Shows an ensemble's maps, or gives them as JSON."""
    from sunkcost.agents.explain import blends, explain
    from sunkcost.cli.explain import show_explanation

    position = advice.posterior.position
    own = agent if agent and blends(agent, position.rules) else None
    explanation = explain(position, own or "ensemble", seed=seed)
    if not json:
        show(
            f"The maps that {own} blends:" if own else "A second opinion, from the maps of the ensemble:", ""
        )
        show_explanation(explanation, advice.cells)
    return {"explanation": explanation.to_json()}


def _finishing(advice: "Advice", limit: int) -> str:
    if (left := limit - len(advice.posterior.position.shots)) <= 0:
        return f"All {limit} shots are used up, so the game is lost. The advice is for playing on."
    chance = "unknown" if advice.finish is None else f"{advice.finish:.1%}"
    doubt = f", give or take {100 * advice.finish_error:.1f} points" if advice.finish_error else ""
    return f"Chance of finishing with {left} of {limit} shots in hand: {chance}{doubt}."


def _show_advice(advice: "Advice") -> None:
    posterior, position = advice.posterior, advice.posterior.position
    show(board.advised(advice))
    island = f", {ISLAND} island" * bool(position.rules.blocked)
    show(f"Chance of a ship in percent; o miss, x hit, # sunk, . no ship{island}", "")
    if posterior.afloat and advice.shots:
        show(board.afloat(position, posterior.afloat))
    if not advice.shots:
        show("The fleet is sunk.")
        return
    show(f"Best {'volley' if len(advice.shots) > 1 else 'shot'}: {board.shots(advice)}, by {advice.agent}")
    outlook, basis = advice.outlook, _BASES[advice.outlook.estimate]
    show(f"Shots left: {outlook.shots_left:.1f} on average, counting from now{basis}")
    if limit := position.rules.limit:
        show(_finishing(advice, limit))
    if others := outlook.candidates[outlook.advised :]:
        costs = (f"{c.cell} ({c.chance:.1%}, {c.shots_left - outlook.shots_left:+z.2f})" for c in others)
        doubt = f" (give or take {outlook.error:.1f})" if outlook.error > 0.01 else ""
        show(f"Runners-up, with the shots that each adds{doubt}: " + ", ".join(costs))
    if outlook.reason:
        show(outlook.reason)
    if posterior.exact:
        show(f"The odds are exact. Layouts left: {posterior.layouts:,}")
    else:
        show(f"The odds are sampled, with a standard error of at most {100 * posterior.error:.2f} points.")
    if posterior.warning:
        show(posterior.warning)
