"""A starter bot as a Python class: `sunkcost bench examples/hunter.py:Hunter`."""


class Hunter:
    """Shoots beside its hits, and otherwise on the dark squares of a chessboard."""

    def shoot(self, position, rng):
        numbers = position.rules.size[1]
        hits = {divmod(shot.cell, numbers) for shot in position.shots if shot.result == "hit"}

        def promise(cell):
            a, b = divmod(cell, numbers)
            beside = {(a - 1, b), (a + 1, b), (a, b - 1), (a, b + 1)} & hits
            return bool(beside), (a + b) % 2, rng.random()

        return max(position.unshot, key=promise)
