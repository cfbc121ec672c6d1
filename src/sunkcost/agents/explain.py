"""What an ensemble sees in a position: each source's map, and their blend."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunkcost import plots
from sunkcost.agents.ensemble import Ensemble
from sunkcost.agents.registry import AgentSpec, agent_label, is_ensemble, make_agent
from sunkcost.errors import InputError, quoted
from sunkcost.game import Position, Rules
from sunkcost.heatmaps.blend import blend, heat_of, shares
from sunkcost.heatmaps.model import OtherRules
from sunkcost.inference.batch import Batch
from sunkcost.inference.possible import check_possible
from sunkcost.kernels.core.jit import Array


class SourceMap(NamedTuple):
    name: str
    weight: float
    share: float
    """The part of the blend that it makes up in this position. Any rest is the flat start."""
    heat: Array


@dataclass(frozen=True, eq=False)
class Explanation:
    """Every map is [letters, numbers], scaled so that its best unshot cell is 1. Shot cells are 0."""

    position: Position
    sources: list[SourceMap]
    blend: Array
    left_out: dict[str, str]
    """Why each source that has no map has none."""

    @property
    def percents(self) -> list[int]:
        """The sources' shares without the flat start, rounded so that they add up to 100 if any has one."""
        exact = np.array([source.share for source in self.sources])
        if not exact.any():
            return [0] * len(exact)
        whole, rest = np.divmod(100 * exact / exact.sum(), 1)
        whole[np.argsort(-rest, kind="stable")[: 100 - int(whole.sum())]] += 1
        return list(map(int, whole))

    @property
    def titled(self) -> dict[str, Array]:
        """Each source's map and the blend. The best cell is 0.99, which as a percentage has two digits."""
        named = zip(self.sources, self.percents, strict=True)
        maps = {f"{each.name}: weight {each.weight:g}, share {share}%": each.heat for each, share in named}
        return {title: 0.99 * heat for title, heat in (maps | {"blend": self.blend}).items()}

    def plot(self, path: str | Path, ringed: Sequence[int] = ()) -> None:
        plots.plot_heatmaps(path, self.position, self.titled, ringed, "99 a map's hottest cell   ")

    def to_json(self) -> dict[str, Any]:
        def by_name(heat: Array) -> dict[str, float]:
            return {self.position.rules.cell_name(cell): x for cell, x in enumerate(heat.ravel().tolist())}

        sources = [
            {**source._asdict(), "percent": percent, "heat": by_name(source.heat)}
            for source, percent in zip(self.sources, self.percents, strict=True)
        ]
        left_out = [{"name": name, "reason": reason} for name, reason in self.left_out.items()]
        maps = {"sources": sources, "blend": by_name(self.blend), "left_out": left_out}
        return {**maps, "follows_belief": Ensemble.follows_belief}


def explainable(agent: AgentSpec, rules: Rules) -> AgentSpec:
    """The agent, or under rules that its CNN does not know, the built-in ensemble that does without it."""
    if isinstance(agent, str) and is_ensemble(agent):
        try:
            make_agent(agent, rules)
        except OtherRules:
            return f"{agent}{',' if ':' in agent else ':'}fallback=true"
    return agent


def blends(agent: AgentSpec, rules: Rules) -> bool:
    """Whether it has maps of its own to explain."""
    return isinstance(make_agent(agent, rules), Ensemble)


def explain(
    position: Position | str,
    agent: AgentSpec = "ensemble",
    *,
    seed: int = 0,
    rules: str | Path | Rules | None = None,
) -> Explanation:
    """The maps behind the shot that `advise` gets from an ensemble with this seed.

    A source of weight 0 is shown too, unless it cannot be loaded. A CNN that was trained for other rules
    is left out too.
    """
    position = Position.of(position, rules)
    ensemble = make_agent(explainable(agent, position.rules), position.rules)
    if not isinstance(ensemble, Ensemble):
        raise InputError(
            f"{quoted(agent_label(agent))} blends no maps", tip=": explaining needs --agent ensemble"
        )
    check_possible(position)
    batch = Batch.of([position], seed)

    def scaled(heat: Array) -> Array:
        grid = np.where(batch.unshot[0], heat[0], 0).reshape(position.rules.size)
        return np.asarray(grid / (grid.max() or 1))

    shown, left_out = [], {}
    for part in ensemble.parts:
        try:
            part.source.prepare()
        except InputError as error:  # Its weight is 0, or the agent would have been refused.
            left_out[part.name] = error.reason if isinstance(error, OtherRules) else str(error)
        else:
            shown.append((part, scaled(heat_of(part.name, part.source, batch))))
    effective = shares([part.weight if heat.any() else 0.0 for part, heat in shown])
    sources = [
        SourceMap(part.name, part.weight, share, heat)
        for (part, heat), share in zip(shown, effective, strict=True)
    ]
    return Explanation(position, sources, scaled(blend(ensemble.parts, batch)), left_out)
