"""Whether a source of pure noise can lead `tune` to weights that are worse than its start.

`python -m benchmarks.results.noise_source FOLDER [GAMES [GENERATIONS]]` tunes the shipped blend with such a
source, for five seeds, and tests each result on other fleets. It resumes, and exits 1 if any is worse.
"""

import json
import sys
from pathlib import Path

import numpy as np

from sunkcost import Source, bench, tune
from sunkcost.heatmaps.weights import FOUR

SEEDS, TEST_GAMES, TEST_SEED = range(5), 10_000, 99


class Noise(Source):
    def heat(self, batch):
        seeds = batch.move_seeds().tolist()
        return np.array([np.random.default_rng(seed % 2**63).random(batch.rules.cells) for seed in seeds])


def main(folder, games=200, generations=20):
    sizes, worse = {"games": int(games), "generations": int(generations)}, False
    print("| Seed | Winner less start | Kept | Share of the noise | Result less start, on other fleets |")
    print("|---|---|---|---|---|")
    for seed in SEEDS:
        out = Path(folder, f"noise-{seed}.json")
        if not out.exists():
            tune(out, sources=[*FOUR, f"{__file__}:Noise"], placer="pool", seed=seed, **sizes)
        record, tested = json.loads(out.read_text()), "the same weights"
        if not record["kept_start"]:
            agents = "ensemble", f"ensemble:weights={out}"
            start, tuned = bench(*agents, placer="pool", games=TEST_GAMES, seed=TEST_SEED).agents
            tested, worse = f"{tuned.minus(start):+.2f}", worse or tuned.minus(start).low > 0
        mean, (low, high) = record["against_start"]["mean"], record["against_start"]["interval"]
        kept, share = "start" if record["kept_start"] else "winner", [*record["shares"].values()][-1]
        print(f"| {seed} | {mean:+.2f} ({low:+.2f} to {high:+.2f}) | {kept} | {share:.1%} | {tested} |")
    return int(worse)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
