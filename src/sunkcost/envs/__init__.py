"""Environments for reinforcement learning. Importing this registers `sunkcost/Battleship-v0`."""

from sunkcost.envs.views import observe

try:
    import gymnasium
except ImportError:
    raise ImportError('the environments need an extra: run `pip install ".[envs]"` in a clone') from None

__all__ = ["observe"]

gymnasium.register(
    "sunkcost/Battleship-v0",
    entry_point="sunkcost.envs.solo:SoloEnv",
    vector_entry_point="sunkcost.envs.vector:SoloVectorEnv",
)
