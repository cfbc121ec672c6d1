"""Agents from their specs."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from sunkcost.agents.base import Agent
from sunkcost.errors import InputError, quoted, within
from sunkcost.game import Rules
from sunkcost.support import specs
from sunkcost.support.classes import file_of, load_class, split_class_spec
from sunkcost.support.folders import local_path
from sunkcost.support.submissions import PREFIX

AGENTS = {
    "random": "sunkcost.agents.ladder:Random",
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
"""A spec such as `montecarlo:samples=500`, `path/bot.py:Class` or `NAME=exec:COMMAND`, or a user's class."""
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
    spec = unlabelled(spec)
    if spec.startswith(("exec:", PREFIX)):
        return _adapter("bots.bot:ProgramBot")(rules, spec, move_time)
    if source := split_class_spec(spec):
        return _from_class(load_class(*source), source[:1], rules, move_time)
    if folder_of(spec):
        raise InputError(f"{spec} is a folder", tip=f": to play the one bot in it, write {PREFIX}{spec}")
    agent: Agent = specs.build("agent", AGENTS, spec, rules)
    return agent


def _from_class(cls: type, files: tuple[Path, ...], rules: Rules, move_time: float | None) -> Agent:
    if issubclass(cls, Agent):
        agent = cls(rules)
    elif hasattr(cls, "heat") and not hasattr(cls, "shoot"):
        agent = _adapter("agents.ensemble:LoneSource")(rules, cls)
    else:
        agent = _adapter("bots.bot:ClassBot")(rules, cls, move_time)
    agent.files = (*agent.files, *files)
    return agent


def _adapter(name: str) -> Callable[..., Agent]:
    """What lets a user's code play as an agent. Like those in `AGENTS`, it is imported only if needed."""
    adapter: Callable[..., Agent] = resolve_name(f"sunkcost.{name}")
    return adapter


def folder_of(spec: str) -> Path | None:
    """The folder that a spec names. One with a built-in agent's name must be written as a path."""
    folder = os.path.expanduser(spec)  # noqa: PTH111 (any word is safe to ask about)
    return Path(folder) if spec not in AGENTS and os.path.isdir(folder) else None  # noqa: PTH112


def built_in_name(spec: AgentSpec) -> str | None:
    """Its key in `AGENTS`, if it is one of those with any options."""
    if not isinstance(spec, str) or split_class_spec(spec):
        return None
    name = specs.split(unlabelled(spec))[0].lower()
    return name if name in AGENTS else None


def own_option(spec: AgentSpec | None, key: str) -> str | None:
    """What the spec of a built-in agent gives for one of its options."""
    options = dict(specs.split(unlabelled(str(spec)))[1]) if spec and built_in_name(spec) else {}
    return options.get(key) or None


def is_ensemble(spec: AgentSpec) -> bool:
    """Whether it is a built-in one. This neither makes the agent nor imports its class."""
    return (built_in_name(spec) or "").startswith("ensemble")


def runs_outside_code(spec: AgentSpec) -> bool:
    """Whether making this agent runs code from outside. Never accept such a spec from the network."""
    if not isinstance(spec, str) or unlabelled(spec).startswith(("exec:", PREFIX)) or split_class_spec(spec):
        return True
    weights = (text for key, text in specs.split(unlabelled(spec))[1] if key == "weights")
    return is_ensemble(spec) and any(map(_names_a_class, weights))


def _names_a_class(weights: str) -> bool:
    from sunkcost.heatmaps.weights import Weights

    try:
        return any(map(split_class_spec, Weights.load(weights)))
    except InputError:
        return False  # Then no agent can be made from it, or it is five numbers.


def spec_text(spec: AgentSpec) -> str:
    """What is stored of it: the whole spec, or a class's name."""
    return spec if isinstance(spec, str) else spec.__name__


def agent_label(spec: AgentSpec) -> str:
    """What tables, charts and files call it."""
    return split_label(spec_text(spec))[0] or spec_text(spec)


def unlabelled(spec: str) -> str:
    return split_label(spec)[1]


def split_label(spec: str) -> tuple[str, str]:
    """`NAME=SPEC` in its parts. An `=` among options, or in the path of a file that exists, is no label's."""
    submitted = re.fullmatch(rf"((?!exec:).+?)=({PREFIX}.+)", spec, re.DOTALL)
    found = submitted or re.fullmatch(r"([^=:]+)=(.+)", spec)
    file, _ = split_class_spec(spec) or (spec, "")
    return (found[1], found[2]) if found and not os.path.exists(local_path(file)) else ("", spec)  # noqa: PTH110
