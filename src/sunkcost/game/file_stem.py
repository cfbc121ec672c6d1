"""A file name for all that play under a rule set depends on."""

from hashlib import sha256

from sunkcost.game.rules import Rules
from sunkcost.game.turns import volley_size


def file_stem(rules: Rules) -> str:
    """Not names, order or a limit. Where ships may not touch, a sinking shows which ship it was."""
    feedback = "sunk" if rules.touch == "none" and rules.feedback in ("name", "reveal") else rules.feedback
    fleet = "-".join(str(length) for length in sorted((ship.length for ship in rules.fleet), reverse=True))
    plain = f"{rules.size[0]}x{rules.size[1]}_{fleet}_{rules.touch}_{feedback}_{volley_size(rules)}"
    # Pictures and a long list of islands could not name a file.
    return f"{plain}_{sha256(str(rules.quirks).encode()).hexdigest()[:12]}" if rules.quirks else plain
