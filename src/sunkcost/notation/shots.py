"""Reading a list of shots. Each entry is a cell, a result and any detail, perhaps after a move number."""

import re
from collections.abc import Iterator
from itertools import takewhile

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.game.placement import Placement, between, format_placement, shape_of
from sunkcost.game.rules import Rules
from sunkcost.game.shot import Shot
from sunkcost.notation.typography import plain
from sunkcost.notation.vocabulary import FILLERS, JOINERS, LENGTH_STEMS, RESULTS, SPEAKERS, TURN_WORDS
from sunkcost.notation.volleys import Entry
from sunkcost.notation.words import Words, refuse_two_numbers, words_of

_SUNK_LINE = "write the shot that sank the ship, or put a line on what is sunk right after a grid"


def parse_shot(entry: str, rules: Rules) -> Shot:
    """One entry, such as `E5 s2`."""
    entries = read_entries(plain(entry), rules)
    if len(entries) != 1:
        raise InputError(f"{quoted(entry)} is not one shot: write a cell and its result, such as E5 miss")
    return entries[0].shot


def parse_cells(text: str, rules: Rules) -> list[int]:
    """Cells without results, such as `E5, F6 d4`, in the rules' labels. Anything else is refused by name."""
    words, cells = Words(plain(text), rules), []
    while words:
        if words.is_range() and "+" not in words[2].gap:
            raise InputError(f"{quoted(words.take(4))} may be two cells or a line of them: list each cell")
        cells.append(words.take_cell())
    return cells


def read_entries(text: str, rules: Rules) -> list[Entry]:
    """The shots of a plain text without comments, as they stand."""
    text = re.sub(r"\([^()\n]{1,200}\)", lambda aside: _unless_remark(aside[0], rules), text)
    reader = _Reader(Words(re.sub(JOINERS, "", text, flags=re.I), rules))
    if not reader.words and (junk := re.sub(r"""[\s,;|"'\[\]=-]""", "", text)):
        raise InputError(f"{quoted(junk)} is not a shot: write a cell and its result, such as E5 miss")
    refuse_two_numbers(text)
    return list(reader.entries())


def _unless_remark(aside: str, rules: Rules) -> str:
    """Drop `(lucky)`, but not `(2)`, `(miss)` or a ship's name, however misspelt its end."""
    stems = {name[:3] for name in rules.named}
    matters = any(word.result or word.is_number or word.key[:3] in stems for word in words_of(aside))
    return aside if matters else " "


class _Reader:
    def __init__(self, words: Words) -> None:
        self.words, self.rules = words, words.rules
        self._number: int | None = None
        """The move number of the entry being read."""
        self._result_first: bool | None = None
        self._speakers: dict[str, str] = {}

    def entries(self) -> Iterator[Entry]:
        words, turn, by_turns = self.words, None, False
        while words:
            if words[0].is_number and not self._at_cell():
                self._number = int(words.take())
            elif words[0].key in TURN_WORDS and words[1].is_number and not self._at_cell(1):
                words.take()
                turn = self._number = int(words.take())
                by_turns = True
            elif words[0].key in FILLERS and not self._at_cell():
                words.take()
            else:
                opens_line = "\n" in words[0].gap and not re.search(r", ?\n", words[0].gap)
                # Where turns are named, a bare number only counts the shots within one.
                yield Entry(*self._read_shot(), turn if by_turns else self._number, by_turns, opens_line)
                turn = self._number = None
        if self._number is not None:
            raise InputError(f"the number {self._number} at the end is not part of any shot")

    def _read_shot(self) -> tuple[Shot, str]:
        """With its cell as it was typed."""
        words = self.words
        self._check_one_speaker()
        if self._result_first is None:
            self._result_first = bool(words[0].result) and not self._at_cell()
        if not self._result_first:
            typed = words[0].text + words[1].text
            return self._read_details(Shot(self._read_cell(), self._read_result(typed)), typed), typed
        said = words[0].text
        shot = self._read_details(Shot(-1, self._read_result("the entry")), said)
        if not words:
            raise InputError(f"{quoted(said)} has no cell: write a cell and its result, such as E5 miss")
        typed = words[0].text + words[1].text
        return _checked(shot._replace(cell=self._read_cell()), typed, self.rules), typed

    def _check_one_speaker(self) -> None:
        """Refuse `my shot E5 miss, their shot A1 hit`."""
        before = takewhile(lambda word: word.key in FILLERS, (self.words[-n] for n in range(1, 5)))
        self._speakers |= {SPEAKERS[word.key]: word.text for word in before if word.key in SPEAKERS}
        if len(self._speakers) > 1:
            names = " and ".join(map(quoted, self._speakers.values()))
            raise InputError(f"the list has shots after both {names}: keep those of one player")

    def _at_cell(self, ahead: int = 0) -> bool:
        """`E 5` counts only before a result, since `a 3` may be a length."""
        words = self.words
        return words.is_cell(ahead, spaced=self._at_result(ahead + 2))

    def _at_result(self, ahead: int) -> bool:
        """`H2` and `S2` are results, unless they have results of their own."""
        words = self.words
        has_own = words.is_cell(ahead) and words[ahead + 2].result and not words.is_cell(ahead + 2)
        return bool(words[ahead].result) and not has_own

    def _read_cell(self) -> int:
        if self.words[0].result == "sunk" and not self._at_cell():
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
            elif shot.result == "hit" and words[0].result == "sunk":
                shot = shot._replace(result=RESULTS[words.take().lower()])
            elif words[0].key in FILLERS:
                words.take()
            elif length := self._read_length():
                shot = _with(shot, where, "length", length)
            elif name := words.take_short_name():
                shot = _with(shot, where, "name", name)
            elif words[0].result or words[1].is_number or words[1].result:
                break
            elif shot.result == "miss":
                raise InputError(f"{where} is a miss, which takes no detail such as {words.take_chunk()}")
            else:
                raise unknown("ship", words[0].text, ship_words(self.rules))
        return _checked(shot, where, self.rules)

    def _at_next_entry(self) -> bool:
        words = self.words
        if self._at_cell() or (self._result_first and words[0].result):
            return True
        if words[0].key in TURN_WORDS and words[1].is_number and self._at_cell(2):
            return True
        if self._number is None or words.is_cell(spaced=True):
            return False
        # In a numbered list, a number right before a cell is the next move's.
        ahead = int(words[0].key in FILLERS)
        number, gap = words[ahead], words[ahead + 1].gap.strip(" ")
        counts_on = number.is_number and int(number.text) == self._number + 1 and gap in ("", "-")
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
        cells = set(map(words.cell, range(0, count, 2)))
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
