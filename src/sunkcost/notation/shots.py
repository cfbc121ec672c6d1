"""Reading a list of shots. Each entry is a cell, a result and any detail, perhaps after a move number."""

import re
from unicodedata import normalize

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.game.placement import Placement, between, format_placement, shape_of
from sunkcost.game.rules import Rules
from sunkcost.game.shot import Shot
from sunkcost.notation.typography import plain
from sunkcost.notation.vocabulary import FILLERS, JOINERS, LENGTH_STEMS, RESULTS, TURN_WORDS
from sunkcost.notation.volleys import Entry, arrange
from sunkcost.notation.words import Words, refuse_two_numbers

_SUNK_LINE = "write the shot that sank the ship, or put a line on what is sunk right after a grid"


def parse_shot(entry: str, rules: Rules) -> Shot:
    """One entry, such as `E5 s2`."""
    shots = parse_shots(plain(entry), rules)[0]
    if len(shots) != 1:
        raise InputError(f"{quoted(entry)} is not one shot: write a cell and its result, such as E5 miss")
    return shots[0]


def parse_cells(text: str, rules: Rules) -> list[int]:
    """Cells without results, such as `E5, F6 d4`, in the rules' labels. Anything else is refused by name."""
    words, cells = Words(plain(text), rules), []
    while words:
        if words.is_range() and "+" not in words[2].gap:
            raise InputError(f"{quoted(words.take(4))} may be two cells or a line of them: list each cell")
        cells.append(words.take_cell())
    return cells


def parse_shots(text: str, rules: Rules) -> tuple[tuple[Shot, ...], tuple[int, ...]]:
    """The shots of a plain text without comments, and the sizes of any volleys that it shows."""
    reader = _Reader(Words(re.sub(JOINERS, "", normalize("NFC", text), flags=re.I), rules))
    if not reader.words and (junk := re.sub(r"""[\s,;|"'\[\]=-]""", "", text)):
        raise InputError(f"{quoted(junk)} is not a shot: write a cell and its result, such as E5 miss")
    refuse_two_numbers(text)
    entries = []
    while reader.open_entry():
        opens_line = "\n" in reader.words[0].gap and not re.search(r", ?\n", reader.words[0].gap)
        entries.append(Entry(reader.read_entry(), reader.number, reader.is_turn, opens_line))
    return arrange(entries, rules)


class _Reader:
    def __init__(self, words: Words) -> None:
        self.words, self.rules = words, words.rules
        self.number: int | None = None
        """The move number of the entry being read."""
        self.is_turn = False
        self._result_first: bool | None = None

    def open_entry(self) -> bool:
        """Pass over what stands before an entry, and say whether one follows."""
        words, self.number, self.is_turn = self.words, None, False
        while words and not self._at_cell():
            if words[0].is_number and (words[1].text or self.number is not None):
                number = int(words.take())
                self.number = self.number if self.is_turn else number
            elif words[0].key in TURN_WORDS and words[1].is_number and not self._at_cell(1):
                self.number, self.is_turn = int(words[1].text), True
                words.take(2)
            elif words[0].key in FILLERS:
                words.take()
            else:
                return True
        if not words and self.number is not None:
            raise InputError(f"the number {self.number} at the end is not part of any shot")
        return bool(words)

    def read_entry(self) -> Shot:
        words = self.words
        if self._result_first is None:
            self._result_first = words[0].key in RESULTS and not self._at_cell()
        if self._result_first:
            typed = words[0].text
            shot = self._read_details(Shot(-1, self._read_result("the entry")), typed)
            if not words:
                raise InputError(f"{quoted(typed)} has no cell: write a cell and its result, such as E5 miss")
            return shot._replace(cell=self._read_cell())
        typed = words[0].text + words[1].text
        return self._read_details(Shot(self._read_cell(), self._read_result(typed)), typed)

    def _at_cell(self, ahead: int = 0) -> bool:
        """`E 5` counts only before a result, since `a 3` may be a length."""
        words = self.words
        return words.is_cell(ahead, spaced=self._at_result(ahead + 2))

    def _at_result(self, ahead: int) -> bool:
        """`H2` and `S2` are results, unless they have results of their own."""
        words = self.words
        has_own = words.is_cell(ahead) and words[ahead + 2].key in RESULTS and not words.is_cell(ahead + 2)
        return words[ahead].key in RESULTS and not has_own

    def _read_cell(self) -> int:
        if RESULTS.get(self.words[0].key) == "sunk" and not self._at_cell():
            raise InputError(f"{self.words.take_chunk()} is not a cell: {_SUNK_LINE}")
        return self.words.take_cell()

    def _read_result(self, where: str) -> str:
        words = self.words
        while words[0].key in FILLERS and not words.is_cell():
            words.take()
        # After a comma, `H2` is more likely the next cell than a hit on a ship of two.
        listed = words.is_cell() and words[0].key != "s" and re.search(r"[,;\n]", words[0].gap)
        if self._at_result(0) and not listed:
            return RESULTS[words.take().lower()]
        if not words or words.is_cell() or "\n" in words[0].gap or words[0].is_number:
            raise InputError(f"{where} has no result: add miss, hit or sunk")
        raise unknown(f"result for {where}", words[0].text, ("miss", "hit", "sunk"))

    def _read_details(self, shot: Shot, where: str) -> Shot:
        words = self.words
        while words and "\n" not in words[0].gap:
            if name := words.take_name():
                shot = _with(shot, where, "name", name)
            elif cells := self._read_wreck(shot):
                shot = _with(shot, where, "cells", cells)
            elif self._at_next_entry():
                break
            elif shot.result == "hit" and RESULTS.get(words[0].key) == "sunk":
                shot = shot._replace(result=RESULTS[words.take().lower()])
            elif words[0].key in FILLERS:
                words.take()
            elif length := self._read_length():
                shot = _with(shot, where, "length", length)
            elif name := words.take_short_name():
                shot = _with(shot, where, "name", name)
            elif words[0].key in RESULTS or words[1].is_number or words[1].key in RESULTS:
                break
            elif shot.result == "miss":
                raise InputError(f"{where} is a miss, which takes no detail such as {words.take_chunk()}")
            else:
                raise unknown("ship", words[0].text, ship_words(self.rules))
        return _checked(shot, where, self.rules)

    def _at_next_entry(self) -> bool:
        words = self.words
        if self._at_cell() or (self._result_first and words[0].key in RESULTS):
            return True
        if words[0].key in TURN_WORDS and words[1].is_number and self._at_cell(2):
            return True
        if self.number is None or words.is_cell(spaced=True):
            return False
        # In a numbered list, a number right before a cell is the next move's.
        ahead = int(words[0].key in FILLERS)
        number, gap = words[ahead], words[ahead + 1].gap.strip(" ")
        counts_on = number.is_number and int(number.text) == self.number + 1 and gap in ("", "-")
        return number.is_number and self._at_cell(ahead + 1) and (counts_on or gap in (".", ")", ":", ".)"))

    def _read_length(self) -> int | None:
        words = self.words
        if words[0].is_number and int(words[0].text):
            return int(words.take())
        length = next((n for stem, n in LENGTH_STEMS.items() if words[0].key.startswith(stem)), None)
        if length:
            words.take()
        return length

    def _read_wreck(self, shot: Shot) -> Placement | None:
        """A sunk ship's cells: a range, or a list that holds the cell shot."""
        words = self.words
        if shot.result != "sunk":
            return None
        if words.is_range():
            return words.take_placement()
        count = 0
        while words.is_cell(count) and "\n" not in words[count].gap and not self._at_result(count + 2):
            count += 2
        cells = {self.rules.parse_label(words[i].text + words[i + 1].text) for i in range(0, count, 2)}
        if shot.cell not in cells:
            return None
        if shape_of(wreck := tuple(sorted(cells)), self.rules) not in self.rules.shapes:
            wreck = between(min(cells), max(cells), self.rules)
        if not cells <= set(wreck):
            return None
        words.take(count)
        return wreck


def _with(shot: Shot, where: str, field: str, value: object) -> Shot:
    if shot.result == "miss":
        raise InputError(f"{where} is a miss, which takes no detail such as {quoted(value)}")
    if getattr(shot, field) not in (None, value):
        raise InputError(f"{where} is given two ships: {quoted(getattr(shot, field))} and {quoted(value)}")
    return Shot(**{**shot._asdict(), field: value})


def _checked(shot: Shot, where: str, rules: Rules) -> Shot:
    """The shot without a length that its name or cells imply."""
    if shot.cells and shot.cell not in (-1, *shot.cells):
        raise InputError(
            f"{where} is not a cell of the ship it sank, {format_placement(shot.cells, rules, labelled=True)}"
        )
    named = rules.named[shot.name].length if shot.name else None
    lengths = {shot.length, shot.cells and len(shot.cells), named}
    if len(lengths - {None}) > 1:
        raise InputError(f"the details of {where} disagree about the ship's length")
    return shot._replace(length=None) if shot.name or shot.cells else shot


def ship_words(rules: Rules) -> list[str]:
    return list(dict.fromkeys(ship.name or str(ship.length) for ship in rules.fleet))
