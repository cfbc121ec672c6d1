"""The best next shot in a position, with the odds behind it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sunkcost.agents.registry import AgentSpec, agent_label, make_agent
from sunkcost.game.position import Position
from sunkcost.inference.batch import Batch
from sunkcost.inference.posterior import Posterior, posterior
from sunkcost.specs import within

DEFAULT_AGENT = "exact"


@dataclass(frozen=True)
class Advice:
    shots: list[str]
    """The agent's choice; empty once the fleet is sunk."""
    posterior: Posterior
    agent: str

    def runners_up(self, count: int = 5) -> list[tuple[str, float]]:
        """The likeliest other cells, with their chances."""
        position, chances = self.posterior.position, self.posterior.probability
        names = (position.rules.cell_name(cell) for cell in position.unshot)
        others = [(name, chances[name]) for name in names if name not in self.shots and chances[name] > 0]
        return sorted(others, key=lambda other: -other[1])[:count]

    def to_json(self) -> dict[str, Any]:
        found = self.posterior
        odds = {
            "probability": found.probability,
            "exact": found.exact,
            "layouts": found.layouts,
            "error": found.error,
        }
        return {"shots": self.shots, "agent": self.agent, **odds}


def advise(
    position: Position,
    agent: AgentSpec = DEFAULT_AGENT,
    *,
    shots: int | None = None,
    seed: int = 0,
    exact: bool = False,
) -> Advice:
    """Ask an agent for `shots` cells: by default one, or in Salvo one for each ship of the fleet."""
    rules = position.rules
    if shots is None:
        shots = len(rules.fleet) if rules.turns == "salvo" else 1
    within("shots", shots, 1, rules.cells)
    shooter = make_agent(agent, rules)
    found = posterior(position, exact=exact, seed=seed)
    cells: list[int] = []
    if not position.finished:
        batch = Batch.of([position], seed)
        shooter.begin_match(1)
        shooter.begin_game(batch.seeds)
        cells = shooter.shoot(batch, np.array([min(shots, len(position.unshot))]))[0].tolist()
    return Advice([rules.cell_name(cell) for cell in cells], found, agent_label(agent))
