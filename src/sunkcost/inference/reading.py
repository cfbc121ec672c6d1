"""What the shots so far say about how the fleet was hidden, in words for a player."""

from collections import defaultdict
from typing import NamedTuple

from sunkcost.inference.belief import Belief
from sunkcost.kernels.core.jit import Array

_OLD_FLEET = "a fleet from an earlier game"
_REUSE, _APART = "be using a fleet again", "keep their ships apart"
_NO_SIDE = "keep their ships from sharing a side"
_WORTH_SAYING = 0.75


class Share(NamedTuple):
    name: str
    share: float


def reading(belief: Belief, shares: Array, touch: str) -> tuple[list[Share], str | None]:
    """The ways to hide with their `shares`, and a sentence on the first habit that is likely enough."""
    if belief.is_uniform:
        return [Share("uniform", 1.0)], None
    named, habits = defaultdict[str, float](float), defaultdict[str, float](float)
    if len(belief.shares):
        named[_OLD_FLEET] = habits[_REUSE] = max(1 - float(shares.sum()), 0.0)
    habits[_APART] = habits[_NO_SIDE] = 0.0
    for way, share in zip(belief.ways, shares.tolist(), strict=False):
        named[way.name] += share
        habits[way.habit] += share
        if way.touch != touch:
            habits[_APART] += share * (way.touch == "none")
            habits[_NO_SIDE] += share * (touch == "any")
    likely = (name for name, share in habits.items() if name and share >= _WORTH_SAYING and len(named) > 1)
    habit = next(likely, None)
    listed = sorted(map(Share._make, named.items()), key=lambda each: -each.share)
    return listed, habit and f"They seem to {habit} ({min(habits[habit], 0.99):.0%})."
