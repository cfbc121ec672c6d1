"""Agents from their specs."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from sunkcost.agents.base import Agent
from sunkcost.errors import InputError, quoted, within
from sunkcost.game import Rules
from sunkcost.support import specs
from sunkcost.support.classes import file_of, load_class, split_class_spec

AGENTS = {
    "random": "sunkcost.agents.basic:Random",
    "adjacent": "sunkcost.agents.ladder:Adjacent",
    "memory": "sunkcost.agents.ladder:Memory",
    "parity": "sunkcost.agents.ladder:Parity",
    "density": "sunkcost.agents.basic:Density",
    "montecarlo": "sunkcost.agents.ensemble:MonteCarlo",
    "cnn": "sunkcost.agents.ensemble:Cnn",
    "infogain": "sunkcost.agents.ensemble:InfoGain",
    "ensemble-uniform": "sunkcost.agents.ensemble:UniformEnsemble",
    "ensemble": "sunkcost.agents.ensemble:Ensemble",
    "ensemble-hunt": "sunkcost.agents.ensemble:HuntEnsemble",
    "exact": "sunkcost.agents.basic:Exact",
    "salvo": "sunkcost.agents.salvo:Salvo",
    "crowded": "sunkcost.agents.crowded:Crowded",
    "rollout": "sunkcost.agents.rollout:Rollout",
    "lattice": "sunkcost.agents.lattice:Lattice",
    "champion": "sunkcost.agents.champion:Champion",
    "adaptive": "sunkcost.agents.adaptive:Adaptive",
    "dial": "sunkcost.agents.dial:Dial",
}

AgentSpec = str | type
"""A spec such as `montecarlo:samples=500`, `path/bot.py:Class` or `exec:COMMAND`, or a user's class."""
Maker = Callable[[AgentSpec, Rules], Agent]
"""`make_agent`, or something that keeps what it makes."""


def make_agent(spec: AgentSpec, rules: Rules, move_time: float | None = None) -> Agent:
    """`move_time` is the seconds that a bot has for each answer."""
    if move_time is not None:
        within("the move time", move_time, 0.001, 86_400)
    if isinstance(spec, type):
        return _from_class(spec, file_of(spec), rules, move_time)
    if not isinstance(spec, str):
        raise InputError(f"an agent is a name or a class, not {quoted(spec)}")
    if spec.startswith("exec:"):
        return _adapter("program:Program")(rules, spec.removeprefix("exec:"), move_time)
    if source := split_class_spec(spec):
        return _from_class(load_class(*source), source[:1], rules, move_time)
    agent: Agent = specs.build("agent", AGENTS, spec, rules)
    return agent


def _from_class(cls: type, files: tuple[Path, ...], rules: Rules, move_time: float | None) -> Agent:
    agent = (
        cls(rules) if issubclass(cls, Agent) else _adapter("python_class:UserAgent")(rules, cls, move_time)
    )
    agent.files = (*agent.files, *files)
    return agent


def _adapter(name: str) -> Callable[..., Agent]:
    """What lets a bot play as an agent. Like the classes in `AGENTS`, it is imported only when needed."""
    adapter: Callable[..., Agent] = resolve_name(f"sunkcost.bots.{name}")
    return adapter


def built_in_name(spec: AgentSpec) -> str | None:
    """Its key in `AGENTS`, if it is one of those with any options."""
    if not isinstance(spec, str) or split_class_spec(spec):
        return None
    name = specs.split(spec)[0].lower()
    return name if name in AGENTS else None


def is_ensemble(spec: AgentSpec) -> bool:
    """Whether it is a built-in one. This neither makes the agent nor imports its class."""
    return (built_in_name(spec) or "").startswith("ensemble")


def runs_outside_code(spec: AgentSpec) -> bool:
    """Whether making this agent runs code from outside. Never accept such a spec from the network."""
    if not isinstance(spec, str) or spec.startswith("exec:") or split_class_spec(spec):
        return True
    weights = (text for key, text in specs.split(spec)[1] if key == "weights")
    return is_ensemble(spec) and any(map(_names_a_class, weights))


def _names_a_class(weights: str) -> bool:
    from sunkcost.heatmaps.weights import Weights

    try:
        return any(map(split_class_spec, Weights.load(weights)))
    except InputError:
        return False  # Then no agent can be made from it, or it is five numbers.


def agent_label(spec: AgentSpec) -> str:
    return spec if isinstance(spec, str) else spec.__name__
