"""Who is entered in a run, and who is too broken to stay in it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sunkcost.agents.registry import AGENTS, AgentSpec, agent_label, folder_of, spec_text, split_label
from sunkcost.arena.contest import Contest
from sunkcost.arena.records import Played
from sunkcost.errors import InputError, printable, quoted
from sunkcost.support.submissions import PREFIX, submissions_in, submitted_at

STOPPED = "was stopped after its earlier faults"
"""The reason for each game that a bot was no longer asked to play."""


def entered(agents: Sequence[AgentSpec | Path]) -> list[AgentSpec]:
    """With each folder replaced by its submissions. One whose name is taken goes by its path."""
    found = [each for agent in agents for each in _spread(str(agent) if isinstance(agent, Path) else agent)]
    names = [*AGENTS, *(agent_label(spec) for spec, _ in found)]
    specs = [other if other and names.count(agent_label(spec)) > 1 else spec for spec, other in found]
    labelled: dict[str, str] = {}
    for spec in specs:
        if labelled.setdefault(agent_label(spec), spec_text(spec)) != spec_text(spec):
            raise InputError(f"two agents have the label {quoted(agent_label(spec))}")
    return specs


def _spread(agent: AgentSpec) -> Iterator[tuple[AgentSpec, str]]:
    """Each spec, and for a submission the one that it falls back on."""
    label, spec = split_label(agent) if isinstance(agent, str) else ("", "")
    if not (folder := folder_of(spec)):
        yield agent, ""
        return
    for path in submissions_in(folder):
        name = f"{label}/" * bool(label) + path.name.removesuffix(".py")
        yield f"{printable(name)}={PREFIX}{path}", f"{printable(str(path))}={PREFIX}{path}"


def submission(spec: AgentSpec) -> Path | None:
    """Its file or subfolder, if it is a submission."""
    return submitted_at(split_label(spec)[1]) if isinstance(spec, str) else None


def broken(contest: Contest, played: Played) -> set[str]:
    """The submissions that were stopped in this contest, or finished none of its games."""
    stopped = {fault.side for fault in played.faults if fault.reason == STOPPED}
    return {
        agent_label(spec)
        for side, spec in enumerate(contest.agents)
        if submission(spec) and (side in stopped or played.records["forfeit"][:, side].all())
    }


def counts(contest: Contest, out: set[str]) -> bool:
    """A broken submission's duels do not, so that the others fare as if it were not there."""
    return len(contest.agents) == 1 or out.isdisjoint(contest.labels)
