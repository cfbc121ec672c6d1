"""What a line in or around a grid is: a comment, a header, a ruler or a row."""

import re
from string import ascii_uppercase

from sunkcost.errors import InputError, quoted
from sunkcost.game.labels import CYRILLIC
from sunkcost.game.rules import Rules
from sunkcost.notation.rows import split_row
from sunkcost.notation.signs import Legend, meaning
from sunkcost.notation.vocabulary import RESULTS
from sunkcost.notation.words import uncommented

_RULER = re.compile(r"(?=.*(--|==|__|:-|[\u2500-\u257f]))[-=+_|:,;\"\s\u2500-\u257f]*|\s*\*{3,}\s*")
_SHOT = re.compile(r"[^\W\d_]-?0?[1-9]|^[\W\d]*[^\W\d_]\W[0-9]{1,2}\W+[^\W\d_]\W*$|^[0-9]{1,2}[A-Z] [a-z]$")


def is_idle(line: str, rules: Rules, legend: Legend) -> bool:
    """Whether a line is blank, a banner or a comment with words. A row may start with `#` too."""
    if not line.strip():
        return line.count("\t") < 3  # A spreadsheet's empty row has its tabs.
    if uncommented(line).strip():
        return False
    banner = not line.strip("#=*- ") and len("".join(line.split())) not in rules.size
    if banner or line.lstrip().startswith("//"):
        return True
    return _has_words(line, legend) and not _is_packed(line, rules, legend)


def without_comment(line: str, rules: Rules, legend: Legend) -> str:
    row, _, comment = line.rpartition("#")
    return row if row and _has_words(comment, legend) and not _is_packed(line, rules, legend) else line


def _is_packed(line: str, rules: Rules, legend: Legend) -> bool:
    """Whether a line is a row without spaces, where unknown signs after a `#` only look like a word."""
    return len(line) in rules.size and " " not in line and may_be_row(line, [*line], rules, legend, False)


def _has_words(text: str, legend: Legend) -> bool:
    """Whether a text holds a word, or a cell, that is not just signs."""
    words = re.findall(r"[^\W\d_]\w+", text[:1000])
    return any(not meaning(sign, legend) for word in words for sign in split_row(word, legend))


def read_header(line: str, rules: Rules) -> str | None:
    """If the line labels the columns, whether that makes letters `rows` or `columns`."""
    labels = "".join(filter(str.isalnum, line.upper()))
    if len(labels) == 1 and any(split_row(line.upper().partition(labels)[2])):
        return None  # The label of a row.
    if re.fullmatch(r"[^\W\d_]{0,10}" + "".join(map(str, range(1, rules.size[1] + 1))), labels):
        if not re.search(r"[^\W\d_][0-9]", line):
            return "rows"
    elif labels in (ascii_uppercase[: rules.size[0]], CYRILLIC[: rules.size[0]]):
        return "columns"
    elif labels.startswith("0123"):
        raise InputError("the grid's columns are numbered from 0, but cells are numbered from 1")
    elif labels.startswith(("1234", "ABCD", "АБВГ")) and len(line.split()) != 2:
        raise InputError(f"the grid's header, {quoted(line.strip())}, does not fit a {rules.size_name} board")
    return None


def is_ruler(line: str, signs: list[str], rules: Rules, legend: Legend) -> bool:
    """Dashes as wide as the board may be a row, which only the other rows can settle."""
    could_be_row = sum(map(bool, signs)) in rules.size and all(meaning(sign, legend) for sign in signs)
    return bool(_RULER.fullmatch(line)) and not could_be_row


def is_row(line: str, signs: list[str], rules: Rules, legend: Legend) -> bool:
    """Whether nearly all of a line's signs are in the legend."""
    inner = _without_labels(signs)
    others = [sign for sign in inner if not meaning(sign, legend)]
    if any(map(str.isdigit, others)) or len(signs) < min(4, *rules.size):
        return False
    if len(signs) < 4 and _SHOT.search(line):
        return False
    known = len(inner) - len(others)
    return known > 4 * sum(map(str.isalnum, others)) and known >= len(others)


def may_be_row(line: str, signs: list[str], rules: Rules, legend: Legend, expected: bool) -> bool:
    """Whether a line in other signs is no shot and no prose, and is `expected` or has the board's width."""
    words = re.findall(r"[^\W\d_]{3,}", line.lower())
    is_prose = any(word in RESULTS or sum(not meaning(c, legend) for c in set(word)) > 2 for word in words)
    if is_prose or _SHOT.search(line) or not signs:
        return False
    if expected or not any(signs):
        return expected
    while not signs[-1]:
        signs = signs[:-1]
    widths = {len(signs), len(_without_labels(signs)) if signs[0].isalnum() else 0}
    return bool(widths & set(rules.size))


def _without_labels(signs: list[str]) -> list[str]:
    return signs[1:-1] if len(signs) > 2 and signs[0] == signs[-1] else signs[1:] or signs
