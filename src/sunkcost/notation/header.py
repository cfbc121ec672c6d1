"""A grid's labels. Wherever they stand and whichever way they run, a sign belongs to the labels beside it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple
from unicodedata import east_asian_width

from sunkcost.errors import InputError, quoted
from sunkcost.game.labels import ALPHABETS, Labels
from sunkcost.game.rules import Rules
from sunkcost.notation.lines import Line
from sunkcost.notation.rows import find_signs
from sunkcost.notation.signs import Legend, meaning
from sunkcost.notation.words import LONGEST_LINE, words_of


class Header(NamedTuple):
    line: Line
    labels: list[str]


def read_header(line: Line, rules: Rules, legend: Legend, any_signs: bool) -> list[str] | None:
    """The labels of the columns, if it gives them. With `any_signs`, a row may be in letters or digits."""
    words = [word.text for word in words_of(line.text[:LONGEST_LINE])]
    if (
        not words
        or sum(bool(meaning(sign, legend)) for sign in line.signs if sign and not sign.isalnum()) > 1
    ):
        return None
    numbers = list(takewhile(str.isdecimal, words[::-1]))[::-1]
    if numbers:
        corner = words[: -len(numbers)]
        labels = _numbers(numbers, rules) if len(corner) < 3 and (line.signs or corner) else None
    else:
        labels = _letters(words, line, rules)
    if not labels or labels in (_counted(1, rules), list(rules.labels.letters[: rules.size[0]])):
        return labels
    # Labels that could be signs must be set in from the margin, to leave room for those of the rows.
    could_be_signs = any_signs or all(meaning(label, legend) for label in labels[1:])
    return None if could_be_signs and line.text[0].isalnum() and line.signs else labels


def _counted(first: int, rules: Rules) -> list[str]:
    return [str(first + n) for n in range(rules.size[1])]


def _numbers(words: list[str], rules: Rules) -> list[str] | None:
    words = [word.lstrip("0") or "0" for word in words] if len(words) > 1 else words
    for first in (1, 0, rules.labels.first):
        for labels in (_counted(first, rules), _counted(first, rules)[::-1]):
            if "".join(labels) == "".join(words):
                return labels
    is_meant = (
        "".join(words).startswith(("0123", "1234")) or len(set(words)) == len(words) == rules.size[1] > 2
    )
    return words if is_meant else None


def _letters(words: list[str], line: Line, rules: Rules) -> list[str] | None:
    if len(words) > 2 and len(words[0]) > 1:
        words = words[1:]  # The corner's.
    letters = "".join(words).upper()
    if not letters.isalpha() or len(words) not in (1, len(letters)):
        return None
    if any(alphabet.startswith(letters[:4]) for alphabet in ALPHABETS) and len(letters) >= min(
        4, rules.size[0]
    ):
        return list(letters)
    # One word may be a title, unless it is in capitals and stands where the letters of columns would.
    is_meant = len(words) > 1 or (words[0].isupper() and (rules.letters == "columns" or line.text[0] == " "))
    return list(letters) if is_meant and len(set(letters)) == len(letters) == rules.size[0] else None


def read_axis(typed: Sequence[str], are_letters: bool, labels: Labels) -> tuple[Sequence[int], Labels]:
    """The place on the board of each row or column, and the labels with theirs."""
    typed, shown = [label.upper() for label in typed], quoted(" ".join(typed))
    if len(set(typed)) < len(typed):
        raise InputError(f"two rows or columns of the grid have the same label: {shown}")
    if are_letters:
        if not all(len(label) == 1 and label.isalpha() for label in typed):
            raise InputError(f"the grid's labels {shown} should be letters")
        known = (each for each in (labels.letters, *ALPHABETS) if set(each[: len(typed)]) == set(typed))
        letters = next(known, "".join(typed))
        return list(map(letters.index, typed)), Labels.of(letters, labels.first)
    numbers = [int(label) for label in typed if label.isdecimal() and len(label) < 3] or [0]
    first, counted = min(numbers), list(range(min(numbers), min(numbers) + len(typed)))
    # In `1 2 3 0` the last is hardly the first column.
    if numbers not in (counted, counted[::-1]) and (first != 1 or sorted(numbers) != counted):
        raise InputError(f"the grid's labels {shown} should be numbers that count up or down")
    return [number - first for number in numbers], labels._replace(first=first)


def signs_under(header: Header, row: Line, legend: Legend) -> list[str] | None:
    """A labelled row with spaces for some cells. None unless each sign stands right under a label."""
    if len(row.signs) > len(header.labels) or "" in row.signs or "\t" in row.text:
        return None
    columns, end = dict[int, int](), len(header.line.text)
    for n, label in reversed(list(enumerate(header.labels))):
        end = header.line.text.upper().rfind(label, 0, end)
        columns |= dict.fromkeys(range(end, end + len(label)), n)
    name, *others = find_signs(row.text, legend)
    signs = {columns.get(sign.start()): sign[0] for sign in others}
    # An emoji takes two columns on the screen, so its place in the line says nothing.
    is_wide = any(east_asian_width(sign) == "W" for sign in row.text)
    if name.end() > end or None in signs or len(signs) < len(others) or is_wide:
        return None
    return [signs.get(n, "") for n in range(len(header.labels))]
