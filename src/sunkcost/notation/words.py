"""The tokeniser: text as a row of words and numbers. A reader takes every one of them, or refuses it by name.

Whatever lies between two words is their *gap*. Most gaps mean nothing, so any separator will do.
Only comments and titles are passed over, and `is_title` is the one test of what is harmless to pass over.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sunkcost.errors import InputError, quoted
from sunkcost.game.placement import Placement, between, joined
from sunkcost.game.rules import Rules
from sunkcost.notation.typography import fold
from sunkcost.notation.vocabulary import FILLERS, RESULTS

MOST_WORDS = 20_000
"""Far more than a shot at every cell of the largest board takes."""
MOST_TITLE_LINES, LONGEST_LINE = 20, 4000

_WORD = re.compile(r"(?P<number>[0-9]+)(?:\.0+(?![0-9]))?|(?:[^\W0-9_]|[\u0300-\u036f])+")
_NOT_COMMENTS = (
    r"[0-9]{1,3}[.:),; \t]{1,3}\w-?[0-9]",  # A move number: `#3 E5 miss`.
    r"\"?[,;\t]\"?[^\W\d]{3,12}\"?[,;\t]",  # A column's name: `#,cell,result`.
    r"(N/A|[A-Z/0]{3,6}[!?])[,;\t]",  # A spreadsheet's error, before the rest of its row.
)
_COMMENT = re.compile(rf"#(?!{'|'.join(_NOT_COMMENTS)}).*|//.*")
_TWO_NUMBERS = re.compile(r"\b[0-9]{1,2}(?: ?[,;/:|\t-] ?| )[0-9]{1,2}\b(?![,;\t] ?[0-9]{1,2}\W{1,3}[^\W\d])")
_CELL = re.compile(r"(?<![^\W_])[^\W\d_](?:[^\W\d_]|-)?[0-9]{1,2}(?![0-9])")
_SPACED_CELL = re.compile(r"(?<![^\W_])(?<!\w')(?:[^\W\d_][\W_]+[0-9]{1,2}(?![0-9])|[0-9]{1,2}[^\W\d_]\b)")
_RANGE = re.compile(r" ?(-+>?|\.\.\.?|→|:) ?")


def uncommented(text: str) -> str:
    return _COMMENT.sub("", text)


def refuse_two_numbers(text: str) -> None:
    """Refuse a text whose cells are like `3,4`. Tools differ on which is the row, and on where they start."""
    pair = _TWO_NUMBERS.search(text)
    if pair and not re.search(r"\b[^\W\d_][-, \t]?[0-9]|[0-9][^\W\d_]\b", text):
        raise InputError(f"{quoted(pair[0])} does not say which number is the row: write cells such as C4")


class Word(NamedTuple):
    text: str
    gap: str
    """What lies before it, with each run of blanks as one space."""

    @property
    def key(self) -> str:
        return self.text.lower()

    @property
    def result(self) -> str | None:
        return RESULTS.get(self.key)

    @property
    def is_number(self) -> bool:
        return self.text.isascii() and self.text.isdigit() and len(self.text) < 10

    @property
    def is_letter(self) -> bool:
        return len(self.text) == 1 and self.text.isalpha()


_END = Word("", "\n")


def words_of(text: str) -> Iterator[Word]:
    end, text = 0, "\n" + text
    for match in _WORD.finditer(text):
        yield Word(match["number"] or match[0], re.sub(r"[ \t]+", " ", text[end : match.start()]))
        end = match.end()


def has_cell(line: str, *, spaced: bool = False) -> bool:
    """Whether something in a line looks like `E5` or `EE5`; or, if `spaced`, like `E 5` or `5E`."""
    return bool(_CELL.search(line) or (spaced and _SPACED_CELL.search(line)))


def says_sunk(text: str) -> bool:
    return any(word.result == "sunk" and not word.is_letter for word in words_of(text))


def ship_words(rules: Rules) -> list[str]:
    return list(dict.fromkeys(ship.name or str(ship.length) for ship in rules.fleet))


def is_title(line: str) -> bool:
    """Whether a line has neither a cell nor a result. A shot with a slip in one still has the other."""
    if len(line) > LONGEST_LINE or has_cell(line, spaced=True):
        return False
    # A single letter may be a Russian preposition, the end of `Sam's`, or the middle of `10x10`.
    line = re.sub(r"(?<=[^\W\d]{3}) [уо] (?=[^\W\d]{3})", " ", line)
    return not any(word.result and not (word.is_letter and word.gap in ("", "'")) for word in words_of(line))


class Words:
    """A cursor over the words of a text. Index 0 is the next word."""

    def __init__(self, text: str, rules: Rules) -> None:
        self.rules, self._words, self._at = rules, list(islice(words_of(text), MOST_WORDS + 1)), 0
        if len(self._words) > MOST_WORDS:
            raise InputError(f"the text is longer than the limit of {MOST_WORDS:,} words")

    def __bool__(self) -> bool:
        return self._at < len(self._words)

    def __getitem__(self, ahead: int) -> Word:
        return self._words[self._at + ahead] if 0 <= self._at + ahead < len(self._words) else _END

    def take(self, count: int = 1) -> str:
        """Pass over some words, and return them as typed."""
        typed = self[0].text + "".join(self[i].gap + self[i].text for i in range(1, count))
        self._at += count
        return typed

    def take_chunk(self) -> str:
        """The next words up to a gap, quoted for a message."""
        count = next(n for n in range(1, 9) if self[n].gap or n == 8)
        return quoted(self.take(count))

    def is_cell(self, ahead: int = 0, *, spaced: bool = False) -> bool:
        """Whether `E5`, `E-5` or `5E` comes there; or, if `spaced`, also `E 5` or `E,5`."""
        one, two, three = self[ahead], self[ahead + 1], self[ahead + 2]
        if one.is_letter and two.is_number:
            return two.gap in ("", "-") or (spaced and "\n" not in two.gap)
        return one.is_number and two.is_letter and not two.gap and not (three.is_number and not three.gap)

    def take_cell(self) -> int:
        if not self.is_cell(spaced=True):
            raise InputError(f"{self.take_chunk()} is not a cell: write a letter and a number, such as B3")
        self._at += 2
        return self.cell(-2)

    def cell(self, ahead: int) -> int:
        return self.rules.parse_label(self[ahead].text + self[ahead + 1].text)

    def is_range(self) -> bool:
        """Whether `A1-A5`, `A1 to A5` or `A1-5` comes next."""
        if self[2].key == "to":
            return self.is_cell() and self.is_cell(3)
        return (
            self.is_cell() and bool(_RANGE.fullmatch(self[2].gap)) and (self.is_cell(2) or self[2].is_number)
        )

    def summed(self, ahead: int = 0) -> bool:
        """Whether `A1+A2` comes there."""
        return self.is_cell(ahead) and self[ahead + 2].gap.strip(" ") == "+" and self.is_cell(ahead + 2)

    def take_placement(self) -> Placement:
        """A range, cells joined by `+`, or a single cell."""
        if not self.is_range():
            cells = [self.take_cell()]
            while self.summed(-2):
                cells.append(self.take_cell())
            return joined(cells, self.rules)
        letter, first = self[0].text, self.take_cell()
        if self[0].key == "to":
            self.take()
        last = self.take_cell() if self.is_cell() else self.rules.parse_label(letter + self.take())
        return between(first, last, self.rules)

    def take_name(self) -> str | None:
        """The ship named next, however its words are joined, or by its start alone, such as `sub`."""
        if not self.rules.named or self.is_cell():
            return None
        names = {fold(name): name for name in self.rules.named}
        for count in range(max(name.count(" ") for name in names.values()) + 2, 0, -1):
            key = "".join(fold(self[i].text) or "?" for i in range(count))
            if key in names and not self.is_cell(count - 1):
                self.take(count)
                return names[key]
        starts = [name for whole, name in names.items() if whole.startswith(key)]
        if len(key) < 3 or len(starts) != 1 or self[0].result or key in FILLERS:
            return None
        self.take()
        return starts[0]
