"""A game of two boards in the terminal: the boards, the chance of winning, and how it went."""

from collections.abc import Sequence

from rich.columns import Columns
from rich.text import Text

from sunkcost.agents.registry import agent_label
from sunkcost.cli import board
from sunkcost.cli.output import show, table
from sunkcost.forecast.winning import Prospects
from sunkcost.game import SIGNS, Fleet, Position, Rules
from sunkcost.opponents.placers.registry import hidden_fleet
from sunkcost.review import Review
from sunkcost.session.race import Race, RaceReview, Swing
from sunkcost.session.tally import tally

HIDDEN = "hidden"
_STYLES = {"o": "cyan", "x": "bold red", "#": "red", "S": "bold", ".": "dim"}
_BAR, _CHART_STEPS, _CHART_WIDTH = 20, 8, 60
_ENDS = {"you": "You have won.", "them": "They have won.", "draw": "A draw: both sides are out of shots."}


def own_fleet(text: str, rules: Rules, profile: str | None, seed: int | None) -> Fleet:
    """As it is typed, or for the word `hidden`, one that this opponent will find hard to find."""
    return hidden_fleet(rules, profile, seed) if text.strip().lower() == HIDDEN else Fleet.parse(text, rules)


def side_by_side(*boards: Text) -> Columns:
    return Columns(boards, padding=(0, 4))


def waters(title: str, position: Position, fleet: Fleet | None) -> Text:
    """The shots at one board, and its fleet if that is known."""
    rules = position.rules
    if fleet:
        struck = {shot.cell for shot in position.shots}
        afloat = [not struck.issuperset(ship) for ship in fleet.ships]
        wrecks = [cell for ship, up in zip(fleet.ships, afloat, strict=True) if not up for cell in ship]
    else:
        afloat, wrecks = tally(position)
    signs = {cell: "S" for ship in (fleet.ships if fleet else ()) for cell in ship}
    signs |= {shot.cell: SIGNS[shot.result] for shot in position.shots} | dict.fromkeys(wrecks, SIGNS["sunk"])
    grid = board.grid(rules, lambda c: Text(f" {signs.get(c, '.')} ", _STYLES[signs.get(c, ".")]), 3)
    forms = " ".join(str(ship.form) for ship, up in zip(rules.fleet, afloat, strict=True) if up)
    left = f"\nShots left at it: {max(rules.limit - len(position.shots), 0)}" if rules.limit else ""
    return Text.assemble((f"{title}\n", "bold"), grid, f"\nAfloat: {forms or 'none'}{left}")


def standing(race: Race, found: Prospects, mine: float | None = None) -> list[str]:
    """The chance as a bar, the shots left and the turn. Advice has a finer figure for `mine`."""
    if race.winner:
        return [_ENDS[race.winner]]
    guns = f", with {race.guns} shot{'s' * (race.guns > 1)}" * (race.fleet.rules.turns == "salvo")
    turn = f"{'Your' if race.turn == 'you' else 'Their'} turn{guns}."
    if found.win is None:
        return [f"The chance of winning is unknown, as no fleet could be sampled. {turn}"]
    # A few hundred games do not show that the other end cannot come.
    chance = "over 99%" if found.win > 0.99 else "under 1%" if found.win < 0.01 else f"{found.win:.0%}"
    draw = f", and of a draw {found.draw:.0%}" if found.draw else ""
    left = f"{mine or found.shots_left:.0f} for you, {found.their_shots_left:.0f} for them"
    bar = "#" * round(_BAR * found.win)
    return [
        f"Chance of winning [{bar:-<{_BAR}}] {chance}{draw}, if they shoot like {agent_label(race.against)}.",
        f"Shots left: about {left}. {turn}",
    ]


def show_summary(found: RaceReview, rules: Rules) -> None:
    def row(who: str, side: Review) -> list[str]:
        figures = f"{side.shots_left:.1f}", f"{side.shots_par:.1f}", f"{side.shots_lost:+z.1f}"
        return [who, worst_shots(side, rules, 3), str(len(side.steps)), *figures, f"{side.shots_luck:+z.1f}"]

    rows = (row(who, side) for who, side in (("You", found.yours), ("They", found.theirs)) if side.steps)
    show(table(("", "worst shots", "fired", "left", "par", "lost", "luck"), rows, text_columns=2))
    show("Shots fired + left = par + lost by choices - luck.", "", *chart(found.swing))


def worst_shots(found: Review, rules: Rules, count: int = 5) -> str:
    worst = ", ".join(f"{step.number} ({rules.cell_name(step.shot.cell)})" for step in found.worst(count))
    return worst or "none lost much"


def chart(swing: Sequence[Swing]) -> list[str]:
    known = [(point.shots, point.win) for point in swing if point.win is not None]
    if len(known) < 2:
        return []
    width = min(len(known), _CHART_WIDTH)
    heights = [round(_CHART_STEPS * known[n * (len(known) - 1) // (width - 1)][1]) for n in range(width)]
    lines, stride = ["Your chance of winning, turn by turn:"], min(_CHART_WIDTH // width, 3)
    for level in range(_CHART_STEPS, -1, -1):
        label = f"{level / _CHART_STEPS:.0%}" * (level % 4 == 0)
        blank = "." if 2 * level == _CHART_STEPS else " "
        points = "".join(("*" if height == level else blank) * stride for height in heights)
        lines.append(f"{label:>4} |{points}".rstrip())
    return [*lines, f"{'':6}{f'shot {known[0][0]}':<{max(width * stride - 3, 8)}}{known[-1][0]:>3}"]
