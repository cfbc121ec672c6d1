"""The compiled vector environment against Gymnasium's SyncVectorEnv over the single one."""

import gymnasium
import numpy as np

import sunkcost.envs  # noqa: F401
from benchmarks.speed import Row, fastest

STEPS = 300


def steps_per_second(mode, num_envs):
    """Each game's cells come round in its own random order, so episodes end and are reset as in training."""
    envs = gymnasium.make_vec("sunkcost/Battleship-v0", num_envs, vectorization_mode=mode)
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(100), (num_envs, 1)), axis=1).T

    def play():
        envs.reset()
        for step in range(STEPS):
            envs.step(orders[step % 100])

    envs.reset(seed=0)
    return num_envs * STEPS / fastest(play, 2)


def run():
    plain = steps_per_second("sync", 64)
    yield Row("SyncVectorEnv, 64 games", f"{plain:,.0f} steps/s")
    for num_envs in (64, 1024):
        fast = steps_per_second("vector_entry_point", num_envs)
        measured = f"{fast:,.0f} steps/s, {fast / plain:.0f}x"
        yield Row(f"vector environment, {num_envs:,} games", measured, "20x", fast >= 20 * plain)
