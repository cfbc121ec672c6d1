"""The champion's network against a naive twin, its files, and the command that tunes it."""

import json
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import naive
import numpy as np
import pytest

import sunkcost
from sunkcost import Position, Rules
from sunkcost.agents import network
from sunkcost.agents.champion import Champion
from sunkcost.agents.policy import SHIPPED, Policy, policy_name, policy_path
from sunkcost.forecast.model import Model
from sunkcost.game.presets import PRESETS
from sunkcost.inference.batch import Batch
from sunkcost.inference.odds import odds
from sunkcost.kernels.forecast.views import OWN, OWN_EACH, PLANES
from sunkcost.lab.training import policy_fit
from sunkcost.lab.training.policy_fit import PolicyTrainer
from sunkcost.lab.tuning import policy as tuning

SMALL = "--size 5x5 --fleet 3,2"


def naive_views(position, scores, cell, best):
    """The planes [PLANES, letters, numbers], and a candidate's own numbers."""
    rules, layouts = position.rules, naive.layouts_of(position)
    hits = {shot.cell for shot in position.shots if shot.result != "miss"}
    lengths, ships = (
        sorted({ship.length for ship in rules.fleet}),
        [ship for layout in layouts for ship in layout],
    )
    chances = {ship: ships.count(ship) / len(layouts) for ship in set(ships)}

    def over(wanted):
        return sum(
            (np.isin(range(rules.cells), ship) * chances[ship] for ship in chances if wanted(ship)),
            np.zeros(rules.cells),
        )

    unfound = {n: over(lambda ship, n=n: len(ship) == n and not hits & set(ship)) for n in lengths}
    found, anywhere = (
        over(hits.intersection) * np.isin(range(rules.cells), position.unshot),
        sum(unfound.values()),
    )
    smallest = next((unfound[n] for n in lengths if unfound[n].sum() / n >= 0.19), unfound[lengths[-1]])
    relative = (scores / scores[best]) ** 2
    planes = [
        anywhere > 0,
        relative,
        found**0.5,
        *(each / (each.max() or 1) for each in (smallest, anywhere)),
    ]

    def mean(value, wanted=lambda ship: True):
        return sum(chances[ship] * value(ship) for ship in chances if cell in ship and wanted(ship))

    def rival(ship):
        return max((relative[other] for other in ship if other != cell), default=0)

    def near(plane):
        return mean(lambda ship: sum(plane[c] for c in range(rules.cells) if naive.clash(rules, ship, [c])))

    own = {
        "score": np.log(max(scores[cell] / scores[best], 0.02)),
        "found": found[cell],
        "sinks": mean(lambda ship: len(set(ship) - hits) == 1),
        "doubt": mean(lambda ship: chances[ship] ** -0.5),
        "beside": sum(
            chances[ship] for ship in chances if cell not in ship and naive.clash(rules, ship, [cell])
        ),
        "near unfound": near(planes[4]),
        "near smallest": near(planes[3]),
        "found rival": mean(rival, hits.intersection),
    }
    numbers, (row, column) = [own[name] for name in OWN], np.divmod(range(rules.cells), rules.size[1])
    for n, chance in unfound.items():
        mass, mine = chance.sum() / n, lambda ship, n=n: len(ship) == n and not hits & set(ship)
        roots = np.sqrt(chance / max(mass, 0.19))
        prices = [np.bincount(slant % n, roots)[slant % n] for slant in (row + column, row - column)]
        each = {
            "chance": chance[cell],
            "relative": chance[cell] * mass / (chance.max() or 1),
            "rival": mean(rival, mine),
            "share": mean(lambda ship, chance=chance: chance[cell] / chance[list(ship)].max(), mine),
            "lattice": min(price[cell] for price in prices) - np.min(prices),
            "other lattice": max(price[cell] for price in prices) - np.min(prices),
        }
        numbers += [each[name] for name in OWN_EACH]
    return np.reshape(planes, (len(PLANES), *rules.size)), np.array(numbers)


@pytest.mark.parametrize("touch", ["any", "none"])
@pytest.mark.parametrize("seed", range(5))
def test_the_network_sees_what_the_listed_layouts_say(touch, seed):
    rules = Rules.load(size="4x5", fleet="3,2,1", touch=touch)
    position = naive.random_position(rules, seed, 4)
    batch = Batch.of([position])
    scores = np.random.default_rng(seed).uniform(0.01, 1, batch.unshot.shape) * batch.unshot
    (cells,), inputs = network.candidates(batch, odds(batch).placements, scores)
    assert cells.tolist() == np.argsort(-scores[0])[: network.CANDIDATES].tolist()
    first = naive_views(position, scores[0], cells[0], cells[0])[1]
    for cell, own, around in zip(cells, inputs.own[0], inputs.around[0], strict=True):
        (planes, numbers), (row, column) = naive_views(position, scores[0], cell, cells[0]), divmod(cell, 5)
        window = np.pad(planes, ((0, 0), (3, 3), (3, 3)))[:, row : row + 7, column : column + 7]
        np.testing.assert_allclose(around, window.ravel(), atol=1e-4)
        np.testing.assert_allclose(own, numbers - first, atol=1e-4)


def test_the_network_judges_a_mirror_image_alike():
    rules, rng = Rules.load(), np.random.default_rng(0)
    layers = [rng.normal(0, 0.1, shape).astype(np.float32) for shape in network.layer_shapes(4)]
    scores, said = rng.uniform(0.5, 1, (10, 10)), []
    for text, turned in (("B3 miss, C7 hit, H2 miss", scores), ("C2 miss, G3 hit, B8 miss", scores.T)):
        batch = Batch.of([Position.parse(text, rules)])
        inputs = network.candidates(batch, odds(batch).placements, turned.reshape(1, -1) * batch.unshot)[1]
        said.append(network.costs(layers, inputs)[0])
    assert np.ptp(said[0]) > 0.01 and said[0] == pytest.approx(said[1], rel=1e-3)


@pytest.mark.parametrize("preset", sorted(PRESETS.keys() - {"salvo"}))
def test_every_preset_of_single_shots_has_a_policy(preset):
    policy = Policy.read(SHIPPED / policy_name(PRESETS[preset]), PRESETS[preset])
    assert policy.layers or policy.numbers != Policy.untuned(PRESETS[preset]).numbers


@pytest.mark.parametrize("more", ["", "--feedback silent"])
def test_a_stopped_run_resumes_to_the_same_policy_which_the_champion_then_plays(
    cli, more, monkeypatch, tmp_path
):
    monkeypatch.setattr(tuning, "ROUND", 20)
    whole = cli(f"tune-policy {SMALL} {more} --games 60 --json --out", tmp_path / "whole").json
    rules = Rules.load(size="5x5", fleet="3,2", **dict([more[2:].split()] if more else []))
    with pytest.raises(ZeroDivisionError):
        sunkcost.tune_policy(rules, games=60, progress=lambda *_: 1 / 0)
    assert policy_path(rules) is None
    assert cli(f"tune-policy {SMALL} {more} --games 80").refuses("stopped run", "games")
    steps = []
    sunkcost.tune_policy(rules, games=60, progress=lambda done, _: steps.append(done))
    assert steps == [40, 60] and policy_path(rules).read_text() == Path(whole["policy"]).read_text()
    assert list(policy_path(rules).parent.iterdir()) == [policy_path(rules)]
    assert policy_path(rules) in Champion(rules).files
    assert whole["network"] and bool(whole["numbers"]) == bool(more)


def test_under_salvo_only_the_quick_policy_is_tuned(cli, tmp_path):
    notes = cli(f"tune-policy {SMALL} --turns salvo --feedback silent --games 10 --json --out", tmp_path).json
    assert notes["numbers"] and not notes["network"] and list(tmp_path.iterdir()) == [Path(notes["policy"])]


def test_the_network_learns_a_cost_that_is_planted_in_the_games(monkeypatch):
    rules = Rules.load(size="5x5", fleet="3,2")

    def planted(sign, played, *_, nearly):
        """Only the first shot costs anything, and only on the rim."""
        on_the_rim = np.isin(np.divmod(played.boards.log["cell"][:, 0], 5), (0, 4)).any(axis=0)
        yield SimpleNamespace(games=np.arange(len(played))), None, sign * on_the_rim

    def opens_on_the_rim(policy):
        (cell,) = Champion(rules, layouts=0, policy=policy).shoot(
            Batch.of([Position(rules)]), np.ones(1, int)
        )[0]
        return bool({0, 4} & set(divmod(cell, 5)))

    for sign in (1, -1):
        monkeypatch.setattr(policy_fit, "account", partial(planted, sign))
        trainer = PolicyTrainer(rules, Policy(), 0, "")
        trainer.learn(range(3000), 3000)
        assert opens_on_the_rim(trainer.policy()) == (sign < 0)


def test_a_shipped_network_saves_shots():
    specs = "lattice", "champion:layouts=0"
    before, after = sunkcost.bench(*specs, rules="gamepigeon-8", games=120, adjusted=True, workers=1).agents
    assert after.adjusted.minus(before.adjusted).high < 0


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"network": "AAAA"}, "damaged"),
        ({"numbers": {"finish": 1e9}}, "finish"),
        ({"name": "policy_8x8.json"}, "other rules"),
        ({"version": 2}, "upgrade"),
    ],
)
def test_a_faulty_policy_is_named(cli, tmp_path, change, words):
    stored = json.loads((SHIPPED / policy_name(Rules.load())).read_text())
    (path := tmp_path / "mine.json").write_text(json.dumps(stored | change))
    assert cli(f"advise --agent champion:policy={path}").refuses("mine.json", words)


def test_what_is_trained_for_habits_serves_only_under_a_belief():
    rules = Rules.load(size="4x4", fleet="3,2")
    sunkcost.train_forecast(rules, habits=True, games=250, epochs=1, workers=1)
    assert Model.load(rules, habits=True).layers and not Model.load(rules).layers
    assert sunkcost.advise("B2 hit", "champion:layouts=0", rules=rules).shots[0] in ("A2", "B1", "B3", "C2")
