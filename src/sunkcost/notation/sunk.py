"""The line beside a grid that says which ships are down, without saying where."""

import re
from collections import Counter

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.game.rules import Rules
from sunkcost.notation.vocabulary import FILLERS
from sunkcost.notation.words import LONGEST_LINE, Words, has_cell, says_sunk, ship_words

Sunk = tuple[str | int | None, ...]
"""For each ship that is down, its name, its length, or None if neither is known."""

_NUMBERS = {"none": 0, "no": 0, "nothing": 0, "0": 0, "one": 1, "two": 2, "three": 3, "four": 4}
_ASIDES = FILLERS | {"ships", "are", "were", "has", "have", "been", "so", "far"}
_EITHER = r"(?i)[0-9] ?([/*×x]|of) ?[0-9]|(the|ships?)\W+[0-9]+\W+(is )?sunk"
_FORMS = "write sunk: and their names or lengths, a number as in 1 sunk, or sunk: none"


def format_sunk(sunk: Sunk) -> str:
    return f"{len(sunk)} sunk" if None in sunk else f"sunk: {', '.join(map(str, sunk)) or 'none'}"


def is_sunk_line(line: str) -> bool:
    """Whether a line has the word, and no cell."""
    is_shot = has_cell(line) or re.search(r"\b[0-9]{1,2}[^\W\d_]\b", line)
    return len(line) <= LONGEST_LINE and not is_shot and says_sunk(line)


def read_sunk(line: str, rules: Rules) -> Sunk:
    """After `sunk` a number is a length, and before it a number of ships."""
    either = InputError(f"{quoted(line)} may give a number of ships or a length: {_FORMS}")
    if re.search(_EITHER, line):
        raise either
    words, sunk, counts, is_after = Words(line, rules), list[str | int](), list[int](), False
    while words:
        word = words[0]
        if name := words.take_name():
            sunk.append(name)
            if words[0].text == str(rules.named[name].length) and words[0].gap.strip() in ("", "("):
                words.take()  # In `tug (2)` the number is no second ship.
        elif word.key in _NUMBERS:
            counts.append(_NUMBERS[words.take().lower()])
        elif word.is_number:
            is_length = is_after and words[1].key not in ("ship", "ships")
            (sunk if is_length else counts).append(min(int(words.take()), 99))
        elif word.key in _ASIDES or word.result == "sunk":
            is_after |= says_sunk(words.take())
        else:
            raise unknown("sunk ship", word.text, ship_words(rules))
    is_lone = len(sunk) == 1 and isinstance(sunk[0], int) and "ship" in line.lower()
    if len(counts) > 1 or (sunk and counts not in ([], [len(sunk)])) or (is_lone and not counts):
        raise either
    if not (sunk or counts):
        raise InputError(f"the line on sunk ships names none: {_FORMS}")
    return tuple(sunk) or (None,) * counts[0]


def check_sunk(sunk: Sunk, rules: Rules) -> None:
    """Refuse ships that the fleet has not."""
    if len(sunk) > len(rules.fleet):
        raise InputError(f"{len(sunk)} ships cannot be sunk, as the fleet has {len(rules.fleet)}")
    if None in sunk and set(sunk) != {None}:
        raise InputError(f"the sunk ships are partly unknown: {_FORMS}")
    for name in (each for each in sunk if isinstance(each, str)):
        if name not in rules.named:
            raise unknown("sunk ship", name, ship_words(rules))
        if sunk.count(name) > 1:
            raise InputError(f"the {name} is sunk twice")
    wanted = Counter(rules.named[each].length if isinstance(each, str) else each for each in sunk if each)
    for length in wanted - Counter(ship.length for ship in rules.fleet):
        cure = f"for a number of ships, write {length} sunk"
        raise InputError(
            f"the fleet has too few ships of length {length}, so {wanted[length]} cannot be sunk: {cure}"
        )
