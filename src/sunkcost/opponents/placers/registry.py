"""Where fleets come from: a placer by name, a mix, a user's class, or a list."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sunkcost.errors import InputError, quoted
from sunkcost.game import Fleet, Rules, read_fleets
from sunkcost.inference.possible import check_fits
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.base import PLACE, Placer, UserPlacer
from sunkcost.opponents.placers.mixed import Mixed
from sunkcost.support import specs
from sunkcost.support.classes import load_class, split_class_spec

PLACERS = {
    "uniform": "sunkcost.opponents.placers.uniform:Uniform",
    "edge": "sunkcost.opponents.placers.habits:Edge",
    "centre": "sunkcost.opponents.placers.habits:Centre",
    "spread": "sunkcost.opponents.placers.habits:Spread",
    "clustered": "sunkcost.opponents.placers.habits:Clustered",
    "human": "sunkcost.opponents.placers.habits:Human",
    "pool": "sunkcost.opponents.placers.mixed:Pool",
    "adaptive": "sunkcost.opponents.placers.adaptive:Adaptive",
}

PlacerSpec = str | type
"""A spec such as `edge:choices=50` or `path/hide.py:Class`, several joined by +, or a user's class."""


def make_placer(spec: PlacerSpec, rules: Rules) -> Placer:
    check_fits(rules)
    if isinstance(spec, type):
        return UserPlacer(rules, spec)
    if not isinstance(spec, str):
        raise InputError(f"a placer is a name or a class, not {quoted(spec)}")
    parts: list[Placer] = [
        UserPlacer(rules, load_class(*source, PLACE))
        if (source := split_class_spec(part))
        else specs.build("placer", PLACERS, part, rules)
        for part in _parts(spec)
    ]
    return parts[0] if len(parts) == 1 else Mixed(rules, parts, _parts(spec))


def _parts(spec: str) -> list[str]:
    """The specs of a mix. A + may also stand in a file's path, or in an option such as a profile's name."""
    parts: list[str] = []
    for piece in spec.split("+"):
        if parts and not _is_named(piece) and _goes_on(parts[-1], piece, spec):
            parts[-1] += f"+{piece}"
        else:
            parts.append(piece)
    return [part.strip() for part in parts]


def _is_named(part: str) -> bool:
    return part.partition(":")[0].strip().lower() in PLACERS


def _goes_on(part: str, piece: str, spec: str) -> bool:
    if _is_named(part):
        return "=" in part and not split_class_spec(piece)
    return ".py" in spec and not split_class_spec(part)


def runs_outside_placer(spec: str) -> bool:
    """Whether making this placer runs code from outside."""
    return any(map(split_class_spec, _parts(spec)))


class Listed(Placer):
    """Plays given fleets [n, ships] in order, starting over at their end."""

    def __init__(self, rules: Rules, fleets: Array) -> None:
        super().__init__(rules)
        self.fleets = np.asarray(fleets, np.int16)

    def place(self, seeds: Array, games: Array) -> Array:
        return np.asarray(self.fleets[games % len(self.fleets)])


@dataclass(frozen=True, eq=False)
class FleetSource:
    """Where a run's fleets come from, in a form that can be sent to a worker."""

    label: str
    """A placer's spec, or a description of the listed fleets."""
    listed: Array | None = None
    cls: type | None = None
    """A user's class that was given as itself."""
    files: tuple[Path, ...] = ()
    """The user's files that the placer is made from."""

    @staticmethod
    def of(
        rules: Rules, placer: PlacerSpec | None, fleets: str | Path | Sequence[Fleet] | None
    ) -> "FleetSource":
        if fleets is None:
            spec = placer or "uniform"
            cls = spec if isinstance(spec, type) else None
            return FleetSource(cls.__name__ if cls else str(spec), None, cls, make_placer(spec, rules).files)
        if placer is not None:
            raise InputError("give a placer or fleets, not both")
        label = "listed"
        if isinstance(fleets, str | Path):
            label, fleets = Path(fleets).name, read_fleets(fleets, rules)
        if not fleets or any(fleet.rules != rules for fleet in fleets):
            raise InputError("give at least one fleet, and only fleets made for the rules of the run")
        return FleetSource(label, np.array([tables(rules).encode(fleet) for fleet in fleets], np.int16))

    def placer(self, rules: Rules) -> Placer:
        if self.listed is None:
            return make_placer(self.cls or self.label, rules)
        return Listed(rules, self.listed)


def place(
    rules: str | Path | Rules = "classic", placer: PlacerSpec = "uniform", *, seed: int | None = None
) -> Fleet:
    """One fleet from a placer; a new one at each call unless `seed` is given."""
    return _one(make_placer(placer, Rules.load(rules)), seed)


def hidden_fleet(rules: Rules, profile: str | None, seed: int | None = None) -> Fleet:
    """From the placer `adaptive`. The name stays out of any spec, where a + in it could start a mix."""
    from sunkcost.opponents.placers.adaptive import Adaptive

    check_fits(rules)
    return _one(Adaptive(rules, profile=profile or ""), seed)


def _one(hider: Placer, seed: int | None) -> Fleet:
    hider.begin_match(1)
    seeds = np.random.default_rng(None if seed is None else seed % 2**64).integers(2**53, size=1)
    return replace(hider.tables.decode(hider.place(seeds, np.zeros(1, np.int64))[0]), rules=hider.rules)
