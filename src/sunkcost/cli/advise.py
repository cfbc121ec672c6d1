from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sunkcost.cli import board
from sunkcost.cli.options import Json, Plot, Seed, with_rules
from sunkcost.cli.output import show, show_json
from sunkcost.errors import InputError
from sunkcost.files import read_text
from sunkcost.game.position import Position
from sunkcost.game.rules import Rules

if TYPE_CHECKING:
    from sunkcost.advice import Advice


@with_rules
def advise(
    rules: Rules,
    position: Annotated[str, Argument(help='The shots so far, such as "E5 miss, E6 hit".')] = "",
    file: Annotated[str | None, Option(help="Read the position from a file, or from stdin with -.")] = None,
    agent: Annotated[str | None, Option(help="Who chooses the shot. [default: the strongest]")] = None,
    shots: Annotated[int | None, Option(help="How many shots. [default: 1; in Salvo, a full volley]")] = None,
    exact: Annotated[bool, Option("--exact", help="Wait for exact odds rather than sampling.")] = False,
    explain: Annotated[bool, Option("--explain", help="Show an ensemble's maps and their blend.")] = False,
    interactive: Annotated[bool, Option("--interactive", help="Advise a whole game, shot by shot.")] = False,
    seed: Seed = 0,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Give the best next shot, and every cell's chance of holding a ship."""
    if file is not None and position:
        raise InputError("give a position or --file, not both")
    parsed = Position.parse(position if file is None else read_text(file), rules)

    from sunkcost import advice, plots

    found = advice.advise(parsed, agent or advice.DEFAULT_AGENT, shots=shots, seed=seed, exact=exact)
    if plot:
        plots.plot_heatmap(
            plot, parsed, found.posterior.grid, [rules.parse_cell(name) for name in found.shots]
        )
    if json:
        show_json(found.to_json())
    else:
        show_advice(found)


def show_advice(advice: "Advice") -> None:
    posterior, position = advice.posterior, advice.posterior.position
    marked = [position.rules.parse_cell(name) for name in advice.shots]
    show(board.heatmap(position, posterior.grid.ravel().tolist(), marked))
    show("Chance of a ship in percent; o miss, x hit, # sunk, . no ship", "")
    if not advice.shots:
        show("The fleet is sunk.")
        return
    chances = posterior.probability
    best = ", ".join(f"{name} ({chances[name]:.1%})" for name in advice.shots)
    show(f"Best {'volley' if len(marked) > 1 else 'shot'}: {best}, by {advice.agent}")
    if others := advice.runners_up():
        show("Runners-up: " + ", ".join(f"{name} ({chance:.1%})" for name, chance in others))
    if posterior.exact:
        show(f"The odds are exact. Layouts left: {posterior.layouts:,}")
    else:
        show(f"The odds are sampled, with a standard error of at most {100 * posterior.error:.2f} points.")
