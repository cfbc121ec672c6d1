"""The readable definition of the game: rules, fleets, positions, their notation and the referee.

Other packages import these names from here. Modules within this one import each other directly.
"""

from sunkcost.game.fleet import Fleet, read_fleets
from sunkcost.game.placement import Placement, format_placement, placements, placements_of, zone
from sunkcost.game.position import Position
from sunkcost.game.presets import PRESETS, describe
from sunkcost.game.referee import Referee
from sunkcost.game.rules import FEEDBACK, MAX_SHIPS, MAX_SIDE, TOUCH, TURNS, Rules, Ship
from sunkcost.game.shot import ISLAND, SIGNS, Shot
from sunkcost.game.turns import (
    Game,
    Volley,
    ending_in_volley,
    fires_volleys,
    keeps_turn,
    shots_in_hand,
    volley_size,
    volleys_of,
)

__all__ = ["FEEDBACK", "ISLAND", "MAX_SHIPS", "MAX_SIDE", "PRESETS", "SIGNS", "TOUCH", "TURNS"]
__all__ += ["Fleet", "Game", "Placement", "Position", "Referee", "Rules", "Ship", "Shot", "Volley"]
__all__ += ["describe", "fires_volleys", "format_placement", "keeps_turn", "placements", "placements_of"]
__all__ += ["ending_in_volley", "read_fleets", "shots_in_hand", "volley_size", "volleys_of", "zone"]
