"""A player's commands. Each imports the engine only once its options are known to be sound."""

import secrets
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Argument, Option

import sunkcost
from sunkcost.cli import board
from sunkcost.cli import options as o
from sunkcost.cli.output import answer, progress_bar, then_writing
from sunkcost.errors import InputError, unknown
from sunkcost.game import Fleet, Rules
from sunkcost.session.games import check_same_rules, read_game
from sunkcost.session.one_board import OneBoard
from sunkcost.support.files import check_writable, read_text

Chooser = Annotated[str | None, Option(help="Who chooses the shots. [default: the strongest]")]
Seed = Annotated[int | None, Option(help="Breaks ties. [default: a saved game's; new in a new game; else 0]")]


@o.with_given_rules
def advise(
    given: o.GivenRules,
    position: Annotated[str, Argument(help='The shots so far, such as "E5 miss, E6 hit".')] = "",
    file: Annotated[str | None, Option(help="Read a position or a saved game; - for stdin.")] = None,
    agent: Chooser = None,
    shots: Annotated[int | None, Option(help="How many shots. [default: 1; in Salvo, a full volley]")] = None,
    prior: o.Prior = None,
    profile: o.Profile = None,
    exact: Annotated[bool, Option("--exact", help="Wait for exact odds rather than sampling.")] = False,
    explain: Annotated[bool, Option("--explain", help="Show the costs, and an ensemble's maps.")] = False,
    interactive: Annotated[bool, Option("--interactive", help="Advise a whole game, shot by shot.")] = False,
    mine: Annotated[
        str | None,
        Option(metavar="FLEET", help="Your ships, for the chance of winning; or hidden, to be given some."),
    ] = None,
    incoming: Annotated[str, Option(metavar="CELLS", help='Their shots, in order, such as "E5 F6".')] = "",
    against: o.Against = None,
    first: Annotated[str | None, Option(help="Who began: you or them. [default: it is your turn]")] = None,
    signs: o.Signs = None,
    seed: Seed = None,
    plot: o.Plot = None,
    json: o.Json = False,
) -> None:
    """Give the best next shot, and every cell's chance of holding a ship."""
    if file is not None and position:
        raise InputError("give a position or --file, not both")
    if interactive and (json or explain or plot or file == "-"):
        raise InputError("--interactive cannot go with --json, --explain, --plot or --file -")
    game = _told(position if file is None else read_text(file), file or "the position", given, signs)
    if agent is None and len(game.rules.fleet) <= 5:
        _compile_first_advice()

    from sunkcost.agents.registry import own_option
    from sunkcost.cli import figures, terminal
    from sunkcost.session.race import Race, own_fleet

    if isinstance(game, Race):
        if mine or incoming:
            raise InputError("a saved game of two boards has its own fleet: drop --mine and --incoming")
        game = Race.around(game, game.fleet, game.incoming, first or game.first)
    elif mine is not None:
        fleet = own_fleet(mine, game.rules, profile, seed)
        game = Race.around(game, fleet, incoming, first or ("you" if interactive else None))
    elif incoming or first or (against and not interactive):
        raise InputError("--incoming, --against and --first need your own fleet: give it with --mine")
    # An opponent could learn shots that never vary.
    game = _seeded(game, seed, secrets.randbelow(10**9) if interactive else 0)
    prior, profile = prior or own_option(agent, "prior"), profile or own_option(agent, "profile")
    asking = figures.Asking(game, agent, shots, profile, prior, against, exact)
    if interactive:
        terminal.advise_game(asking)
        return
    shown, lines, draw = figures.advised(asking, explain)
    figures.note_if_new(profile, game.rules)
    with then_writing((plot, draw)):
        answer(json, shown, *lines)


def _told(text: str, source: str, given: o.GivenRules, signs: str | None) -> OneBoard:
    game = read_game(text, source, given, signs)
    return game if isinstance(game, OneBoard) else game.race


def _seeded(game: OneBoard, asked: int | None, default: int) -> OneBoard:
    return replace(game, seed=next(seed for seed in (asked, game.seed, default) if seed is not None))


def _compile_first_advice() -> None:
    from sunkcost import compiling
    from sunkcost.kernels.core.cache import notice

    if compiling.missing(compiling.FIRST_ADVICE):
        print(notice(), file=sys.stderr)
        with progress_bar("Compiling") as progress:
            compiling.compile(progress, compiling.FIRST_ADVICE)


@o.with_given_rules
def play(
    given: o.GivenRules,
    level: Annotated[
        str | None, Option(help="A strength from 0 to 100, or an agent such as champion. [default: density]")
    ] = None,
    ships: Annotated[str | None, Option(help='Your fleet, as "A1-A5 C3-F3 ...". [default: random]')] = None,
    first: Annotated[str | None, Option(help="Who starts: you or engine. [default: you]")] = None,
    profile: Annotated[str | None, Option(help="Your name, for adaptive to learn your habits.")] = None,
    save: Annotated[Path | None, Option(help="Save the game here. [default: in your data folder]")] = None,
    resume: Annotated[Path | None, Option(help="Go on with a saved game, under its own settings.")] = None,
    seed: Annotated[int | None, Option(help="Fix the fleets and the engine's play.")] = None,
    review: Annotated[bool, Option(help="Go over the game at its end.")] = True,
) -> None:
    """Play a game against the engine."""
    from sunkcost.cli.terminal import play_game
    from sunkcost.session.computer import harmless
    from sunkcost.session.play import PERSON, SIDES, Session
    from sunkcost.session.saved import SaveFile, new_path

    if first and first not in SIDES:
        raise unknown("first player", first, SIDES)
    if save and save != resume and save.exists():
        raise InputError(f"{save} exists: go on with it by --resume, or save elsewhere")
    path = save or resume or new_path("play")
    check_writable(path, updates=True)
    level, file = level and harmless(level), SaveFile("play", path)
    if resume:
        text = read_text(resume)
        session = Session.parse(text, str(resume))
        check_same_rules(session.rules, given, str(resume))
        fleet = ships and Fleet.parse(ships, session.rules)
        asked = {"level": level, "ships": fleet, "first": first, "profile": profile, "seed": seed}
        own = {**session.to_json(), "ships": session.game.fleets[PERSON], "seed": session.seed}
        for name, value in asked.items():
            if value not in (None, own[name]):
                raise InputError(f"{resume} keeps its own settings, and --{name} differs: leave it out")
        if path == resume:
            file = SaveFile("play", path, text, session.text())
    else:
        rules, engine_first = Rules.load(**given), first == "engine"
        session = Session.start(
            ships, level or "density", rules=rules, engine_first=engine_first, profile=profile, seed=seed
        )
    play_game(session, file, review)


@o.with_given_rules
def review(
    given: o.GivenRules,
    file: Annotated[str, Argument(help="A list of shots, or a saved game; - for stdin.")],
    agent: Chooser = None,
    against: o.Against = None,
    prior: o.Prior = None,
    profile: o.Profile = None,
    seed: Seed = None,
    signs: o.Signs = None,
    json: o.Json = False,
) -> None:
    """Go over a game shot by shot, and tell luck from skill."""
    game = _seeded(_told(read_text(file), file, given, signs), seed, 0)

    from sunkcost.cli.figures import Asking, reviewed

    with progress_bar("Reviewing") as progress:
        shown, lines = reviewed(Asking(game, agent, None, profile, prior, against), progress)
    answer(json, shown, *lines)


@o.with_rules
def place(
    rules: Rules,
    placers: Annotated[list[str] | None, Option("--placer", help=f"{o.HIDERS} [default: adaptive]")] = None,
    profile: Annotated[str | None, Option(help="Hide where this opponent looks last.")] = None,
    seed: Annotated[int | None, Option(help="Repeat a fleet. [default: a new one each time]")] = None,
    json: o.Json = False,
) -> None:
    """Give a fleet that is hard to find."""
    placer = o.mixed(placers) or "adaptive"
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
    shown = {"fleet": str(fleet), "placer": placer, "rules": rules.to_json()}
    answer(json, shown, grid, "", Fleet(rules, fleet.ships).text(labelled=True))
