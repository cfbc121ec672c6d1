"""From a position to probabilities: per-ship density, the sampler and the exact posterior."""
