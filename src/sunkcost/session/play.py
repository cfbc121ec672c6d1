"""A person's game against an agent, which can be saved, resumed and checked for cheating."""

import hashlib
import json
import logging
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sunkcost.agents.registry import AgentSpec, built_in_name, own_option, spec_text
from sunkcost.errors import InputError
from sunkcost.forecast.winning import quick_likeness
from sunkcost.game import Fleet, Game, Rules, Volley
from sunkcost.game.shot import name_of_cell
from sunkcost.opponents.placers.registry import place
from sunkcost.opponents.priors import PriorSpec
from sunkcost.opponents.profile_files import path_of
from sunkcost.opponents.profiles import Profile, Sighting
from sunkcost.session.computer import Computer, HiddenFrom, Level, harmless, spec_of
from sunkcost.session.race import PLAYERS, Race
from sunkcost.session.saved import SavedPlay
from sunkcost.session.tally import Json, fleet_json, position_json
from sunkcost.support.files import read_text, write_text
from sunkcost.support.formats import opening
from sunkcost.support.lazy import lazy

PERSON, ENGINE = 0, 1
SIDES = ("you", "engine")
LEVELS = {
    "random": "Fires blind",
    "adjacent": "Follows up a hit",
    "parity": "Hunts on a chequerboard",
    "density": "Counts where each ship fits",
    "exact": "Knows the exact odds",
    "champion": "Plans ahead, and knows how people hide",
    "ensemble-hunt": "Plans, and knows the usual habits of strangers, on the classic board and fleet",
    "adaptive": "Plans, hides well and learns your habits",
}
"""The opponents on offer, weakest first. Any other agent plays too."""
Cells = str | int | Sequence[str | int]
_log = logging.getLogger("sunkcost")


@dataclass
class Session:
    game: Game
    level: str
    seed: int
    """The engine's fleet follows from it, so it is as secret as the fleet."""
    salt: str
    profile: str | None = None
    """The person's profile: the game is added to it at the end, and `adaptive` plays by it."""
    resigned: bool = False
    _agent: AgentSpec | None = field(default=None, repr=False, compare=False)
    """Where `level` is only its label."""
    _bot: Computer | None = field(default=None, repr=False, compare=False)

    @staticmethod
    def start(
        fleet: Fleet | str | None = None,
        level: Level = "density",
        *,
        rules: str | Path | Rules | None = None,
        engine_first: bool = False,
        profile: str | None = None,
        seed: int | None = None,
    ) -> "Session":
        """A new game in which the person defends `fleet`, or a random one. Each gets a new seed by default.

        `level` is an agent's spec or class, or a strength from 0 to 100. A spec can name a command.
        """
        if fleet is None:
            rules = Rules.load(rules or "classic")
            fleet = Fleet(rules, place(rules, seed=seed).ships)
        fleet = Fleet.of(fleet, rules)
        seed, agent = secrets.randbits(128) if seed is None else int(seed), spec_of(level)
        if profile is not None:
            Profile.open(profile, create=True)
        computer = Computer(agent, fleet.rules, seed, profile=profile)
        game = Game((fleet, computer.hide()), ENGINE if engine_first else PERSON)
        bot = computer if computer.is_bot else None
        return Session(game, spec_text(agent), seed, secrets.token_hex(16), profile, False, agent, bot)

    @property
    def rules(self) -> Rules:
        return self.game.rules

    @property
    def winner(self) -> int | None:
        return ENGINE if self.resigned else self.game.winner

    @property
    def over(self) -> bool:
        """Without a `winner`, it is a draw: both sides reached the limit."""
        return self.resigned or self.game.over

    @property
    def commitment(self) -> str:
        """The SHA-256 of `secret`. It is shown at the start, and binds the engine to its fleet."""
        return hashlib.sha256(self.secret.encode()).hexdigest()

    @property
    def secret(self) -> str:
        """The salt and the engine's fleet, to be shown only when the game is over."""
        return f"{self.salt} {self.game.fleets[ENGINE]}"

    def play(self, cells: Cells = ()) -> Json:
        """Fire any `cells`, let the engine move until it is the person's turn, and return the `view`."""
        if _listed(cells):
            self.fire(cells)
        while not self.over and self.game.mover == ENGINE:
            self.reply()
        return self.view()

    def fire(self, cells: Cells) -> Volley:
        """Play the person's turn: a cell's name or number, or a volley as a list or as `E5 C3`."""
        self._expect(PERSON)
        names = (name_of_cell(cell, self.rules) or str(cell) for cell in _listed(cells))
        return self._play(list(map(self.rules.parse_cell, names)))

    def reply(self) -> Volley:
        """Play one volley of the engine's."""
        self._expect(ENGINE)
        computer, self._bot = self._computer(), None  # A bot that fails is started anew at the next try.
        cells = computer.volley(self.game.position(ENGINE), self.game.guns)
        self._bot = computer if computer.is_bot else None
        return self._play(cells)

    def resign(self) -> None:
        self._expect(self.game.mover)
        self.resigned = True
        self._announce()

    def thoughts(self) -> list[float]:
        """Where the engine thinks the person's ships are: 1 for the cell that it likes best."""
        return self._computer().heatmap(self.game.position(ENGINE))

    @property
    def prior(self) -> str:
        """How the engine hides its fleet, but for what it has learned. A bot may have any way."""
        name = built_in_name(self.level)
        return "hidden" if name == "adaptive" else "uniform" if name else "stranger"

    @lazy
    def hiding(self) -> PriorSpec:
        """Just how it hid this one."""
        profile = self.profile or own_option(self.level, "profile")
        if self.prior == "hidden" and profile and path_of(profile).exists():
            return HiddenFrom(self.rules, profile, self.commitment)
        return self.prior

    @property
    def race(self) -> Race:
        """The game as the person knows it, for the chance of winning and the review."""
        game = self.game
        boards = game.position(PERSON), game.fleets[PERSON], game.position(ENGINE)
        against = quick_likeness(self.level)
        return Race(*boards, PLAYERS[game.first], against, id=self.commitment, prior=self.hiding)

    @property
    def sighting(self) -> Sighting:
        """What the game shows of the person."""
        fleet, shots = self.game.fleets[PERSON], self.game.position(PERSON)
        return Sighting(self.rules, fleet, shots, game=self.commitment)

    def view(self) -> Json:
        """The game as the person may see it. `reveal` is null until it is over."""
        game, over, saved = self.game, self.over, self.to_json()
        volleys = [
            {"by": SIDES[volley.side], "shots": [shot.text(game.rules) for shot in volley.shots]}
            for volley in game.volleys
        ]
        reveal = {"secret": self.secret, "fleet": fleet_json(game.fleets[ENGINE])} if over else None
        return {
            **{key: saved[key] for key in ("rules", "level", "profile", "first", "resigned")},
            "prior": self.prior,
            "commitment": self.commitment,
            "fleet": fleet_json(game.fleets[PERSON]),
            "you": position_json(game.position(PERSON)),
            "engine": position_json(game.position(ENGINE)),
            "volleys": volleys,
            "turn": None if over else SIDES[game.mover],
            "guns": 0 if over else game.guns,
            "winner": SIDES[self.winner] if self.winner is not None else "draw" if over else None,
            "reveal": reveal,
        }

    def _repr_html_(self) -> str:
        return self.race._repr_html_()

    def _computer(self) -> Computer:
        return self._bot or Computer(self._agent or self.level, self.rules, self.seed, profile=self.profile)

    def _play(self, cells: Sequence[int]) -> Volley:
        volley = self.game.fire(cells)
        self._announce()
        return volley

    def _announce(self) -> None:
        """Tell a bot of the move, and a profile of the game's end. The move stands even if they fail."""
        try:
            if self._bot:
                self._bot.tell(self.game, ENGINE, self.resigned)
        except InputError as error:
            _log.warning(f"The bot will be started anew: {error}")
            self._bot = None
        if not self.over:
            return
        self._bot = None
        try:
            if self.profile is not None:
                Profile.open(self.profile, create=True).extend([self.sighting])
        except InputError as error:
            _log.warning(f"The game was not added to the profile: {error}")

    def _expect(self, side: int) -> None:
        if self.over:
            raise InputError("the game is over")
        if self.game.mover != side:
            raise InputError("it is the engine's turn" if side == PERSON else "it is your turn")

    def save(self, path: str | Path) -> None:
        write_text(path, self.text())

    def text(self) -> str:
        return json.dumps(self.to_json(), indent=1) + "\n"

    def to_json(self) -> Json:
        """The whole game, with the engine's fleet: for keeping, and not for showing."""
        game = self.game
        return {
            "format": "sunkcost game",
            "version": SavedPlay.VERSION,
            "rules": game.rules.to_json(letters=True),
            "level": self.level,
            "seed": str(self.seed),
            "salt": self.salt,
            "profile": self.profile,
            "fleets": dict(zip(SIDES, map(str, game.fleets), strict=True)),
            "first": SIDES[game.first],
            "moves": game.moves,
            "resigned": self.resigned,
        }

    @staticmethod
    def load(path: str | Path, *, level: Level | None = None) -> "Session":
        return Session.parse(read_text(path), str(path), level=level)

    @staticmethod
    def from_json(saved: Mapping[str, Any] | str, *, level: Level | None = None) -> "Session":
        return Session.parse(saved if isinstance(saved, str) else json.dumps(saved), "the JSON", level=level)

    @staticmethod
    def parse(text: str, source: str = "the text", *, level: Level | None = None) -> "Session":
        """Read what `save` wrote, replaying the moves to check them. A `level` replaces the saved one."""
        saved = SavedPlay.parse(text, source)
        with opening(source, SavedPlay.KIND):
            rules = Rules.from_json(saved.rules)
            mine, theirs = (Fleet.parse(getattr(saved.fleets, side), rules, labelled=False) for side in SIDES)
            game = Game((mine, theirs), SIDES.index(saved.first))
            game.replay(saved.moves)
            agent = harmless(saved.level) if level is None else spec_of(level)
        return Session(game, spec_text(agent), saved.seed, saved.salt, saved.profile, saved.resigned, agent)


def _listed(cells: Any) -> list[Any]:
    if isinstance(cells, str):
        return re.findall(r"[^\s,;]+", cells)
    return list(cells) if getattr(cells, "ndim", isinstance(cells, Iterable)) else [cells]
