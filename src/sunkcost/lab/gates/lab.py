"""A lab is a folder: `ledger.txt`, and each judged gate's games under `games/`."""

import logging
import secrets
import shutil
from dataclasses import replace
from pathlib import Path

from sunkcost.agents.registry import built_in_name
from sunkcost.arena.pool import Pool
from sunkcost.errors import InputError, within
from sunkcost.forecast.luck import check_measurable
from sunkcost.game import Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.gates import evidence
from sunkcost.lab.gates.contents import Contents
from sunkcost.lab.gates.gate import Gate, Terms, Verdict, judge
from sunkcost.lab.gates.holdout import Holdout
from sunkcost.lab.gates.ledger import Entry, Ledger, check_name, digest
from sunkcost.lab.gates.pin import Pin, commit, pinned
from sunkcost.lab.gates.trial import run_gate
from sunkcost.lab.gates.verify import Check, recheck
from sunkcost.opponents.placers.registry import make_placer
from sunkcost.support.files import check_writable
from sunkcost.support.progress import Progress

_NO_ADVANTAGE = (
    "champion differs from lattice by more than its search, so this gate uses the adjusted estimator."
)
"""Release 0.1.0 took that pair with the advantage estimator, and its commands must still work."""


class Lab:
    """Freeze a holdout, declare a gate on it, run the gate, and let anyone verify the verdict."""

    def __init__(self, folder: str | Path = "record") -> None:
        self.folder = Path(folder)
        self._ledger = Ledger(self.folder)

    def read(self) -> Contents:
        """The ledger's holdouts, gates and verdicts."""
        if not (contents := Contents.read(self._ledger)).holdouts:
            raise InputError(
                f"{self._ledger.path} is missing or empty: name another folder, or freeze a holdout"
            )
        return contents

    def freeze(
        self,
        name: str,
        *,
        rules: str | Path | Rules = "classic",
        placer: str = "uniform",
        fleets: int = 10_000,
        attempts: int = 5,
        error_rate: float = 0.05,
        seed: int | None = None,
    ) -> Holdout:
        """Fix a new holdout with `fleets` fleets for each attempt: unforeseeable ones, without a `seed`."""
        if not isinstance(placer, str):
            raise InputError("the ledger must name its placer: give a class as path/hide.py:Class")
        check_writable(self._ledger.path, updates=True)
        Contents.read(self._ledger).check_new("holdout", name)
        salt = secrets.token_hex(8) if seed is None else str(seed)
        holdout = Holdout(name, Rules.load(rules), placer, fleets, error_rate, salt).frozen(attempts)
        with self._ledger.locked():
            self._append(holdout.to_json())
        return holdout

    def declare(
        self,
        name: str,
        candidate: str,
        incumbent: str,
        *,
        holdout: str,
        estimator: str = "paired",
        games: int | None = None,
        looks: int = 1,
        error_rate: float | None = None,
        least_gain: float = 0.0,
        max_game_time: float | None = None,
        max_move_time: float | None = None,
    ) -> Gate:
        """Pin two agents and the terms of their gate. This uses one of the holdout's attempts."""
        contents = self.read()
        check_name("gate", name)
        contents.check_new("gate", name)
        frozen = contents.holdout(holdout)
        frozen.part(contents.next_attempt(frozen))
        games = frozen.fleets if games is None else games
        error_rate = frozen.error_rate / frozen.attempts if error_rate is None else error_rate
        terms = Terms(estimator, games, looks, error_rate, least_gain, max_game_time, max_move_time)
        terms.check(frozen)
        names = [built_in_name(spec) for spec in (candidate, incumbent)]
        if estimator == "advantage" and names == ["champion", "lattice"]:
            logging.getLogger("sunkcost").warning(_NO_ADVANTAGE)
            terms = replace(terms, estimator=(estimator := "adjusted"))
        base = incumbent if estimator == "advantage" else None
        pins = _pin(candidate, frozen.rules, base), _pin(incumbent, frozen.rules)
        if forecast := frozen.forecast if estimator == "adjusted" else None:
            check_measurable(make_placer(frozen.placer, frozen.rules), frozen.placer)
        with self._ledger.locked():
            gate = Gate(name, *pins, commit(), frozen, self.read().next_attempt(frozen), terms, forecast)
            self._append(gate.to_json())
        return gate

    def run(self, name: str, *, workers: Pool = None, progress: Progress | None = None) -> Verdict:
        """Play a gate, or go on with it, and enter the verdict. A judged gate gives its verdict again."""
        contents = self.read()
        gate = contents.gate(name)
        if name in contents.verdicts:
            return contents.verdicts[name]
        check_writable(self._games(name))
        chunks = self._ledger.scratch / f"{name}-{digest(repr(gate).encode())}"
        games, costs = run_gate(gate, chunks, workers, progress)
        games = evidence.compact(games, gate.terms.test.sizes)
        with self._ledger.locked():
            if name not in self.read().verdicts:
                self._append(judge(gate, games, costs, evidence.save(self._games(name), games)).to_json())
        shutil.rmtree(chunks, ignore_errors=True)
        return self.read().verdicts[name]

    def verify(
        self,
        *names: str,
        replay: int = 10,
        bots: bool = False,
        seed: int = 0,
        workers: Pool = None,
        progress: Progress | None = None,
    ) -> list[Check]:
        """Recheck the named gates, or all, and replay `replay` games of each. Nothing is written.

        Agents that are not built in are programs named by the ledger, and run only with `bots`.
        """
        within("replay", replay, 0, 10**8)
        contents, checks = self.read(), []
        for gate in [contents.gate(name) for name in names or contents.gates]:
            if verdict := contents.verdicts.get(gate.name):
                count = 0 if gate.has_guest and not bots else replay
                checks.append(recheck(gate, verdict, self._games(gate.name), count, seed, workers, progress))
            else:
                checks.append(Check(gate.name, "open", "declared, with no verdict yet"))
        stored = self._games("*").parent.glob("[!.]*.npz")
        strays = [path for path in stored if path.stem not in contents.gates]
        lost = [Check(path.stem, "failed", f"{path} has no gate in the ledger") for path in sorted(strays)]
        return checks if names else checks + lost

    def games(self, name: str) -> Array:
        """A judged gate's games, with the fields `candidate`, `incumbent`, `advantage` and `forfeit`.

        Those of an adjusted gate also have `candidate_luck` and `incumbent_luck`.
        """
        contents = self.read()
        if contents.gate(name).name not in contents.verdicts:
            raise InputError(f"gate {name} has no verdict yet: run it")
        return evidence.load(self._games(name), contents.verdicts[name].evidence)

    def _games(self, name: str) -> Path:
        return self.folder / "games" / f"{name}.npz"

    def _append(self, entry: Entry) -> None:
        Contents.read(self._ledger).add(entry)
        self._ledger.append(entry)


def _pin(spec: str, rules: Rules, base: str | None = None) -> Pin:
    """Pin an agent that plays repeatably and, if `base` is given, reports its advantages over that."""
    if not isinstance(spec, str):
        raise InputError("a ledger names its agents in text: give a class as path/bot.py:Class")
    agent, pin = pinned(spec.strip(), rules)
    if base is not None and not (agent.base == base.strip() and len(agent.gains)):
        raise InputError(
            f"{spec} does not report exact advantages over {base} here: use the paired estimator"
        )
    if pinned(pin.spec, rules)[1] != pin:
        raise InputError(f"{spec} plays the same games differently each time: use only the seed it is given")
    return pin
