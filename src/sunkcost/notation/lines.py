"""The lines in and around a grid: what each may be, judged by itself."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sunkcost.game.rules import Rules
from sunkcost.notation.rows import split_row
from sunkcost.notation.signs import Legend, meaning
from sunkcost.notation.words import LONGEST_LINE, has_cell, words_of

_RULER = re.compile(r"(?=.*(--|==|__|:-|[\u2500-\u257f]))[-=+_|:,;#\"\s\u2500-\u257f]*|[#*\s]*|\s*~+\s*")
_LONE_WORD = re.compile(r"(?<![^\s,;|\"'(\[])[^\W\d_]{3,}(?![^\s,;|\"')\]:!])")


class Line(NamedTuple):
    number: int
    """In the text, from 0."""
    text: str
    signs: list[str]
    """With any labels. Shots and prose have none, and neither has a ruler."""
    is_ruler: bool = False
    fits: bool = False
    """Whether it has as many signs as a side of the board."""
    is_known: bool = False
    """Whether nearly all of them are in the legend."""

    @property
    def is_row(self) -> bool:
        return self.fits or self.is_known

    @property
    def is_even(self) -> bool:
        """Whether it is one mark repeated, and so may be a banner or a spreadsheet's empty line."""
        return len(self.signs) > 2 and len(set(self.signs)) == 1 and not self.signs[0].isalnum()


def drawn_lines(lines: Iterable[str], rules: Rules, legend: Legend) -> Iterator[Line]:
    """Those that are not blank or comments. A whole board on one line comes as its rows."""
    width = rules.size[rules.letters == "rows"]
    for number, whole in enumerate(lines):
        text = _without_comment(whole, legend)
        if not text.strip() and text.count("\t") < 3:  # A spreadsheet's empty row has its tabs.
            continue
        if len(text) > LONGEST_LINE or _is_speech(text, legend):
            yield Line(number, text, [])
            continue
        signs = split_row(text, legend)
        board = [sign for sign in signs if sign != "/" or sign in legend]
        if len(board) == rules.cells > width and (len(set(board)) > 1 or not _RULER.fullmatch(text)):
            yield from (
                _line(number, text, board[n : n + width], rules, legend) for n in range(0, len(board), width)
            )
            continue
        line = _line(number, text, signs, rules, legend)
        # Dashes as wide as the board may be a row, which only the other rows can settle.
        could_be_row = line.fits and all(meaning(sign, legend) for sign in signs)
        yield Line(number, text, [], is_ruler=True) if _RULER.fullmatch(text) and not could_be_row else line


def _line(number: int, text: str, signs: list[str], rules: Rules, legend: Legend) -> Line:
    labels = 0 if not signs or not signs[0].isalnum() else 2 if signs[0] == signs[-1] else 1
    filled = max((n + 1 for n, sign in enumerate(signs) if sign), default=0)
    fits = any(filled <= side + n <= len(signs) for side in rules.size for n in range(labels + 1))
    inner = signs[labels > 0 : len(signs) - (labels > 1)]
    others = [sign for sign in inner if not meaning(sign, legend)]
    is_known = len(inner) > 2 and len(inner) - len(others) > max(
        len(others) - 1, 4 * sum(map(str.isalnum, others))
    )
    return Line(number, text, signs, fits=fits, is_known=is_known)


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
    if has_cell(line):
        return True
    shape = "".join("9" if word.is_number else "r" if word.result else "a" for word in words_of(line))
    is_spaced_shot = re.fullmatch("9?[ar]9r", shape) and has_cell(line, spaced=True)
    prose = (word for word in _LONE_WORD.findall(line.lower()) if len(set(word)) > max(2, len(word) / 2))
    return bool(is_spaced_shot or any(not _is_signs(word, legend) for word in prose))


def _is_signs(word: str, legend: Legend) -> bool:
    return all(meaning(sign, legend) for sign in split_row(word, legend))
