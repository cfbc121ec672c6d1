"""The line beside a grid that says which ships are down, without saying where."""

import re
from collections import Counter

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.game.rules import Rules
from sunkcost.notation.shots import ship_words
from sunkcost.notation.vocabulary import FILLERS
from sunkcost.notation.words import LONGEST_LINE, Words, has_cell, words_of

Sunk = tuple[str | int | None, ...]
"""For each ship that is down, its name, its length, or None if neither is known."""

_NUMBERS = {word: n for n, word in enumerate(("none", "one", "two", "three", "four", "five", "six", "seven"))}
_NUMBERS |= {"no": 0, "nothing": 0, "zero": 0}
_ASIDES = FILLERS | {"ships", "are", "were", "has", "have", "been", "so", "far"}
_FORMS = "write sunk: and their names or lengths, a number as in 1 sunk, or sunk: none"


def format_sunk(sunk: Sunk) -> str:
    return f"{len(sunk)} sunk" if None in sunk else f"sunk: {', '.join(map(str, sunk)) or 'none'}"


def is_sunk_line(line: str) -> bool:
    """Whether a line has the word, and no cell."""
    if len(line) > LONGEST_LINE or has_cell(line) or re.search(r"\b[0-9]{1,2}[^\W\d_]\b", line):
        return False
    return any(word.result == "sunk" and not word.is_letter for word in words_of(line))


def read_sunk(line: str, rules: Rules) -> Sunk:
    """After `sunk` a number is a length, and before it a number of ships."""
    either = InputError(f"{quoted(line.strip())} may hold lengths or numbers of ships: {_FORMS}")
    if re.search(r"[0-9] ?([/*×x]|of) ?[0-9]|(?:the|ships?)\W+[0-9]+\W+(?:is )?sunk", line.lower()):
        raise either
    words, sunk, counts, is_after = Words(line, rules), list[str | int](), list[int](), False
    while words:
        word, name = words[0], words.take_name()
        if not name and (word.key in _ASIDES or word.result == "sunk"):
            is_after |= word.result == "sunk"
            words.take()
        elif not name and word.key in (*_NUMBERS, "all"):
            counts.append(_NUMBERS.get(words.take().lower(), len(rules.fleet)))
        elif not name and word.is_number:
            is_length = is_after and word.text != "0" and words[1].key not in ("ship", "ships")
            (sunk if is_length else counts).append(min(int(words.take()), 99))
        else:
            sunk.append(_with_length_taken(name or words.take_short_name(), words))
    if counts:
        if len(counts) > 1 or (sunk and len(sunk) != counts[0]):
            raise either
        return tuple(sunk) or (None,) * counts[0]
    if len(sunk) == 1 and isinstance(sunk[0], int) and "ship" in line.lower():
        raise InputError(
            f"{quoted(line.strip())} may give a number of ships or a length:"
            f" write {sunk[0]} sunk, or sunk: {sunk[0]}"
        )
    if not sunk and not line.rstrip(': ,;\t"*').endswith(("-", "[]")):
        raise InputError(f"the line on sunk ships names none: {_FORMS}")
    return tuple(sunk)


def _with_length_taken(name: str | None, words: Words) -> str:
    """In `tug (2)` the number is no second ship."""
    if name is None:
        raise unknown("sunk ship", words[0].text, ship_words(words.rules))
    if words[0].text == str(words.rules.named[name].length) and words[0].gap.strip() in ("", "("):
        words.take()
    return name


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
