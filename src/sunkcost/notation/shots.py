"""Reading a list of shots. Each entry is a cell, a result and any detail, perhaps after a move number."""

import re

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.game.placement import Placement, format_placement, listed
from sunkcost.game.rules import Rules
from sunkcost.game.shot import Shot
from sunkcost.notation.typography import plain
from sunkcost.notation.vocabulary import FILLERS, JOINERS, LENGTH_STEMS, RESULTS, TURN_WORDS
from sunkcost.notation.volleys import Entry
from sunkcost.notation.words import Words, refuse_two_numbers, ship_words, words_of

_FORM = "write a cell and its result, such as E5 miss"
_SPEAKER = r"(?i)\b(i|we|my|your?|they|their|his|her)\W+(?:(?:shot|move|turn|at|[0-9]+)\W+)*[^\W\d]-?[0-9]"


def parse_shot(entry: str, rules: Rules) -> Shot:
    """One entry, such as `E5 s2`."""
    entries = read_entries(plain(entry), rules)
    if len(entries) != 1:
        raise InputError(f"{quoted(entry)} is not one shot: {_FORM}")
    return entries[0].shot


def parse_cells(text: str, rules: Rules) -> list[int]:
    """Cells without results, such as `E5, F6 d4`, in the rules' labels. Anything else is refused by name."""
    words, cells = Words(plain(text), rules), []
    while words:
        if words.is_range():
            raise InputError(f"{quoted(words.take(4))} may be two cells or a line of them: list each cell")
        cells.append(words.take_cell())
    return cells


def read_entries(text: str, rules: Rules) -> list[Entry]:
    """The shots of a plain text without comments, as they stand."""
    text = re.sub(r"\([^()\n]{1,200}\)", lambda aside: _unless_remark(aside[0], rules), text)
    words = Words(re.sub(JOINERS, "", text, flags=re.I), rules)
    if not words and (junk := re.sub(r"""[\s,;|"'\[\]=-]""", "", text)):
        raise InputError(f"{quoted(junk)} is not a shot: {_FORM}")
    refuse_two_numbers(text)
    speakers = {word.lower() in ("i", "we", "my"): quoted(word) for word in re.findall(_SPEAKER, text)}
    if len(speakers) > 1:
        raise InputError(
            f"the list has shots after both {' and '.join(speakers.values())}: keep one player's"
        )
    entries, number, turn, by_turns, result_first = list[Entry](), None, None, False, False
    while words:
        if words[0].is_number and not _at_cell(words):
            is_turn, number = words[-1].key in TURN_WORDS, int(words.take())
            turn, by_turns = (number, True) if is_turn else (turn, by_turns)
        elif words[0].key in FILLERS and not _at_cell(words):
            words.take()
        else:
            result_first |= not entries and bool(words[0].result) and not _at_cell(words)
            opens_line = "\n" in words[0].gap and not re.search(r", ?\n", words[0].gap)
            shot, typed = _read_shot(words, result_first, number)
            # Where turns are named, a bare number only counts the shots within one.
            entries.append(Entry(shot, typed, turn if by_turns else number, by_turns, opens_line))
            turn = number = None
    if number is not None:
        raise InputError(f"the number {number} at the end is not part of any shot")
    return entries


def _unless_remark(aside: str, rules: Rules) -> str:
    """Drop `(lucky)`, but not `(2)`, `(miss)` or a ship's name, however misspelt its end."""
    stems = {name[:3] for name in rules.named}
    matters = any(word.result or word.is_number or word.key[:3] in stems for word in words_of(aside))
    return aside if matters else " "


def _at_cell(words: Words, ahead: int = 0) -> bool:
    """`E 5` counts only before a result, since `a 3` may be a length."""
    return words.is_cell(ahead, spaced=_at_result(words, ahead + 2))


def _at_result(words: Words, ahead: int) -> bool:
    """`H2` and `S2` are results, unless they have results of their own."""
    has_own = words.is_cell(ahead) and words[ahead + 2].result and not words.is_cell(ahead + 2)
    return bool(words[ahead].result) and not has_own


def _read_shot(words: Words, result_first: bool, number: int | None) -> tuple[Shot, str]:
    """With its cell as it was typed."""
    if not result_first:
        if words[0].result == "sunk" and not _at_cell(words):
            cure = "write the shot that sank the ship, or put a line on what is sunk right after a grid"
            raise InputError(f"{words.take_chunk()} is not a cell: {cure}")
        typed, cell = words[0].text + words[1].text, words.take_cell()
        shot = _read_details(words, Shot(cell, _read_result(words, typed)), typed, number)
    else:
        said = quoted(words[0].text)
        shot = _read_details(words, Shot(-1, _read_result(words, "the entry")), said, number)
        if not words:
            raise InputError(f"{said} has no cell: {_FORM}")
        typed, shot = words[0].text + words[1].text, shot._replace(cell=words.take_cell())
    if shot.cells and shot.cell not in shot.cells:
        ship = format_placement(shot.cells, words.rules, labelled=True)
        raise InputError(f"{typed} is not a cell of the ship it sank, {ship}")
    return shot, typed


def _read_result(words: Words, where: str) -> str:
    while words[0].key in FILLERS and not words.is_cell():
        words.take()
    # After a comma, `H2` is more likely the next cell than a hit on a ship of two.
    is_listed = words.is_cell() and words[0].key != "s" and re.search(r"[,;\n]", words[0].gap)
    if _at_result(words, 0) and not is_listed:
        return RESULTS[words.take().lower()]
    if words.is_cell() or "\n" in words[0].gap or words[0].is_number:
        raise InputError(f"{where} has no result: add miss, hit or sunk")
    raise unknown(f"result for {where}", words[0].text, ("miss", "hit", "sunk"))


def _read_details(words: Words, shot: Shot, where: str, number: int | None) -> Shot:
    """What the rest of the entry says of the ship, without a length that its name or cells imply."""
    names, lengths, wrecks = set[str](), set[int](), set[Placement]()
    while "\n" not in words[0].gap:
        word = words[0]
        stems = {length for stem, length in LENGTH_STEMS.items() if word.key.startswith(stem)}
        if name := words.take_name():
            names.add(name)
        elif shot.result == "sunk" and (cells := _read_wreck(words, shot.cell)):
            wrecks.add(cells)
        elif _at_next_entry(words, number):
            break
        elif shot.result == "hit" and word.result == "sunk" and shot.cell >= 0:
            shot = shot._replace(result=RESULTS[words.take().lower()])
        elif word.key in FILLERS or stems or (word.is_number and int(word.text)):
            lengths |= {int(word.text)} if word.is_number else stems
            words.take()
        elif word.result or words[1].is_number or words[1].result or shot.result == "miss":
            break
        else:
            raise unknown("ship", word.text, ship_words(words.rules))
    lengths |= {words.rules.named[name].length for name in names} | set(map(len, wrecks))
    if lengths and shot.result == "miss":
        raise InputError(f"{where} is a miss, which takes no detail such as {quoted(min(names or lengths))}")
    if max(len(names), len(lengths), len(wrecks)) > 1:
        raise InputError(f"the details of {where} disagree: they tell of two ships")
    length = None if names or wrecks else min(lengths, default=None)
    return Shot(shot.cell, shot.result, min(names, default=None), length, min(wrecks, default=None))


def _at_next_entry(words: Words, number: int | None) -> bool:
    if _at_cell(words) or (words[0].key in TURN_WORDS and words[1].is_number):
        return True
    if number is None or not words[0].is_number or not _at_cell(words, 1):
        return False
    # In a numbered list, a number right before a cell is the next move's.
    gap = words[1].gap.strip(" ")
    return gap in (".", ")", ":", ".)") or (gap in ("", "-") and int(words[0].text) == number + 1)


def _read_wreck(words: Words, shot: int) -> Placement | None:
    """A sunk ship's cells: a range, or a list that holds the cell shot."""
    if words.is_range() or words.summed():
        return words.take_placement()
    count = 0
    while words.is_cell(count) and "\n" not in words[count].gap and not _at_result(words, count + 2):
        count += 2
    cells = list(map(words.cell, range(0, count, 2)))
    if shot not in cells:
        return None
    words.take(count)
    return listed(cells, words.rules)
