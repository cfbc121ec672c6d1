"""The estimate and the lattice policy against naive twins, and its tuning."""

import json
from itertools import product
from math import exp, log, prod

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sunkcost
from sunkcost import Position, Rules
from sunkcost.agents.lattice import SHIPPED, Hunter, read_table
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import CLOSE, Effort
from sunkcost.inference.odds import odds
from sunkcost.inference.tables import unpack
from sunkcost.kernels.policy.lattice import WEIGHTS
from sunkcost.kernels.sample.independent import estimate_all
from sunkcost.lab.tuning import lattice as tuning


def naive_estimate(position, prior, most_on_hits=99):
    """Weigh every choice of placements in which only ships that cover no hit may conflict."""
    batch, rules = Batch.of([position]), position.rules
    hits = {shot.cell for shot in position.shots if shot.result != "miss"}
    options = [np.flatnonzero(flags) for flags in unpack(batch.boards.allowed[0])]
    total, chances = 0.0, np.zeros(prior.shape)
    for fleet in product(*options):
        ships = batch.tables.decode(np.array(fleet)).ships
        held = [i for i, ship in enumerate(ships) if hits.intersection(ship)]
        clashes = (
            naive.clash(rules, ships[i], other) for i in held for j, other in enumerate(ships) if i != j
        )
        if len(held) <= most_on_hits and hits <= set().union(*ships) and not any(clashes):
            weight = prod(prior[ship, p] for ship, p in enumerate(fleet))
            total += weight
            chances[range(len(fleet)), fleet] += weight
    return total, chances / (total or 1)


@pytest.mark.parametrize(("touch", "feedback"), [("any", "name"), ("corners", "silent"), ("none", "sunk")])
@given(seed=st.integers(0, 2**32))
def test_the_estimate_treats_only_free_ships_as_independent(touch, feedback, seed):
    position = naive.random_position(
        Rules.load(size="3x5", fleet="3,2,1", touch=touch, feedback=feedback), seed
    )
    batch, prior = Batch.of([position]), np.ones((3, 64))
    totals, chances = estimate_all(batch.geometry, batch.boards, False)
    total, expected = naive_estimate(position, prior)
    assert totals[0] == pytest.approx(total)
    np.testing.assert_allclose(chances[0], expected, atol=1e-12)


@pytest.mark.parametrize("touch", ["any", "corners"])
@given(seed=st.integers(0, 2**32))
def test_allowing_for_overlaps_is_exact_for_two_ships_on_a_board_without_hits(touch, seed):
    rules = Rules.load(size="4x5", fleet="3,2", touch=touch)
    misses = [shot for shot in naive.random_position(rules, seed, 5).shots if shot.result == "miss"]
    position = Position(rules, tuple(misses))
    found, layouts = odds(Batch.of([position]), effort=CLOSE), naive.layouts_of(position)
    assert found.totals[0] == pytest.approx(len(layouts))
    np.testing.assert_allclose(found.cells[0], naive.occupancy(rules, layouts), atol=2e-3)


@pytest.mark.parametrize(
    "text", ["", "E5 hit", "E5 miss, F6 hit, F7 hit, C2 miss", "A1 hit, A2 sunk destroyer"]
)
def test_allowing_for_overlaps_takes_out_most_of_the_error(text):
    position = Position.parse(text)
    batch, exact = Batch.of([position]), sunkcost.posterior(position).grid.ravel()
    close, rough = (np.std(odds(batch, effort=each).cells[0] - exact) for each in (CLOSE, Effort.ROUGH))
    assert close < rough / 2


@pytest.mark.parametrize(
    ("hits", "fewest"), [("B2 B3", 1), ("A1 A3", 1), ("A1 C4", 2), ("B2 B3 C3", 2), ("A1 B3 C5", 3)]
)
def test_the_policy_reads_open_hits_as_the_fewest_ships(hits, fewest):
    rules, even = Rules.load(size="3x5", fleet="4,3,2"), np.ones((3, 64))
    position = Position.parse(", ".join(f"{cell} hit" for cell in hits.split()), rules)
    assert not naive_estimate(position, even, fewest - 1)[0]
    chances = naive_estimate(position, even, fewest)[1]
    agent, batch = Hunter(rules, read_table(SHIPPED)), Batch.of([position])
    np.testing.assert_allclose(agent.scores(batch), agent.rank(batch, chances[None]), rtol=1e-3)


def naive_scores(rules, unfound, found, w):
    """The policy's formula, from {placement: chance} for each length unfound, and a map of found ships."""
    row, column = np.divmod(np.arange(rules.cells), rules.size[1])
    smallest, score, anywhere, costs, aligned = min(unfound), 0.0, 0.0, {}, {}
    for length, chances in sorted(unfound.items()):
        ways = np.zeros((2, rules.cells))
        for cells, chance in chances.items():
            ways[int(cells[1] - cells[0] > 1), list(cells)] += chance
        mass, roots, longer = sum(chances.values()), np.sqrt(ways.sum(axis=0)), length - smallest
        lattices = [slant % length == k for slant in (row + column, row - column) for k in range(length)]
        each = np.array([roots[lattice].sum() ** 2 / mass for lattice in lattices])
        excess = 0.3 * exp(w["lattice sharpness"]) * (each - each.min())
        aligned[length] = np.max(lattices / (1 + excess + excess**2)[:, None], axis=0)
        costs[length] = roots.sum() ** 2 / mass / length
        worth = exp(w[f"ship +{longer}"] + w["cost"] * log(costs[length] / costs[smallest])) if longer else 1
        own = w.get(f"own lattice +{longer}" if longer else "own lattice", 0)
        score += (
            worth
            * (ways.sum(axis=0) + w["both ways"] * ways.min(axis=0))
            * (1 + own * (aligned[length] - 0.5))
        )
        anywhere += ways.sum(axis=0)
    ring = np.min([row, column, rules.size[0] - 1 - row, rules.size[1] - 1 - column], axis=0)
    factor = (
        1
        + w["smallest lattice"] * (aligned[smallest] - 0.5)
        + w["rim"] * (ring == 0)
        + w["inner rim"] * (ring == 1)
    )
    distances = (row[:, None] - row) ** 2 + (column[:, None] - column) ** 2
    for kind, distance in {
        "beside": 1,
        "diagonal": 2,
        "two apart": 4,
        "knight's move": 5,
        "two diagonally": 8,
        "three apart": 9,
    }.items():
        factor += w[kind] * ((distances == distance) & (anywhere == 0)).sum(axis=1)
    score *= factor
    first = {smallest + n: (w[f"rival +{n}"], 0) for n in (1, 2)} | {
        smallest: (w["rival"], w["rival squared"])
    }
    for terms in (first, {smallest: (w["second rival"], w["second rival squared"])}):
        relative = score / score.max()
        for length, (linear, square) in terms.items():
            for (cells, chance), i in product(unfound.get(length, {}).items(), range(length)):
                rival = max(relative[cells[i - 1]], relative[cells[(i + 1) % length]]) - 0.7
                score[cells[i]] += chance * rival * (linear + square * rival)
    relative = score / score.max()
    useful = w["found hunt"] * relative + w["found hunt squared"] * relative**2
    return score + exp(w["found"]) * found * (1 + useful + w["found squared"] * found)


@pytest.mark.parametrize(
    ("text", "phase"),
    [
        ("", (0, 4)),
        ("E5 miss, B2 miss, C7 hit, H9 miss", (0, 3)),
        ("A1 hit, A2 sunk destroyer, F6 miss, G3 miss, D9 miss", (1, 3)),
    ],
)
def test_scores_follow_the_formula(text, phase):
    rules = Rules.load(size="11x12")  # More cells than one vector holds.
    position, agent = Position.parse(text, rules), Hunter(rules, read_table(SHIPPED))
    agent.table = np.random.default_rng(0).uniform(-0.05, 0.05, agent.table.shape) + agent.table / 2
    batch = Batch.of([position])
    chances = estimate_all(batch.geometry, batch.boards, False)[1]
    hits, unfound, found = {s.cell for s in position.shots if s.result != "miss"}, {}, np.zeros(rules.cells)
    for ship, p in zip(*np.nonzero(chances[0]), strict=True):
        cells = batch.tables.placements(ship)[p]
        if hits.intersection(cells):
            found[list(cells)] += chances[0, ship, p]
        else:
            same = unfound.setdefault(len(cells), {})
            same[cells] = same.get(cells, 0) + chances[0, ship, p]
    expected = naive_scores(rules, unfound, found, dict(zip(WEIGHTS, agent.table[phase], strict=True)))
    for scores in (agent.scores(batch), agent.rank(batch, chances)):
        np.testing.assert_allclose(scores[0, position.unshot], expected[position.unshot], rtol=0.02)


@pytest.mark.parametrize(
    ("size", "fleet", "feedback"),
    [
        ("1x9", "3,2", "name"),
        ("9x1", "3,1", "sunk"),
        ("6x6", "5,4,3,2,1", "sunk"),
        ("26x26", "9,2", "reveal"),
    ],
)
def test_odd_boards_are_played_to_the_end(size, fleet, feedback):
    rules = Rules.load(size=size, fleet=fleet, feedback=feedback)
    result = sunkcost.bench("random", "lattice", "champion:layouts=300", rules=rules, games=30, workers=1)
    assert all(score.minus(result.agents[0]).high < 0 for score in result.agents[1:])


def test_tuning_resumes_to_the_same_weights(tmp_path, monkeypatch, cli):
    monkeypatch.setattr(tuning, "_PAIRS", 20)
    rules, command = (
        Rules.load(size="5x5", fleet="3,2"),
        "tune-lattice --size 5x5 --fleet 3,2 --steps 4 --workers 1 --out",
    )

    def stop_halfway(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tuning.tune_lattice(tmp_path / "stopped.json", rules, steps=4, workers=1, progress=stop_halfway)
    assert cli(command, tmp_path / "stopped.json", "--seed", 1).refuses("stopped run", "seed")
    assert cli(command, tmp_path / "stopped.json").code == cli(command, tmp_path / "whole.json").code == 0
    assert (tmp_path / "stopped.json").read_text() == (tmp_path / "whole.json").read_text()
    assert (read_table(tmp_path / "whole.json") != tuning._START).any()
    assert not list(tmp_path.glob("*.partial"))
    assert cli(command, tmp_path / "whole.json").refuses("finished")


def test_a_file_that_is_not_weights_is_refused(tmp_path, cli):
    (tmp_path / "w.json").write_text(json.dumps({"version": 2}))
    assert cli("bench", f"lattice:weights={tmp_path / 'w.json'}").refuses("w.json", "tune-lattice")
