"""The lines in and around a grid, each judged by itself: a row of signs, a header, a ruler or speech."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple

from sunkcost.game.labels import ALPHABETS
from sunkcost.game.rules import Rules
from sunkcost.notation.signs import PUNCTUATION, Legend, meaning
from sunkcost.notation.words import LONGEST_LINE, has_cell, says_sunk

_NO_SIGN = rf"\s{re.escape(PUNCTUATION)}"
_SIGN = rf"(?<![0-9])[0-9]{{2}}(?![0-9])|[^{_NO_SIGN}][\u0300-\u036f]*"
_DRESSED = re.compile(r"^(\s*\w{1,2})[:)]|\*\*(\w{1,2})\*\*(?= *\|)|\\(#)")
"""A label as `A:`, and signs as Markdown writes them."""
_AS_FLOAT = re.compile(r"(?<=(?<![^\s,;|\[-])[0-9])(\.0+)?([eE]\+?0+)?(?![^\s,;|\]])")
"""What a program adds to a sign such as `1`, to write `1.0`."""
_COMMENT = re.compile(r"(?<!#)#+(?=[^#]* [^\W\d_]{2})|//|$")
"""A row may have `#` in it too, so a comment starts at the last one before a word."""
_LONE_WORD = re.compile(rf"(?<![^{_NO_SIGN}(])[^\W\d_]{{3,}}(?![^{_NO_SIGN}):!])")
_SPACED_SHOT = re.compile(r"(?:[0-9]+\W{1,2})?[^\W\d_]\W[0-9]{1,2}[\s,;:=]{1,2}[^\W\d_][\s,;]*")
"""`E 5 m`"""
_JOINT = re.compile(r"[+:\u2500-\u257f]")


class Line(NamedTuple):
    number: int
    """In the text, from 0."""
    text: str
    signs: Sequence[str] = ()
    """With any label of the row. An empty field is the empty sign. Speech and headers have none."""
    labels: Sequence[str] = ()
    """Those of the columns, if it is a header."""
    is_row: bool = False
    is_ruler: bool = False
    """Whether it is a row such as `-----` or `,,,,`, which may also be no part of the board."""


def drawn_lines(lines: Iterable[str], rules: Rules, legend: Legend) -> Iterator[Line]:
    """Those that are not blank, comments or borders. A whole board on one line comes as its rows."""
    longer = [re.escape(sign) for sign in sorted(legend, key=len, reverse=True) if len(sign) > 1]
    judge = cache(partial(_judge, longer="|".join(longer) or "(?!)", rules=rules, legend=legend))
    for number, text in enumerate(lines):
        yield from (line._replace(number=number) for line in judge(text))


def _judge(text: str, longer: str, rules: Rules, legend: Legend) -> list[Line]:
    text = _AS_FLOAT.sub("", text)
    # The user's `longer` signs may look like words or cells.
    bare = _COMMENT.split(re.sub(longer, lambda sign: "." * len(sign[0]), text, flags=re.I))[0]
    text, width = text[: len(bare)], rules.size[rules.letters == "rows"]
    if len(text) > LONGEST_LINE or has_cell(bare) or _SPACED_SHOT.fullmatch(bare):
        return [Line(0, text)]
    signs = [] if _has_prose(bare, legend) else _split(text, longer)
    # A border or a banner is one mark repeated, perhaps between joints or in a comment.
    marks = {sign for sign in signs[text[:2] == "# " :] if meaning(sign, legend) or not _JOINT.match(sign)}
    if signs and len(marks) < 2 and marks <= {"", *"-=_#*~"}:
        could_be_row = len(signs) in rules.size if any(signs) else text.strip(" ")
        return [Line(0, text, signs, is_row=True, is_ruler=True)] if could_be_row else []
    board = [sign for sign in signs if sign != "/"] if set(signs[width :: width + 1]) == {"/"} else signs
    if len(board) == rules.cells > width:
        return [Line(0, text, board[n : n + width], is_row=True) for n in range(0, len(board), width)]
    is_row = _is_row(signs, rules, legend)
    has_marks = is_row and any(sign and not sign.isalnum() for sign in signs[1:])
    labels = [] if has_marks or says_sunk(text) else _labels(text, is_row, rules, legend)
    return [Line(0, text, labels=labels) if labels else Line(0, text, signs, is_row=is_row)]


def _has_prose(text: str, legend: Legend) -> bool:
    """Signs side by side may look like a word, but a word has many different letters."""
    words = (word for word in _LONE_WORD.findall(text.lower()) if len(set(word)) > max(2, len(word) / 2))
    return not all(meaning(letter, legend) for word in words for letter in word)


def _split(text: str, longer: str) -> list[str]:
    """The fields between bars, brackets, commas, semicolons or tabs; or else signs side by side."""
    signs = re.compile(f"{longer}|{_SIGN}", re.I).findall
    text = re.sub(r"\] *\[|[][]", "|", _DRESSED.sub(r"\1\2\3", text))
    text = text.strip(" ").removeprefix("|").removesuffix("|")
    fields = list(map(signs, text.split(max(",;\t|", key=text.count))))
    if max(map(len, fields)) > 2:  # A label may share a field with the first sign.
        return signs(text)
    return [sign for field in fields for sign in field or [""]]


def _is_row(signs: list[str], rules: Rules, legend: Legend) -> bool:
    """Whether they are as many as a side of the board, besides any labels, or nearly all in the legend."""
    labels = 0 if not signs or not signs[0].isalnum() else 2 if signs[0] == signs[-1] else 1
    filled = max((n + 1 for n, sign in enumerate(signs) if sign), default=0)
    fits = any(filled <= side + n <= len(signs) for side in rules.size for n in range(labels + 1))
    known = sum(bool(meaning(sign, legend)) for sign in signs[1:])
    return fits or (known > 2 and known > 0.8 * len(signs[1:]))


def _labels(text: str, is_row: bool, rules: Rules, legend: Legend) -> list[str]:
    """Those of the columns, if the line is different numbers or letters, after any words in its corner."""
    words = re.findall(r"[^\W_]+", text.upper())
    are_numbers = bool(words) and words[-1].isdecimal()
    ending = takewhile(re.compile(r"[0-9]{1,2}" if are_numbers else r"\D").fullmatch, words[::-1])
    labels = list(words[0]) if len(words) == 1 else list(ending)[::-1]
    joined, side, has_corner = "".join(labels), rules.size[are_numbers], len(labels) < len(words)
    if has_corner and (len(labels) < 3 or (is_row and len(labels) < 5 and joined[:3] != "123")):
        return []
    for usual in ([str(n + 1) for n in range(side)], *(list(alphabet[:side]) for alphabet in ALPHABETS)):
        if joined == "".join(usual):
            return usual
    if len(set(labels)) < len(labels) or all(meaning(label, legend) for label in labels[1:]):
        return []
    counts = re.search("1234|4321|ABCD|DCBA", joined)
    if len(labels) != side:  # A header that does not fit must not pass for a title.
        is_meant = not has_corner and (counts or (len(words) > 3 and ":" not in text))
        return labels if is_meant and (len(labels) > side or not is_row) else []
    # At the margin, a few labels may be a row, and a word may be a title.
    is_title = len(words) == 1 and not counts and (text.istitle() or rules.letters == "rows")
    return [] if text[0].isalnum() and (side < 5 or is_title) else labels
