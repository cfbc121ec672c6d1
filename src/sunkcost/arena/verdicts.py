"""What a tournament has settled and what it has not, in sentences. Each pair is judged alone, at 95%."""

from collections.abc import Callable, Iterator, Sequence

from sunkcost.arena.standings import Standing

PHASES_NOTE = (
    "An agent is finishing while some ship is hit and still afloat, and hunting otherwise. One that is slow"
    " to finish spends little of its game hunting, so only the sum of the two compares agents."
)


def verdicts(standings: Sequence[Standing]) -> dict[str, list[str]]:
    """By heading."""
    by_shots = sorted(standings, key=lambda each: each.solo.shots.value)
    duels = _judged(standings, lambda a, b: a.decided[b.agent].side(0.5), ("beats", "loses to"))
    verbs = "needs fewer shots than", "needs more shots than"
    solo = _judged(by_shots, lambda a, b: b.solo.minus(a.solo).side(0), verbs)
    return {"In duels": list(duels), "Alone, on the same fleets": list(solo)}


def _judged(
    ranked: Sequence[Standing], compare: Callable[[Standing, Standing], int], verbs: tuple[str, str]
) -> Iterator[str]:
    """Each agent beside those that rank below it."""
    for n, each in enumerate(ranked[:-1], 1):
        openings = {1: f"{each.agent} {verbs[0]}", -1: f"{each.agent} {verbs[1]}"}
        openings[0] = f"Unsettled: {each.agent} against"
        sides = {other.agent: compare(each, other) for other in ranked[n:]}
        groups = {words: [name for name in sides if sides[name] == side] for side, words in openings.items()}
        yield " ".join(f"{words} {_listed(names)}." for words, names in groups.items() if names)


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
