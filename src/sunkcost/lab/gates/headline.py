"""The project's headline figures, taken from the latest verdicts of three gates in its ledger."""

from dataclasses import astuple
from pathlib import Path

from sunkcost.errors import InputError
from sunkcost.game import PRESETS
from sunkcost.lab.gates.contents import Contents
from sunkcost.lab.gates.gate import Gate, Verdict
from sunkcost.lab.gates.lab import Lab
from sunkcost.pages import Table
from sunkcost.stats import Estimate, normal
from sunkcost.support.folders import PACKAGE

PUBLISHED = normal(43.96, 0.13)
"""The best published mean on uniform classic fleets, from the README of AdminGodZ/Broadside."""
PAIRS = {"lattice": "exact", "champion": "lattice", "rollout": "exact"}
"""Each candidate's incumbent."""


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


def figures(contents: Contents) -> dict[str, tuple[Estimate, str]]:
    """Each agent's mean shots, and what measured them."""
    found = {}
    for agent, candidate in (("champion", "champion"), ("lattice", "lattice"), ("exact", "lattice")):
        gate, verdict = latest(contents, candidate)
        if agent == "champion" and verdict.outcome != "promoted":
            raise InputError(f"the champion's last gate, {gate.name}, was {verdict.outcome}")
        adjusted = ", with the luck taken out" * (gate.terms.estimator == "adjusted")
        shots = verdict.candidate if agent == candidate else verdict.incumbent
        found[f"`{agent}`"] = shots, f"{verdict.games:,} holdout fleets{adjusted}"
    return found | {"Best published": (PUBLISHED, "the README of AdminGodZ/Broadside")}


def table(contents: Contents) -> Table:
    """As the README has it."""
    rows = []
    for agent, (shots, basis) in figures(contents).items():
        value, se, low, high = (f"{x:.{2 if shots is PUBLISHED else 3}f}" for x in astuple(shots))
        rows.append((agent, f"{value} ± {se}", f"{low} to {high}", basis))
    return Table(("Agent", "Mean shots ± standard error", "95% interval", "Measured by"), rows)
