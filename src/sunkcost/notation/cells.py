"""Reading one cell, and the labels that cells are written in."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from sunkcost.errors import InputError, quoted
from sunkcost.game.labels import ALPHABETS, CYRILLIC, STANDARD, Labels
from sunkcost.notation.typography import plain

if TYPE_CHECKING:
    from sunkcost.game.rules import Rules

_CELL = re.compile(r"([^\W\d_])[- ]?([0-9]{1,9})|([0-9]{1,9})[- ]?([^\W\d_])")
_LETTER_OF_CELL = re.compile(r"\b[^\W\d_](?=[-,;\t ]?[0-9])|(?<=[0-9])[^\W\d_]\b")
_LABELS = re.compile(r"([^\W\d_]-[^\W\d_]|[^\W\d_]*)(?:([0-9]{1,2})-([0-9]{1,2}))?")


def parse_cell(text: str, rules: "Rules", labels: Labels) -> int:
    """`E5`, `e-5` or `5E`. Where letters are columns, the Latin and Cyrillic alphabets are both read."""
    text = text.strip()
    match = _CELL.fullmatch(text)
    if not match:
        example = labels.name(min(1, rules.size[0] - 1), 2)
        raise InputError(f"{quoted(text)} is not a cell: write a letter and a number, such as {example}")
    letter, number = (match[1] or match[4]).upper(), int(match[2] or match[3]) - labels.first
    if labels.letters in ALPHABETS and letter not in labels.letters:
        if rules.letters == "columns":
            labels = labels._replace(letters=ALPHABETS[not letter.isascii()])
        elif letter in CYRILLIC:
            fault = "Cyrillic cells are read only under Russian rules, since some look like other Latin ones"
            raise InputError(f"{fault}: type {text} in Latin", tip=", or use --rules russian")
    row, (letters, numbers) = labels.letters.find(letter), rules.size
    if not (0 <= row < letters and 0 <= number < numbers):
        span = f"from {labels.name(0, 0)} to {labels.name(letters - 1, numbers - 1)}"
        own = "" if labels.letters == STANDARD.letters else f", in the letters {labels.letters[:letters]}"
        raise InputError(f"{text} is off the board, which runs {span}{own}")
    return row * numbers + number


def with_labels_of(text: str, rules: "Rules") -> "Rules":
    """The rules, with Cyrillic labels if they allow those and the text has its cells in them."""
    if text.isascii() or rules.letters != "columns" or rules.labels.letters not in ALPHABETS:
        return rules
    letters = set(_LETTER_OF_CELL.findall(text.upper()))
    if letters.isdisjoint(CYRILLIC[: rules.size[0]]):
        return rules
    if latin := letters & set("BE"):
        raise InputError(f"the Latin {min(latin)} looks like another Cyrillic column: use one alphabet")
    return replace(rules, labels=rules.labels._replace(letters=CYRILLIC))


def parse_labels(value: object, size: tuple[int, int]) -> Labels:
    """The letters, the numbers or both: `РЕСПУБЛИКА`, `0-9`, `A-J 0-9`."""
    text = re.sub(r"[\s,;]", "", plain(str(value))).upper()
    match = _LABELS.fullmatch("" if text == "NONE" else text)
    if not match:
        raise InputError(f"{quoted(value)} are not labels: give the letters and any numbers, such as A-J 0-9")
    letters = match[1] or STANDARD.letters
    if "-" in letters:
        alphabet = next((each for each in ALPHABETS if letters[0] in each), "")
        letters = alphabet[alphabet.find(letters[0]) : alphabet.find(letters[2]) + 1]
    first, last = (int(match[2]), int(match[3])) if match[2] else (1, size[1])
    if len(letters) < size[0] or last - first + 1 < size[1]:
        raise InputError(f"the labels {quoted(value)} must count up {size[0]} letters and {size[1]} numbers")
    return Labels.of(letters, first)
