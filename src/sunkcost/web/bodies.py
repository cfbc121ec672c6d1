"""What a request may say. It cannot name a file, a class or a command, or rules that cost too much."""

from functools import lru_cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from sunkcost.errors import InputError, unknown
from sunkcost.forecast.winning import quick_likeness
from sunkcost.game import MAX_SHIPS, MAX_SIDE, Position, Rules
from sunkcost.game.limits import table_size
from sunkcost.inference.batch import Batch
from sunkcost.inference.possible import check_fits
from sunkcost.inference.sweep import Sweep
from sunkcost.kernels.sample.fleets import uniform_fleets
from sunkcost.opponents.prior import PRIORS
from sunkcost.opponents.profiles import Profile
from sunkcost.session.computer import built_in
from sunkcost.session.race import Race

_CELLS = MAX_SIDE**2
_MOST_SHAPES, _LARGEST_TABLE = 8, 11_000
"""The tables of a rule set grow with the square of its `table_size`. Eight lengths stay below that."""
_TRIES = 10**6
_FLEET = "A1-A5 C1-C4 E1-E3 G1-G3 I1-I2"
MAX_PROFILES = 100

Word = Annotated[str, Field(max_length=60)]
Line = Annotated[str, Field(max_length=1000)]
Cells = Annotated[str, Field(max_length=8 * _CELLS)]
Start = Annotated[int, Field(ge=0, le=_CELLS, description="0, or the `next` of the answer before.")]
Seed = Annotated[int, Field(ge=0, lt=2**53, description="The same seed gives the same answer.")]


def _example(**body: object) -> ConfigDict:
    example: dict[str, Any] = {"examples": [body]}
    return ConfigDict(json_schema_extra=example)


@lru_cache(maxsize=64)
def _check_placing(rules: Rules) -> None:
    """A placer that cannot sweep the board tries a hundred times longer than this before it gives up."""
    check_fits(rules)
    empty = Batch.empty(rules, np.zeros(1))
    if not uniform_fleets(empty.geometry, np.arange(2), _TRIES)[1] and not Sweep(empty).possible:
        raise InputError("this fleet is too crowded for the server to place: use fewer ships or more room")


def check_room_for(profile: str | None) -> None:
    if profile and len(names := Profile.names()) >= MAX_PROFILES and profile not in names:
        raise InputError(f"the server makes no new profile once there are {MAX_PROFILES}")


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Ruled(Body):
    model_config = _example(rules="russian")

    rules: str | dict[str, Any] = Field(
        "classic",
        description="A preset, or an object with any of preset and the keys of a rule file.",
    )

    def game_rules(self) -> Rules:
        rules = Rules.from_json({"preset": self.rules} if isinstance(self.rules, str) else self.rules)
        if len(set(rules.shapes)) > _MOST_SHAPES:
            raise InputError(
                f"the server takes fleets with at most {_MOST_SHAPES} different ship lengths or shapes"
            )
        if table_size(rules.size, rules.fleet, rules.flip) > _LARGEST_TABLE:
            raise InputError("the server takes fewer shapes on so large a board")
        return rules

    def rules_to_place(self) -> Rules:
        """The rules of a request that has the server hide a fleet."""
        rules = self.game_rules()
        _check_placing(rules)
        return rules


class Positioned(Ruled):
    model_config = _example(position="E5 miss, F6 hit", rules="classic")

    position: str = Field("", description="The shots so far, or a pasted grid.")
    signs: Line | None = Field(None, description="A grid's own signs, such as `unshot=~ miss=! hit=*`.")

    def parsed(self) -> Position:
        return Position.parse(self.position, self.game_rules(), signs=self.signs)


class ExplainBody(Positioned):
    agent: Word = Field("ensemble", description="A built-in ensemble, without options.")


class AnswerBody(Positioned):
    model_config = _example(position="F6 hit", cell="F7", result="sunk")

    cell: Word
    result: Literal["miss", "hit", "sunk"]


class OddsBody(Positioned):
    prior: Word = Field("uniform", description=f"How fleets are thought to be placed: {', '.join(PRIORS)}.")
    profile: Word | None = Field(None, description="The name of an opponent's profile.")
    seed: Seed = 0

    def beliefs(self) -> dict[str, Any]:
        if self.prior not in PRIORS:
            raise unknown("prior", self.prior, PRIORS)
        return {"prior": self.prior, "profile": self.profile, "seed": self.seed}


class ChoiceBody(OddsBody):
    agent: Word | None = Field(
        None, description="A built-in agent, without options; by default the strongest."
    )

    def adviser(self) -> str | None:
        return None if self.agent is None else built_in(self.agent)


class AdviceBody(ChoiceBody):
    shots: int | None = Field(None, ge=1, le=MAX_SHIPS, description="By default 1; in Salvo, a full volley.")


class ReviewBody(ChoiceBody):
    volleys: list[int] | None = Field(None, max_length=_CELLS, description="Salvo: the shots in each turn.")
    start: Start = 0


class BoardsBody(Positioned):
    mine: Cells | None = Field(None, description="Your own fleet, for a game of two boards.")
    incoming: Cells = Field("", description="The cells that they have fired at, in order.")
    first: Literal["you", "them"] = "you"

    def race(self) -> Race | None:
        if self.mine is not None:
            return Race.of(self.parsed(), self.mine, self.incoming, first=self.first)
        if self.incoming.strip():
            raise InputError("their shots need your fleet: give 'mine' too")
        return None


class WinBody(BoardsBody, OddsBody):
    model_config = _example(position="E5 miss", mine=_FLEET, incoming="C3")

    against: Word = Field("density", description="The built-in agent that they shoot like.")

    def whole_race(self) -> Race:
        if race := self.race():
            return race
        raise InputError("the chance of winning needs your fleet: give 'mine'")

    def shooter(self) -> str:
        return quick_likeness(built_in(self.against))


class SwingBody(WinBody):
    start: Start = 0


class RecordBody(BoardsBody):
    model_config = _example(position="E5 miss", mine=_FLEET, incoming="C3", profile="Ann")

    profile: Word = Field(description="The opponent's name. The profile is made if need be.")
    fleet: Cells = Field("", description="Their fleet, if they showed it.")


class PlaceBody(Ruled):
    fleet: Cells | None = Field(None, description="A fleet to read, as ships or as a grid.")
    hidden: bool = Field(False, description="Whether it should be hard to find, and not uniformly random.")
    profile: Word | None = Field(None, description="The opponent to hide it from.")


class NewGameBody(Ruled):
    model_config = _example(fleet=_FLEET, level="density")

    fleet: str = Field(max_length=4 * _CELLS, description="Your ships, separated by spaces.")
    level: Word = Field("density", description="A built-in agent, without options.")
    first: Literal["you", "engine"] = "you"
    profile: Word | None = Field(None, description="Your profile, which the game is added to.")


class ShotsBody(Body):
    model_config = _example(cells=["E5"])

    cells: list[Word] = Field(max_length=MAX_SHIPS, description="One cell; in Salvo, the whole volley.")


class WatchBody(Ruled):
    model_config = _example(agents=["density", "exact"], seed=1, moves=[])

    agents: list[Word] = Field(min_length=2, max_length=2, description="Two built-in agents.")
    seed: Seed = 0
    moves: list[Line] = Field([], max_length=2 * _CELLS, description="The `moves` of the answer before.")
