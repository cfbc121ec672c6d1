"""A blend's sources and their weights, as `0.49/0.6/0.97/0` or as a JSON file."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.heatmaps.blend import shares
from sunkcost.support.folders import DATA
from sunkcost.support.formats import Format, opening

SHIPPED = DATA / "ensemble.json"
SHIPPED_HUNT = DATA / "ensemble-hunt.json"
FOUR = ("density", "cnn", "montecarlo", "infogain")
"""The study's sources."""
FIVE = (*FOUR, "hunt")
_INLINE = re.compile(r"\s*-?[0-9.]+\s*(/\s*-?[0-9.]+\s*)*")


class Weights(dict[str, float]):
    """By source, in the order of blending. Each is from 0 to 1, whatever the others are."""

    folder = Path()
    """Where the paths of a user's sources start from."""

    @staticmethod
    def load(source: str | Path, names: Sequence[str] = FOUR) -> "Weights":
        """A number for each of `names` between slashes, or else a file, which names its own sources."""
        if not is_inline(source):
            stored = WeightsFile.read(source)
            with opening(source, WeightsFile.KIND):
                weights = _checked(stored.weights, stored.sources)
            weights.folder = Path(source).parent
            return weights
        try:
            named = dict(zip(names, map(float, str(source).split("/")), strict=True))
        except ValueError:
            count = {4: "four", 5: "five"}.get(len(names), len(names))
            raise InputError(f"{quoted(source)} is not {count} weights: write {'/'.join(names)}") from None
        return _checked(named, names)

    @staticmethod
    def with_shares(wanted: Mapping[str, float]) -> "Weights":
        """The weights that give shares in these proportions, and leave nothing of the flat start."""
        weights, so_far = Weights(), 0.0
        for name, share in wanted.items():
            so_far += share
            weights[name] = round(share / so_far, 3) if share else 0.0
        return weights

    @property
    def shares(self) -> dict[str, float]:
        return dict(zip(self, shares(list(self.values())), strict=True))

    def __str__(self) -> str:
        return "/".join(f"{weight:.6f}".rstrip("0").rstrip(".") for weight in self.values())


def equal(names: Sequence[str] = FOUR) -> Weights:
    return Weights(dict.fromkeys(names, round(1 / len(names), 6)))


def is_inline(source: str | Path) -> bool:
    return isinstance(source, str) and bool(_INLINE.fullmatch(source))


def check_names(names: Sequence[str]) -> None:
    if not names:
        raise InputError("name at least one source")
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"the source {quoted(twice[0])} is named twice")


def _checked(named: object, names: Sequence[str]) -> Weights:
    check_names(names)
    if not isinstance(named, dict):
        raise InputError(f'"weights" must be an object with a number for each of {", ".join(names)}')
    for name, weight in named.items():
        if name not in names:
            raise InputError(f'{unknown("source", name, names)}, or list them all under "sources"')
        if type(weight) not in (int, float) or not 0 <= weight <= 1:
            raise InputError(f"the weight of {name} must be a number from 0 to 1, not {quoted(weight)}")
    if missing := [name for name in names if name not in named]:
        raise InputError(f"there is no weight for {missing[0]}: give it 0 to leave it out")
    return Weights({name: float(named[name]) for name in names})


class WeightsFile(Format):
    KIND = "an ensemble's weights"
    VERSION = 2

    version: int = Field(1, strict=False)
    sources: list[str] = Field(list(FOUR))
    """In the order of blending, which the keys of a JSON object need not keep. Version 1 has none."""
    weights: Any
