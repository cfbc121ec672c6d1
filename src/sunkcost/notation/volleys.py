"""The order of a list of shots and, in Salvo, which of them were fired together."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sunkcost.errors import InputError
from sunkcost.game.rules import Rules
from sunkcost.game.shot import Shot
from sunkcost.notation.vocabulary import TURN_WORDS

_TURN = re.compile(rf"\W*(?:{'|'.join(TURN_WORDS)}) #?[0-9]{{1,3}}\W*", re.I)


class Entry(NamedTuple):
    shot: Shot
    typed: str
    """Its cell, as it was typed."""
    number: int | None
    by_turns: bool
    """Whether the numbers are those of turns, as a word such as `Turn` has shown."""
    opens_line: bool


def heads_turn(line: str, rules: Rules) -> bool:
    """Whether a line such as `## Turn 2` starts a volley, and so is no title or comment."""
    return rules.turns == "salvo" and bool(_TURN.fullmatch(line[:100]))


def arrange(entries: list[Entry], rules: Rules) -> tuple[tuple[Shot, ...], tuple[int, ...]]:
    """The shots in the order of their numbers, and the sizes of the volleys that the text shows."""
    groups = _split(entries, by_lines=False)
    numbers = Counter(group[0].number for group in groups if group[0].number is not None)
    if again := [number for number, times in numbers.items() if times > 1]:
        raise InputError(f"the move number {again[0]} comes round again: keep one game, by one player")
    if len(numbers) == len(groups):
        groups.sort(key=lambda group: group[0].number or 0)
    shots = tuple(entry.shot for group in groups for entry in group)
    if rules.turns != "salvo":
        return shots, ()
    if any(entry.by_turns for entry in entries):
        # A last turn that has its shots beside its number ends with that line.
        last = groups.pop()
        is_inline = not last[0].opens_line and last[-1] is entries[-1]
        return shots, (*map(len, groups), len(_split(last, by_lines=True)[0] if is_inline else last))
    sizes = list(map(len, groups if numbers else _split(entries, by_lines=True)))
    if len(numbers) > 1 and 3 * len(groups) <= 2 * len(entries):
        return shots, tuple(sizes)
    # Bare numbers may count shots, and a line may just be full. True volleys never grow.
    most = rules.volley or len(rules.fleet)
    are_volleys = len(sizes) > 1 and 1 < sizes[0] <= most and sizes == sorted(sizes)[::-1]
    return shots, tuple(sizes) if are_volleys else ()


def format_shots(shots: Sequence[Shot], volleys: Sequence[int], rules: Rules) -> list[str]:
    """A line for each volley, and one for any other shots."""
    lines, texts = [], [shot.text(rules, ranges=True, labelled=True) for shot in shots]
    for turn, size in enumerate(volleys, 1):
        lines.append(f"Turn {turn}: {', '.join(texts[:size])}")
        del texts[:size]
    return [*lines, ", ".join(texts)] if texts else lines


def _split(entries: list[Entry], *, by_lines: bool) -> list[list[Entry]]:
    """Runs of entries, each starting on a new line, or else at a new number."""
    runs: list[list[Entry]] = []
    for entry in entries:
        if not runs or (entry.opens_line if by_lines else entry.number not in (None, runs[-1][0].number)):
            runs.append([])
        runs[-1].append(entry)
    return runs
