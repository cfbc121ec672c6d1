"""`advise --interactive`: propose a shot, take its result, and go on to the end of the game."""

import re
from dataclasses import replace

from rich.text import Text

from sunkcost.cli import board
from sunkcost.cli.advised import Advised
from sunkcost.cli.asking import Asking, candidates
from sunkcost.cli.output import show
from sunkcost.cli.prompt import SaveFile, new_save_path, read_line, rule_flags, show_command, until_stopped
from sunkcost.cli.two_boards import own_fleet, side_by_side, standing, waters
from sunkcost.errors import InputError, within
from sunkcost.game import Position, Shot
from sunkcost.inference.possible import check_possible
from sunkcost.notation.shots import parse_shot
from sunkcost.session.race import Race
from sunkcost.session.tally import announcements

_HELP = """m, h or s   the proposed shot was a miss, a hit, or sank a ship
B3 h        you shot somewhere else
why         what the proposed shot and its rivals cost
shots N     the size of your volleys from now on
{}
u           undo
q           save and quit"""
_ONE_BOARD = "fleet F     add your own board, for the chance of winning: F is your ships, or the word hidden"
_TWO_BOARDS = """they E5     their shots; on their turn, the cells alone will do
skip        fire now, though some of their shots are missing"""


def interact(game: Position | Race, asking: Asking) -> None:
    """Advise until the game is over or the person stops."""
    history, files = [Advised(game, guns=asking.shots)], dict[bool, SaveFile]()
    check_possible(history[0].position)

    def save() -> SaveFile:
        two = bool(history[-1].race)
        file = files.setdefault(two, SaveFile("advise", new_save_path("advise", ".json" if two else ".txt")))
        file.write(history[-1].text())
        return file

    asking.check(history[0].position.rules)
    show(_help(history[0]), "")
    with until_stopped():
        drawn = None
        while not (now := history[-1]).over:
            if now.race and now.is_their_turn:
                if drawn is not now:
                    show(
                        waters("Your fleet", now.race.incoming, now.race.fleet), *_standing(now.race, asking)
                    )
                drawn, prompt = now, f"Their {now.race.guns} shots? " if now.race.guns > 1 else "Their shot? "
            else:
                history[-1] = now if now.volley else _propose(now, asking)
                prompt = f"{history[-1].volley[0]}? "
            try:
                _obey(read_line(prompt), history, asking)
            except InputError as error:
                show(f"Not taken: {error}")
            save()
    _show_end(history[-1], save(), asking)


def _help(now: Advised) -> str:
    return _HELP.format(_TWO_BOARDS if now.race else _ONE_BOARD)


def _standing(race: Race, asking: Asking, mine: float | None = None) -> list[str]:
    race = asking.against_them(race)
    return standing(race, race.prospects(**asking.beliefs), mine)


def _propose(now: Advised, asking: Asking) -> Advised:
    position, race, (guns, answered) = now.position, now.race, now.due()
    advice = asking.advice(position, guns)
    if race:
        heat = Text.assemble(("Their waters\n", "bold"), board.advised(advice))
        show(side_by_side(heat, waters("Your fleet", race.incoming, race.fleet)))
    else:
        show(board.advised(advice))
    if advice.posterior.afloat:
        show(board.afloat(position, advice.posterior.afloat))
    if race:
        show(*_standing(replace(race, first=None) if now.skipping else race, asking, advice.shots_left))
    if advice.outlook.reason:
        show(advice.outlook.reason)
    left = "" if race else f"About {advice.shots_left:.0f} to go. "
    show(f"{left}Shot {len(position.shots) + 1}: fire at {board.shots(advice)}")
    return replace(now, volley=tuple(advice.shots), answered=answered)


def _obey(line: str, history: list[Advised], asking: Asking) -> None:
    now, (word, _, rest) = history[-1], line.partition(" ")
    word = word.lower()
    if line.lower() in ("", "?", "help"):
        show(_help(now))
    elif line.lower() in ("u", "undo"):
        _undo(history)
    elif match := re.fullmatch(r"shots\s+([0-9]{1,9})", line.lower()):
        within("shots", int(match[1]), 1, now.position.rules.cells)
        history[-1] = replace(now, volley=(), guns=int(match[1]), answered=0)
    elif word == "why":
        advice = asking.advice(now.position, len(now.volley) or now.due()[0])
        show(candidates(advice), advice.outlook.reason or "No other cell is likelier to hit.")
    elif word == "fleet":
        fleet = own_fleet(rest, now.position.rules, asking.profile, None)
        history.append(now.with_fleet(fleet))
        show(f"Your fleet: {fleet}", _TWO_BOARDS)
    elif word == "skip" and now.is_their_turn:
        history[-1] = replace(now, skipping=True)
    elif word == "they" or now.is_their_turn:
        history.append(now.after_theirs(rest if word == "they" else line))
        show(f"They fire: {_news(history[-1], now)}")
    else:
        history.append(now.after(_read_shot(line, now)))


def _undo(history: list[Advised]) -> None:
    if len(history) == 1:
        history.insert(0, history[0].before())
    undone = history.pop()
    show(f"Took back {_news(undone, history[-1]) or 'the fleet'}.")


def _news(later: Advised, earlier: Advised) -> str:
    """The shots of either side that one has and the other lacks."""
    shots = later.position.shots[len(earlier.position.shots) :]
    if later.race and earlier.race:
        shots += later.race.incoming.shots[len(earlier.race.incoming.shots) :]
    return ", ".join(shot.text(later.position.rules) for shot in shots)


def _read_shot(line: str, state: Advised) -> Shot:
    """A result for the proposed cell, or a cell and its result; then any detail that the rules give."""
    rules = state.position.rules
    # A first word with a digit is a cell, but `s2` alone is a sinking.
    names_cell = re.match(r"\S*[0-9]", line) and not re.fullmatch(r"[sS][0-9]+", line)
    shot = parse_shot(line if names_cell else f"{state.volley[0]} {line}", rules)
    if shot != Shot(shot.cell, shot.result):
        return shot
    options = announcements(state.position, shot.cell, shot.result)
    if len(options) == 1:
        return options[0]
    details = ", ".join(option.text(rules).split(maxsplit=2)[2] for option in options)
    detail = read_line(f"Which ship ({details}; Enter if not told)? ")
    return parse_shot(f"{shot.text(rules)} {detail}", rules)


def _show_end(now: Advised, file: SaveFile, asking: Asking) -> None:
    position, race = now.position, now.race
    rules = [] if race else rule_flags(position.rules)
    if not now.over:
        show_command(
            "Saved. Resume with", "advise", "--interactive", "--file", file.path, *rules, *asking.flags()
        )
        return
    if race:
        show(*_standing(race, asking))
    state = "sunk, in" if position.finished else "still afloat, after" if race else "still afloat, after all"
    show(f"{'Their' if race else 'The'} fleet is {state} {len(position.shots)} shots.")
    show_command(
        "Review it with", "review", file.path, *rules, *asking.flags("prior", "profile", "seed", "against")
    )
    show_command("Record it with", "profile", "add", asking.profile or "NAME", "--game", file.path, *rules)
