"""The ships of a rule set, as people write them."""

import re
from collections.abc import Mapping

from sunkcost.errors import InputError, quoted
from sunkcost.game.ship import Ship
from sunkcost.notation.typography import plain

_LONGEST_NAME, _LONGEST_TEXT = 40, 10_000
_FORMS = ("length", "size", "shape", "picture")
_SIGN = r"[^\s,;:=()0-9]"
_ROW = r"\.*X[X.]*(?=\)? ?(?:[,;]|$)| [X.]+(?:[/,;]|$| [X.]))"
_PICTURE = rf"(?<!{_SIGN})(?:(?!/){_SIGN}+/{_SIGN}*|{_ROW})"
"""Signs with a `/` among them, or a row of `X` that ends a ship, and so is no name."""
_SHIP = re.compile(
    rf"(?:(?P<count>[0-9]{{1,2}}) (?!{_PICTURE})(?=[^\W\d]))?(?P<name>[^0-9,;]{{0,60}}?)"
    rf"(?:(?P<picture>{_PICTURE})|(?P<length>[0-9]{{1,9}}))\)?(?: ?[,;/+-] ?| |$)"
)
"""`2 cruisers 3, `: any count, any name, a length or a picture, and what parts it from the next."""
_EITHER = re.compile(r"[0-9]+ ?[x×х*] ?[0-9]+|(?<![0-9-])(?<!- )[0-9]+ ?- ?[0-9]+(?! ?-|[0-9])")
_CALLED_A_SHAPE = re.compile(r"[lv]3|[fjlnopstuvwxyz]([4-9]|[1-9][0-9])|(.*[ _-])?shaped?[ :=(]*[0-9]+\)?")


def parse_ships(value: object) -> tuple[Ship, ...]:
    """`5,4,3` or `carrier 5, hook XXX/X..`; a table of them by name; or a list of such things or of pairs."""
    if isinstance(value, Mapping):
        value = [value] if set(value) & set(_FORMS) else list(value.items())
    if isinstance(value, list | tuple):
        return tuple(ship for item in value for ship in _read_item(item))
    return tuple(_read_text(str(value), is_typed=True))


def _read_item(item: object) -> list[Ship]:
    if isinstance(item, str):
        return _read_text(item, is_typed=True)
    parts, count = [item.name, item.form] if isinstance(item, Ship) else item, "1"
    if isinstance(item, Mapping) and set(item) <= {"name", "count", *_FORMS}:
        parts, count = [item.get(key) for key in ("name", *_FORMS)], str(item.get("count", 1))
    if not re.fullmatch(r"[1-9][0-9]?", count):
        raise InputError(f"{quoted(count)} is not a count of ships")
    words = parts if isinstance(parts, list | tuple) else [parts]
    ships = _read_text(" ".join(str(word) for word in words if word is not None), is_typed=False)
    if len(ships) != 1:
        raise _not_a_ship(item)
    return ships * int(count)


def _read_text(text: str, is_typed: bool) -> list[Ship]:
    """One ship after another, with nothing left over."""
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"the fleet is longer than the limit of {_LONGEST_TEXT:,} characters")
    text = " ".join(plain(text).replace("…", "...").split()).strip("[] ,;")
    text, ships, at = re.sub(r"(?<=[X.]) ?/ ?(?=[X.])", "/", text), list[Ship](), 0
    if either := _EITHER.search(text.lower()):
        raise InputError(
            f"in {quoted(either[0])}, either number could be the length: list each ship, as in 3,3,2,"
            " or draw a block, as in XXX/XXX"
        )
    while at < len(text):
        match = _SHIP.match(text, at)
        if not match:
            raise _not_a_ship(re.split("[,;]", text[at:])[0] or text)
        typed, at = match[0].strip(" ,;"), match.end()
        if is_typed and _CALLED_A_SHAPE.fullmatch(typed.lower()):
            raise InputError(
                f"{quoted(typed)} could be a shape or a name: draw a shape, as in XXX/X.., or give a straight"
                " ship another name, as in tug 4"
            )
        name, count = _name(match["name"], typed), int(match["count"] or 1)
        if count != 1 and not (count and name and (name.endswith("s") or "," in text)):
            raise InputError(f"{quoted(typed)} may start with a count or a length: put commas between ships")
        # Named ships are distinct, so several of one kind go without their name.
        name = name if count == 1 else None
        ship = Ship.drawn(match["picture"], name) if match["picture"] else Ship(name, int(match["length"]))
        ships += [ship] * count
    return ships


def _name(text: str, typed: str) -> str | None:
    words = re.sub(r"[-_:=(]", " ", text.lower()).split()
    if text.endswith("-") or len(" ".join(words)) > _LONGEST_NAME or not all(map(str.isalpha, words)):
        raise _not_a_ship(typed)
    return " ".join(words) or None


def _not_a_ship(item: object) -> InputError:
    return InputError(
        f"{quoted(item)} is not a ship: write a length or a picture (XXX/X..), after any name in letters"
    )
