"""What taking the luck out saves, and what a review costs, on one core."""

import sunkcost
from benchmarks.speed import Row, fastest
from sunkcost.review import review

GAMES, REVIEWS = 2000, 10


def cost_of_an_interval(adjusted):
    """Processor seconds for a standard error of 0.01 shots."""
    results = []

    def play():
        results.append(
            sunkcost.bench("exact", games=GAMES * (1 if adjusted else 50), adjusted=adjusted, workers=1)
        )

    seconds, [score] = fastest(play, 1), results[0].agents
    return seconds * ((score.adjusted or score.mean).se / 0.01) ** 2


def played(agent, game, seed=0):
    return sunkcost.Position.parse(
        sunkcost.replay(agent, game=game, seed=seed).to_json()["sides"][0]["position"]
    )


def run():
    plain, adjusted = cost_of_an_interval(False), cost_of_an_interval(True)
    yield Row("exact to within 0.01 shots, plain", f"{plain:.0f} s")
    yield Row(
        "the same, adjusted", f"{adjusted:.0f} s, {adjusted / plain:.2f}x", "under 1x", adjusted < plain
    )
    empty = fastest(lambda: sunkcost.posterior(sunkcost.Position.parse("")))
    games = [played("density", game) for game in range(REVIEWS + 1)]
    # Each review is of another game, or the search's memo would know it.
    seconds = fastest(lambda: [review(games.pop()) for _ in range(1 if len(games) > REVIEWS else REVIEWS)], 1)
    times = seconds / REVIEWS / empty
    yield Row(
        "reviewing a classic game",
        f"{seconds / REVIEWS:.2f} s, {times:.0f} empty boards",
        "100",
        times <= 100,
    )
