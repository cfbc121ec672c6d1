"""The line beside a grid that says which ships are down, without saying where."""

import re
from collections import Counter

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.game.rules import Rules
from sunkcost.notation.shots import ship_words
from sunkcost.notation.table import LONGEST_TITLE
from sunkcost.notation.vocabulary import FILLERS, RESULTS
from sunkcost.notation.words import Words, uncommented

Sunk = tuple[str | int | None, ...]
"""For each ship that is down, its name, its length, or None if neither is known."""

_SUNK = "|".join(word for word, result in RESULTS.items() if result == "sunk" and len(word) > 1)
_LIST = re.compile(
    rf"\W*(?P<counted>ships? )?(?:{_SUNK})\b(?P<plural> ships)?(?: so far)?(?P<ships>.*)", re.I
)
_TOLD = re.compile(rf"(?P<ships>.*?)\b(?:{_SUNK})(?: so far)?\W*", re.I)
_NUMBERS = {word: n for n, word in enumerate(("none", "one", "two", "three", "four", "five", "six", "seven"))}
_NUMBERS |= {"no": 0, "nothing": 0, "zero": 0}
_ASIDES = FILLERS | {"ships", "are", "were", "has", "have", "been"}
_FORMS = "write sunk: and their names or lengths, a number as in 1 sunk, or sunk: none"


def format_sunk(sunk: Sunk) -> str:
    return f"{len(sunk)} sunk" if None in sunk else f"sunk: {', '.join(map(str, sunk)) or 'none'}"


def mentions_sunk(line: str) -> re.Match[str] | None:
    """Whether a line starts or ends with the word, and has no cell."""
    if len(line) > LONGEST_TITLE or re.search(r"\b[^\W\d_]-?[0-9]|\b[0-9]+[^\W\d_]\b", uncommented(line)):
        return None
    return _LIST.fullmatch(uncommented(line)) or _TOLD.fullmatch(uncommented(line))


def read_sunk(line: str, rules: Rules) -> Sunk | None:
    """None if the line is something else, such as a shot or a title."""
    if not (match := mentions_sunk(line)):
        return None
    ships, listed = match["ships"], match.re is _LIST
    try:
        sunk = _read_ships(ships, rules, listed)
    except InputError:
        stems = {name[:3] for name in rules.named}
        is_meant = (
            re.match(r"\W*[:=,;\t]", ships) if listed else re.fullmatch(r"\W*[0-9]+ ?(ships? )?", ships)
        )
        if is_meant or any(word[:3] in stems for word in re.findall(r"\w+", ships.lower())):
            raise
        return None
    if listed and (match["counted"] or match["plural"]) and len(sunk) == 1 and isinstance(sunk[0], int):
        raise InputError(
            f"{quoted(line.strip())} may give a number of ships or a length:"
            f" write {sunk[0]} sunk, or sunk: {sunk[0]}"
        )
    return sunk


def _read_ships(text: str, rules: Rules, listed: bool) -> Sunk:
    """After `sunk:` a lone number is a length, and before `sunk` it is a number of ships."""
    said = [word for word in re.findall(r"\w+", text.lower()) if word not in _ASIDES]
    if len(said) == 1 and said[0] not in rules.named:
        count = (_NUMBERS | {"all": len(rules.fleet)}).get(said[0])
        if re.fullmatch("[0-9]{1,2}", said[0]) and (not listed or "ships" in text.lower() or said[0] == "0"):
            count = int(said[0])
        if count is not None:
            return (None,) * count
    if re.search(r"[0-9] ?([/*×x]|of) ?[0-9]|[0-9] [^\W\d]+ of|[0-9] ships", text.lower()):
        raise InputError(f"{quoted(text.strip(': '))} may hold lengths or numbers of ships: {_FORMS}")
    words, sunk = Words(text, rules), list[str | int]()
    while words:
        if name := words.take_name():
            sunk.append(name)
        elif words[0].key in _ASIDES:
            words.take()
        elif words[0].is_number and listed:
            gap, length = words[0].gap, int(words.take())
            if (
                gap.strip() not in ("", "(")
                or not sunk
                or {name: ship.length for name, ship in rules.named.items()}.get(str(sunk[-1])) != length
            ):
                sunk.append(length)  # Otherwise it is the length of the ship just named.
        elif name := words.take_short_name():
            sunk.append(name)
        else:
            raise unknown("sunk ship", words[0].text, ship_words(rules))
    if not sunk and text.strip(': ,;\t"*') not in ("-", "[]"):
        raise InputError(f"the line on sunk ships names none: {_FORMS}")
    return tuple(sunk)


def check_sunk(sunk: Sunk, rules: Rules) -> None:
    """Refuse ships that the fleet has not."""
    if len(sunk) > len(rules.fleet):
        raise InputError(f"{len(sunk)} ships cannot be sunk, as the fleet has {len(rules.fleet)}")
    if None in sunk and any(each is not None for each in sunk):
        raise InputError(f"the sunk ships are partly unknown: {_FORMS}")
    lengths = {ship.name: ship.length for ship in rules.fleet}
    for name in (each for each in sunk if isinstance(each, str)):
        if name not in lengths:
            raise unknown("sunk ship", name, ship_words(rules))
        if sunk.count(name) > 1:
            raise InputError(f"the {name} is sunk twice")
    wanted = Counter(lengths[each] if isinstance(each, str) else each for each in sunk if each is not None)
    for length in wanted - Counter(ship.length for ship in rules.fleet):
        there = sum(ship.length == length for ship in rules.fleet)
        raise InputError(
            f"the fleet has {there} ships of length {length}, so {wanted[length]} cannot be sunk:"
            f" for a number of ships, write {length} sunk"
        )
