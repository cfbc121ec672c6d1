"""Whether any fleet agrees with a position, and if none does, which entry is to blame."""

from bisect import bisect_left
from dataclasses import replace
from functools import lru_cache

from sunkcost.errors import ImpossiblePosition, InputError, Suspect
from sunkcost.game import Position, Rules, Shot
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import UNIFORM, Belief
from sunkcost.inference.cases import split
from sunkcost.inference.suspects import suspects
from sunkcost.inference.witness import search


def has_layout(position: Position, patient: bool = False) -> bool | None:
    """True or False where a search settles it, and None where its budget ran out first."""
    cases = split(Batch.of([position])).batch
    unsettled = False
    for case in range(len(cases)):
        if found := search(cases.take([case]), patient and not unsettled).exists:
            return True
        unsettled |= found is None
    return None if unsettled else False


@lru_cache(maxsize=64)
def check_fits(rules: Rules) -> None:
    """Refuse rules whose fleet cannot be placed."""
    fits = has_layout(Position(rules), patient=True)
    if fits is None:
        raise InputError(f"no way to fit the fleet was found within the search's limit ({rules})")
    if not fits:
        raise InputError(f"the fleet does not fit on the board ({rules})")


def check_possible(position: Position, belief: Belief = UNIFORM) -> None:
    """Refuse a position that no fleet agrees with. The belief ranks the entries that may be wrong."""
    check_fits(position.rules)
    exists = has_layout(position, patient=True)
    if exists:
        return
    # Sunk cells of unknown order make sense only all together, so a grid is judged whole.
    ends = range(max(position.unordered, 1), len(position.shots) + 1)
    failing = (False, exists)  # A proof is traced back only as far as there is one.
    sound = bisect_left(ends[:-1], True, key=lambda n: has_layout(position.prefix(n)) in failing)
    end = ends[sound]
    shot = position.shots[end - 1].text(position.rules, labelled=True)
    culprit = "the grid" if end == position.unordered else f"entry {end}, {shot},"
    if exists is None and has_layout(position.prefix(end)) is None:
        raise InputError(
            f"a long search neither found a fleet that agrees nor ruled one out: check {culprit} for a slip"
        )
    found = suspects(position, end - 1, belief)
    cure, tip = _cure(position.prefix(end))
    cause = f"{culprit} is impossible: no fleet agrees with the position up to there{cure}"
    if found:
        tip += f". One change would mend it: {'; '.join(_worded(position, *each) for each in found)}"
    listed = [Suspect(entry, shot.text(position.rules), float(chance)) for entry, shot, chance in found]
    raise ImpossiblePosition(cause, end - 1, listed, tip=tip)


def _worded(position: Position, entry: int, change: Shot, chance: float) -> str:
    was, now = (shot.text(position.rules, labelled=True) for shot in (position.shots[entry], change))
    where = f"entry {entry + 1}" if entry >= position.unordered else "the grid"
    return f"{was} to {now} ({where}, {max(chance, 0.01):.0%} likely)"


def _cure(position: Position) -> tuple[str, str]:
    """A hint and a tip, if the position may be impossible only because sinkings went unsaid."""
    rules, is_grid = position.rules, len(position.shots) == position.unordered
    if (position.sunk is not None and is_grid) or rules.feedback == "silent":
        return "", ""
    if not has_layout(replace(position, rules=replace(rules, feedback="silent"))):
        return "", ""
    if is_grid:
        hint = "An x is a hit on a ship afloat: mark a sunk ship's cells with #, or add a line such as 1 sunk"
        return f". {hint}", ""
    return ". If not every sinking is noted, write sunk for each", ", or use --feedback silent"
