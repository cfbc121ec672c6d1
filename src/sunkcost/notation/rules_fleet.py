"""The ships of a rule set, as people write them."""

import re
from collections.abc import Mapping

from sunkcost.errors import InputError, quoted
from sunkcost.game.ship import Ship
from sunkcost.notation.typography import plain

_LONGEST_NAME, _LONGEST_TEXT = 40, 10_000
_FORMS = ("length", "size", "shape", "picture")
_PICTURE = r"(?<![^ :=(])(?:[^ :=()/0-9]+/[^ ()0-9]*|\.*X[X.]*)"
_SHIP = re.compile(rf"(?:([0-9]{{1,2}}) (?=[^\W\d]))?([^0-9]{{0,60}}?)(?<!-)([0-9]{{1,9}}|{_PICTURE})\)?")
"""`2 cruisers 3`: any count, any name, and a length or a picture."""
_BETWEEN = r" ?[,;] ?|(?<=[^\W\d] [0-9]) |(?<=[X.]) (?=[X.]+\b)"
_EITHER = re.compile(r"[0-9]+ ?[x×х*] ?[0-9]+|(?<![0-9-])(?<!- )[0-9]+ ?- ?[0-9]+(?! ?-|[0-9])", re.I)
_CALLED_A_SHAPE = re.compile(r"[lv]3|[fjlnopstuvwxyz]([4-9]|[1-9][0-9])|(.*[ _-])?shaped?[ :=(]*[0-9]+\)?")


def parse_ships(value: object) -> tuple[Ship, ...]:
    """`5,4,3` or `carrier 5, hook XXX/X..`; a table of them by name; or a list of such things or of pairs."""
    if isinstance(value, Mapping):
        value = [value] if set(value) & set(_FORMS) else list(value.items())
    items = value if isinstance(value, list | tuple) else [str(value)]
    return tuple(ship for item in items for ship in (_typed(item) if isinstance(item, str) else _item(item)))


def _typed(text: str) -> list[Ship]:
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"the fleet is longer than the limit of {_LONGEST_TEXT:,} characters")
    text = re.sub(" ?/ ?", "/", " ".join(plain(text).split()).strip("[] ,;"))
    if either := _EITHER.search(text):
        cure = "list each ship, as in 3,3,2, or draw a block, as in XXX/XXX"
        raise InputError(f"in {quoted(either[0])}, either number could be the length: {cure}")
    ships = []
    for part in re.split(_BETWEEN if re.search(r"[^\W\d]|\.", text) else " ?[,;/+-] ?| ", text):
        if _CALLED_A_SHAPE.fullmatch(part.lower()):
            cure = "draw a shape, as in XXX/X.., or give a straight ship another name, as in tug 4"
            raise InputError(f"{quoted(part)} could be a shape or a name: {cure}")
        count, ship = _ship(part)
        name = ship.name or ""
        is_counted = count == 1 or (count and len(name) > 3 and (name.endswith("s") or "," in text))
        if not is_counted or re.fullmatch("(two|three|four|five) .*s", name):
            raise InputError(
                f"{quoted(part)} may start with a count or a length: write as in 5, 2 cruisers 3"
            )
        # Named ships are distinct, so several of one kind go without their name.
        ships += [ship] if count == 1 else [ship._replace(name=None)] * count
    return ships


def _item(item: object) -> list[Ship]:
    """A length, a pair of a name and a form, or a table."""
    parts, count = [item.name, item.form] if isinstance(item, Ship) else item, "1"
    if isinstance(item, Mapping) and set(item) <= {"name", "count", *_FORMS}:
        parts, count = [item.get(key) for key in ("name", *_FORMS)], str(item.get("count", 1))
    if not re.fullmatch(r"[1-9][0-9]?", count):
        raise InputError(f"{quoted(count)} is not a count of ships")
    words = parts if isinstance(parts, list | tuple) else [parts]
    return [_ship("=".join(plain(str(word)) for word in words if word is not None))[1]] * int(count)


def _ship(text: str) -> tuple[int, Ship]:
    """With its count."""
    match = _SHIP.fullmatch(text)
    words = re.sub(r"[-_:=(]", " ", match[2].lower()).split() if match else []
    if not match or len(" ".join(words)) > _LONGEST_NAME or not all(map(str.isalpha, words)):
        cure = "write a length or a picture (XXX/X..) after any name in letters, and commas between ships"
        raise InputError(f"{quoted(text)} is not a ship: {cure}")
    name, form = " ".join(words) or None, match[3]
    return int(match[1] or 1), Ship(name, int(form)) if form.isdigit() else Ship.drawn(form, name)
