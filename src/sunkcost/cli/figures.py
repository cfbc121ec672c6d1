"""The engine's figures in words and tables: advice, the chance of winning, and a review."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from rich.console import RenderableType
from rich.table import Table

from sunkcost.advice import DEFAULT_AGENT, Advice, advise, belief_for
from sunkcost.agents.registry import agent_label, make_agent
from sunkcost.cli import board
from sunkcost.cli.output import counting_shown, table
from sunkcost.forecast.winning import AGAINST, Prospects, shooter
from sunkcost.game import ISLAND, Position, Rules
from sunkcost.inference.belief import Belief
from sunkcost.opponents.profiles import is_new
from sunkcost.plots import plot_heatmaps
from sunkcost.review import Review, Step, review
from sunkcost.session.one_board import OneBoard
from sunkcost.session.race import Race, RaceReview
from sunkcost.session.tally import Json
from sunkcost.support.progress import Progress

Draw = Callable[[Path], None]
Lines = Sequence[RenderableType]
_BASES = {
    "exact": ".",
    "learned": ", by a learned estimate.",
    "rough": ", by a rough estimate: `sunkcost train-forecast` learns a better one for these rules.",
}
_ENDS = {"you": "You have won.", "them": "They have won.", "draw": "A draw: both sides are out of shots."}
_UNFOLLOWED = "{} chooses without the prior or any profile, which only the odds and the shots left follow."
_BAR = 20


@dataclass(frozen=True)
class Asking:
    """How every question about one game is asked. Each field after the first is an option of `advise`."""

    game: OneBoard
    agent: str | None = None
    shots: int | None = None
    profile: str | None = None
    prior: str | None = None
    against: str | None = None
    exact: bool = False

    @cached_property
    def belief(self) -> Belief:
        return belief_for(self.game.rules, self.agent, self.prior, self.profile, known=self.game.prior)

    def caveat(self) -> list[str]:
        """A line if the agent chooses without the belief. A wrong name is refused before the game."""
        rules = self.game.rules
        follows = make_agent(self.agent or DEFAULT_AGENT, rules).follows_belief
        shooter(self.against or AGAINST, Position(rules))
        return [] if self.belief.is_uniform or follows else [_UNFOLLOWED.format(self.agent)]

    def advice(self, game: OneBoard, guns: int | None) -> Advice:
        seed, belief = game.seed or 0, self.belief
        with counting_shown():
            return advise(game.position, self.agent, shots=guns, seed=seed, exact=self.exact, prior=belief)

    def standing(self, race: Race, mine: float | None = None) -> tuple[Json, list[str]]:
        """As JSON and as text. Advice has a finer figure for `mine`, my shots left."""
        race = replace(race, against=self.against or race.against)
        found = race.prospects(seed=race.seed or 0, prior=self.belief)
        shown = {"mine": str(race.fleet), "against": race.against, **race.to_json(), **found.to_json()}
        return shown, _standing(race, found, mine)

    def flags(self, *names: str) -> list[str]:
        """Those of these options that were given."""
        given = {name: getattr(self, name) for name in names if getattr(self, name)}
        return [f"--{name}" if value is True else f"--{name}={value}" for name, value in given.items()]


def note_if_new(profile: str | None, rules: Rules) -> None:
    if profile and is_new(profile, rules):
        note = f"{profile} has no game on record under these rules yet, so no habit is known."
        print(note, file=sys.stderr)


def advised(asking: Asking, explaining: bool) -> tuple[Json, Lines, Draw]:
    """The answer to a single question: as JSON, as text and as a figure."""
    game, guns = asking.game, asking.shots
    race = game if isinstance(game, Race) else None
    if race and guns is None:
        guns = race.guns if race.turn == "you" else race.volley() or None
    if explaining and asking.agent:
        from sunkcost.agents.explain import explainable

        asking = replace(asking, agent=str(explainable(asking.agent, game.rules)))
    advice = asking.advice(game, guns)
    shown, lines = advice.to_json(), _advice(advice)
    odds = {"Chance of a ship, in percent": advice.posterior.grid}
    draw: Draw = partial(plot_heatmaps, position=advice.position, maps=odds, ringed=advice.cells)
    if explaining:
        shown["explanation"], maps, draw = _explained(advice, asking.agent, game.seed or 0)
        lines = [*maps, *lines, "", candidates(advice) if advice.candidates else ""]
    if race:
        chances, words = asking.standing(race, advice.shots_left)
        shown |= chances
        lines += ["", board.own_waters(race), race.fleet.text(labelled=True), *words]
    return shown, lines, draw


def _explained(advice: Advice, agent: str | None, seed: int) -> tuple[Json, Lines, Draw]:
    from sunkcost.agents.explain import blends, explain

    own = agent if agent and blends(agent, advice.position.rules) else None
    found = explain(advice.position, own or "ensemble", seed=seed)
    title = f"The maps that {own} blends:" if own else "A second opinion, from the maps of the ensemble:"
    notes = [f"The source {name} is left out: {reason}." for name, reason in found.left_out.items()]
    notes += ["The maps take no account of the prior or any profile."] * (not advice.batch.is_uniform)
    maps = board.maps(found, advice.cells)
    lines: Lines = [title, "", maps, "Each map is scaled so that its best cell is 99.", *notes, ""]
    return found.to_json(), lines, partial(found.plot, ringed=advice.cells)


def _advice(advice: Advice) -> list[RenderableType]:
    posterior, rules, outlook = advice.posterior, advice.position.rules, advice.outlook
    island = f", {ISLAND} island" * bool(rules.blocked)
    lines: list[RenderableType] = [board.advised(advice)]
    lines += [f"Chance of a ship in percent; o miss, x hit, # sunk, . no ship{island}", ""]
    if not advice.cells:
        return [*lines, "The fleet is sunk."]
    lines += afloat(advice)
    lines += [f"Best {'volley' if len(advice.cells) > 1 else 'shot'}: {shots(advice)}, by {advice.agent}"]
    lines += [_UNFOLLOWED.format(advice.agent)] * (not advice.follows_belief and not advice.batch.is_uniform)
    lines += [f"Shots left: {outlook.shots_left:.1f} on average, counting from now{_BASES[outlook.estimate]}"]
    if rules.limit:
        lines += [_finishing(advice, rules.limit)]
    costs = [
        f"{_label(each.cell, rules)} ({each.chance:.1%}, {each.shots_left - outlook.shots_left:+z.2f})"
        for each in outlook.candidates[outlook.advised :]
    ]
    if costs:
        doubt = f" (give or take {outlook.error:.1f})" if outlook.error > 0.01 else ""
        lines += [f"Runners-up, with the shots that each adds{doubt}: {', '.join(costs)}"]
    error = f"sampled, with a standard error of at most {100 * posterior.error:.2f} points"
    under = "" if advice.batch.is_uniform else f" under the prior {posterior.prior}"
    count = f" Layouts left: {posterior.layouts:,}" if posterior.layouts else ""
    odds = f"The odds{under} are {'exact' if posterior.exact else error}.{count}"
    return [*lines, *filter(None, (outlook.reason, posterior.habit, odds, posterior.warning))]


def _finishing(advice: Advice, limit: int) -> str:
    left = limit - len(advice.position.shots)
    if left <= 0:
        return f"All {limit} shots are used up, so the game is lost. The advice is for playing on."
    chance = "unknown" if advice.finish is None else f"{advice.finish:.1%}"
    doubt = f", give or take {100 * advice.finish_error:.1f} points" if advice.finish_error else ""
    return f"Chance of finishing with {left} of {limit} shots in hand: {chance}{doubt}."


def _label(name: str, rules: Rules) -> str:
    return rules.label(rules.parse_cell(name))


def shots(advice: Advice) -> str:
    """Each with its chance."""
    label, chances = advice.position.rules.label, advice.posterior.grid.flat
    return ", ".join(f"{label(cell)} ({chances[cell]:.1%})" for cell in advice.cells)


def candidates(advice: Advice) -> Table:
    rules = advice.position.rules
    rows = (
        (_label(each.cell, rules), f"{each.chance:.1%}", *("" if x is None else f"{x:.2f}" for x in each[2:]))
        for each in advice.candidates
    )
    return table(("cell", "chance", "shots left", "if it misses", "if it hits"), rows)


def afloat(advice: Advice) -> list[str]:
    """A line on which ships a grid leaves afloat; none without a grid."""
    position, chances = advice.position, advice.posterior.afloat
    if not chances:
        return []
    named = [(ship.name or str(ship.form), p) for ship, p in zip(position.rules.fleet, chances, strict=True)]
    shapes, parts = position.rules.shapes, [name for name, chance in named if chance == 1]
    for shape in dict.fromkeys(shapes):
        alike = [each for each, its in zip(named, shapes, strict=True) if its == shape and 0 < each[1] < 1]
        count = round(sum(chance for _, chance in alike), 6)
        if count and count.is_integer():
            names = list(dict.fromkeys(name for name, _ in alike))
            parts += [f"{count:.0f} of {' and '.join(names)}"] if names[1:] else names * int(count)
        else:
            parts += [f"{name} ({min(max(chance, 0.01), 0.99):.0%} likely)" for name, chance in alike]
    unsaid = position.sunk is None and min(chances) == 1
    cure = " If any is sunk, mark its cells with #, or add a line such as `1 sunk`." if unsaid else ""
    return [f"Taken to be afloat: {', '.join(parts)}.{cure}"]


def _standing(race: Race, found: Prospects, mine: float | None) -> list[str]:
    if race.winner:
        return [_ENDS[race.winner]]
    guns = f", with {race.guns} shot{'s' * (race.guns > 1)}" * (race.rules.turns == "salvo")
    turn = f"{'Your' if race.turn == 'you' else 'Their'} turn{guns}."
    if found.win is None:
        return [f"The chance of winning is unknown, as no fleet could be sampled. {turn}"]
    # A few hundred games do not show that the other end cannot come.
    chance = "over 99%" if found.win > 0.99 else "under 1%" if found.win < 0.01 else f"{found.win:.0%}"
    draw = f", and of a draw {found.draw:.0%}" if found.draw else ""
    left = f"{mine or found.shots_left:.0f} for you, {found.their_shots_left:.0f} for them"
    bar = "#" * round(_BAR * found.win)
    return [
        f"Chance of winning [{bar:-<{_BAR}}] {chance}{draw}, {_assumption(race)}.",
        f"Shots left: about {left}. {turn}",
    ]


def _assumption(race: Race) -> str:
    return f"if they shoot like {'a person' if race.against == AGAINST else agent_label(race.against)}"


def reviewed(asking: Asking, progress: Progress) -> tuple[Json, Lines]:
    """As JSON and as text."""
    game, agent = asking.game, asking.agent
    asked: Json = {"seed": game.seed or 0, "prior": asking.prior, "profile": asking.profile}
    if isinstance(game, Race) and game.position.shots:
        race = replace(game, against=asking.against or game.against)
        both = race.review(agent, progress=progress, **asked)
        lines = [*_steps(both.yours, race.rules), "", *summary(both, race)]
        return {**both.to_json(), "against": race.against}, lines
    found = review(game.position, agent, progress=progress, **asked)
    return found.to_json(), _steps(found, game.rules)


def _steps(found: Review, rules: Rules) -> Lines:
    def row(step: Step) -> tuple[str, ...]:
        same = step.choice == step.shot.cell
        engine = ("same", "") if same else (rules.label(step.choice), f"{step.choice_chance:.1%}")
        lost, luck = ("" if abs(x) < 0.005 else f"{x:+.2f}" for x in (step.shots_lost, step.shots_luck))
        shot, chance = step.shot.text(rules, labelled=True), f"{step.chance:.1%}"
        return str(step.number), shot, step.grade or "", chance, *engine, lost.lstrip("+"), luck

    def effect(saved: float) -> str:
        return f"{'saved' if saved >= 0.05 else 'cost'} {abs(saved):.1f} shots"

    header = ("", "shot", "mark", "chance", "engine", "its chance", "shots lost", "luck")
    rest = "more would have been needed" if rules.limit and len(found.steps) >= rules.limit else "to go"
    left = f" and about {found.shots_left:.1f} {rest}" if found.shots_left else ""
    return [
        table(header, map(row, found.steps), text_columns=3),
        f"\n{len(found.steps)} shots{left}, where par was {found.shots_par:.1f}.",
        f"Skill: your choices {effect(-found.shots_lost)}, beside the engine's.",
        f"Luck:  the answers {effect(found.shots_luck)}.",
        f"Worst shots: {_worst(found, rules, 5)}",
    ]


def summary(found: RaceReview, race: Race) -> Lines:
    def row(who: str, side: Review) -> list[str]:
        figures = f"{side.shots_left:.1f}", f"{side.shots_par:.1f}", f"{side.shots_lost:+z.1f}"
        return [who, _worst(side, race.rules, 3), str(len(side.steps)), *figures, f"{side.shots_luck:+z.1f}"]

    rows = (row(who, side) for who, side in (("You", found.yours), ("They", found.theirs)) if side.steps)
    totals = table(("", "worst shots", "fired", "left", "par", "lost", "luck"), rows, text_columns=2)
    chart = board.chart(found.swing, f"Your chance of winning, turn by turn, {_assumption(race)}:")
    return [totals, "Shots fired + left = par + lost by choices - luck.", "", *chart]


def _worst(found: Review, rules: Rules, count: int) -> str:
    worst = ", ".join(f"{step.number} ({rules.label(step.shot.cell)})" for step in found.worst(count))
    return worst or "none lost much"
