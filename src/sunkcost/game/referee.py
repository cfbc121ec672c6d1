"""The defender's side of one board: it knows the fleet and announces what the rules say."""

from sunkcost.game.fleet import Fleet
from sunkcost.game.position import Position
from sunkcost.game.shot import Shot


class Referee:
    def __init__(self, fleet: Fleet) -> None:
        self.fleet = fleet
        self.position = Position(fleet.rules)
        """What the shooter has been told so far."""
        self._unhit = [set(cells) for cells in fleet.ships]

    @property
    def afloat(self) -> int:
        return sum(map(bool, self._unhit))

    def fire(self, cell: int | str) -> Shot:
        """Answer a shot. A repeated or off-board one raises InputError and changes nothing."""
        cell = self.fleet.rules.parse_cell(cell) if isinstance(cell, str) else int(cell)
        shot = self._answer(cell)
        self.position = self.position.after(shot)
        for cells in self._unhit:
            cells.discard(cell)
        return shot

    def _answer(self, cell: int) -> Shot:
        feedback = self.fleet.rules.feedback
        for ship, cells, unhit in zip(self.fleet.rules.fleet, self.fleet.ships, self._unhit, strict=True):
            if cell not in cells:
                continue
            sunk = unhit == {cell} and feedback != "silent"
            result = "sunk" if sunk else "hit"
            if feedback == "name-hits" or (sunk and feedback == "name"):
                return Shot(cell, result, name=ship.name, length=None if ship.name else ship.length)
            return Shot(cell, result, cells=cells if sunk and feedback == "reveal" else None)
        return Shot(cell, "miss")
