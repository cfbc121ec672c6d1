"""The shots left, and the luck that they take out."""

import json
from collections import Counter
from functools import partial

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunkcost import (
    Fleet,
    InputError,
    Position,
    Referee,
    Rules,
    StoredRun,
    advise,
    bench,
    place,
    replay,
    tournament,
)
from sunkcost import train_forecast as train
from sunkcost.agents.champion import Champion
from sunkcost.agents.registry import make_agent
from sunkcost.arena.games import play_solo
from sunkcost.arena.seeds import game_seeds
from sunkcost.forecast import costs, luck
from sunkcost.forecast.branches import after, possible_answers
from sunkcost.forecast.model import Model, features, own_path
from sunkcost.game import PRESETS
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Budget
from sunkcost.inference.odds import odds
from sunkcost.inference.tables import tables
from sunkcost.kernels.forecast.features import EACH, WHOLE
from sunkcost.kernels.forecast.network import dense
from sunkcost.kernels.sample.chain import chances_over
from sunkcost.opponents.placers.registry import make_placer

SMALL = Rules.load(size="4x4", fleet="3,2")
EXACT = Budget(count=10**9)


def encoded(rules, layouts):
    return np.array([tables(rules).encode(Fleet(rules, layout)) for layout in layouts], np.int16)


def answer(position, layout, cell):
    referee = Referee(Fleet(position.rules, layout))
    return [referee.fire(each) for each in (*(shot.cell for shot in position.shots), cell)][-1]


def wrong_model(rules):
    inputs = features(odds(Batch.empty(rules, np.zeros(1)))).shape[1]
    noise = partial(np.random.default_rng(0).standard_normal, dtype=np.float32)
    return Model([noise((inputs + 1, 4)), noise((5, 1))])


def every_game(agent, rules):
    fleets = encoded(rules, naive.all_layouts(rules))
    shooter = make_agent(agent, rules)
    shooter.begin_match(len(fleets))
    return play_solo(shooter, np.full(len(fleets), 5), fleets).batch, fleets


def test_a_layer_is_a_matrix_product():
    inputs, layer = (np.random.default_rng(0).standard_normal(n, np.float32) for n in ((7, 5), (6, 19)))
    product = inputs @ layer[:-1] + layer[-1]
    assert dense(inputs, layer, False) == pytest.approx(product, abs=1e-5)
    assert dense(inputs, layer, True) == pytest.approx(product.clip(0), abs=1e-5)


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
@given(data=st.data())
def test_branches_are_the_referees_answers(touch, feedback, data):
    position = data.draw(naive.small_positions(touch, feedback))
    if position.finished:
        return
    cells, layouts = np.array([data.draw(st.sampled_from(position.unshot))]), naive.layouts_of(position)
    batch = Batch.of([position])
    answers = possible_answers(batch, cells, odds(batch, effort=EXACT).placements)
    then = after(batch, cells, answers)
    found = {then.position(i).shots[-1]: chance for i, chance in enumerate(answers["chance"])}
    counts = Counter(answer(position, layout, cells[0]) for layout in layouts)
    assert found == pytest.approx({shot: count / len(layouts) for shot, count in counts.items()})


def naive_features(position):
    """Of ships with different lengths, in their order; the lattice's figures are those of the first best."""
    rules, layouts = position.rules, naive.layouts_of(position)
    hit = {shot.cell for shot in position.shots if shot.result != "miss"}
    found, hunt, shapes = np.zeros(rules.cells), np.zeros(rules.cells), []
    for rank, ship in enumerate(sorted(range(len(rules.fleet)), key=lambda i: rules.fleet[i].length), 1):
        chances = {p: n / len(layouts) for p, n in Counter(layout[ship] for layout in layouts).items()}
        free = {p: chance for p, chance in chances.items() if not hit & set(p)}
        struck = {p: chance for p, chance in chances.items() if p not in free and set(p) - hit}
        cover, mass, length = np.zeros(rules.cells), sum(free.values()), rules.fleet[ship].length
        for p, chance in chances.items():
            (cover if p in free else found)[list(set(p) - hit)] += chance
        row = dict.fromkeys(EACH, 0.0) | {"unfound": mass, "options": len(free)}
        for p, chance in struck.items():
            row[EACH[min(len(hit & set(p)), 3)]] += chance
            row["cells left"] += chance * len(set(p) - hit)
            row["readings"] += chance**0.5
        if free:
            share = cover / mass
            row |= {"top": share.max(), "roots": np.sqrt(share).sum() / length}
            row["cover"] = sum(chance / cover[list(p)].max() for p, chance in free.items())
            row["cover roots"] = sum(c / mass / share[list(p)].max() ** 0.5 for p, c in free.items())
            r, c = np.divmod(np.arange(rules.cells), rules.size[1])
            lattices = [share[(r + slant * c) % length == k] for slant in (1, -1) for k in range(length)]
            sums = np.array([np.sqrt(each).sum() for each in lattices])
            row |= {"lattice": sums.min(), "other lattices": np.exp(2 * (sums.min() - sums)).mean()}
            best = np.sort(lattices[sums.round(5).argmin()])[::-1]
            row |= {"lattice cells": np.count_nonzero(best), "lattice time": best @ np.arange(len(best))}
        hunt, shapes = hunt + cover / rank, [*shapes, *row.values()]
    doubts = (found * (1 - found)).sum(), (np.sqrt(found) * (1 - found)).sum(), np.sqrt(found * hunt).sum()
    counts = rules.ship_cells - len(hit), len(position.unshot)
    hunting = np.count_nonzero(hunt), np.sqrt(hunt).sum(), hunt.max()
    return [*counts, *np.sort(found)[:-4:-1], *doubts, *hunting, *shapes]


@pytest.mark.parametrize("seed", range(12))
def test_features_match_a_list_of_layouts(seed):
    position = naive.random_position(Rules.load(size="4x5", fleet="4,3,2"), seed, shots=1 + seed)
    expected = naive_features(position)
    assert len(expected) == len(WHOLE) + 3 * len(EACH)
    assert features(odds(Batch.of([position]), effort=EXACT))[0, 1:] == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("touch", ["any", "none"])
def test_a_short_walk_from_the_true_fleet_is_right_on_average(touch):
    rules = Rules.load(size="4x5", fleet="3,2,1", touch=touch, feedback="sunk")
    position = Position.parse("B2 hit, D5 miss", rules)
    layouts, cell = naive.layouts_of(position) * 100, rules.parse_cell("B3")
    batch, fleets = Batch.of([position]).take(np.zeros(len(layouts), int)), encoded(rules, layouts)
    cells, seeds = np.full(len(fleets), cell), np.arange(len(fleets))
    found = chances_over(batch.geometry, batch.boards, fleets, cells, 2, seeds).sum(axis=2)
    truth = np.mean([[cell in ship for ship in layout] for layout in layouts], axis=0)
    assert (abs(found.mean(axis=0) - truth) <= 4 * found.std(axis=0) / len(found) ** 0.5).all()
    assert found.sum(axis=1).std() < 0.8 * (truth.sum() * (1 - truth.sum())) ** 0.5


@pytest.mark.parametrize(
    ("agent", "changes"),
    [
        ("lattice", {}),
        ("random", {"feedback": "silent"}),
        ("density", {"fleet": "2,2,1", "touch": "none", "feedback": "reveal"}),
        ("parity", {"fleet": "a 2, b 2", "feedback": "name-hits", "touch": "corners"}),
        ("salvo", {"turns": "salvo"}),
    ],
)
def test_luck_sums_to_zero_over_every_layout_whatever_the_estimate(agent, changes):
    rules = Rules.load(SMALL, **changes)
    played, fleets = every_game(agent, rules)
    for model in (Model([]), wrong_model(rules)):
        found = luck.split(played, fleets, rules, model)
        assert found.luck.std() > 0.5 and abs(found.luck.mean()) < 1e-9
        par = played.boards.shots - found.lost.sum(axis=1) + found.luck
        assert np.ptp(par) < 1e-9


@pytest.mark.parametrize("touch", ["any", "none"])
def test_luck_has_mean_zero_where_exact_odds_are_dear(monkeypatch, touch):
    monkeypatch.setattr("sunkcost.inference.effort.SHORT_COUNT", Budget(count=1))
    rules = Rules.load(size="4x5", fleet="3,2,2", touch=touch)
    [score] = bench("density", rules=rules, games=6000, adjusted=True, workers=1).agents
    assert abs(score.luck.mean()) < 3.5 * score.luck.std() / len(score.luck) ** 0.5


def test_a_correction_makes_no_wild_game_where_the_unfound_ships_crowd_each_other():
    rules, game = Rules.load(), np.array([2138])
    fleets = make_placer("uniform", rules).place(game_seeds(60221, "fleet 0", game), game)
    played = play_solo(make_agent("exact", rules), game_seeds(60221, "shooter 0", game), fleets).batch
    terms = played, fleets, rules, Model.load(rules)
    assert 41 < played.boards.shots[0] + luck.split(*terms).luck[0] < 48
    assert played.boards.shots[0] + luck.split(*terms, overlaps=False).luck[0] < 0


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_has_a_model_that_takes_out_most_luck(name):
    [score] = bench("lattice", rules=name, games=40, adjusted=True, workers=1).agents
    assert score.adjusted.se < 0.65 * score.mean.se


def test_adjusted_means_do_not_depend_on_workers_or_a_stop(cli, tmp_path):
    def stop(done, total):
        raise KeyboardInterrupt

    run = partial(bench, "density", "parity", games=160, adjusted=True)
    with pytest.raises(KeyboardInterrupt):
        run(store=tmp_path / "run.db", workers=1, progress=stop)
    resumed = StoredRun(tmp_path / "run.db").resume(workers=2)
    assert [each.adjusted for each in resumed.agents] == [each.adjusted for each in run(workers=1).agents]
    shown = cli("runs show --json", tmp_path / "run.db").json["result"]
    assert shown["agents"][0]["adjusted"]["se"] < 0.1 and shown["differences"][0]["adjusted"]["mean"] > 6
    assert "luck taken out" in cli("runs show", tmp_path / "run.db").out


def test_a_bot_is_asked_nothing_more():
    calls = []

    class Bot:
        def shoot(self, position, rng):
            calls.append(str(position))
            return rng.choice(position.unshot)

    for adjusted in (False, True):
        bench(Bot, rules=SMALL, games=3, adjusted=adjusted, workers=1)
    assert calls and calls[: len(calls) // 2] == calls[len(calls) // 2 :]


def test_fleets_without_known_odds_are_refused(cli, tmp_path):
    (tmp_path / "mine.txt").write_text(f"{place(seed=1)}\n")
    assert cli("bench density --adjusted --placer edge").refuses("edge", "exact chance")
    assert cli("bench density --adjusted --fleets", tmp_path / "mine.txt").refuses("mine.txt")
    assert cli("bench density --adjusted --placer spread --games 4 --workers 1 --json").json


def test_a_tournament_says_where_shots_are_lost(tmp_path):
    result = tournament("lattice", "parity", games=40, workers=1)
    lost = {each.agent: each.solo.lost for each in result.standings}
    assert abs(lost["lattice"]["hunting", None].value) < 0.5 < 2 < lost["parity"]["hunting", None].value
    result.write_report(tmp_path / "report.html")
    section = (tmp_path / "report.html").read_text().split("Each entrant")[1]
    assert f"{lost['parity']['finishing', None].value:+z.2f}" in section.split("<h3>parity</h3>")[1]
    assert not tournament("density", placer="edge", games=2, workers=1).yardstick.lost


def test_exact_costs_are_the_mean_of_playing_every_layout():
    quick = "champion:candidates=1"  # The quick policy, on exact odds.
    played, _ = every_game(quick, SMALL)
    found = advise(Position(SMALL), quick, seed=5, prior="uniform")
    assert found.outlook.estimate == "exact"
    assert found.shots_left <= played.boards.shots.mean()  # The search looks further than that policy.
    plain = Champion(SMALL).search.shots_left(found.batch, 0)
    assert plain == pytest.approx(played.boards.shots.mean())
    for cell, chance, shots_left, if_miss, if_hit in found.candidates:
        assert shots_left == pytest.approx(chance * if_hit + (1 - chance) * if_miss), cell


@pytest.mark.parametrize("prior", ["uniform", "stranger"])
def test_no_runner_up_is_better_than_the_searched_advice(prior):
    rules = Rules.load(size="6x6", fleet="4,3,2")
    for seed in range(6):
        position = replay("density", rules=rules, seed=seed).sides[0].position
        for fired in range(4, len(position.shots), 3):
            outlook = advise(position.prefix(fired), prior=prior).outlook
            assert outlook.estimate == "exact"
            assert outlook.shots_left <= min(each.shots_left for each in outlook.candidates) + 1e-6


def test_advice_gives_costs_and_a_reason(cli):
    found = cli('advise "E5 miss, F6 hit" --prior uniform --json').json
    assert found["estimate"] == "learned" and 38 < found["shots_left"] < 44
    assert [found["shots"][0], found["shots_left"]] == [
        found["candidates"][0][k] for k in ("cell", "shots_left")
    ]
    late = "A1 hit A2 hit A3 hit A4 hit A5 sunk C1 hit C2 hit C3 hit C4 sunk E1 hit E2 hit E3 sunk"
    reasons = [
        advise(Position.parse(f"{late} {cell} hit"), prior="uniform").outlook
        for cell in ("J9", "G8", "I5", "G1")
    ]
    for outlook in reasons:
        assert (outlook.reason is None) == (
            outlook.candidates[0].chance > outlook.candidates[1].chance - 5e-4
        )
    assert any("On average that saves" in (outlook.reason or "") for outlook in reasons)
    careless = type("Careless", (), {"shoot": lambda *_: "A1"})
    assert (
        "the better shot"
        in advise(Position.parse("A2 miss, B1 miss"), careless, prior="uniform").outlook.reason
    )
    assert "train-forecast" in cli("advise --size 9x9").out


def test_a_grid_that_leaves_open_which_ship_sank_gets_a_mean_over_the_cases():
    rules, grid = Rules.load(size="4x5", fleet="3,2,2"), "xxx..\n.....\n.....\n.....\n"
    either, short, long = (
        advise(Position.parse(grid + line, rules), prior="uniform").shots_left
        for line in ("1 sunk", "sunk: 2", "sunk: 3")
    )
    assert min(short, long) - 0.5 < either < max(short, long) + 0.5


def test_explain_keeps_the_advised_shot(cli):
    plain, explained = (cli(f'advise "E5 miss" --json {flag}').json for flag in ("", "--explain"))
    assert explained.pop("explanation")["sources"] and explained == plain


def test_a_long_volley_is_followed_through_a_sample(monkeypatch):
    position = Position.parse("E5 hit", "salvo")
    sampled = advise(position, shots=9, prior="uniform").shots_left
    monkeypatch.setattr(costs, "_OUTCOMES", 10**6)
    assert 0 < abs(advise(position, shots=9, prior="uniform").shots_left - sampled) < 0.5


def test_training_writes_a_model_that_is_then_used():
    rules = Rules.load(size="5x5", fleet="3,2", touch="none")
    run = partial(bench, "lattice", rules=rules, games=200, adjusted=True, workers=1)
    [rough] = run().agents
    train(rules, games=1000, epochs=25, workers=1)
    assert run().agents[0].adjusted.se < 0.7 * rough.adjusted.se
    stored = json.loads(own_path(rules).read_text())
    for change, cause in [({"weights": "AAAA"}, "train-forecast"), ({"scope": "x"}, "other rules")]:
        own_path(rules).write_text(json.dumps(stored | change))
        with pytest.raises(InputError, match=cause):
            run()


def test_a_sample_stands_for_the_rare_outcomes_of_a_volley():
    hits = np.bitwise_count(np.arange(32))
    chances = 0.2**hits * 0.8 ** (5 - hits)
    weights, volley = np.concatenate([chances, [0.999, 0.001]]), np.repeat([0, 1], [32, 2])
    many, few = np.split(costs._thinned(weights, volley, 40), [32])
    assert few.tolist() == [0.999, 0.001] and (many[hits < 2] == chances[hits < 2]).all()
    assert many.sum() == pytest.approx(1) and many @ hits == pytest.approx(1, abs=0.03)
    assert np.count_nonzero(many[hits > 2]) <= 3


def test_scattered_hits_are_not_played_on(monkeypatch):
    monkeypatch.setattr(costs, "_played_on", lambda *_: 1 / 0)
    assert 14 < advise("A1 hit C5 hit F8 hit").shots_left < 40
    with pytest.raises(ZeroDivisionError):
        _ = advise("A1 hit A2 hit C5 hit J1 hit J2 sunk").shots_left
