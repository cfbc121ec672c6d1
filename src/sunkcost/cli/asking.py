"""How `advise` was told to ask, kept for every question of a game and for the commands that it offers."""

from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any

from rich.table import Table

from sunkcost.advice import Advice, advise
from sunkcost.agents.registry import make_agent
from sunkcost.cli.output import counting_shown, table
from sunkcost.game import Position, Rules
from sunkcost.opponents.learning import believed

if TYPE_CHECKING:
    from sunkcost.session.race import Race


@dataclass(frozen=True)
class Asking:
    agent: str | None = None
    shots: int | None = None
    profile: str | None = None
    seed: int = 0
    prior: str = "uniform"
    against: str | None = None
    exact: bool = False

    @property
    def beliefs(self) -> dict[str, Any]:
        return {"seed": self.seed, "prior": self.prior, "profile": self.profile}

    def advice(self, position: Position, guns: int | None = None) -> Advice:
        with counting_shown():
            return advise(position, self.agent, shots=guns or self.shots, exact=self.exact, **self.beliefs)

    def against_them(self, race: "Race") -> "Race":
        return replace(race, against=self.against or race.against)

    def check(self, rules: Rules) -> None:
        """Refuse at the start what would otherwise stop the game later."""
        believed(rules, self.prior, self.profile)
        for agent in filter(None, (self.agent, self.against)):
            make_agent(agent, rules)

    def flags(self, *names: str) -> list[str]:
        """Those that differ from their defaults: all, or just the ones named."""
        given = {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}
        chosen = ((name, value) for name, value in given.items() if name in (names or given))
        return [f"--{name}" if value is True else f"--{name}={value}" for name, value in chosen]


def candidates(advice: Advice) -> Table:
    rows = (
        (each.cell, f"{each.chance:.1%}", *("" if x is None else f"{x:.2f}" for x in each[2:]))
        for each in advice.candidates
    )
    return table(("cell", "chance", "shots left", "if it misses", "if it hits"), rows)
