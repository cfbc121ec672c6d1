"""How large rules may be, and whether each ship has room on the board."""

from collections.abc import Collection, Sequence

from sunkcost.errors import InputError, quoted
from sunkcost.game.ship import Ship, lay, room, ways

MAX_SIDE = 26
MAX_SHIPS = 30
MAX_VOLLEY = 30
MAX_TABLE = 36_000
"""Of `table_size`. No straight fleet reaches it."""


def table_size(size: tuple[int, int], fleet: Sequence[Ship], flip: bool) -> int:
    """The shapes times the most placements of any. The table of their conflicts has its square in bits."""
    shapes = {ways(ship.picture, flip) for ship in fleet}
    return len(shapes) * max(sum(len(room(size, way)) for way in shape) for shape in shapes)


def check_sizes(size: tuple[int, int], fleet: Sequence[Ship], flip: bool, blocked: Collection[int]) -> None:
    board, cells = f"{size[0]}x{size[1]}", size[0] * size[1]
    if not all(1 <= side <= MAX_SIDE for side in size):
        raise InputError(f"a board of {board} is outside the limits, 1x1 to {MAX_SIDE}x{MAX_SIDE}")
    if not 1 <= len(fleet) <= MAX_SHIPS:
        raise InputError(f"a fleet has 1 to {MAX_SHIPS} ships, not {len(fleet)}")
    if any(not 0 <= cell < cells for cell in blocked):
        raise InputError(f"an island is off the {board} board")
    where = f"on a {board} board" + " between its islands" * bool(blocked)
    for ship in fleet:
        places = lay(size, ship.picture, flip) if 1 <= ship.length <= MAX_SIDE else ()
        if not any(map(set(blocked).isdisjoint, places)):
            what = f"length {ship.length}" if ship.form == ship.length else f"shape {quoted(ship.form)}"
            raise InputError(f"a ship of {what} does not fit {where}")
        if ship.name is not None and sum(other.name == ship.name for other in fleet) > 1:
            raise InputError(f"two ships are named {quoted(ship.name)}: rename one, or leave both unnamed")
    if (needed := sum(ship.length for ship in fleet)) > cells - len(blocked):
        raise InputError(f"{needed} ship cells do not fit {where}")
    if (table := table_size(size, fleet, flip)) > MAX_TABLE:
        why = f"their number times the most placements of any is {table:,}, past the limit of {MAX_TABLE:,}"
        raise InputError(f"the fleet has too many shapes for so large a board: {why}")
