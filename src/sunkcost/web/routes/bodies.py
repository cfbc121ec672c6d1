"""What a request may say. It cannot name a file, a class or a command, or rules that cost too much."""

from functools import lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from sunkcost.errors import InputError, unknown
from sunkcost.game import MAX_SIDE, Fleet, Position, Rules
from sunkcost.game.limits import table_size
from sunkcost.inference.belief import Belief
from sunkcost.opponents.learning import believed
from sunkcost.opponents.priors import PRIORS, PriorSpec
from sunkcost.opponents.profile_files import existing
from sunkcost.web.routes import store

CELLS = MAX_SIDE**2
_MOST_SHAPES, _LARGEST_TABLE = 8, 11_000
"""The tables of a rule set grow with the square of its `table_size`. Eight lengths stay below that."""
FLEET = "A1-A5 C1-C4 E1-E3 G1-G3 I1-I2"

Word = Annotated[str, Field(max_length=60)]
Line = Annotated[str, Field(max_length=1000)]
Cells = Annotated[str, Field(max_length=8 * CELLS)]
Start = Annotated[int, Field(ge=0, le=CELLS, description="0, or the `next` of the answer before.")]
Seed = Annotated[int, Field(ge=0, lt=2**53, description="The same seed gives the same answer.")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @classmethod
    def example(cls) -> dict[str, Any]:
        return {name: field.examples[0] for name, field in cls.model_fields.items() if field.examples}


class Ruled(Body):
    rules: str | dict[str, Any] = Field("classic", description="A preset, or the keys of a rule file.")
    labelled: bool = Field(True, description="False if text says A1 whatever the labels, as answers do.")

    def game_rules(self) -> Rules:
        rules = Rules.from_json({"preset": self.rules} if isinstance(self.rules, str) else self.rules)
        if len(set(rules.shapes)) > _MOST_SHAPES:
            raise InputError(f"the web app takes at most {_MOST_SHAPES} different ship lengths or shapes")
        if table_size(rules.size, rules.fleet, rules.flip) > _LARGEST_TABLE:
            raise InputError("the web app takes fewer shapes on so large a board")
        return rules

    def read_fleet(self, text: str, rules: Rules) -> Fleet:
        return Fleet.parse(text, rules, labelled=self.labelled)


class Positioned(Ruled):
    position: str = Field("", description="The shots so far, or a pasted grid.", examples=["F6 hit"])
    signs: Line | None = Field(None, description="A grid's own signs, such as `unshot=~ miss=! hit=*`.")

    def parsed(self) -> Position:
        return Position.parse(self.position, self.game_rules(), signs=self.signs, labelled=self.labelled)


class Believing(Positioned):
    prior: Word | None = Field(None, description=f"One of {', '.join(PRIORS)}, or several joined by +.")
    profile: Word | None = Field(None, description="The name of an opponent's profile.")
    game: Word | None = Field(None, description="The id of the game, if the engine hid the fleet.")
    seed: Seed = 0

    def belief(self, rules: Rules, before: Position | None = None) -> Belief:
        """The same object from one request to the next, until the profile changes."""
        for name in self.prior.split("+") if self.prior else ():
            if name not in PRIORS:
                raise unknown("prior", name, PRIORS)
        prior = self.prior or (_hiding(self.game) if self.game else None)
        if self.profile is None:
            return believed(rules, prior)
        file = existing(self.profile).stat()
        return _belief(rules, prior, self.profile, before, (file.st_ino, file.st_mtime_ns, file.st_size))


@lru_cache(maxsize=4)
def _belief(
    rules: Rules, prior: PriorSpec | None, profile: str, before: Position | None, _: object
) -> Belief:
    return believed(rules, prior, profile, before)


@lru_cache(maxsize=16)
def _hiding(game: str) -> PriorSpec:
    return store.load(game).hiding
