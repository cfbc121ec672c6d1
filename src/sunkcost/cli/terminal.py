"""Whole games at the prompt: one that is advised, and one against the engine. Each is saved at every move."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import oslex

from sunkcost.cli import board, figures
from sunkcost.cli.figures import Asking
from sunkcost.cli.output import progress_bar, show
from sunkcost.errors import ImpossiblePosition, InputError, within
from sunkcost.game import ISLAND, Position, Rules, Shot
from sunkcost.inference.possible import check_possible, has_layout
from sunkcost.notation.cells import with_labels_of
from sunkcost.notation.shots import parse_cells, parse_shot
from sunkcost.session.advised import Advised
from sunkcost.session.play import ENGINE, PERSON, Session
from sunkcost.session.race import own_fleet
from sunkcost.session.saved import SaveFile, new_path
from sunkcost.session.tally import announcements

_ADVISE_HELP = """m, h or s   the proposed shot was a miss, a hit, or sank a ship
{cell} h        you shot somewhere else
fix {cell} h    that earlier shot had another result; or name a second cell, to move it there
why         what the proposed shot and its rivals cost
shots N     the size of your volleys from now on
u           undo
q           save and quit
"""
_ONE_BOARD = "fleet F     add your own board, for the chance of winning: F is your ships, or the word hidden"
_TWO_BOARDS = """they {cell}     their shots; on their turn, the cells alone will do
skip        fire now, though some of their shots are missing"""
_PLAY_HELP = """{cell}       fire at a cell; in Salvo, give the whole volley on one line
hint     the odds on the engine's board, the best shot, and your chance of winning
peek     where the engine thinks your ships are
resign   give up, and see its fleet
quit     save and leave
On the boards, o is a miss, x a hit, # a sunk ship and S a ship."""
_HASH = "import hashlib, sys; print(hashlib.sha256(sys.argv[1].encode()).hexdigest())"
"""Python is the one program that every player has."""


def advise_game(asking: Asking) -> None:
    """Propose a shot, take its result, and go on until the game is over or the person stops."""
    check_possible(asking.game.position, asking.belief)
    history, drawn = [Advised.start(asking.game, asking.shots)], None
    # A file keeps its format, so a game that gains its second board moves to a new one.
    files = defaultdict[type, SaveFile](lambda: SaveFile("advise", new_path("advise")))
    figures.note_if_new(asking.profile, asking.game.rules)
    show(_help(history[0]), *asking.caveat(), "")
    with _until_stopped():
        while not history[-1].game.over:
            now = history[-1]
            if now.race and now.is_their_turn:
                if drawn != now:
                    show(board.own_waters(now.race), *asking.standing(now.race)[1])
                drawn, prompt = now, _shots_of("Their", now.race.guns, "?")
            else:
                history[-1] = now if now.volley else _propose(now, asking)
                prompt = f"{now.game.rules.label(history[-1].volley[0])}? "
            _ask(prompt, lambda line: _enter(line, history, asking))
            files[type(history[-1].game)].write(history[-1].game.text())
    game, race = history[-1].game, history[-1].race
    file = files[type(game)]
    file.write(game.text())
    if not game.over:
        flags = asking.flags("agent", "shots", "profile", "prior", "against", "exact")
        _offer("Saved. Resume with", "advise", "--interactive", "--file", file.path, *flags)
        return
    if race:
        show(*asking.standing(race)[1])
    state = "sunk, in" if game.position.finished else "still afloat, after"
    show(f"{'Their' if race else 'The'} fleet is {state} {len(game.position.shots)} shots.")
    _offer("Review it with", "review", file.path, *asking.flags("agent", "prior", "profile", "against"))
    _offer("Record it with", "profile", "add", asking.profile or "NAME", "--game", file.path)


def _help(now: Advised) -> str:
    return (_ADVISE_HELP + (_TWO_BOARDS if now.race else _ONE_BOARD)).format(cell=now.game.rules.label(0))


def _propose(now: Advised, asking: Asking) -> Advised:
    race, (guns, answered) = now.race, now.due()
    advice = asking.advice(now.game, guns)
    odds = board.advised(advice)
    show(board.side_by_side(board.titled("Their waters", odds), board.own_waters(race)) if race else odds)
    show(*figures.afloat(advice))
    if race:
        show(*asking.standing(replace(race, first=None) if now.skipping else race, advice.shots_left)[1])
    left = "" if race else f"About {advice.shots_left:.0f} to go. "
    shot = f"{left}Shot {len(now.position.shots) + 1}: fire at {figures.shots(advice)}"
    show(*filter(None, (advice.posterior.habit, advice.outlook.reason, shot)))
    return replace(now, volley=tuple(advice.cells), answered=answered)


def _enter(line: str, history: list[Advised], asking: Asking) -> None:
    """Do as the line says. Whatever can be undone adds to the `history`."""
    rules = with_labels_of(line, history[-1].game.rules)
    history[:] = (replace(each, game=each.game.labelled(rules)) for each in history)
    now, rest = history[-1], line.partition(" ")[2]
    match line.lower().split():
        case [] | ["?" | "help"]:
            show(_help(now))
        case ["u" | "undo"]:
            history[:] = history[:-1] or [now.before()]
            show(f"Took back {_told(now.shots_since(history[-1]), rules) or 'the fleet'}.")
        case ["shots", count] if re.fullmatch("[0-9]{1,9}", count):
            within("shots", int(count), 1, rules.cells)
            history[-1] = replace(now, volley=(), guns=int(count), answered=0)
        case ["why", *_]:
            advice = asking.advice(now.game, len(now.volley) or now.due()[0])
            show(figures.candidates(advice), advice.outlook.reason or "No other cell is likelier to hit.")
        case ["fleet", *_]:
            fleet = own_fleet(rest, rules, asking.profile)
            history.append(now.with_fleet(fleet))
            show(f"Your fleet: {fleet.text(labelled=True)}", _TWO_BOARDS.format(cell=rules.label(0)))
        case ["skip"] if now.is_their_turn:
            history[-1] = replace(now, skipping=True)
        case ["fix", *_]:
            _fix(rest, history, asking)
        case [word, *_] if word == "they" or now.is_their_turn:
            history.append(now.after_theirs(rest if word == "they" else line))
            show(f"They fire: {_told(history[-1].shots_since(now), rules)}")
        case _:
            # A first word with a digit is a cell, but `s2` alone is a sinking.
            names_cell = re.match(r"\S*[0-9]", line) and not re.fullmatch(r"[sS][0-9]+", line)
            shot = _read_shot(line if names_cell else f"{rules.label(now.volley[0])} {line}", now.position)
            then, history[-1] = now.after(shot), replace(now, refused=shot)
            _check(then, asking)
            history[-1:] = replace(now, refused=None), then


def _fix(words: str, history: list[Advised], asking: Asking) -> None:
    """Change an entry's result or its cell. If the last was refused, it is taken as soon as it can be."""
    now, rules, parts = history[-1], history[-1].game.rules, words.split()
    told = now.position.after(now.refused) if now.refused else now.position
    if len(parts) < 2:
        raise InputError(f"name a shot and its true result or cell, as in: fix {rules.label(0)} h")
    cells, wrong = [shot.cell for shot in told.shots], rules.parse_label(parts[0])
    if wrong not in cells:
        raise InputError(f"you have not entered a shot at {rules.label(wrong)}")
    entry = cells.index(wrong)
    try:
        shot = told.shots[entry]._replace(cell=rules.parse_label(" ".join(parts[1:])))
    except InputError:
        shot = _read_shot(words, told.prefix(entry))
    is_earlier = entry < len(now.position.shots)
    then = now.fixed(entry, shot) if is_earlier else now.after(shot)
    if is_earlier and now.refused and has_layout(told.changed(entry, shot)):
        then = replace(now, game=then.game).after(now.refused)
    _check(then, asking)
    history.append(then)
    show(f"Taken: {_told(then.shots_since(now), rules) or 'no change'}.")


def _check(then: Advised, asking: Asking) -> None:
    try:
        check_possible(then.position, asking.belief)
    except ImpossiblePosition as error:
        if not error.suspects:
            raise
        (entry, change, _), rules = error.suspects[0], then.game.rules
        was, shot = then.position.shots[entry], parse_shot(change, rules.unlabelled)
        moved = f"{rules.label(was.cell)} {rules.label(shot.cell)}"
        words = _told([shot], rules) if shot.cell == was.cell else moved
        raise InputError(f"{error}. For the first, type: fix {words}") from None


def _read_shot(line: str, before: Position) -> Shot:
    """A cell and its result; then any detail that the rules give."""
    rules = before.rules
    shot = parse_shot(line, rules)
    if shot != Shot(shot.cell, shot.result):
        return shot
    options = announcements(before, shot.cell, shot.result)
    if len(options) == 1:
        return options[0]
    details = ", ".join(_told([option], rules).split(maxsplit=2)[2] for option in options)
    detail = _read_line(f"Which ship ({details}; Enter if not told)? ")
    return parse_shot(f"{_told([shot], rules)} {detail}", rules)


def play_game(session: Session, file: SaveFile, review: bool) -> None:
    """Play until the game ends or the person stops."""
    figures.note_if_new(session.profile, session.rules)
    show(f"You play {session.level}. The hash of its fleet:", session.commitment, "")
    _obey("help", session)
    drawn = None
    with _until_stopped():
        while not session.over:
            file.write(session.text())
            if session.game.mover == ENGINE:
                show(f"The engine fires: {_told(session.reply().shots, session.rules)}")
                continue
            if drawn != session.game.moves:
                drawn = session.game.moves
                _show_boards(session)
            _ask(_shots_of("Your", session.game.guns, ":"), lambda line: _obey(line, session))
    file.write(session.text())
    if not session.over:
        _offer("Saved. Resume with", "play", "--resume", file.path)
        return
    _show_boards(session)
    shots = len(session.game.position(session.winner or PERSON).shots)
    verdict = f"{'You win' if session.winner == PERSON else 'The engine wins'}, in {shots} shots."
    if session.winner is None:
        verdict = f"A draw: neither fleet was sunk in {shots} shots."
    show("", "You resigned." if session.resigned else verdict)
    show("Its salt and fleet give the hash shown at the start:")
    print(oslex.join([sys.executable, "-c", _HASH, session.secret]))
    if review and session.game.position(PERSON).shots:
        try:
            with _until_stopped():
                with progress_bar("Reviewing (Ctrl-C skips it)") as progress:
                    found = session.race.review(progress=progress)
                show("", *figures.summary(found, session.race))
        except InputError as error:  # The game stands all the same.
            show(f"No review: {error}")
    _offer("Review it with", "review", file.path)


def _obey(line: str, session: Session) -> None:
    rules = with_labels_of(line, session.rules)
    if rules.labels != session.rules.labels:
        session.game = session.game.labelled(rules)
    match line.lower():
        case "" | "?" | "help":
            show(_PLAY_HELP.format(cell=rules.label(0)), *[f"{ISLAND} is an island."] * bool(rules.blocked))
        case "hint":
            asking = Asking(session.race)
            advice = asking.advice(session.race, session.game.guns)
            cells = " ".join(map(rules.label, advice.cells))
            show(board.advised(advice), f"Chance of a ship in percent. Try {cells}.")
            show(*filter(None, [advice.outlook.reason]), *asking.standing(session.race, advice.shots_left)[1])
        case "peek":
            heat = board.heatmap(session.game.position(ENGINE), session.thoughts())
            show(heat, "Its favourite cell has 100.")
        case "resign":
            session.resign()
        case _:
            show(f"You fire: {_told(session.fire(parse_cells(line, rules)).shots, rules)}")


def _show_boards(session: Session) -> None:
    revealed = session.game.fleets[ENGINE] if session.over else None
    theirs = board.waters("Enemy waters", session.game.position(PERSON), revealed)
    show("", board.side_by_side(theirs, board.own_waters(session.race)))


def _told(shots: Iterable[Shot], rules: Rules) -> str:
    return ", ".join(shot.text(rules, labelled=True) for shot in shots)


def _shots_of(whose: str, guns: int, mark: str) -> str:
    return f"{whose} {guns} shots{mark} " if guns > 1 else f"{whose} shot{mark} "


def _ask(prompt: str, obey: Callable[[str], None]) -> None:
    try:
        obey(_read_line(prompt))
    except InputError as error:
        show(f"Not taken: {error}")


def _read_line(prompt: str) -> str:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` line editing and history)
    try:
        line = input(prompt).strip()
    except UnicodeDecodeError:
        return "?"
    if line.lower() in ("q", "quit", "exit"):
        raise EOFError
    return line


@contextmanager
def _until_stopped() -> Iterator[None]:
    """End the block quietly on `quit`, Ctrl-C or the end of input."""
    try:
        yield
    except (KeyboardInterrupt, EOFError):
        show("")


def _offer(label: str, *words: object) -> None:
    """Print a command that can be pasted, and so is never wrapped."""
    print(f"{label}: {oslex.join(['sunkcost', *map(str, words)])}")
