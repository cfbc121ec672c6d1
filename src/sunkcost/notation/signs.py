"""What the signs of a grid mean: the usual ones, or a user's own."""

import re
from collections.abc import Mapping

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.game.shot import ISLAND
from sunkcost.notation.rows import PUNCTUATION
from sunkcost.notation.typography import plain

Legend = Mapping[str, str]
"""Each sign's meaning: `unshot`, `island` or a result."""

_SPELLINGS = {
    "unshot": "._-~·?□⬜⬛◻◼▫▪🔲🔳🟦❓❔",
    "miss": "oоm○⚪⭕🌊💦💧",
    "hit": "xхh×✕✗💥🔥🔴🟥🎯",
    "sunk": "#sd■💀☠",
    "island": ISLAND,
}
USUAL: Legend = {"": "unshot"} | {sign: meaning for meaning, signs in _SPELLINGS.items() for sign in signs}
CURE = (
    "write . for a cell not shot, o for a miss, x for a hit and # for each cell of a sunk ship,"
    " or give your own signs"
)
TIP = ', as in --signs "unshot=~ miss=! hit=*"'
_WATER = "🌊💦💧"
_LONGEST = 8


def parse_legend(signs: str | None) -> Legend:
    """`unshot=~ miss=! hit=*`. A meaning may have several signs, and one left out keeps its usual ones."""
    if not signs or not (text := plain(signs).strip()):
        return USUAL
    if len(text) > 200:
        raise InputError("the signs are longer than the limit of 200 characters")
    own: dict[str, str] = {}
    for pair in re.split(r"[\s,;]+", re.sub(r"\s+=\s+", "=", text).rstrip(",;")):
        meaning, equals, sign = pair.partition("=")
        if not equals:
            raise InputError(f"{quoted(pair)} is not a meaning and its sign: write them as in miss=!")
        if (meaning := meaning.lower()) not in _SPELLINGS:
            raise unknown("meaning", meaning, _SPELLINGS)
        if len(sign) > _LONGEST or set(sign) & set(PUNCTUATION):
            raise InputError(
                f"{quoted(sign)} cannot be a sign: use up to {_LONGEST} characters, and none of {PUNCTUATION}"
            )
        if own.setdefault(sign, meaning) != meaning:
            raise InputError(f"the sign {quoted(sign)} cannot mean both {own[sign]} and {meaning}")
    taken = {sign.lower() for sign in own}
    usual = {s: meaning for s, meaning in USUAL.items() if meaning not in own.values() and s not in taken}
    return {"": "unshot"} | usual | own


def meaning(sign: str, legend: Legend) -> str | None:
    """Case counts only where the legend has both."""
    return legend.get(sign) or legend.get(sign.swapcase())


def check_usual(drawn: set[str]) -> None:
    """Refuse usual signs that could mean something else beside the others that are drawn."""
    blanks, misses = (sorted(s for s in drawn if meaning(s, USUAL) == each) for each in ("unshot", "miss"))
    if len(blanks) > 1:
        both = " and ".join(quoted(sign) if sign else "empty cells" for sign in blanks[:2])
        raise InputError(f"the grid has both {both}, and either may stand for a miss: {CURE}", tip=TIP)
    if (water := drawn & set(_WATER)) and (len(misses) > 1 or not blanks):
        raise InputError(f"{quoted(min(water))} may be a miss here, or water not yet shot: {CURE}", tip=TIP)
