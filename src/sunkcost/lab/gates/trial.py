"""A gate's games as two contests on the same fleets, played look by look and saved chunk by chunk."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.arena.contest import Contest
from sunkcost.arena.games import Attack, play_solo
from sunkcost.arena.pool import Pool
from sunkcost.arena.records import Played
from sunkcost.arena.runner import run_contests
from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.gates import evidence
from sunkcost.lab.gates.gate import ESTIMATORS, Costs, Gate
from sunkcost.lab.gates.pin import MOVE_TIME, Changed, Pin
from sunkcost.support.files import replacing
from sunkcost.support.progress import Progress

_SIDES = ("candidate", "incumbent")
_COMPARED = 16


@dataclass(frozen=True, kw_only=True)
class Trial(Contest):
    """One pinned agent's solo games on a holdout's fleets."""

    pin: Pin
    seeds: Array
    targets: Array
    """With `seeds`: those of the games from number `start`."""
    start: int = 0
    max_move_time: float | None = None
    uniform_under: Rules | None = None
    overlaps: bool = True

    def make(self, side: int) -> Agent:
        """Every worker checks its own copy of the agent before that plays."""
        return self.pin.make(self.rules)

    def part(self, start: int, stop: int) -> "Trial":
        return replace(self, start=start, seeds=self.seeds[start:stop], targets=self.targets[start:stop])

    def play(self, agents: Sequence[Agent], start: int, stop: int) -> Iterator[tuple[Array, list[Attack]]]:
        # A move in a batch has no time of its own, so under a ceiling for moves each game is played alone.
        lanes, spare = 1 if self.max_move_time else agents[0].lanes, None
        for games in np.split(np.arange(start, stop), range(lanes, stop - start, lanes)):
            attack = self._attack(agents[0], games)
            if "gains" in self.extras and not np.isfinite(agents[0].gains).all():
                raise InputError(f"the `gains` of {self.pin.spec} are not a finite number for each game")
            if self.max_move_time and attack.slowest > self.max_move_time:
                # A kernel's first use may compile it, so a new agent, with no caches, is timed instead.
                spare = spare or super().make(0)
                again = self._attack(spare, games)
                attack.seconds, attack.slowest = again.seconds, again.slowest
            attack.overlaps = self.overlaps
            yield games, [attack]

    def _attack(self, agent: Agent, games: Array) -> Attack:
        agent.begin_match(len(games))
        rows, whole = games - self.start, not self.max_move_time
        return play_solo(agent, self.seeds[rows], self.targets[rows], self.uniform_under, whole)


class _SavedGames:
    """A half-done gate: a file for each chunk, with the field `number` and one for either side or both."""

    extras: tuple[str, ...] = ()

    def __init__(self, folder: Path, trials: Sequence[Trial]) -> None:
        self.folder, self.trials = folder, trials

    def open(self, files: set[Path]) -> list[Played]:
        played = [trial.unplayed() for trial in self.trials]
        for path in self.folder.glob("[0-9]*.npy"):
            # A chunk that cannot be read is played again.
            with suppress(OSError, ValueError, EOFError):
                saved = np.load(path)
                saved = saved[saved["number"] < self.trials[0].games]
                for side, each in zip(_SIDES, played, strict=True):
                    if side in saved.dtype.names:
                        for name in ("shots", "forfeit", *each.extras):
                            each.records[name][saved["number"], 0] = saved[side][name]
        return played

    def add(self, contest: int, part: Played) -> None:
        side, records = _SIDES[contest], part.records[:, 0]
        rows = np.zeros(len(records), [("number", "<i8"), (side, records.dtype)])
        rows["number"], rows[side] = part.start + np.arange(len(records)), records
        with replacing(self.folder / f"{part.start}-{side}.npy") as scratch:
            np.save(scratch, rows)


def run_gate(gate: Gate, folder: Path, workers: Pool, progress: Progress | None) -> tuple[Array, Costs]:
    """Play until the gate's rule stops. `folder` holds the chunks."""
    check_forecast(gate)
    terms = gate.terms
    seeds, fleets = gate.holdout.part(gate.attempt)
    if not folder.exists():
        _adopt_old_games(gate, folder, _trials(gate, seeds[:_COMPARED], fleets[:_COMPARED], None))
    for size in terms.test.sizes:
        trials = _trials(gate, seeds[:size], fleets[:size], terms.max_move_time)
        played = run_contests(trials, workers, _in_pairs(progress, terms.games), _SavedGames(folder, trials))
        games = evidence.games_of(played[0], played[1], terms.test.sizes)
        if terms.test.stop(terms.gains(games)):
            break
    ours, theirs = (each.records for each in played)
    slowest = round(float(ours["slowest"].max()), 9) if terms.max_move_time else None
    return games, Costs(_seconds_a_game(ours), _seconds_a_game(theirs), slowest)


def _adopt_old_games(gate: Gate, folder: Path, first: list[Trial]) -> None:
    """A folder `NAME-HASH` does not say which declaration it is from, so its first games must replay."""
    for old in folder.parent.glob(f"{gate.name}-{'[0-9a-f]' * 32}"):
        if all(
            np.allclose(saved.records[name][saved.done], again.records[name][saved.done], atol=1e-2)
            for saved, again in zip(_SavedGames(old, first).open(set()), run_contests(first, 1), strict=True)
            for name in {"shots", *saved.extras} - {"seconds", "slowest"}
        ):
            old.rename(folder)
            return


def _seconds_a_game(records: Array) -> float:
    """Only finished games count, so that giving up saves no time."""
    return round(float(records["seconds"].sum() / max(np.sum(~records["forfeit"]), 1)), 9)


def replay_gate(gate: Gate, seeds: Array, fleets: Array, workers: Pool, progress: Progress | None) -> Array:
    """Some of its games again. Like `run_gate`, it refuses an agent that has changed."""
    trials = _trials(gate, seeds, fleets, max_move_time=None)
    ours, theirs = run_contests(trials, workers, _in_pairs(progress, len(seeds)))
    return evidence.games_of(ours, theirs, gate.terms.test.sizes)


def check_forecast(gate: Gate) -> None:
    if gate.forecast and gate.forecast != gate.holdout.forecast:
        raise Changed("the estimate of the shots left is not the one that was declared")


def _trials(gate: Gate, seeds: Array, fleets: Array, max_move_time: float | None) -> list[Trial]:
    def trial(pin: Pin, *extras: str) -> Trial:
        games = gate.holdout.rules, (pin.spec,), (None,), len(seeds)
        made = Trial(*games, move_time=MOVE_TIME, extras=extras, pin=pin, seeds=seeds, targets=fleets)
        fair = gate.holdout.uniform_under if "luck" in extras else None
        return replace(made, uniform_under=fair, overlaps=gate.overlaps)

    ours, theirs = ESTIMATORS[gate.terms.estimator]
    candidate = replace(trial(gate.candidate, "seconds", "slowest", *ours), max_move_time=max_move_time)
    return [candidate, trial(gate.incumbent, "seconds", *theirs)]


def _in_pairs(progress: Progress | None, total: int) -> Progress | None:
    """A gate's game is one of each trial's."""
    return (lambda done, _: progress(done // 2, total)) if progress else None
