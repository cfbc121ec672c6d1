"""Train a small policy in the vector environment, then bench it: `python examples/train_policy.py`.

The policy is one convolution over the miss, hit and sunk planes. It learns from its own shots which ones hit.
"""

import gymnasium
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import sunkcost
from sunkcost.envs import observe

GAMES, STEPS, REACH = 32, 400, 2


def patches(observations):
    """[games, cells, features]: what lies around each cell. Beyond the edge, it is all misses."""
    planes = np.pad(observations[:, :3], [(0, 0), (0, 0), (REACH, REACH), (REACH, REACH)]).astype(np.float32)
    planes[:, 0] = np.pad(observations[:, 0], [(0, 0), (REACH, REACH), (REACH, REACH)], constant_values=1)
    windows = sliding_window_view(planes, (2 * REACH + 1,) * 2, axis=(2, 3))
    return windows.transpose(0, 2, 3, 1, 4, 5).reshape(len(planes), 100, -1)


def train(seed=0):
    envs, rng = gymnasium.make_vec("sunkcost/Battleship-v0", GAMES), np.random.default_rng(seed)
    observations, info = envs.reset(seed=seed)
    weights, games, over = np.zeros(3 * (2 * REACH + 1) ** 2, np.float32), np.arange(GAMES), np.False_
    for _ in range(STEPS):
        seen = patches(observations)
        logits = seen @ weights - 1
        noisy = logits + 0.3 * rng.gumbel(size=logits.shape)
        actions = np.where(info["action_mask"], noisy, -np.inf).argmax(axis=1)
        observations, _, terminated, truncated, info = envs.step(actions)
        hit = 1 - observations[:, 0].reshape(GAMES, -1)[games, actions]
        surprise = (hit - 1 / (1 + np.exp(-logits[games, actions]))) * ~over
        weights += 0.5 * surprise @ seen[games, actions] / GAMES
        over = terminated | truncated
    return weights


if __name__ == "__main__":
    weights = train()

    class Trained:
        def shoot(self, position, rng):
            logits = patches(observe(position)[None])[0] @ weights
            return max(position.unshot, key=logits.__getitem__)

    for score in sunkcost.bench(Trained, "density", games=50, workers=1).agents:
        print(f"{score.agent:<8} {score.mean} shots")
