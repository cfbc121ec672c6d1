"""A holdout: fleets that no agent was developed on, fixed by content hashes.

It has a part for each attempt, so that no verdict rests on fleets that an earlier one has shown.
The fleets are not stored. They are drawn again from seeds that only this module can derive.
"""

from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

import numpy as np

from sunkcost.errors import InputError, within
from sunkcost.forecast.model import Model
from sunkcost.game import Rules, describe
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.rng import derive
from sunkcost.lab.gates.ledger import Entry, check_name, digest
from sunkcost.opponents.placers.registry import make_placer
from sunkcost.stats import MANY
from sunkcost.support.formats import validated

FEWEST_GAMES = MANY
"""Student's interval is not to be trusted on fewer shot counts, which are skewed."""
_AT_ONCE = 10_000


@dataclass(frozen=True)
class Holdout:
    name: str
    rules: Rules
    placer: str
    fleets: int
    """In each part."""
    error_rate: float
    """The chance that any of its gates' intervals misses the true gain."""
    salt: str
    hashes: tuple[str, ...] = ()
    """One for each attempt's part."""

    @property
    def attempts(self) -> int:
        return len(self.hashes)

    @property
    def title(self) -> str:
        return f"{describe(self.rules)}; {self.placer} fleets"

    @property
    def uniform_under(self) -> Rules | None:
        return make_placer(self.placer, self.rules).uniform_under

    @property
    def forecast(self) -> str:
        """The hash of the estimate by which luck is measured on its fleets today."""
        return Model.load(self.uniform_under or self.rules).digest

    def frozen(self, attempts: int) -> "Holdout":
        """With its parts drawn and hashed."""
        check_name("holdout", self.name)
        within("fleets", self.fleets, FEWEST_GAMES, 10**7)
        within("attempts", attempts, 1, 100)
        within("the error rate", self.error_rate, 1e-6, 0.5)
        return replace(self, hashes=tuple(_hash(self._draw(n)) for n in range(1, attempts + 1)))

    def part(self, attempt: int) -> tuple[Array, Array]:
        """The shooter's seeds [fleets] and the fleets [fleets, ships] of an attempt, counted from 1."""
        fleets = self._draw(attempt)
        if _hash(fleets) != self.hashes[attempt - 1]:
            raise InputError(f"holdout {self.name} has changed: {self.placer} no longer hides its fleets")
        return self.seeds(attempt, "shooter"), fleets

    def seeds(self, attempt: int, role: str) -> Array:
        # `person` makes this another hash function than that of ordinary runs, so that no `--seed` or
        # role given to `bench`, `tune` or `train` leads here.
        text = f"{self.salt}/{self.name}/{attempt}/{role}"
        key = int.from_bytes(blake2b(text.encode(), digest_size=7, person=b"holdout").digest())
        return derive(np.full(self.fleets, key), np.arange(self.fleets))

    def _draw(self, attempt: int) -> Array:
        placer, seeds, drawn = make_placer(self.placer, self.rules), self.seeds(attempt, "fleet"), []
        for games in np.split(np.arange(self.fleets), range(_AT_ONCE, self.fleets, _AT_ONCE)):
            placer.begin_match(len(games))
            drawn.append(placer.place(seeds[games], games))
        return np.concatenate(drawn)

    def to_json(self) -> dict[str, Any]:
        terms = {key: getattr(self, key) for key in ("placer", "fleets", "attempts", "error_rate", "salt")}
        rules, hashes = self.rules.to_json(letters=True), list(self.hashes)
        return {"holdout": self.name, "rules": rules, **terms, "hashes": hashes}

    @staticmethod
    def from_json(entry: Entry) -> "Holdout":
        rules = Rules.from_json(validated(dict, entry.get("rules")))
        return validated(Holdout, entry | {"name": entry["holdout"], "rules": rules})


def _hash(fleets: Array) -> str:
    return digest(fleets.astype("<i2").tobytes())
