"""The best next shot in a position, with the odds behind it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost.agents.registry import AgentSpec, agent_label, make_agent
from sunkcost.agents.seat import Seat
from sunkcost.errors import within
from sunkcost.forecast.costs import Costs, Forecaster
from sunkcost.forecast.finish import Finish, finish
from sunkcost.forecast.outlook import Candidate, Outlook
from sunkcost.game import Position, Rules, shots_in_hand, volley_size
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Effort
from sunkcost.inference.possible import check_fits, check_possible
from sunkcost.inference.posterior import Posterior, posterior, posterior_of
from sunkcost.inference.prior import Prior, make_prior
from sunkcost.kernels.core.jit import Array
from sunkcost.notation.html import board_html
from sunkcost.opponents.model import Opponent

DEFAULT_AGENT = "champion"


@dataclass(frozen=True)
class Advice:
    shots: list[str]
    """The agent's choice; empty once the fleet is sunk."""
    posterior: Posterior
    agent: str
    basis: tuple[Forecaster, Batch] | None = field(default=None, compare=False, repr=False)

    @property
    def cells(self) -> list[int]:
        """The `shots` by number."""
        return list(map(self.posterior.position.rules.parse_cell, self.shots))

    def costs(self, volleys: Array, exact: bool = True) -> Costs:
        """Of any volleys [n, shots] in this position."""
        forecaster, batch = self._basis()
        return forecaster.costs(batch, volleys, exact)

    def _basis(self) -> tuple[Forecaster, Batch]:
        now = self.posterior.position
        return self.basis or (Forecaster(now.rules), Batch.of([now], effort=Effort.PROMPT))

    def runners_up(self, count: int = 5) -> list[tuple[str, float]]:
        """The likeliest other cells, with their chances."""
        position, chances = self.posterior.position, self.posterior.probability
        names = (position.rules.cell_name(cell) for cell in position.unshot)
        others = [(name, chances[name]) for name in names if name not in self.shots and chances[name] > 0]
        return sorted(others, key=lambda other: -other[1])[:count]

    @cached_property
    def outlook(self) -> Outlook:
        """Worked out on first use."""
        if not self.shots:
            return Outlook([])
        chances, others = self.posterior.probability, self.runners_up()
        kept = sorted(self.shots, key=lambda name: -chances[name])
        volleys = [kept, *([*kept[:-1], name] for name, _ in others)]
        cells = np.array([list(map(self.posterior.position.rules.parse_cell, each)) for each in volleys])
        return Outlook.of([(name, chances[name]) for name in self.shots], others, self.costs(cells))

    @property
    def shots_left(self) -> float:
        """The mean number of further shots, the advised ones included."""
        return self.outlook.shots_left

    @property
    def candidates(self) -> list[Candidate]:
        return self.outlook.candidates

    @cached_property
    def _finish(self) -> Finish:
        forecaster, batch = self._basis()
        return finish(batch, self.cells, forecaster.mixture)

    @property
    def finish(self) -> float | None:
        """Under a limit, the chance of sinking the fleet within it. Worked out on first use."""
        return self._finish.chance

    @property
    def finish_error(self) -> float | None:
        """Its standard error; 0 if it is exact."""
        return self._finish.error

    def _repr_html_(self) -> str:
        now, caption = self.posterior.position, f"Best: {' '.join(self.shots) or 'none'}, by {self.agent}"
        return board_html(now.rules, caption, now.shots, (), self.posterior.grid.ravel().tolist(), self.cells)

    def to_json(self) -> dict[str, Any]:
        limited = ("finish", "finish_error") if self.posterior.position.rules.limit else ()
        return {
            "shots": self.shots,
            "agent": self.agent,
            **self.posterior.to_json(),
            **self.outlook.to_json(),
            **{name: getattr(self, name) for name in limited},
        }


class Adviser:
    """Answers about many positions under one rule set, keeping what its search has learned."""

    def __init__(
        self, rules: Rules, agent: AgentSpec | None, seed: int, opponent: Opponent | None, exact: bool = False
    ) -> None:
        self._spec, self._seed = agent or ("adaptive" if opponent else DEFAULT_AGENT), seed % 2**53
        self._forecaster = Forecaster(rules, opponent.mixture if opponent else None)
        effort = Effort.PATIENT if exact else Effort.PROMPT
        self._new_seat: Callable[[], Seat] = lambda: Seat(make_agent(self._spec, rules), effort, opponent)
        self._kept: Seat | None = None

    def advise(self, position: Position, shots: int | None = None) -> Advice:
        count, seat = _count(position, shots), self._seat()
        check_possible(position)
        batch = seat.batch(position)
        found, basis = posterior_of(position, batch, self._forecaster.mixture), (self._forecaster, batch)
        return Advice(_choose(position, seat, count), found, agent_label(self._spec), basis)

    def choose(self, position: Position, shots: int | None = None) -> list[str]:
        return _choose(position, self._seat(), _count(position, shots))

    def _seat(self) -> Seat:
        # A bot is promised an end to each game before the next, so it is started anew for each question.
        if self._kept is None or self._kept.agent.is_bot:
            self._kept = self._new_seat()
        self._kept.begin_game(self._seed)
        return self._kept


def advise(
    position: Position | str,
    agent: AgentSpec | None = None,
    *,
    shots: int | None = None,
    seed: int = 0,
    exact: bool = False,
    prior: str | Prior = "uniform",
    profile: str | None = None,
    rules: str | Path | Rules | None = None,
) -> Advice:
    """Ask an agent for `shots` cells: by default one, or in Salvo a full volley.

    The odds follow `prior` and the habits in `profile`. Of the agents, only `adaptive` does too, so it
    is the default when either is given. `rules` are for a position that is text.
    """
    position = Position.of(position, rules)
    opponent = believed(position.rules, prior, profile)
    return Adviser(position.rules, agent, seed, opponent, exact).advise(position, shots)


def odds(
    position: Position,
    *,
    exact: bool = False,
    seed: int = 0,
    prior: str | Prior = "uniform",
    profile: str | None = None,
) -> Posterior:
    """The posterior that `advise` gives, without waiting for an agent."""
    opponent = believed(position.rules, prior, profile)
    return posterior(position, exact=exact, seed=seed, prior=opponent.mixture if opponent else "uniform")


def choose(
    position: Position,
    agent: AgentSpec | None = None,
    *,
    shots: int | None = None,
    seed: int = 0,
    prior: str | Prior = "uniform",
    profile: str | None = None,
) -> list[str]:
    """The shots that `advise` gives, for a position that `odds` has accepted."""
    opponent = believed(position.rules, prior, profile)
    return Adviser(position.rules, agent, seed, opponent).choose(position, shots)


def _count(position: Position, shots: int | None) -> int:
    if shots is None:
        shots = min(volley_size(position.rules), max(shots_in_hand(position.rules, len(position.shots)), 1))
    within("shots", shots, 1, position.rules.cells)
    return min(shots, len(position.unshot))


def believed(
    rules: Rules, prior: str | Prior, profile: str | None, before: Position | None = None
) -> Opponent | None:
    """None where every layout is equally likely. A review must not know the game that it is `before`."""
    check_fits(rules)
    made = make_prior(prior, rules)
    if profile is None and made.is_uniform:
        return None
    opponent = Opponent.known(rules, made, profile, before)
    return opponent if opponent.games or not made.is_uniform else None


def _choose(position: Position, seat: Seat, count: int) -> list[str]:
    return [] if position.finished else list(map(position.rules.cell_name, seat.shoot(position, count)))
