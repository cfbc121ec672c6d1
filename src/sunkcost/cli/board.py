"""Boards and charts as terminal text. Colour adds to the numbers and signs, and never replaces them."""

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from rich.columns import Columns
from rich.text import Text

from sunkcost.game import ISLAND, SIGNS, Fleet, Position, Rules
from sunkcost.notation.board import pieces

if TYPE_CHECKING:
    from sunkcost.advice import Advice
    from sunkcost.agents.explain import Explanation
    from sunkcost.session.race import Race, Swing

_VIRIDIS = ("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725")
_SIGN_STYLES = {"miss": "dim", "hit": "bold red", "sunk": "bold red"}
_STYLES = {"o": "cyan", "x": "bold red", "#": "red", "S": "bold", ".": "dim"}
_CHART_STEPS, _CHART_WIDTH = 8, 60


def grid(rules: Rules, draw: Callable[[int], Text], width: int = 4) -> Text:
    """`draw` gives each cell but the islands."""
    island = Text(f"{ISLAND:>{width - 1}} ", "green")
    drawn = pieces(rules, lambda cell: island if cell in rules.blocked else draw(cell), width)
    return Text.assemble(*drawn, no_wrap=True)


def advised(advice: "Advice") -> Text:
    """Its odds, with its shots in brackets."""
    return heatmap(advice.position, advice.posterior.grid.ravel().tolist(), advice.cells)


def heatmap(position: Position, chances: Sequence[float], marked: Collection[int] = ()) -> Text:
    """Each unshot cell's chance in percent, with the `marked` cells in brackets."""
    results = {shot.cell: shot.result for shot in position.shots}
    top = max((chances[cell] for cell in position.unshot), default=0) or 1
    percents = [f"{100 * chance:.0f}" if chance else "." for chance in chances]
    digits = max([2, *(len(percents[cell]) for cell in marked if cell not in results)])

    def draw(cell: int) -> Text:
        if cell in results:
            return Text(f" {SIGNS[results[cell]]:>{digits}} ", _SIGN_STYLES[results[cell]])
        level = min(int(chances[cell] / top * len(_VIRIDIS)), len(_VIRIDIS) - 1)
        style = f"{'black' if level >= 4 else 'white'} on {_VIRIDIS[level]}"
        if cell in marked:
            return Text(f"[{percents[cell]:>{digits}}]", f"bold {style}")
        return Text(f"{percents[cell]:>{digits + 1}} ", style)

    return grid(position.rules, draw, digits + 2)


def titled(title: str, *parts: Text | str) -> Text:
    return Text.assemble((f"{title}\n", "bold"), *parts)


def side_by_side(*boards: Text) -> Columns:
    return Columns(boards, padding=(0, 4))


def maps(found: "Explanation", marked: Collection[int]) -> Columns:
    return Columns(
        titled(title, heatmap(found.position, heat.ravel().tolist(), marked), "\n")
        for title, heat in found.titled.items()
    )


def own_waters(race: "Race") -> Text:
    return waters("Your fleet", race.incoming, race.fleet)


def waters(title: str, position: Position, fleet: Fleet | None) -> Text:
    """The shots at one board, and its fleet if that is known."""
    rules = position.rules
    if fleet:
        struck = {shot.cell for shot in position.shots}
        afloat = [not struck.issuperset(ship) for ship in fleet.ships]
        wrecks = [cell for ship, up in zip(fleet.ships, afloat, strict=True) if not up for cell in ship]
    else:
        from sunkcost.session.tally import tally

        afloat, wrecks = tally(position)
    signs = {cell: "S" for ship in (fleet.ships if fleet else ()) for cell in ship}
    signs |= {shot.cell: SIGNS[shot.result] for shot in position.shots} | dict.fromkeys(wrecks, SIGNS["sunk"])
    drawn = grid(rules, lambda c: Text(f" {signs.get(c, '.')} ", _STYLES[signs.get(c, ".")]), 3)
    forms = " ".join(str(ship.form) for ship, up in zip(rules.fleet, afloat, strict=True) if up)
    left = f"\nShots left at it: {max(rules.limit - len(position.shots), 0)}" if rules.limit else ""
    return titled(title, drawn, f"\nAfloat: {forms or 'none'}{left}")


def chart(swing: Sequence["Swing"], title: str) -> list[str]:
    known = [(point.shots, point.win) for point in swing if point.win is not None]
    if len(known) < 2:
        return []
    width = min(len(known), _CHART_WIDTH)
    heights = [round(_CHART_STEPS * known[n * (len(known) - 1) // (width - 1)][1]) for n in range(width)]
    lines, stride = [title], min(_CHART_WIDTH // width, 3)
    for level in range(_CHART_STEPS, -1, -1):
        label = f"{level / _CHART_STEPS:.0%}" * (level % 4 == 0)
        blank = "." if 2 * level == _CHART_STEPS else " "
        points = "".join(("*" if height == level else blank) * stride for height in heights)
        lines.append(f"{label:>4} |{points}".rstrip())
    return [*lines, f"{'':6}{f'shot {known[0][0]}':<{max(width * stride - 3, 8)}}{known[-1][0]:>3}"]
