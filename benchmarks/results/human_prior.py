"""Fit the `human` prior: `python -m benchmarks.results.human_prior battleship_game_squares.csv`.

The data says only how often each cell held a ship. Of all ways to place fleets that give those totals,
the one that assumes least (maximum entropy) makes a fleet as likely as the product of one factor for
each of its cells. The factors come from reweighting a large sample of uniform fleets.
"""

import csv
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import logsumexp

from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.inference.tables import tables
from sunkcost.inference.weighted import coverage
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.rng import derive
from sunkcost.kernels.sample.fleets import uniform_fleets
from sunkcost.support.files import read_text, write_text
from sunkcost.support.folders import DATA

_FLEETS, _SEED = 1_000_000, 0
_RIDGE = 0.002
"""Keeps neighbouring factors from swinging against each other to fit noise."""


def read_totals(path: str | Path, cells: int) -> Array:
    """[cells]: the games with a ship on each square, among those where a person placed the ships."""
    totals = np.zeros(cells)
    try:
        for row in csv.DictReader(read_text(path).splitlines()):
            if row["ai_ships"] == row["autoplay"] == "0":
                totals[range(1, cells + 1).index(int(row["square"]))] += int(row["games"])
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not battleship_game_squares.csv as published: {error}") from None
    if not totals.any():
        raise InputError(f"{path} has no games in which a person placed the ships")
    return totals


def fit_factors(rules: Rules, chances: Array, fleets: int = _FLEETS) -> Array:
    """[cells]: the factors under which each cell holds a ship with the given chance."""
    seeds = derive(np.full(fleets, _SEED), np.arange(fleets))
    drawn = uniform_fleets(tables(rules).geometry, seeds, 10**6)[0]
    cells = coverage(rules).astype(np.int32)[np.arange(len(rules.fleet)), drawn]
    cells = cells[cells < rules.cells]
    starts = np.arange(0, len(cells) + 1, rules.ship_cells)
    occupied = csr_array((np.ones(len(cells)), cells, starts), (fleets, rules.cells))

    def loss(logs: Array) -> tuple[float, Array]:
        scores = occupied @ logs
        total = logsumexp(scores)
        slope = occupied.T @ np.exp(scores - total) - chances + _RIDGE * logs
        return total - chances @ logs + _RIDGE / 2 * logs @ logs, slope

    return np.asarray(np.exp(minimize(loss, np.zeros(rules.cells), jac=True, method="L-BFGS-B").x))


def fit(path: str | Path) -> dict[str, Any]:
    rules = Rules.load("classic")
    totals = read_totals(path, rules.cells)
    games = totals.sum() / rules.ship_cells
    return {
        "version": 1,
        "source": "cliambrown/battleship-data, MIT licence, copyright (c) 2021 cliambrown",
        "command": "python -m benchmarks.results.human_prior battleship_game_squares.csv",
        "games": round(games),
        "sampled_fleets": _FLEETS,
        "seed": _SEED,
        "factors": fit_factors(rules, totals / games).round(4).reshape(rules.size).tolist(),
    }


if __name__ == "__main__":
    try:
        if len(sys.argv) != 2:
            raise InputError("give the path of battleship_game_squares.csv")
        write_text(DATA / "human.json", json.dumps(fit(sys.argv[1])) + "\n")
    except InputError as problem:
        print(f"Error: {problem}", file=sys.stderr)
        sys.exit(2)
