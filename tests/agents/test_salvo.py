import naive
import numpy as np
import pytest

import sunkcost
from sunkcost import InputError, Position, Rules
from sunkcost.agents.salvo import POLICIES, Premiums, Salvo
from sunkcost.game.presets import PRESETS
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Budget
from sunkcost.inference.methods import METHODS
from sunkcost.inference.odds import odds
from sunkcost.inference.result import Odds


def volley(position, shots, seed=0, **options):
    return Salvo(position.rules, **options).shoot(Batch.of([position], seed), np.array([shots]))[0].tolist()


def small_position(seed, touch="any", feedback="name"):
    size, fleet = naive.SMALL[seed % 4]
    return naive.random_position(Rules.load(size=size, fleet=fleet, touch=touch, feedback=feedback), seed, 3)


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
def test_counted_chances_agree_with_the_listed_layouts(touch, feedback):
    rules = Rules.load(size="4x4", fleet="a 3, b 2, c 1", touch=touch, feedback=feedback)
    position = naive.random_position(rules, len(touch + feedback), 4)
    batch, layouts = Batch.of([position]), naive.layouts_of(position)
    expected = np.zeros((3, 64))
    for layout in layouts:
        for ship, cells in enumerate(layout):
            expected[ship, batch.tables.placements(ship).index(cells)] += 1 / len(layouts)
    assert odds(batch, effort=Budget(count=10**9)).placements[0] == pytest.approx(expected)
    assert not odds(batch, effort=Budget(count=1)).placements.any()


def naive_worth(position, layouts, cells, premiums, shots):
    """A volley's gain, summed over every layout."""
    shot, total, wide = {each.cell for each in position.shots}, 0, premiums.widening * (shots - 3)
    for ship in (set(placement) for layout in layouts for placement in layout):
        before, after = len(shot & ship), len(shot.union(cells) & ship)
        for hit in range(before + 1, after + 1):
            gain = 1 + (premiums.finding + wide) * (hit == 1) + premiums.aiming * (hit == 2 < len(ship))
            gain += (premiums.sinking + wide) * (hit == len(ship))
            total += gain * (premiums.urgency if before else 1)
    return total


@pytest.mark.parametrize("seed", range(8))
def test_a_single_shot_is_the_one_worth_most(seed):
    position, premiums = small_position(seed), Premiums(*np.random.default_rng(seed).uniform(0.5, 1, 5) * 2)
    premiums = premiums._replace(widening=0.2)
    batch, layouts = Batch.of([position]), naive.layouts_of(position)
    agent = Salvo(position.rules)
    agent.policy = premiums
    ((cell,),) = agent.aim(batch, odds(batch).placements, np.ones(1, int))
    worths = {cell: naive_worth(position, layouts, [cell], premiums, 1) for cell in position.unshot}
    assert worths[cell] == pytest.approx(max(worths.values()))


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("seed", range(4))
def test_no_swap_of_one_cell_improves_a_volley(policy, seed):
    position = small_position(seed, touch="corners")
    layouts, cells = naive.layouts_of(position), volley(position, 3, policy=policy, samples=100_000)
    assert len(set(cells) & set(position.unshot)) == 3
    swaps = [{*cells, new} - {old} for old in cells for new in position.unshot if new not in cells]
    chosen, *others = (naive_worth(position, layouts, each, POLICIES[policy], 3) for each in (cells, *swaps))
    assert chosen >= max(others) * (1 - 1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_top_takes_the_likeliest_cells(seed):
    position = small_position(seed)
    chances = naive.occupancy(position.rules, naive.layouts_of(position))
    best = sorted(chances[position.unshot], reverse=True)[:4]
    assert chances[volley(position, 4, policy="top", samples=100_000)] == pytest.approx(best)


def distances(cells, origin):
    return [abs(cell // 10 - origin // 10) + abs(cell % 10 - origin % 10) for cell in cells]


def test_finish_gathers_on_a_wounded_ship_and_find_leaves_it():
    position = Position.parse("B2 hit")
    assert max(distances(volley(position, 5, policy="finish"), 11)) <= 2
    assert min(distances(volley(position, 5, policy="find"), 11)) > 2


@pytest.mark.parametrize(("policy", "adjacent"), [("balanced", False), ("finish", False), ("top", True)])
def test_only_top_opens_with_neighbouring_cells(policy, adjacent):
    cells = volley(Position.parse(), 5, policy=policy, samples=5000)
    assert any(1 in distances(cells, cell) for cell in cells) == adjacent


def test_a_volley_may_take_every_cell_that_is_left():
    position = Position.parse("A1 hit, B1 miss", Rules.load(size="3x3", fleet="2"))
    cells = volley(position, 7)
    assert cells[0] == 1 and sorted(cells) == position.unshot


def test_a_game_does_not_depend_on_the_rest_of_its_batch():
    positions = [Position.parse(text) for text in ("", "E5 hit, A1 miss", "C3 hit, C4 sunk destroyer")]
    together = Salvo(positions[0].rules).shoot(Batch.of(positions), np.array([2, 5, 1])).tolist()
    assert together == [
        [*volley(each, n), *[-1] * (5 - n)] for each, n in zip(positions, (2, 5, 1), strict=True)
    ]


def test_density_stands_in_where_no_fleet_is_found(monkeypatch):
    # Taking it out would put it back last, and change the order of the methods for every later test.
    monkeypatch.setitem(METHODS, "slide", lambda batch, _, budget: Odds.blank(batch, budget))
    assert sorted(volley(Position.parse("E5 hit"), 4, samples=1)) == [34, 43, 45, 54]


@pytest.mark.parametrize("preset", PRESETS)
def test_it_outshoots_parity_with_volleys_under_every_preset(preset):
    rules = Rules.load(preset, turns="salvo")
    parity, joint = sunkcost.bench("parity", "salvo", rules=rules, games=60, workers=1).agents
    assert joint.minus(parity).high < 0


def test_advice_gives_a_volley(cli):
    shots = cli("advise 'E5 hit' --agent salvo --shots 3 --json").json["shots"]
    assert len(set(shots)) == 3 and set(shots) & {"D5", "E4", "E6", "F5"}
    assert cli("advise --agent salvo:policy=finsh").refuses("did you mean 'finish'")
    with pytest.raises(InputError, match="samples"):
        Salvo(Rules.load(), samples=0)
