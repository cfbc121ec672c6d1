"""The project's headline figures, taken from the latest verdicts of three gates in its ledger."""

from pathlib import Path
from typing import NamedTuple

from sunkcost.errors import InputError
from sunkcost.game import PRESETS
from sunkcost.lab.gates.contents import Contents
from sunkcost.lab.gates.gate import Gate, Verdict
from sunkcost.lab.gates.lab import Lab
from sunkcost.stats import Estimate, normal
from sunkcost.support.folders import PACKAGE

PUBLISHED = normal(43.96, 0.13)
"""The best published mean on uniform classic fleets, from the README of AdminGodZ/Broadside."""
PAIRS = {"lattice": "exact", "champion": "lattice", "rollout": "exact"}
"""Each candidate's incumbent."""


class Figure(NamedTuple):
    agent: str
    shots: Estimate
    basis: str

    def cells(self) -> tuple[str, ...]:
        shots, style = self.shots, ".2f" if self.shots is PUBLISHED else ".3f"
        interval = f"{shots.low:{style}} to {shots.high:{style}}"
        return self.agent, f"{shots.value:{style}} ± {shots.se:{style}}", interval, self.basis


HEADER = ("Agent", "Mean shots ± standard error", "95% interval", "Measured by")


def own_lab() -> Lab:
    """The project's lab: in the clone that this package runs from, or else in the working folder."""
    for folder in (PACKAGE.parents[1] / "record", Path("record")):
        if (folder / "ledger.txt").is_file():
            return Lab(folder)
    raise InputError("the project's ledger is record/ledger.txt in its repository: run this in a clone")


def latest(contents: Contents, candidate: str) -> tuple[Gate, Verdict]:
    """The last verdict, good or bad, on a candidate against its incumbent on uniform classic fleets."""
    wanted = (candidate, PAIRS[candidate], PRESETS["classic"], "uniform")
    for verdict in reversed(contents.verdicts.values()):
        gate = contents.gates[verdict.gate]
        # The headline is about each agent as it comes; only `rollout` is a method under test.
        name = gate.candidate.spec.partition(":")[0] if candidate == "rollout" else gate.candidate.spec
        if (name, gate.incumbent.spec, gate.holdout.rules, gate.holdout.placer) == wanted:
            return gate, verdict.as_shown(gate.terms)
    raise InputError(f"the ledger has no verdict on {candidate} against {PAIRS[candidate]}")


def champion_shots(contents: Contents) -> Estimate:
    gate, verdict = latest(contents, "champion")
    if verdict.outcome != "promoted":
        raise InputError(f"the champion's last gate, {gate.name}, was {verdict.outcome}")
    return verdict.candidate


def figures(contents: Contents) -> list[Figure]:
    base = latest(contents, "lattice")
    return [
        Figure("`champion`", champion_shots(contents), _basis(*latest(contents, "champion"))),
        Figure("`lattice`", base[1].candidate, _basis(*base)),
        Figure("`exact`", base[1].incumbent, _basis(*base)),
        Figure("Best published", PUBLISHED, "the README of AdminGodZ/Broadside"),
    ]


def _basis(gate: Gate, verdict: Verdict) -> str:
    adjusted = ", with the luck taken out" * (gate.terms.estimator == "adjusted")
    return f"{verdict.games:,} holdout fleets{adjusted}"


def table(contents: Contents) -> str:
    """The README's table, in Markdown."""
    lines = (HEADER, ["---"] * len(HEADER), *(figure.cells() for figure in figures(contents)))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
