"""One position analysed: its odds, the best shot, and what that shot and its rivals cost."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunkcost.agents.registry import AgentSpec, Maker, agent_label, make_agent, own_option
from sunkcost.agents.search import RUNNERS_UP
from sunkcost.agents.seat import Seat
from sunkcost.errors import within
from sunkcost.forecast.costs import Costs, costs
from sunkcost.forecast.finish import Finish, finish
from sunkcost.forecast.outlook import Candidate, Outlook
from sunkcost.game import Position, Rules, shots_in_hand, volley_size
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import UNIFORM, Belief
from sunkcost.inference.effort import Effort
from sunkcost.inference.possible import check_possible
from sunkcost.inference.posterior import Posterior
from sunkcost.kernels.core.jit import Array
from sunkcost.notation.html import board_html
from sunkcost.opponents.learning import believed
from sunkcost.opponents.priors import PriorSpec
from sunkcost.support.lazy import lazy

DEFAULT_AGENT = "champion"


class Series(NamedTuple):
    """What the positions of one game share, once that game is known to be possible."""

    make: Maker = make_agent
    """It may keep the agents, and with them what a search has learned."""
    haste: float = 1.0
    """As `Batch.haste`."""


class Advice:
    """Each part is worked out when it is first read, and then kept. The agents that work it out are not
    kept, since a search holds tens of megabytes."""

    def __init__(
        self,
        position: Position,
        belief: Belief = UNIFORM,
        agent: AgentSpec | None = None,
        *,
        shots: int | None = None,
        seed: int = 0,
        effort: Effort = Effort.ADVICE,
        series: Series | None = None,
    ) -> None:
        rules = position.rules
        if shots is None:
            shots = min(volley_size(rules), max(shots_in_hand(rules, len(position.shots)), 1))
        within("shots", shots, 1, rules.cells)
        if series is None:
            check_possible(position, belief)
        self._make, haste = series or Series()
        self.position, self._count = position, min(shots, len(position.unshot))
        self._spec = agent or DEFAULT_AGENT
        self.agent = agent_label(self._spec)
        self.batch = replace(Batch.of([position], seed, effort), haste=haste).believing(belief)

    @lazy
    def posterior(self) -> Posterior:
        return Posterior.of(self.position, self.batch)

    @lazy
    def _choice(self) -> tuple[list[int], bool]:
        seat = Seat(self._make(self._spec, self.position.rules))
        seat.begin_game(int(self.batch.seeds[0]))
        follows = seat.agent.follows_belief
        seen = self.batch if follows else self.batch.uniform
        return [] if self.position.finished else seat.shoot(seen, self._count), follows

    @property
    def cells(self) -> list[int]:
        """The agent's choice; empty once the fleet is sunk."""
        return self._choice[0]

    @property
    def follows_belief(self) -> bool:
        """Whether the agent chose by the belief. The odds and the shots left always follow it."""
        return self._choice[1]

    @property
    def shots(self) -> list[str]:
        """The `cells` by name."""
        return list(map(self.position.rules.cell_name, self.cells))

    def costs(self, volleys: Array) -> Costs:
        """Of any volleys [n, shots] in this position."""
        return costs(self.batch, volleys, self._make)

    def runners_up(self, count: int = RUNNERS_UP) -> list[tuple[str, float]]:
        """The likeliest other cells, with their chances."""
        chances, shots = self.posterior.probability, self.shots
        names = map(self.position.rules.cell_name, self.position.unshot)
        others = [(name, chances[name]) for name in names if name not in shots and chances[name] > 0]
        return sorted(others, key=lambda other: -other[1])[:count]

    @lazy
    def outlook(self) -> Outlook:
        rules, chances = self.position.rules, self.posterior.probability
        if not self.cells:
            return Outlook(rules, [])
        kept, others = sorted(self.shots, key=lambda name: -chances[name]), self.runners_up()
        volleys = [kept, *([*kept[:-1], name] for name, _ in others)]
        found = self.costs(np.array([list(map(rules.parse_cell, each)) for each in volleys]))
        return Outlook.of(rules, [(name, chances[name]) for name in self.shots], others, found)

    @property
    def shots_left(self) -> float:
        """The mean number of further shots, the advised ones included."""
        return self.outlook.shots_left

    @property
    def candidates(self) -> list[Candidate]:
        return self.outlook.candidates

    @lazy
    def _finish(self) -> Finish:
        return finish(self.batch, self.cells)

    @property
    def finish(self) -> float | None:
        """Under a limit, the chance of sinking the fleet within it."""
        return self._finish.chance

    @property
    def finish_error(self) -> float | None:
        """Its standard error; 0 if it is exact."""
        return self._finish.error

    def __repr__(self) -> str:
        return f"Advice(shots={self.shots}, agent={self.agent!r})"

    def _repr_html_(self) -> str:
        rules, chances = self.position.rules, self.posterior.grid.ravel().tolist()
        caption = f"Best: {' '.join(map(rules.label, self.cells)) or 'none'}, by {self.agent}"
        return board_html(rules, caption, self.position.shots, (), chances, self.cells)

    def to_json(self) -> dict[str, Any]:
        limited = ("finish", "finish_error") if self.position.rules.limit else ()
        return {
            "shots": self.shots,
            "agent": self.agent,
            "follows_belief": self.follows_belief,
            **self.posterior.to_json(),
            **self.outlook.to_json(),
            **{name: getattr(self, name) for name in limited},
        }


def belief_for(
    rules: Rules,
    agent: AgentSpec | None,
    prior: PriorSpec | Belief | None = None,
    profile: str | None = None,
    *,
    before: Position | None = None,
    known: PriorSpec | None = None,
) -> Belief:
    """What was asked for, or else what the agent's own options say, or else what is `known` of the hider."""
    prior, profile = prior or own_option(agent, "prior") or known, profile or own_option(agent, "profile")
    return believed(rules, prior, profile, before)


def advise(
    position: Position | str,
    agent: AgentSpec | None = None,
    *,
    shots: int | None = None,
    seed: int = 0,
    exact: bool = False,
    prior: PriorSpec | Belief | None = None,
    profile: str | None = None,
    rules: str | Path | Rules | None = None,
) -> Advice:
    """Ask an agent for `shots` cells: by default one, or in Salvo a full volley.

    `prior` and the habits in `profile` say how the fleet was hidden: by default, by a stranger.
    `rules` are for a position that is text.
    """
    position, effort = Position.of(position, rules), Effort.EXACT if exact else Effort.ADVICE
    belief = belief_for(position.rules, agent, prior, profile)
    advice = Advice(position, belief, agent, shots=shots, seed=seed, effort=effort)
    _ = advice.posterior, advice.cells  # What is wrong with the question shows now, and not on a later read.
    return advice


def posterior(
    position: Position | str,
    *,
    exact: bool = False,
    seed: int = 0,
    prior: PriorSpec | Belief | None = "uniform",
    rules: str | Path | Rules | None = None,
) -> Posterior:
    """Exact where that takes at most about two seconds, else sampled. With `exact`, wait or refuse."""
    position, effort = Position.of(position, rules), Effort.EXACT if exact else Effort.ADVICE
    return Advice(position, believed(position.rules, prior), seed=seed, effort=effort).posterior
