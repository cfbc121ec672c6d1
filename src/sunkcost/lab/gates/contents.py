"""What a ledger says: its holdouts, gates and verdicts by name, oldest first."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.lab.gates.gate import Gate, Verdict
from sunkcost.lab.gates.holdout import Holdout
from sunkcost.lab.gates.ledger import BROKEN, Entry, Ledger
from sunkcost.support.formats import opening

T = TypeVar("T")


@dataclass
class Contents:
    holdouts: dict[str, Holdout] = field(default_factory=dict)
    gates: dict[str, Gate] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    """By gate. A gate without one is still open."""

    @staticmethod
    def read(ledger: Ledger) -> "Contents":
        contents = Contents()
        for number, entry in enumerate(ledger.read(), 1):
            try:
                with opening(ledger.path, f"a ledger, at entry {number}"):
                    contents.add(entry)
            except InputError as error:
                raise InputError(error.cause, BROKEN) from None
        return contents

    def add(self, entry: Entry) -> None:
        """Take in an entry, if the ones before it allow it."""
        kind, name = next(iter(entry.items()), ("", ""))
        self.check_new(kind, name)
        if kind == "holdout":
            self.holdouts[name] = Holdout.from_json(entry)
        elif kind == "gate":
            gate = Gate.from_json(entry, self.holdout(str(entry.get("holdout"))))
            gate.terms.check(gate.holdout)
            if gate.attempt != self.next_attempt(gate.holdout):
                raise InputError(f"attempt {gate.attempt} on holdout {gate.holdout.name} is out of turn")
            self.gates[name] = gate
        else:
            self.verdicts[self.gate(name).name] = Verdict.from_json(entry)

    def check_new(self, kind: str, name: str) -> None:
        taken = {"holdout": [*self.holdouts], "gate": [*self.gates], "verdict": [*self.verdicts]}
        if name in _find("kind of entry", kind, taken):
            raise InputError(f"{kind} {name} is in the ledger and cannot be changed: choose another name")

    def holdout(self, name: str) -> Holdout:
        return _find("holdout", name, self.holdouts)

    def gate(self, name: str) -> Gate:
        return _find("gate", name, self.gates)

    def used(self, holdout: Holdout) -> int:
        """Declaring a gate uses an attempt, whether or not it is ever run."""
        return sum(gate.holdout.name == holdout.name for gate in self.gates.values())

    def next_attempt(self, holdout: Holdout) -> int:
        if self.used(holdout) == holdout.attempts:
            raise InputError(f"holdout {holdout.name} has no attempt left and is retired: freeze a new one")
        return self.used(holdout) + 1

    def to_json(self) -> dict[str, Any]:
        verdicts = {name: verdict.to_json() for name, verdict in self.verdicts.items()}
        holdouts = [{**each.to_json(), "used": self.used(each)} for each in self.holdouts.values()]
        gates = [{**gate.to_json(), "verdict": verdicts.get(name)} for name, gate in self.gates.items()]
        return {"holdouts": holdouts, "gates": gates}


def _find(what: str, name: str, known: dict[str, T]) -> T:
    if not known:
        raise InputError(f"unknown {what} {quoted(name)}: the ledger holds no {what} yet")
    if name not in known:
        raise unknown(what, name, known)
    return known[name]
