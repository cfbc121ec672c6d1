"""Agents by name."""

from sunkcost import specs
from sunkcost.agents.base import Agent
from sunkcost.agents.user import UserAgent
from sunkcost.errors import InputError, quoted
from sunkcost.game.rules import Rules

AGENTS = {
    "random": "sunkcost.agents.basic:Random",
    "adjacent": "sunkcost.agents.ladder:Adjacent",
    "memory": "sunkcost.agents.ladder:Memory",
    "parity": "sunkcost.agents.ladder:Parity",
    "density": "sunkcost.agents.basic:Density",
    "montecarlo": "sunkcost.agents.basic:MonteCarlo",
    "cnn": "sunkcost.agents.ensemble:Cnn",
    "infogain": "sunkcost.agents.ensemble:InfoGain",
    "ensemble-uniform": "sunkcost.agents.ensemble:UniformEnsemble",
    "ensemble": "sunkcost.agents.ensemble:Ensemble",
    "exact": "sunkcost.agents.basic:Exact",
    "salvo": "sunkcost.agents.salvo:Salvo",
    "rollout": "sunkcost.agents.rollout:Rollout",
    "lattice": "sunkcost.agents.lattice:Lattice",
    "champion": "sunkcost.agents.champion:Champion",
    "adaptive": "sunkcost.agents.adaptive:Adaptive",
}

AgentSpec = str | type
"""A spec such as `montecarlo:samples=500`, or a user's class."""


def make_agent(spec: AgentSpec, rules: Rules) -> Agent:
    if isinstance(spec, type):
        return spec(rules) if issubclass(spec, Agent) else UserAgent(rules, spec)
    if not isinstance(spec, str):
        raise InputError(f"an agent is a name or a class, not {quoted(spec)}")
    agent: Agent = specs.build("agent", AGENTS, spec, rules)
    return agent


def agent_label(spec: AgentSpec) -> str:
    return spec if isinstance(spec, str) else spec.__name__
