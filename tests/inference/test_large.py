"""Positions that can be neither counted nor sampled fleet by fleet, and small ones that stand for them."""

import json
import time
from pathlib import Path

import naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from inference.test_posterior import rules_from

from sunkcost import Fleet, ImpossiblePosition, InputError, Position, Prior, Rules, Shot, advise, posterior
from sunkcost.cli import output
from sunkcost.inference import effort, methods, possible, tempering
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief, Way
from sunkcost.inference.effort import Budget
from sunkcost.inference.long_count import count_cost, wait_for, watching
from sunkcost.inference.odds import odds
from sunkcost.inference.proposals import Guess, usable
from sunkcost.inference.tables import tables, unpack
from sunkcost.inference.witness import Witness

KNOWN = json.loads((Path(__file__).parents[1] / "data" / "large_positions.json").read_text())
TEMPERED = Budget(temper=10**9, populations=16)
few = settings(max_examples=3)


def large(n):
    return Position.parse(KNOWN[n]["position"], rules_from(KNOWN[n]["flags"]))


def small(data, touch, feedback):
    return data.draw(naive.small_positions(touch, feedback) | naive.shaped_positions(touch, feedback))


def lopsided(ship, cells):
    return 1 + 3 * (cells[0] % 3) + ship.length * (cells[-1] % 2)


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
@few
@given(data=st.data(), weighted=st.booleans())
def test_tempering_matches_a_list_of_every_layout(touch, feedback, data, weighted):
    position = small(data, touch, feedback)
    rules, layouts = position.rules, naive.layouts_of(position)
    table, index = Prior(rules, lopsided if weighted else None).weights, tables(rules).index
    weights = np.array([table[range(len(each)), [index[ship] for ship in each]].prod() for each in layouts])
    truth = np.average([naive.occupancy(rules, [each]) for each in layouts], axis=0, weights=weights)
    found = odds(Batch.of([position]).believing(Belief([Way(1, touch, table, 1)] * weighted)), TEMPERED)
    assert abs(found.cells[0] - truth).max() < 4 * found.error() <= 4 * effort.GOAL
    assert found.cells[0][truth > 0].all()
    assert found.totals[0] == pytest.approx(weights.sum() * rules.relabellings, rel=0.2)


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
@few
@given(data=st.data())
def test_pruning_matches_its_definition_and_keeps_every_layout(touch, feedback, data):
    position = small(data, touch, feedback)
    rules, batch = position.rules, Batch.of([position])

    def listed(sets):
        return {(s, batch.tables.placements(s)[p]) for s, p in np.argwhere(unpack(sets)).tolist()}

    def has_room(ship, cells):
        others = [(s, c) for s, c in left if s != ship and not naive.clash(rules, cells, c)]
        reached = set(cells).union(*(c for _, c in others))
        hits = {shot.cell for shot in position.shots if shot.result != "miss"}
        return len({s for s, _ in others}) == len(rules.fleet) - 1 and hits <= reached

    left = listed(batch.boards.allowed[0])
    while (kept := {each for each in left if has_room(*each)}) != left:
        left = kept
    assert listed(usable(batch, 0)) == left
    assert all(set(enumerate(layout)) <= left for layout in naive.layouts_of(position))
    assert not Guess(batch).impossible


def test_the_stated_error_holds_with_dozens_of_open_hits():
    truth = posterior(large(0))
    assert truth.exact
    for seed in range(2):
        found = odds(Batch.of([large(0)], seed), effort=TEMPERED)
        assert abs(found.cells[0] - truth.grid.ravel()).max() < 4 * found.error() <= 4 * effort.GOAL


def test_seeds_agree_and_no_ship_is_ruled_out():
    position = large(1)
    found = [advise(position, prior="uniform", **asked) for asked in ({"seed": 6}, {"seed": 1, "shots": 3})]
    for advice in found:
        chances = advice.posterior.probability
        assert chances["D14"] == pytest.approx(0.24, abs=0.03)
        assert advice.posterior.warning is None
        assert advice.shots_left > 10  # Eight ship cells are left, and several are in doubt.
        assert chances[advice.shots[0]] > 0.8 * advice.runners_up()[0][1]
        for ship in Fleet.parse(KNOWN[1]["fleet"], position.rules).ships:
            assert advice.posterior.grid.ravel()[list(ship)].min() > 1e-4
    one, other = (advice.posterior for advice in found)
    assert abs(one.grid - other.grid).max() < 4 * np.hypot(one.error, other.error)


def test_the_shot_under_a_prior_follows_its_odds():
    advice = advise(large(2), prior="human")
    assert advice.posterior.probability[advice.shots[0]] >= advice.runners_up()[0][1] - 1e-9


def test_ways_to_hide_are_weighed_by_their_totals():
    rules = Rules.load(size="6x6", fleet="3,3,2,2", feedback="silent")
    batch, prior = Batch.of([Position.parse("B2 hit, B4 hit, E5 hit", rules)]), Prior(rules, apart=0.7)
    found, truth = (odds(batch.believing(prior.belief), budget) for budget in (TEMPERED, Budget(count=10**9)))
    assert abs(found.cells - truth.cells).max() < 4 * found.error() < 0.06


def test_samples_do_not_prove_water():
    """A1 is walled in, and a ship on E4 is possible but has a vanishing share of the weight."""
    rules = Rules.load()
    batch = Batch.of([Position.parse("A2 miss, B1 miss, E5 hit, D5 miss, F5 miss", rules)])
    shy = Prior(rules, lambda _, cells: 1e-20 if rules.parse_cell("E4") in cells else 1)
    for budget in (TEMPERED, TEMPERED._replace(sample=2000)):
        cells = odds(batch.believing(shy.belief), budget).cells[0]
        assert cells[0] == 0 < cells[rules.parse_cell("E4")] < 1e-6


@pytest.mark.parametrize("n", range(len(KNOWN)))
def test_a_legal_position_is_accepted(n):
    assert possible.has_layout(large(n))


def test_a_slip_among_many_hits_is_proved_impossible():
    position = large(1)
    shots = list(position.shots)
    shots[68] = shots[68]._replace(result="miss" if shots[68].result == "hit" else "hit")
    with pytest.raises(ImpossiblePosition, match="entry 193, L9 hit, is impossible"):
        posterior(Position(position.rules, tuple(shots)))


def test_too_many_scattered_hits_are_proved_impossible():
    rules = Rules.load(size="26x26", fleet=[3] * 20, feedback="silent")
    hits = [Shot(26 * row + column, "hit") for row in range(1, 26, 4) for column in range(1, 26, 4)]
    assert [Guess(Batch.of([Position(rules, tuple(hits[:n]))])).impossible for n in (20, 21)] == [False, True]


def test_a_search_that_settles_nothing_does_not_say_impossible(monkeypatch):
    monkeypatch.setattr(possible, "search", lambda batch, _: Witness(batch.boards.shots[0] < 2 or None))
    with pytest.raises(InputError, match=r"nor ruled one out.*entry 2, B2 hit") as caught:
        posterior(Position.parse("A1 miss, B2 hit, C3 miss"))
    assert not isinstance(caught.value, ImpossiblePosition) and "impossible" not in str(caught.value)


def test_ladders_that_find_no_layout_are_lent_one_and_doubt_it():
    batch = Batch.of([large(3)])
    fleet = batch.tables.encode(Fleet.parse(KNOWN[3]["fleet"], batch.rules))
    total, chances, _, doubt = tempering.Ladders(Guess(batch), np.arange(2), 0).measure(np.array(fleet))
    assert chances.sum(axis=1) == pytest.approx(1)
    assert doubt / total > effort.POOR


@pytest.mark.parametrize(
    ("flags", "text", "weighted"),
    [
        ("--fleet 5,4,3,3,2", "E5 hit, B2 hit", False),
        ("--fleet 4,3,3,2,2,2 --size 8x8 --feedback silent", "B2 hit, E5 hit, E6 hit, G2 hit", False),
        ("--fleet 4,3,2,2 --size 8x8", "E5 hit", True),
    ],
)
def test_the_cost_of_a_count_is_about_the_budget_that_it_needs(flags, text, weighted):
    batch = Batch.of([Position.parse(text, rules_from(flags))])
    weights = Prior(batch.rules, lopsided).weights if weighted else None
    batch = batch.believing(Belief([Way(1, "any", weights, 1)] * weighted))
    work = count_cost(batch, 0, weights).work
    assert [odds(batch, Budget(count=int(f * work))).exact[0] for f in (0.5, 2)] == [False, True]


def test_exact_is_refused_with_its_cost():
    with pytest.raises(InputError, match=r"out of reach here: counting would take some \de\+\d\d steps"):
        posterior(large(2), exact=True)


def test_the_command_warns_where_the_error_stays_large(cli, monkeypatch):
    monkeypatch.setattr(methods, "Ladders", lambda guess, seeds, _: tempering.Ladders(guess, seeds, 0))
    monkeypatch.setattr(tempering, "_FIRST_MEASURED", 8)
    command = f"advise --prior uniform '{KNOWN[2]['position']}' {KNOWN[2]['flags']}"
    found = cli(f"{command} --json").json
    assert found["error"] > effort.POOR and "rough" in found["warning"]
    assert found["warning"] in cli(command).out


def test_the_command_says_how_long_a_count_will_take(cli, monkeypatch):
    monkeypatch.setattr(output, "_NOTICED", 0)
    done = cli("advise '' --size 16x16 --fleet 5,4,3,3,2 --exact --json --agent density --prior uniform")
    assert done.json["exact"] and "Counting exactly, for roughly" in done.err


def test_a_watcher_hears_of_a_long_count_and_gets_its_result_or_its_error():
    heard = []
    with watching(lambda *seconds: heard.append(seconds)):
        assert wait_for(lambda: time.sleep(0.05) or 7, 30) == 7
        with pytest.raises(ZeroDivisionError):
            wait_for(lambda: 1 / 0, 30)
    assert heard[0][1] == 30
