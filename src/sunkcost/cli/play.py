"""Commands for a player's own games: `play`, `review` and `place`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from rich.text import Text
from typer import Argument, Option

import sunkcost
from sunkcost.cli import board
from sunkcost.cli.options import HIDERS, Against, Json, Prior, Profile, Seed, Signs, mixed, with_rules
from sunkcost.cli.output import answer, progress_bar, table
from sunkcost.errors import InputError, unknown
from sunkcost.game import Position, Rules
from sunkcost.support.files import check_writable, read_text


@with_rules
def play(
    rules: Rules,
    level: Annotated[
        str,
        Option(help="A strength from 0 to 100, or an agent. ensemble-hunt is the best against a stranger."),
    ] = "density",
    ships: Annotated[
        str | None, Option(help='Your fleet, such as "A1-A5 C3-F3 ...". [default: random]')
    ] = None,
    first: Annotated[str, Option(help="Who starts: you or engine.")] = "you",
    profile: Annotated[str | None, Option(help="Your name, for adaptive to learn your habits.")] = None,
    save: Annotated[Path | None, Option(help="Save the game here. [default: in your data folder]")] = None,
    resume: Annotated[Path | None, Option(help="Go on with a saved game, under its own settings.")] = None,
    seed: Annotated[int | None, Option(help="Fix the fleets and the engine's play.")] = None,
    review: Annotated[bool, Option(help="Go over the game at its end.")] = True,
) -> None:
    """Play a game against the engine."""
    from sunkcost.cli.battle import fight
    from sunkcost.cli.prompt import SaveFile, new_save_path
    from sunkcost.session.computer import harmless
    from sunkcost.session.play import SIDES, Session

    if first not in SIDES:
        raise unknown("first player", first, SIDES)
    if save and save != resume and save.exists():
        raise InputError(f"{save} exists: go on with it by --resume, or save elsewhere")
    path = save or resume or new_save_path("play", ".json")
    check_writable(path, updates=True)
    file = SaveFile("play", path)
    if resume:
        session = Session.parse(text := read_text(resume), str(resume))
        if path == resume:
            file = SaveFile("play", path, text, session.text())
    else:
        session = Session.start(
            ships, harmless(level), rules=rules, engine_first=first == "engine", profile=profile, seed=seed
        )
    fight(session, file, review)


if TYPE_CHECKING:
    from sunkcost.review import Review, Step


@with_rules
def review(
    rules: Rules,
    file: Annotated[str, Argument(help="A list of shots, or a saved game; - for stdin.")],
    agent: Annotated[
        str | None, Option(help="Whose choices to compare with. [default: the strongest]")
    ] = None,
    against: Against = None,
    prior: Prior = "uniform",
    profile: Profile = None,
    seed: Seed = 0,
    signs: Signs = None,
    json: Json = False,
) -> None:
    """Go over a game shot by shot, and tell luck from skill."""
    text = read_text(file)

    from sunkcost.cli.two_boards import show_summary
    from sunkcost.review import review as run
    from sunkcost.session.games import read_game
    from sunkcost.session.play import Session

    game = read_game(text, file, rules, signs)
    game = game.race if isinstance(game, Session) else game
    position = game if isinstance(game, Position) else game.position
    beliefs: dict[str, Any] = {"seed": seed, "prior": prior, "profile": profile}
    with progress_bar("Reviewing") as progress:
        if isinstance(game, Position) or not position.shots:
            found, both = run(position, agent, progress=progress, **beliefs), None
        else:
            both = game.review(agent, against=against, progress=progress, **beliefs)
            found = both.yours
    header = ("", "shot", "mark", "chance", "engine", "its chance", "shots lost", "luck")
    rows = table(header, [_row(step, position.rules) for step in found.steps], text_columns=3)
    answer(json, (both or found).to_json(), rows, "", *_totals(found, position.rules), *[""] * bool(both))
    if both and not json:
        show_summary(both, position.rules)


def _row(step: "Step", rules: Rules) -> tuple[str, ...]:
    same = step.choice == step.shot.cell
    engine = ("same", "") if same else (rules.cell_name(step.choice), f"{step.choice_chance:.1%}")
    lost, luck = ("" if abs(x) < 0.005 else f"{x:+.2f}" for x in (step.shots_lost, step.shots_luck))
    chance = f"{step.chance:.1%}"
    return f"{step.number}", step.shot.text(rules), step.grade or "", chance, *engine, lost.lstrip("+"), luck


def _totals(found: "Review", rules: Rules) -> tuple[str, ...]:
    from sunkcost.cli.two_boards import worst_shots

    left = f" and about {found.shots_left:.1f} to go" if found.shots_left else ""
    return (
        f"{len(found.steps)} shots{left}, where par was {found.shots_par:.1f}.",
        f"Skill: your choices {_effect(-found.shots_lost)}, beside the engine's.",
        f"Luck:  the answers {_effect(found.shots_luck)}.",
        f"Worst shots: {worst_shots(found, rules)}",
    )


def _effect(saved: float) -> str:
    return f"{'saved' if saved >= 0.05 else 'cost'} {abs(saved):.1f} shots"


@with_rules
def place(
    rules: Rules,
    placers: Annotated[list[str] | None, Option("--placer", help=f"{HIDERS} [default: adaptive]")] = None,
    profile: Annotated[str | None, Option(help="Hide where this opponent looks last.")] = None,
    seed: Annotated[int | None, Option(help="Repeat a fleet. [default: a new one each time]")] = None,
    json: Json = False,
) -> None:
    """Give a fleet that is hard to find."""
    placer = mixed(placers) or "adaptive"
    if profile is None:
        fleet = sunkcost.place(rules, placer, seed=seed)
    elif placer == "adaptive":
        from sunkcost.opponents.placers.registry import hidden_fleet

        placer += f":profile={sunkcost.Profile.open(profile).name}"
        fleet = hidden_fleet(rules, profile, seed)
    else:
        raise InputError("--profile needs the placer adaptive")
    signs = {cell: Text(f"{len(ship):>2} ", "bold") for ship in fleet.ships for cell in ship}
    grid = board.grid(rules, lambda cell: signs.get(cell, Text(" . ", "dim")), 3)
    answer(json, {"fleet": str(fleet), "placer": placer, "rules": rules.to_json()}, grid, "", str(fleet))
