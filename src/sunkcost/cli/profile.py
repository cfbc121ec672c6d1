"""The `profile` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import sunkcost
from sunkcost.cli.options import GivenRules, Json, with_given_rules, with_rules
from sunkcost.cli.output import answer, table
from sunkcost.errors import InputError
from sunkcost.game import Fleet, Position, Rules, describe, read_fleets
from sunkcost.session.games import read_game
from sunkcost.session.incoming import fired_at
from sunkcost.session.one_board import OneBoard
from sunkcost.support.files import read_text

_HELP = "Remember an opponent's fleets and shots, for advise, place and play."
profile = Typer(help=_HELP, no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, Argument(help="The opponent's name.")]
_WORTH_SHOWING = 0.25


@profile.command()
@with_given_rules
def add(
    given: GivenRules,
    name: Name,
    ships: Annotated[str, Argument(help='Their fleet, such as "A1-A5 C3-F3 ...", or a saved game.')] = "",
    shots: Annotated[str, Option(help='Their shots at you, in order, such as "E5 miss, E6 hit".')] = "",
    mine: Annotated[
        str | None, Option(metavar="FLEET", help="Your fleet, so that --shots can be bare cells.")
    ] = None,
    game: Annotated[str | None, Option(metavar="FILE", help="A game that advise or play saved.")] = None,
    fleets: Annotated[Path | None, Option(help="A file of their fleets, one a line, oldest first.")] = None,
    json: Json = False,
) -> None:
    """Record a game: a saved one, or the fleet that they hid, the shots that they fired, or both."""
    from sunkcost.opponents.profiles import Sighting
    from sunkcost.session.race import seen_in

    if game is None and Path(ships).suffix.lower() in (".json", ".txt"):
        game, ships = ships, ""
    if bool(fleets) == bool(game or ships.strip() or shots.strip()):
        raise InputError("give a saved --game, or a fleet, --shots or both, or else a file of --fleets")
    if mine is not None and not shots.strip():
        raise InputError("--mine only answers their --shots: give those too")
    if game and shots.strip():
        raise InputError("give a saved --game or their --shots, not both")
    if game:
        saved = read_game(read_text(game), game, given)
        if ships.strip() and not isinstance(saved, OneBoard):
            raise InputError("a game that was played here knows its fleets: give no other")
        games = [seen_in(saved, ships.strip()) if isinstance(saved, OneBoard) else saved.sighting]
    elif fleets:
        games = [Sighting(fleet.rules, fleet) for fleet in read_fleets(fleets, Rules.load(**given))]
    else:
        rules = Rules.load(**given)
        fleet = Fleet.parse(ships, rules) if ships.strip() else None
        games = [Sighting(rules, fleet, _incoming(shots, mine, rules) if shots.strip() else None)]
    opened = sunkcost.Profile.open(name, create=True)
    total = opened.extend(games)
    counts = {"name": opened.name, "added": len(games), "games": total}
    answer(json, counts, f"Games recorded for {opened.name}: {total:,}")


def _incoming(shots: str, mine: str | None, rules: Rules) -> Position:
    if mine is not None:
        return fired_at(Fleet.parse(mine, rules), shots)
    try:
        return Position.parse(shots, rules)
    except InputError as error:
        tip = ". With your own fleet as --mine, cells will do"
        raise InputError(error.cause, error.code, tip=tip) from None


@profile.command("list")
def list_profiles(json: Json = False) -> None:
    """List the opponents on record."""
    from sunkcost.opponents.profile_files import folder, survey

    (names, faults), hint = survey(), "No profiles yet. Start one with `sunkcost profile add`."
    lines = [*names, *(f"{name} (unreadable: {fault})" for name, fault in faults.items())]
    answer(json, {"profiles": names, "unreadable": faults, "folder": str(folder())}, *lines or [hint])


@profile.command("show")
@with_rules
def show_profile(rules: Rules, name: Name, json: Json = False) -> None:
    """Show the habits that an opponent's fleets give away under these rules."""
    from sunkcost.opponents.learning import Opponent
    from sunkcost.opponents.profiles import count_games

    opened = sunkcost.Profile.open(name)
    counts, habits = count_games(opened.path, rules), Opponent.known(rules, profile=name).habits
    fleets, unseen, searches, others = counts.values()
    rows = [(habit, f"{p:.0%}") for habit, p in habits.items() if p >= _WORTH_SHOWING]
    answer(
        json,
        {"name": opened.name, "file": str(opened.path), **counts, "habits": habits},
        f"{opened.name}, under {describe(rules)}. Fleets: {fleets:,}. Games with their shots: {searches:,}.",
        f"Fleets known only from your shots: {unseen:,}." if unseen else "",
        f"Games under other rules: {others:,}.\n" if others else "",
        table(("habit", "trust"), rows) if rows else "No habit has predicted a fleet yet.",
    )


@profile.command()
def undo(name: Name, json: Json = False) -> None:
    """Take back the game recorded last."""
    opened = sunkcost.Profile.open(name)
    left = opened.undo()
    answer(json, {"name": opened.name, "games": left}, f"Games recorded for {opened.name}: {left:,}")


@profile.command()
def delete(name: Name, json: Json = False) -> None:
    """Forget an opponent, with all their games, even if their file is damaged."""
    from sunkcost.opponents.profile_files import forget

    deleted = forget(name)
    answer(json, {"deleted": deleted}, f"Deleted {deleted}.")
