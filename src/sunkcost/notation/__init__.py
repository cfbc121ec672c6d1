"""Reading and writing the game as text: shots, grids, fleets and rule files."""

import sunkcost.game  # noqa: F401  The two packages import each other's modules, and that one must begin.
