"""The named rule sets. `rules_file` spells them out."""

from sunkcost.game.rules import Rules
from sunkcost.notation.rules_file import PRESET_SETTINGS

PRESETS = {name: Rules.load(name) for name in PRESET_SETTINGS}


def describe(rules: Rules) -> str:
    """A preset's name, or else the rules in full."""
    return next((name for name, preset in PRESETS.items() if preset == rules), str(rules))
