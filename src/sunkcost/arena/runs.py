"""Reading a stored run: its result, its games so far, any one game, and playing the rest."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from sunkcost.agents.registry import runs_outside_code
from sunkcost.arena.bench import Bench
from sunkcost.arena.duel import Duel
from sunkcost.arena.pool import Pool
from sunkcost.arena.records import Played
from sunkcost.arena.replay import Replay
from sunkcost.arena.results import Result
from sunkcost.arena.store import Store
from sunkcost.arena.tournament import Tournament
from sunkcost.errors import InputError, quoted, unknown, within
from sunkcost.opponents.placers.registry import FleetSource, runs_outside_placer
from sunkcost.support.progress import Progress

_RESULTS: dict[str, type[Result]] = {"bench": Bench, "duel": Duel, "tournament": Tournament}


class StoredRun:
    """The file that `store=` wrote. Only `resume` runs any agent."""

    def __init__(self, path: str | Path) -> None:
        self._store, self.versions = Store.read(path)
        self.command, self._contests = self._store.command, self._store.contests
        if self.command not in _RESULTS:
            raise unknown("kind of run", self.command, _RESULTS)
        self.agents = list(dict.fromkeys(label for each in self._contests for label in each.labels))
        self._hold(self._store.played())

    def _hold(self, played: list[Played]) -> None:
        self._so_far = so_far = _RESULTS[self.command](self._contests, played)
        self.title, self.games = so_far.title, sum(each.games for each in so_far.contests)
        self.stored = sum(int(each.done.sum()) for each in so_far.played)
        self.result = so_far if self.stored == self.games else None
        """What `bench`, `duel` or `tournament` returned; None until every game is played."""

    def resume(
        self, *, trust: bool = False, workers: Pool = None, progress: Progress | None = None
    ) -> Result:
        """Play the games that are missing. The file may be someone else's, so its bots need `trust`."""
        if self.result is None:
            specs = dict.fromkeys(spec for each in self._contests for spec in each.agents)
            outside, source = list(filter(runs_outside_code, specs)), self._contests[0].fleets[0]
            if source and source.listed is None and runs_outside_placer(source.label):
                outside.append(source.label)
                if trust:  # Made afresh, it names its files, which must not have changed.
                    fleets = (FleetSource.of(self._contests[0].rules, source.label, None),)
                    self._contests = [replace(c, fleets=fleets * len(c.agents)) for c in self._contests]
            if not trust and (named := ", ".join(map(ascii, outside))):
                raise InputError(f"resuming would run {named}: allow that with --trust")
            self._hold(Store(self._store.path, self.command, self._contests).play(workers, progress))
        return self._so_far

    def write_csv(self, path: str | Path) -> None:
        """The games so far."""
        self._so_far.write_csv(path)

    def replay(self, *agents: str, game: int = 0) -> Replay:
        """A game from its stored moves. Name one agent for its solo games, or two in order for duels."""
        entries = [each.labels for each in self._contests]
        if not agents and len(entries) == 1:
            agents = entries[0]
        if agents not in entries:
            choices = "; ".join(" ".join(map(quoted, entry)) for entry in entries[:12])
            raise InputError(f"say whose game to replay. This run has those of: {choices}")
        index = entries.index(agents)
        within("game", game, 0, self._contests[index].games - 1)
        played = self._store.game(index, game)
        if not played.done[0]:
            raise InputError(f"game {game} is not played yet: resume the run")
        return Replay.of_played(self._contests[index], played)

    def to_json(self) -> dict[str, Any]:
        run = {"command": self.command, "agents": self.agents, "games": self.games, "stored": self.stored}
        return {**run, "versions": self.versions, "result": self.result and self.result.to_json()}
