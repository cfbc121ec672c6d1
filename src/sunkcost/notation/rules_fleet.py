"""The ships of a rule set, as people write them."""

import re
from collections.abc import Mapping
from unicodedata import normalize

from sunkcost.errors import InputError, quoted
from sunkcost.game.ship import Ship
from sunkcost.notation.typography import plain

_LONGEST_NAME, _LONGEST_TEXT = 40, 10_000
_FORMS = ("length", "size", "shape", "picture")
_SIGN = r"[^\s,;:=()0-9]"
_ROW = r"\.*X[X.]*(?=\)? ?(?:[,;]|$)| [X.]+(?:[/,;]|$| [X.]))"
_PICTURE = re.compile(rf"(?<!{_SIGN})(?:(?!/){_SIGN}+/{_SIGN}*|{_ROW})\)?")
"""Signs with a `/` among them, or a row of `X` that ends a ship, and so is no name."""
_CALLED_A_SHAPE = re.compile(r"[lv]3|[fjlnopstuvwxyz]([4-9]|[1-9][0-9])|(.*[ _-])?shaped?[ :=(]*[0-9]+\)?")


def parse_ships(value: object) -> tuple[Ship, ...]:
    """`5,4,3` or `carrier 5, hook XXX/X..`; a table of them by name; or a list of such things or of pairs."""
    if isinstance(value, Mapping):
        value = [value] if set(value) & set(_FORMS) else list(value.items())
    if not isinstance(value, list | tuple):
        value = _split(str(value))
    return tuple(ship for item in value for ship in _parse_ship(item))


def _split(text: str) -> list[str]:
    """Each ship ends with its length or picture, so a gap after one of those ends a ship."""
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"the fleet is longer than the limit of {_LONGEST_TEXT:,} characters")
    text = " ".join(plain(text).replace("…", "...").split()).strip("[] ,;")
    text = _PICTURE.sub(lambda picture: f"{picture[0]}\n", re.sub(r"(?<=[X.]) ?/ ?(?=[X.])", "/", text))
    gap = r"(?<=[0-9)])(?: ?[,;/+-] ?| (?![x×*] ?[0-9]))|\n ?[,;]? ?"
    return re.split(gap, text.removesuffix("\n").replace(")\n", ")"))


def _parse_ship(item: object) -> list[Ship]:
    """One ship, or `count` of them."""
    if isinstance(item, Ship):
        item = item.name, item.form
    parts, count = item if isinstance(item, list | tuple) else [item], "1"
    if isinstance(item, Mapping) and set(item) <= {"name", "count", *_FORMS}:
        parts, count = [item.get(key) for key in ("name", *_FORMS)], str(item.get("count", 1))
    text = normalize("NFC", " ".join(str(part) for part in parts if part is not None)[:1000]).strip()
    if re.search(r"[0-9] ?[x×х*] ?[0-9]", text.lower()):
        raise InputError(
            f"in {quoted(item)}, either number could be the length: list each ship, as in 3,3,2,"
            " or draw a block, as in XXX/XXX"
        )
    if isinstance(item, str) and _CALLED_A_SHAPE.fullmatch(text.lower()):
        raise InputError(
            f"{quoted(item)} could be a shape or a name: draw a shape, as in XXX/X.., or give a straight"
            " ship another name, as in tug 4"
        )
    if not re.fullmatch(r"[1-9][0-9]?", count):
        raise InputError(f"{quoted(count)} is not a count of ships")
    if (picture := _PICTURE.search(text)) and picture.end() == len(text):
        return [Ship.drawn(picture[0].rstrip(")"), _name(text[: picture.start()], item))] * int(count)
    match = re.fullmatch(r"(\D*)([0-9]{1,9})\)?", text)
    if not match:
        raise _not_a_ship(item)
    return [Ship(_name(match[1], item), int(match[2]))] * int(count)


def _name(text: str, item: object) -> str | None:
    words = re.sub(r"[-_:=(]", " ", normalize("NFC", text.lower())).split()
    if text.endswith("-") or len(" ".join(words)) > _LONGEST_NAME or not all(map(str.isalpha, words)):
        raise _not_a_ship(item)
    return " ".join(words) or None


def _not_a_ship(item: object) -> InputError:
    return InputError(
        f"{quoted(item)} is not a ship: write a length or a picture (XXX/X..), after any name in letters"
    )
