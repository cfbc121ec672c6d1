"""What the champion's network saves on its quick policy, with the search off. Name presets for only those."""

import sys

import sunkcost
from sunkcost import stats
from sunkcost.agents.champion import Champion
from sunkcost.agents.policy import Policy, policy_path

SEED = 20
GAMES = {"classic": 5000, "gamepigeon-8": 1500, "gamepigeon-9": 1500, "german": 2000, "russian": 8000}
"""One preset for each shipped network."""


class Unaided(Champion):
    def __init__(self, rules):
        super().__init__(rules, layouts=0, policy=Policy(Policy.read(policy_path(rules), rules).numbers))


if __name__ == "__main__":
    for preset in sys.argv[1:] or GAMES:
        settings = {"rules": preset, "games": GAMES[preset], "seed": SEED, "adjusted": True, "workers": 1}
        without, with_it = sunkcost.bench(Unaided, "champion:layouts=0", **settings).agents
        saved = stats.mean(without.shots + without.luck - with_it.shots - with_it.luck)
        print(f"| `{preset}` | {GAMES[preset]:,} | {without.adjusted:.3f} | {saved:.3f} |", flush=True)
