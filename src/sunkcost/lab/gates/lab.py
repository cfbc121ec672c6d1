"""A lab is a folder: `ledger.txt`, and each judged gate's games under `games/`."""

import secrets
import shutil
import subprocess
from functools import partial
from pathlib import Path

from sunkcost.arena.pool import Pool
from sunkcost.errors import InputError, within
from sunkcost.forecast.luck import check_measurable
from sunkcost.game import Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.gates import evidence
from sunkcost.lab.gates.contents import Contents
from sunkcost.lab.gates.gate import Gate, Terms, Verdict, judge
from sunkcost.lab.gates.holdout import Holdout
from sunkcost.lab.gates.ledger import Entry, Ledger, check_name
from sunkcost.lab.gates.pin import Pin
from sunkcost.lab.gates.trial import replay_gate, run_gate
from sunkcost.lab.gates.verify import Check, recheck
from sunkcost.opponents.placers.registry import make_placer
from sunkcost.support.files import check_writable
from sunkcost.support.progress import Progress


class Lab:
    """Freeze a holdout, declare a gate on it, run the gate, and let anyone verify the verdict."""

    def __init__(self, folder: str | Path = "record") -> None:
        self.folder = Path(folder)
        self._ledger = Ledger(self.folder)

    def read(self) -> Contents:
        """The ledger's holdouts, gates and verdicts."""
        contents, path = Contents.read(self._ledger), self._ledger.path
        if not contents.holdouts:
            raise InputError(f"{path} is missing or empty: name another folder, or freeze a holdout")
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
        if not (isinstance(candidate, str) and isinstance(incumbent, str)):
            raise InputError("a ledger names its agents in text: give a class as path/bot.py:Class")
        base = incumbent.strip() if estimator == "advantage" else None
        pins = Pin.of(candidate.strip(), frozen.rules, base), Pin.of(incumbent.strip(), frozen.rules)
        forecast = None
        if estimator == "adjusted":
            check_measurable(make_placer(frozen.placer, frozen.rules), frozen.placer)
            forecast = frozen.forecast
        with self._ledger.locked():
            attempt = self.read().next_attempt(frozen)
            gate = Gate(name, *pins, _commit(), frozen, attempt, terms, forecast, overlaps=bool(forecast))
            self._append(gate.to_json())
        return gate

    def run(self, name: str, *, workers: Pool = None, progress: Progress | None = None) -> Verdict:
        """Play a gate, or go on with it, and enter the verdict. A judged gate gives its verdict again."""
        contents = self.read()
        gate = contents.gate(name)
        if name in contents.verdicts:
            return contents.verdicts[name]
        check_writable(self._games(name))
        # The seal keeps apart the games of two declarations under one name, as in two branches of Git.
        chunks = self._ledger.scratch / f"{name}.{self._ledger.seal_of(name)}"
        games, costs = run_gate(gate, chunks, workers, progress)
        with self._ledger.locked():
            if name not in self.read().verdicts:
                self._append(judge(gate, games, costs, evidence.save(self._games(name), games)).entry())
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
        how = replay, bots, seed, partial(replay_gate, workers=workers, progress=progress)
        for gate in [contents.gate(name) for name in names or contents.gates]:
            if gate.name in contents.verdicts:
                checks.append(recheck(gate, contents.verdicts[gate.name], self._games(gate.name), *how))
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

    def plot(self, name: str, path: str | Path) -> None:
        """Draw a judged gate's evidence."""
        contents, games = self.read(), self.games(name)
        evidence.plot(path, contents.gates[name], contents.verdicts[name], games)

    def _games(self, name: str) -> Path:
        return self.folder / "games" / f"{name}.npz"

    def _append(self, entry: Entry) -> None:
        Contents.read(self._ledger).add(entry)
        self._ledger.append(entry)


def _commit() -> str | None:
    """The Git commit of the working folder, marked `-dirty` if tracked files differ from it."""
    command = ["git", "describe", "--always", "--abbrev=12", "--dirty", "--exclude=*"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None
