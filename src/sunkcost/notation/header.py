"""A grid's labels. Wherever they stand and whichever way they run, a sign belongs to the labels beside it."""

from collections.abc import Sequence
from itertools import takewhile
from unicodedata import east_asian_width

from sunkcost.errors import InputError, quoted
from sunkcost.game.labels import ALPHABETS, Labels
from sunkcost.game.rules import Rules
from sunkcost.notation.rows import find_signs
from sunkcost.notation.signs import Legend, meaning
from sunkcost.notation.words import LONGEST_LINE, has_cell, words_of


def read_header(line: str, signs: list[str], rules: Rules, legend: Legend, any_signs: bool) -> list[str]:
    """The labels of the columns, if it gives them. With `any_signs`, a row may be in letters or digits."""
    marks = [sign for sign in signs if sign and not sign.isalnum() and meaning(sign, legend)]
    if len(marks) > 1 or has_cell(line):
        return []
    words = [word.text for word in words_of(line[:LONGEST_LINE])]
    numbers = list(takewhile(str.isdecimal, words[::-1]))[::-1]
    is_numbered = numbers and (numbers == words or 1 < len(numbers) > len(words) - 3)
    labels = _numbers(numbers, rules) if is_numbered else _letters(words, line, rules)
    is_usual = "".join(labels).startswith(("1234", "ABCD")) or labels == _counted(1, rules)
    # Labels that could be signs must be set in from the margin, to leave room for those of the rows.
    could_be_signs = signs and (any_signs or all(meaning(label, legend) for label in labels[1:]))
    return [] if could_be_signs and line[0].isalnum() and not is_usual else labels


def _counted(first: int, rules: Rules) -> list[str]:
    return [str(first + n) for n in range(rules.size[1])]


def _numbers(words: list[str], rules: Rules) -> list[str]:
    words = [word.lstrip("0") or "0" for word in words] if len(words) > 1 else words
    for labels in (_counted(first, rules)[::way] for first in (1, 0) for way in (1, -1)):
        if "".join(labels) == "".join(words):
            return labels
    counts_up = "".join(words).startswith(("0123", "1234"))
    return words if counts_up or len(set(words)) == len(words) == rules.size[1] > 2 else []


def _letters(words: list[str], line: str, rules: Rules) -> list[str]:
    words = words[1:] if len(words) > 2 and len(words[0]) > 1 else words  # Without the corner's.
    letters = "".join(words).upper()
    if not letters.isalpha() or len(words) not in (1, len(letters)) or len(letters) < min(4, rules.size[0]):
        return []
    # One word may be a title, unless it is in capitals and stands where the letters of columns would.
    is_meant = len(words) > 1 or (words[0].isupper() and (rules.letters == "columns" or line[0] == " "))
    is_own = is_meant and len(set(letters)) == len(letters) == rules.size[0]
    return list(letters) if is_own or any(each.startswith(letters[:4]) for each in ALPHABETS) else []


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


def signs_under(header: str, labels: list[str], row: str, legend: Legend) -> list[str] | None:
    """A labelled row with spaces for some cells. None unless each sign stands right under a label."""
    # A tab or an emoji takes more than one column on the screen, so the places after it say nothing.
    if any(sign in ",;\t" or east_asian_width(sign) == "W" for sign in row):
        return None
    columns, end = dict[int, int](), len(header)
    for n, label in reversed(list(enumerate(labels))):
        end = header.upper().rfind(label, 0, end)
        columns |= dict.fromkeys(range(end, end + len(label)), n)
    name, *others = find_signs(row, legend)
    signs = {columns.get(sign.start()): sign[0] for sign in others}
    is_aligned = name.end() <= end and None not in signs and len(signs) == len(others)
    return [signs.get(n, "") for n in range(len(labels))] if is_aligned else None
