"""One game of a bench or a duel, played again from its seeds, and shown as text boards."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import oslex

from sunkcost.agents.registry import AgentSpec, spec_text, unlabelled
from sunkcost.arena.contest import MAX_GAMES, Contest
from sunkcost.arena.records import MOVES, Forfeited, Played
from sunkcost.errors import InputError, within
from sunkcost.game import ISLAND, PRESETS, SIGNS, Fleet, Position, Referee, Rules, Shot, describe
from sunkcost.game.placement import is_line
from sunkcost.game.turns import keeps_turn, shots_in_hand, volley_size, volleys_of
from sunkcost.inference.possible import check_fits, check_possible
from sunkcost.inference.tables import tables
from sunkcost.notation.board import pieces
from sunkcost.opponents.placers.registry import FleetSource, PlacerSpec

LEGEND = "* water   > v ship across, down   o miss   x hit   # sinking shot   [ ] this turn"


class Shooter(NamedTuple):
    agent: str
    position: Position
    """All its shots."""
    fleet: Fleet | None
    """What it shot at, if that is known."""


class Turn(NamedTuple):
    side: int
    shots: tuple[Shot, ...]


class Replay(NamedTuple):
    sides: tuple[Shooter, ...]
    turns: tuple[Turn, ...]
    faults: tuple[Forfeited, ...] = ()

    @staticmethod
    def of_position(position: Position) -> "Replay":
        """A typed game, by its volleys if it knows them, or else shot by shot.

        Shots of unknown order all come in the first turn.
        """
        check_possible(position)
        loose, ordered = position.shots[: position.unordered], position.shots[position.unordered :]
        sizes = volleys_of(position) if position.volleys else [1] * len(ordered)
        turns = [loose, *(ordered[a:b] for a, b in pairwise(accumulate(sizes, initial=0)))]
        return Replay((Shooter("shooter", position, None),), tuple(Turn(0, each) for each in turns if each))

    @staticmethod
    def of_contest(contest: Contest, game: int) -> "Replay":
        """Play the game's match from its start, since the players may have learned from the earlier games."""
        agents = [contest.make(side) for side in range(len(contest.agents))]
        *_, (games, attacks) = contest.play(agents, game - game % contest.match, game + 1)
        played = Played.empty(contest.rules, game, 1, len(agents), MOVES)
        played.note(games, attacks)
        return Replay.of_played(contest, played)

    @staticmethod
    def of_played(contest: Contest, played: Played) -> "Replay":
        """The first game of `played`, from its moves."""
        sides = played.records[0]
        decode = tables(contest.rules).decode
        referees = [Referee(Fleet(contest.rules, decode(fleet).ships)) for fleet in sides["target"]]
        starter = int(contest.starters(np.array([played.start]))[0])
        turns = tuple(_turns(referees, [cells[cells >= 0].tolist() for cells in sides["cells"]], starter))
        named = zip(contest.labels, referees, strict=True)
        shooters = tuple(Shooter(agent, referee.position, referee.fleet) for agent, referee in named)
        return Replay(shooters, turns, tuple(played.faults))

    @property
    def rules(self) -> Rules:
        return self.sides[0].position.rules

    @property
    def winner(self) -> int | None:
        """The side that sank the fleet, or whose opponent alone forfeited."""
        fit = [i for i in range(len(self.sides)) if all(fault.side != i for fault in self.faults)]
        return next((i for i in fit if self.faults or self.sides[i].position.finished), None)

    def boards(self, turns: int) -> str:
        """Each side's target after so many turns, side by side, with the last turn's shots in brackets."""
        played, drawn = self.turns[:turns], []
        for i, side in enumerate(self.sides):
            shots = [shot for turn in played if turn.side == i for shot in turn.shots]
            latest = played[-1].shots if played and played[-1].side == i else ()
            title = [f"   {self._name(i)} shoots at:"] if len(self.sides) > 1 else []
            drawn.append([*title, *_board(self.rules, side.fleet, shots, latest)])
        width, rows = max(map(len, drawn[0])) + 4, zip(*drawn, strict=True)
        return "\n".join("".join(part.ljust(width) for part in row).rstrip() for row in rows)

    def text(self, every: int = 1) -> str:
        """Every turn, with the boards at the start, after `every` turns (0 for never) and at the end."""
        within("every", every, 0, 10**6)
        legend = LEGEND + "   + shaped ship" * (not self.rules.is_straight)
        parts = [legend + f"   {ISLAND} island" * bool(self.rules.blocked), "", self.boards(0), ""]
        for n, turn in enumerate(self.turns, 1):
            shots = ", ".join(shot.text(self.rules, labelled=True) for shot in turn.shots)
            parts.append(f"Turn {n}, {self._name(turn.side)}: {shots}")
            if n == len(self.turns) or (every and n % every == 0):
                parts += ["", self.boards(n), ""]
        return "\n".join([*parts, self._ending()])

    def _ending(self) -> str:
        if self.faults:
            return "\n".join(f"Forfeit: {self._name(f.side)} {f.reason}\n{f.transcript}" for f in self.faults)
        if self.winner is None:
            drawn = len(self.sides) > 1 and all(side.position.spent for side in self.sides)
            return "A draw: both are out of shots." if drawn else "The fleet is still afloat."
        shots = len(self.sides[self.winner].position.shots)
        late = f", past the limit of {self.rules.limit}" if shots > (self.rules.limit or shots) else ""
        return f"The fleet is sunk by {self._name(self.winner)}, with shot {shots}{late}."

    def to_json(self) -> dict[str, Any]:
        return {
            "rules": self.rules.to_json(),
            "sides": [
                {"agent": agent, "target": str(fleet) if fleet else None, "position": str(position)}
                for agent, position, fleet in self.sides
            ],
            "turns": [{"side": i, "shots": [s.text(self.rules) for s in shots]} for i, shots in self.turns],
            "winner": self.winner,
            "faults": [fault._asdict() for fault in self.faults],
        }

    def _name(self, side: int) -> str:
        return self.sides[side].agent + (f" ({'ab'[side]})" if len(self.sides) > 1 else "")


def replay(
    *agents: AgentSpec,
    game: int = 0,
    rules: str | Path | Rules = "classic",
    seed: int = 0,
    placer: PlacerSpec | None = None,
    fleets: str | Path | Sequence[Fleet] | None = None,
    match: int = 1,
    first: str = "alternate",
    reveal: bool = True,
) -> Replay:
    """Game number `game`, from 0, of the bench of one agent or the duel of two with these settings."""
    if len(agents) not in (1, 2):
        raise InputError("name one agent to replay a game of a bench, or two for a duel")
    within("game", game, 0, MAX_GAMES - 1)
    rules, solo = Rules.load(rules), len(agents) == 1
    check_fits(rules)
    source = FleetSource.of(rules, placer, fleets) if solo or placer or fleets is not None else None
    first = "a" if solo else first
    contest = Contest(rules, agents, (source,) * len(agents), game + 1, seed, match, first, reveal=reveal)
    return Replay.of_contest(contest, game)


def replay_command(contest: Contest, game: int) -> str:
    """The command that shows this game of a bench."""
    rules, source = contest.rules, contest.fleets[0]
    flags: dict[str, Any] = {"rules": describe(rules)}
    if flags["rules"] not in PRESETS:
        islands = " ".join(map(rules.cell_name, rules.blocked))
        flags = rules.to_json() | {"size": rules.size_name, "blocked": islands}
        flags["fleet"] = ", ".join(f"{ship.name or ''} {ship.form}".strip() for ship in rules.fleet)
    if source and source.label != "uniform":
        flags["placer" if source.listed is None else "fleets"] = source.label
    flags |= {"seed": contest.seed, "match": contest.match if contest.match > 1 else None}
    words = [f"--{name}" if value is True else f"--{name}={value}" for name, value in flags.items() if value]
    agent = unlabelled(spec_text(contest.agents[0]))
    return oslex.join(["sunkcost", "replay", agent, "--game", str(game), *words])


def _turns(referees: Sequence[Referee], cells: Sequence[list[int]], side: int) -> Iterator[Turn]:
    """Fire each side's cells, dealt into turns as the rules do, starting with `side`."""
    rules, queues = referees[0].fleet.rules, list(map(iter, cells))
    while sum(len(referee.position.shots) for referee in referees) < sum(map(len, cells)):
        other, shots = (side + 1) % len(referees), list[Shot]()
        size = volley_size(rules, None if other == side else max(referees[other].afloat, 1))
        size = min(size, shots_in_hand(rules, len(referees[side].position.shots)))
        while volley := [referees[side].fire(cell) for cell in islice(queues[side], size)]:
            shots += volley
            if not keeps_turn(rules, volley[-1].result != "miss"):
                break
        if shots:
            yield Turn(side, tuple(shots))
        side = other


def _board(rules: Rules, fleet: Fleet | None, shots: Sequence[Shot], latest: Sequence[Shot]) -> list[str]:
    signs = [f" {ISLAND} " if cell in rules.blocked else " * " for cell in range(rules.cells)]
    for ship in fleet.ships if fleet else ():
        along_letter = ship[0] // rules.size[1] == ship[-1] // rules.size[1]
        sign = " > " if len(ship) == 1 or along_letter == (rules.letters == "rows") else " v "
        for cell in ship:
            signs[cell] = sign if is_line(ship, rules) else " + "
    for shot in shots:
        signs[shot.cell] = f"[{SIGNS[shot.result]}]" if shot in latest else f" {SIGNS[shot.result]} "
    return "".join(pieces(rules, lambda cell: signs[cell], 3)).split("\n")
