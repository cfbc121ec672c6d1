"""What the signs of a grid mean: the usual ones, or a user's own."""

import re
from collections.abc import Mapping

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.game.rules import Rules
from sunkcost.game.shot import ISLAND
from sunkcost.notation.typography import fold, plain

Legend = Mapping[str, str]
"""Each sign's meaning: `unshot`, `island`, a result, or `hit` and a ship's name."""

PUNCTUATION = "|,;\"'`[]"
"""What only frames or separates signs."""
_SPELLINGS = {
    "unshot": "._-~·?□⬜⬛◻◼▫▪🔲🔳🟦❓❔",
    "miss": "oоm○⚪⭕🌊💦💧",
    "hit": "xхh×✕✗💥🔥🔴🟥🎯",
    "sunk": "#sd■💀☠",
    "island": ISLAND,
}
USUAL: Legend = {"": "unshot"} | {sign: meaning for meaning, signs in _SPELLINGS.items() for sign in signs}
_WATER = "🌊💦💧"
_LONGEST_TEXT = 2000


def parse_legend(signs: str, rules: Rules) -> Legend:
    """`unshot=~ miss=! tug=T`. A meaning may have several signs, and one left out keeps its usual ones."""
    text = re.sub(r" = ?", "=", " ".join(plain(signs).split())).strip(" ,;")
    if not text:
        return USUAL
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"the signs are longer than the limit of {_LONGEST_TEXT:,} characters")
    meanings = {fold(name): f"hit {name}" for name in rules.named} | {each: each for each in _SPELLINGS}
    own: dict[str, str] = {}
    for pair in re.findall(r"([^ ,;][^=]*(?:=[^ ,;]*)?)", text):
        word, equals, sign = pair.partition("=")
        if not equals:
            raise InputError(f"{quoted(pair)} is not a meaning and its sign: write them as in miss=!")
        if fold(word) not in meanings:
            raise unknown("meaning", word, [*_SPELLINGS, *rules.named])
        meaning = meanings[fold(word)]
        if len(sign) > 8 or set(sign) & set(PUNCTUATION):
            raise InputError(f"{quoted(sign)} cannot be a sign: use up to 8 characters but {PUNCTUATION}")
        if own.setdefault(sign, meaning) != meaning:
            raise InputError(f"the sign {quoted(sign)} cannot mean both {own[sign]} and {meaning}")
    taken = {sign.lower() for sign in own}
    usual = {s: meaning for s, meaning in USUAL.items() if meaning not in own.values() and s not in taken}
    return {"": "unshot"} | usual | own


def without_key(line: str, legend: Legend) -> str:
    """A line without the parts of a key, such as `x = hit`, that agree with the legend."""
    part = r"(?i)(?<![^\s,;(])(\S) ?[=:-]? ?(miss|hit|sunk)\b"
    return re.sub(part, lambda key: "" if meaning(key[1], legend) == key[2].lower() else key[0], line)


def meaning(sign: str, legend: Legend) -> str | None:
    """Case counts only where the legend has both."""
    return legend.get(sign) or legend.get(sign.swapcase())


def check_usual(drawn: set[str]) -> None:
    """Refuse usual signs that could mean something else beside the others that are drawn."""
    blanks, misses = (sorted(s for s in drawn if meaning(s, USUAL) == each) for each in ("unshot", "miss"))
    if len(blanks) > 1:
        both = " and ".join(quoted(sign) if sign else "empty cells" for sign in blanks[:2])
        raise unclear(f"the grid has both {both}, and either may stand for a miss")
    if (water := drawn & set(_WATER)) and (len(misses) > 1 or not blanks):
        raise unclear(f"{quoted(min(water))} may be a miss here, or water not yet shot")


def unclear(fault: str) -> InputError:
    usual = "write . for a cell not shot, o for a miss, x for a hit and # for each cell of a sunk ship"
    return InputError(f"{fault}: {usual}, or give your own signs", tip=', as in --signs "miss=! hit=*"')
