"""Play OpenSpiel's random bot with OpenSpiel as the referee: `python examples/openspiel_match.py [GAMES]`."""

import sys

import numpy as np
import pyspiel

import sunkcost
from sunkcost.envs.openspiel import OpenSpielBot

games = int(sys.argv[1]) if len(sys.argv) > 1 else 500
game = pyspiel.load_game("battleship", {"num_shots": 100, "allow_repeated_shots": False})
ours = [OpenSpielBot(game, player, "exact") for player in (0, 1)]
wins, shots = [], []
for number in range(games):
    seat, state = number % 2, game.new_initial_state()
    bots = [pyspiel.make_uniform_random_bot(player, number) for player in (0, 1)]
    bots[seat] = ours[seat]
    wins.append(pyspiel.evaluate_bots(state, bots, number)[seat] > 0)
    shots.append(state.information_state_string(seat).count("/shot_"))

print(f"Won {sum(wins)} of {games} games")
print(f"OpenSpiel's referee: {np.mean(shots):.2f} shots, standard error {np.std(shots) / games**0.5:.2f}")
own = sunkcost.bench("exact", rules=ours[0].rules, games=4 * games, workers=1).agents[0].mean
print(f"sunkcost's referee:  {own.value:.2f} shots, standard error {own.se:.2f}")
