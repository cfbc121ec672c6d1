"""The ways in which an opponent can use a fleet again."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from sunkcost.game import Rules
from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.tables import tables, unpack

Layout = tuple[int, ...]
"""Each ship's placement, those of interchangeable ships in rising order."""

WAYS = ("an earlier fleet", "the last fleet", "fleets in turn", "a mirrored fleet", "a moved fleet")


class Recall:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        repeated = [kind for kind, count in Counter(rules.kinds).items() if count > 1]
        self._twins = [[i for i, each in enumerate(rules.kinds) if each == kind] for kind in repeated]
        self._earlier, self._mirrored, self._moved = Counter[Layout](), Counter[Layout](), Counter[Layout]()
        self._after: dict[Layout, Counter[Layout]] = defaultdict(Counter)
        self._last: Layout = ()

    @property
    def forecasts(self) -> list[Counter[Layout]]:
        """For each of the WAYS, the fleets that could come next, counted in proportion to their chances."""
        last = Counter([self._last] if self._last else [])
        in_turn = self._after.get(self._last, self._earlier)
        return [self._earlier, last, in_turn, self._mirrored, self._moved]

    def layout(self, fleet: list[int]) -> Layout:
        ordered = list(fleet)
        for twins in self._twins:
            for ship, placement in zip(twins, sorted(fleet[ship] for ship in twins), strict=True):
                ordered[ship] = placement
        return tuple(ordered)

    def agreeing(self, shots: Batch) -> list[Layout]:
        """Those of the fleets that could come next which give the answers in a position."""
        allowed = unpack(shots.boards.allowed[0])
        ship = int(allowed.sum(axis=1).argmin())
        # Moved fleets run to thousands, so the ship that is known best sifts them first.
        places = set(np.flatnonzero(allowed[ship]).tolist())
        sifted = {layout for each in self.forecasts for layout in each if layout[ship] in places}
        fleets = np.array(sorted(sifted), np.int64).reshape(-1, len(allowed))
        return list(map(tuple, weighted.agreeing(shots, 0, fleets, np.ones(len(fleets))).fleets.tolist()))

    def learn(self, layout: Layout) -> None:
        """An empty layout stands for a fleet that stayed unknown."""
        last, self._last = self._last, layout
        if not layout:
            return
        if last:
            self._after[last][layout] += 1
        if layout not in self._earlier:
            t = tables(self.rules)
            fleet = [list(t.placements(ship)[p]) for ship, p in enumerate(layout)]
            for mirror in t.mirrors:
                ships = [sorted(mirror[cells].tolist()) for cells in fleet]
                self._mirrored[self.layout([t.index[tuple(cells)] for cells in ships])] += 1
                self._moved.update(self._shifts(ships))
        self._earlier[layout] += 1

    def _shifts(self, ships: list[list[int]]) -> Iterator[Layout]:
        """The same formation, everywhere that it fits on the board."""
        (letters, numbers), index = self.rules.size, tables(self.rules).index
        rows, columns = np.divmod(np.concatenate(ships), numbers)
        for down in range(-rows.min(), letters - rows.max()):
            for across in range(-columns.min(), numbers - columns.max()):
                step = down * numbers + across
                moved = [tuple(cell + step for cell in cells) for cells in ships]
                if all(cells in index for cells in moved):  # Not onto an island.
                    yield self.layout([index[cells] for cells in moved])
