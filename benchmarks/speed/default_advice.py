"""Advice against a stranger through whole games under every preset: its time, and the error of its odds."""

import time

import numpy as np

import sunkcost
from benchmarks.speed import Row
from sunkcost.game import PRESETS, volley_size

MOST_SECONDS, MOST_ERROR = 0.5, 0.003


def game(rules, seed):
    """Each move's processor time and error."""
    referee, moves = sunkcost.Referee(sunkcost.place(rules, "human", seed=seed)), []
    while referee.afloat and not referee.position.spent:
        began = time.process_time()
        advice = sunkcost.advise(referee.position, prior=None)
        _ = advice.shots_left
        moves.append((time.process_time() - began, advice.posterior.error))
        for cell in advice.shots[: volley_size(rules)]:
            if referee.afloat:
                referee.fire(cell)
    return moves


def run():
    for name, rules in PRESETS.items():
        if name not in ("milton-bradley", "gamepigeon-10"):  # They play as hasbro and russian do.
            game(rules, 0)  # It loads every kernel that a game needs.
            seconds, errors = np.transpose(game(rules, 1))
            measured = f"{seconds.mean():.2f} s, {seconds.max():.2f} s, {100 * errors.max():.2f} points"
            met = seconds.max() <= MOST_SECONDS and errors.max() <= MOST_ERROR
            yield Row(f"{name}: mean, slowest, largest error", measured, "0.5 s, 0.3 points", met)
