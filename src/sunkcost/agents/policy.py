"""What `sunkcost tune-policy` finds for one rule set, and the file that holds it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from sunkcost.agents.crowded import FINISH, margin_for
from sunkcost.agents.lattice import suits_lattice
from sunkcost.agents.network import layer_shapes
from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.game.file_stem import file_stem
from sunkcost.inference import layers
from sunkcost.inference.effort import is_crowded
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.policy.quick import Quick
from sunkcost.support.folders import DATA, data_folder
from sunkcost.support.formats import Format

SHIPPED = DATA / "policy"
MARGINS = ("finish", "margin", "small")
"""In the quick policy a ship counts exp(`finish`) times once it is hit, and its cells to the power -`small`
before that. `margin` is as in `kernels.policy.margins`. With all three at 0 it shoots the likeliest cell."""


def hunts_on_lattice(rules: Rules) -> bool:
    """Whether the quick policy is that of `lattice`. It shortens long games, which a tight limit cuts off."""
    return suits_lattice(rules) and 2 * (rules.limit or rules.cells) >= rules.cells


def policy_name(rules: Rules) -> str:
    """A policy serves for whatever else is said with a sinking."""
    told = rules if rules.feedback == "silent" else replace(rules, feedback="sunk")
    shrinking = "_salvo" * (rules.turns == "salvo" and not rules.volley)
    limit = f"_limit{rules.limit}" * bool(rules.limit)
    return f"policy_{file_stem(told)}{shrinking}{limit}.json"


def policy_path(rules: Rules) -> Path | None:
    """The user's own for these rules, or else the shipped one."""
    paths = (folder / policy_name(rules) for folder in (data_folder("models"), SHIPPED))
    return next((path for path in paths if path.is_file()), None)


class PolicyFile(Format):
    KIND = "a policy from `sunkcost tune-policy`"

    name: str
    shapes: Annotated[int, Field(ge=1, le=100)]
    numbers: dict[str, Annotated[float, Field(gt=-20, lt=20)]]
    network: str

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        self.layers()
        return self

    def layers(self) -> list[Array]:
        return layers.decode(self.network, layer_shapes(self.shapes)) if self.network else []


@dataclass(frozen=True, eq=False)
class Policy:
    numbers: dict[str, float] = field(default_factory=dict)
    """The quick policy's `MARGINS`, by name. Any other number in a file plays no part."""
    layers: list[Array] = field(default_factory=list)
    files: tuple[Path, ...] = ()

    @staticmethod
    def untuned(rules: Rules) -> "Policy":
        """That of `crowded` or `exact`, with no network."""
        crowded = {"finish": np.log(FINISH), "margin": margin_for(rules)} if is_crowded(rules) else {}
        return Policy(crowded)

    @staticmethod
    def read(path: Path, rules: Rules) -> "Policy":
        stored = PolicyFile.read(path)
        if (stored.name, stored.shapes) != (policy_name(rules), len(set(rules.shapes))):
            raise InputError(
                f"{path} is a policy for other rules: `sunkcost tune-policy` makes one for these"
            )
        return Policy(stored.numbers, stored.layers(), (path,))

    def stored(self, rules: Rules, **notes: object) -> PolicyFile:
        name, shapes = policy_name(rules), len(set(rules.shapes))
        names = {"version": PolicyFile.VERSION, "name": name, "shapes": shapes}
        learned = {"numbers": self.numbers, "network": layers.encode(self.layers)}
        return PolicyFile.model_validate(names | notes | learned)

    def margins(self, rules: Rules) -> Quick:
        finish, margin, small = (self.numbers.get(name, 0.0) for name in MARGINS)
        worths = [(ship.length**-small, np.exp(finish)) for ship in rules.fleet]
        return Quick(np.empty((0, 0, 0)), np.array(worths), margin)


def choose_policy(rules: Rules, given: str | Policy, shipped: bool = True) -> Policy:
    """The one that is `given`. Failing that, one is looked for if `shipped`."""
    if isinstance(given, Policy):
        return given
    path = Path(given) if given else policy_path(rules) if shipped else None
    return Policy.read(path, rules) if path else Policy.untuned(rules)
