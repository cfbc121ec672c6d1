"""The lines in and around a grid: what each may be, judged by itself."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sunkcost.game.rules import Rules
from sunkcost.notation.header import read_header
from sunkcost.notation.rows import split_row
from sunkcost.notation.signs import Legend, meaning
from sunkcost.notation.words import LONGEST_LINE, has_cell

_RULER = re.compile(r"(?=.*(--|==|__|:-|[\u2500-\u257f]))[-=+_|:,;#\"\s\u2500-\u257f]*|[#*\s]*|\s*~+\s*")
_AS_FLOAT = re.compile(r"(?<=(?<![^\s,;|\[\"-])[0-9])(\.0+|(\.0+)?[eE]\+?0+)(?![^\s,;|\]\"])")
"""What a program adds to a sign such as `1`, to write `1.0`."""
_LONE_WORD = re.compile(r"(?<![^\s,;|\"'(\[])[^\W\d_]{3,}(?![^\s,;|\"')\]:!])")
_SPACED_SHOT = re.compile(r"[\W\d]*[^\W\d_]\W[0-9]{1,2}\W+[^\W\d_]\W*$")
"""`E,5,m`"""


class Line(NamedTuple):
    number: int
    """In the text, from 0."""
    text: str
    signs: list[str]
    """With any labels. Shots and prose have none."""
    labels: list[str]
    """Those of the columns, if it is a header."""
    is_row: bool = False
    """Whether it is known, or has as many signs as a side of the board."""
    is_known: bool = False
    """Whether nearly all of its signs are in the legend."""

    @property
    def is_even(self) -> bool:
        """Whether it is one mark repeated, and so may be a banner or a spreadsheet's empty line."""
        return len(self.signs) > 2 and len(set(self.signs)) == 1 and not self.signs[0].isalnum()


def drawn_lines(
    lines: Iterable[str], rules: Rules, legend: Legend, any_signs: bool = False
) -> Iterator[Line]:
    """Those that are not blank, comments or rulers. A whole board on one line comes as its rows."""
    width = rules.size[rules.letters == "rows"]
    for number, whole in enumerate(lines):
        text = _AS_FLOAT.sub("", _without_comment(whole, legend))
        signs = [] if len(text) > LONGEST_LINE or _is_speech(text, legend) else split_row(text, legend)
        # Dashes as wide as the board may be a row, which only the other rows can settle.
        could_be_row = sum(map(bool, signs)) in rules.size and all(meaning(sign, legend) for sign in signs)
        if _RULER.fullmatch(text) and not could_be_row and text.count("\t") < 3:
            continue
        board = [sign for sign in signs if sign != "/"] if set(signs[width :: width + 1]) == {"/"} else signs
        if len(board) == rules.cells > width:
            for start in range(0, len(board), width):
                yield Line(number, text, board[start : start + width], [], is_row=True)
        else:
            labels = read_header(text, signs, rules, legend, any_signs)
            yield Line(number, text, signs, labels, *_judged([] if labels else signs, rules, legend))


def _judged(signs: list[str], rules: Rules, legend: Legend) -> tuple[bool, bool]:
    """`is_row` and `is_known`. A label may stand at either end, and empty fields after them."""
    labels = 0 if not signs or not signs[0].isalnum() else 2 if signs[0] == signs[-1] else 1
    filled = max((n + 1 for n, sign in enumerate(signs) if sign), default=0)
    fits = any(filled <= side + n <= len(signs) for side in rules.size for n in range(labels + 1))
    inner = signs[labels > 0 : len(signs) - (labels > 1)]
    others = [sign for sign in inner if not meaning(sign, legend)]
    known = len(inner) - len(others)
    is_known = len(inner) > 2 and known >= len(others) and known > 4 * sum(map(str.isalnum, others))
    return fits or is_known, is_known


def _without_comment(line: str, legend: Legend) -> str:
    """A row may have `#` in it too, so a comment starts at the last one before a word."""
    for word in re.finditer(r"[^\W\d_]\w+", line[:LONGEST_LINE] if "#" in line else ""):
        # In a row without spaces, a few strange signs side by side only look like a word.
        if not _is_signs(word[0], legend) and (" " in line or len(set(word[0])) > 2):
            row, mark, _ = line[: word.start()].rpartition("#")
            return row.rstrip("#") if mark else line
    return line.partition("//")[0]


def _is_speech(line: str, legend: Legend) -> bool:
    """Whether it has a shot or prose in it, once the user's longer signs are taken out."""
    for sign in sorted((sign for sign in legend if len(sign) > 1), key=len, reverse=True):
        line = re.sub(re.escape(sign), " ", line, flags=re.I)
    words = [word for word in _LONE_WORD.findall(line.lower()) if len(set(word)) > max(2, len(word) / 2)]
    is_prose = not all(_is_signs(word, legend) for word in words)
    return is_prose or has_cell(line) or bool(_SPACED_SHOT.match(line))


def _is_signs(word: str, legend: Legend) -> bool:
    return all(meaning(sign, legend) for sign in split_row(word, legend))
