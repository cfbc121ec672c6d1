"""The sources, the blend and the agents made of them."""

import json
import re
from collections import Counter
from math import log2

import naive
import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunkcost import Fleet, InputError, Position, Referee, Rules, advise, bench, posterior
from sunkcost.agents.ensemble import Ensemble
from sunkcost.agents.explain import Explanation, SourceMap, explain
from sunkcost.agents.registry import make_agent
from sunkcost.heatmaps import model, weights
from sunkcost.heatmaps.blend import Part, blend, shares
from sunkcost.heatmaps.planes import planes, with_odds
from sunkcost.heatmaps.sources import CnnSource, InfoGainSource, MonteCarloSource, Source
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Effort
from sunkcost.inference.odds import odds

CLASSIC = Rules.load()
POSITION = Position.parse("E5 miss, A1 hit, A2 sunk destroyer, C7 hit")
BATCH = Batch.of([POSITION, Position(CLASSIC)])
MAPS = np.random.default_rng(0).random((4, 2, 100)) ** 3
FOUR_WEIGHTS = st.lists(st.floats(0, 1), min_size=4, max_size=4)


class Fixed(Source):
    def __init__(self, heat):
        self.fixed = heat

    def heat(self, batch):
        return self.fixed


def blended(weights, maps=MAPS):
    return blend([Part("fixed", Fixed(heat), w) for heat, w in zip(maps, weights, strict=False)], BATCH)


@given(FOUR_WEIGHTS)
def test_the_blend_keeps_its_scale(w):
    assert blended(w).sum(axis=1) == pytest.approx([96, 100])
    assert not blended(w)[~BATCH.unshot].any()


@given(FOUR_WEIGHTS, st.lists(st.floats(1e-9, 1e9), min_size=4, max_size=4))
def test_rescaling_a_source_changes_nothing(w, factors):
    assert np.allclose(blended(w, MAPS * np.reshape(factors, (4, 1, 1))), blended(w))


@given(FOUR_WEIGHTS)
def test_effective_shares_add_up_to_the_blend(w):
    alone = [blended([1], [heat]) for heat in MAPS]
    assert np.allclose(blended(w), np.tensordot(shares(w), alone, 1) + (1 - sum(shares(w))) * BATCH.unshot)


def test_a_source_of_weight_zero_is_not_computed():
    parts = [Part("first", Fixed(MAPS[0]), 0.4), Part("raises if asked", Source(), 0)]
    assert np.array_equal(blend(parts, BATCH), blended([0.4]))
    assert (
        bench("ensemble:weights=.5/0/.5/0,model=absent.onnx", rules="russian", games=1).agents[0].shots[0]
        >= 20
    )


def test_weight_one_overrides_what_came_before():
    assert np.allclose(blended([0.3, 0.9, 1, 0.2]), blended([0, 0, 1, 0.2]))
    assert not np.allclose(blended([0.3, 0.9, 0.9, 0.2]), blended([0, 0, 0.9, 0.2]))


def test_a_map_that_is_all_zero_is_skipped_in_its_game_alone():
    result = blended([0.5, 1], [MAPS[0], MAPS[1] * [[0], [1]]])
    assert np.allclose(result, [blended([0.5])[0], blended([0, 1])[1]])


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf])
def test_bad_heat_is_blamed_on_its_source(bad):
    with pytest.raises(ValueError, match="the source fixed"):
        blended([0.5], [np.where(np.arange(100) == 50, bad, MAPS[0])])


def test_the_blend_alone_picks_the_shot_even_beside_a_hit():
    class Cornered(Ensemble):
        def __init__(self, rules):
            super().__init__(rules)
            self.add("corner", Fixed(np.eye(100)[[99]]), 0.6)

    assert advise(POSITION, Cornered).shots == ["J10"]
    assert [each.name for each in explain(POSITION, Cornered).sources][-1] == "corner"


@pytest.mark.parametrize("source", ["density", "cnn", "montecarlo"])
def test_a_blend_of_one_source_plays_as_that_agent(source):
    alone = "/".join("1" if name == source else "0" for name in weights.FOUR)
    one, other = bench(source, f"ensemble:weights={alone}", games=4, workers=1).agents
    assert np.array_equal(one.shots, other.shots)


def entropy(answers):
    return -sum(n / len(answers) * log2(n / len(answers)) for n in Counter(answers).values())


def answer(position, layout, cell):
    referee = Referee(Fleet(position.rules, layout))
    for shot in position.shots:
        referee.fire(shot.cell)
    return referee.fire(cell)


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
def test_sampled_maps_match_a_list_of_every_layout(touch, feedback):
    rules = Rules.load(size="3x5", fleet="a 2, b 2, 1", touch=touch, feedback=feedback)
    position = naive.random_position(rules, seed=len(touch + feedback), shots=4)
    batch, layouts, cells = Batch.of([position]), naive.layouts_of(position), position.unshot
    answers = [[answer(position, layout, cell) for layout in layouts] for cell in cells]
    sampler = MonteCarloSource(20_000)
    assert sampler.heat(batch)[0] == pytest.approx(naive.occupancy(rules, layouts), abs=0.015)
    hit_or_miss = [entropy([shot.result == "miss" for shot in each]) for each in answers]
    assert InfoGainSource(sampler).heat(batch)[0, cells] == pytest.approx(hit_or_miss, abs=0.03)
    in_full = [entropy(each) for each in answers]
    assert InfoGainSource(sampler, sinkings=True).heat(batch)[0, cells] == pytest.approx(in_full, abs=0.03)


@pytest.mark.parametrize("sinkings", [False, True])
def test_a_sure_hit_tells_nothing_and_is_still_fired(sinkings):
    position = Position.parse("A1 hit", Rules.load(size="1x9", fleet="3"))
    assert not InfoGainSource(MonteCarloSource(7), sinkings).heat(Batch.of([position])).any()
    assert advise(position, f"infogain:sinkings={sinkings}").shots[0] in ("A2", "A3")


def test_the_sampler_notices_a_batch_that_changed_in_place():
    batch, sampler = Batch.of([Position(CLASSIC)]), MonteCarloSource()
    assert sampler.heat(batch)[0, 44] > 0
    batch.announce(0, POSITION.shots[:1])
    assert sampler.heat(batch)[0, 44] == 0


def test_two_samplers_of_one_batch_keep_their_own_maps():
    def batch():
        return Batch.of([Position.parse("E5 hit")])

    shared, few, many = batch(), MonteCarloSource(2), MonteCarloSource(200)
    InfoGainSource(many, sinkings=True).heat(shared)
    few.heat(shared)
    assert (many.heat(shared) == many.heat(batch())).all()


def test_planes_hold_what_was_announced():
    found = planes(BATCH)[0].reshape(8, 100)
    assert [np.flatnonzero(plane).tolist() for plane in found[1:4]] == [[44], [26], [0, 1]]
    assert found[0].sum() == 96
    assert found[4:].tolist() == [[afloat] * 100 for afloat in (0, 2, 1, 1)]
    named = planes(Batch.of([Position.parse("C7 hit battleship", "hasbro")]))[0].reshape(12, 100)
    assert np.argwhere(named[8:]).tolist() == [[2, 26]]


def test_the_odds_by_shape_add_up_each_ships_placements():
    rules = Rules.load(size="5x4", fleet="a 3, b 2, c 2")
    batch = Batch.of([Position.parse("A1 hit, A2 sunk b, C3 hit, E1 miss", rules)])
    (layers,), (prior,) = with_odds(batch)
    cells, open_ = np.zeros((2, rules.cells)), np.zeros(prior.shape)
    for ship, chances in enumerate(odds(batch, Effort.ROUGH).placements[0]):
        for slot, placement in enumerate(batch.tables.placements(ship)):
            cells[len(placement) - 2, list(placement)] += chances[slot]
            open_[len(placement) - 2, slot] += chances[slot] * (placement != (0, 1))
    assert prior == pytest.approx(open_, abs=1e-6) and cells[0, 0] == pytest.approx(1)
    assert layers[-2:].reshape(2, -1) ** 2 == pytest.approx(cells, abs=1e-6)


def test_the_shipped_cnn_is_small_and_knows_the_pools_habits():
    assert model.SHIPPED.stat().st_size < 2**20
    rim = Position.parse(
        "A1 hit A2 sunk destroyer A6 hit A7 hit A8 sunk cruiser J1 hit J2 hit J3 sunk submarine"
    )
    huddle = Position.parse("C3 hit C4 sunk destroyer D3 hit D4 hit D5 sunk cruiser")
    for position, liked, unliked in ((rim, "E10", "E5"), (huddle, "E4", "I9")):
        cells = [CLASSIC.parse_cell(liked), CLASSIC.parse_cell(unliked)]
        heat = CnnSource(CLASSIC).heat(Batch.of([position]))[0]
        lift = heat[cells] / posterior(position).grid.ravel()[cells]
        assert lift[0] > 1.2 and lift[1] < 0.9
        assert heat[position.unshot].sum() == pytest.approx(17 - len(position.shots), rel=0.05)


def test_the_cnn_does_not_depend_on_the_batch():
    source = CnnSource(CLASSIC)
    alone = [source.heat(BATCH.take(np.array([game])))[0] for game in (0, 1)]
    for games in (np.arange(size) % 2 for size in (2, 7, 33, 71)):
        assert np.array_equal(source.model.chances(BATCH.take(games)), np.take(alone, games, axis=0))


def test_the_cnn_plays_whatever_the_names_order_and_turns():
    renamed = Position.parse(
        "E5 miss, A1 hit, A2 sunk 2, C7 hit", Rules.load(fleet="2,3,3,4,5", turns="again")
    )
    assert np.array_equal(explain(renamed).sources[1].heat, explain(POSITION).sources[1].heat)


def test_a_missing_or_mismatched_model_says_what_to_do(cli, tmp_path):
    assert cli("bench cnn --rules russian").refuses("trained for 10x10, fleet 5,4,3,3,2", "sunkcost train")
    assert cli("bench ensemble-uniform --feedback silent").refuses("feedback silent", "sunkcost train")
    assert cli("bench ensemble-hunt --blocked C3").refuses("blocked C3", "sunkcost train")
    assert cli("bench cnn --fleet 5,4,3,XX/X.,2").refuses("shapes", "sunkcost train")
    path = tmp_path / "cnn.onnx"
    assert cli("bench", f"cnn:model={path}").refuses("cannot read", "sunkcost train")
    path.write_bytes(model.SHIPPED.read_bytes()[:5000])
    assert cli("bench", f"cnn:model={path}").refuses("not a sunkcost model")
    newer = onnx.load(model.SHIPPED)
    onnx.helper.set_model_props(newer, {model.CARD_KEY: '{"version": 3}'})
    onnx.save(newer, path)
    assert cli("bench", f"cnn:model={path}").refuses("version 3", "upgrade")


GOOD = {"density": 0.1, "cnn": 0, "montecarlo": 1, "infogain": 0.25}


def test_weights_load_from_a_file_in_any_order(tmp_path):
    path = tmp_path / "mine.json"
    path.write_text(json.dumps({"weights": dict(reversed(GOOD.items()))}), encoding="utf-16")
    agent = make_agent(f"ensemble:weights={path}", CLASSIC)
    assert [(part.name, part.weight) for part in agent.parts] == list(GOOD.items())
    assert agent.files == (path,)


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        ("{", "not JSON"),
        ("[1]", "JSON object"),
        ("{}", "lacks 'weights'"),
        ({"weights": [1]}, "a number for each"),
        ({"version": 3}, "upgrade"),
        ({"sources": ["cnn", "cnn"], "weights": {"cnn": 1}}, "named twice"),
        ({"sources": [], "weights": {}}, "at least one source"),
        ({"sources": "cnn", "weights": {"cnn": 1}}, "sources"),
        ({"version": "1"}, "without quotes"),
        ({"weights": {**GOOD, "cnn": 1.5}}, "cnn must be a number from 0 to 1"),
        ({"weights": {**GOOD, "cnn": "0.5"}}, "cnn must be a number"),
        ({"weights": {**GOOD, "cnn": float("nan")}}, "cnn must be a number"),
        ({"weights": {**GOOD, "desnity": 1}}, "did you mean 'density'"),
        ({"weights": {"density": 1}}, "no weight for cnn"),
    ],
)
def test_bad_weights_files_are_refused(tmp_path, stored, message):
    path = tmp_path / "mine.json"
    path.write_text(stored if isinstance(stored, str) else json.dumps(stored))
    with pytest.raises(InputError, match=message):
        weights.Weights.load(path)


@pytest.mark.parametrize(
    ("text", "message"), [("1/1", "four"), ("1/./1/1", "four"), ("1/1/1/-2", "infogain")]
)
def test_bad_inline_weights_are_refused(cli, text, message):
    assert cli(f"bench ensemble:weights={text}").refuses(message)


def test_explain_shows_the_maps_behind_the_advised_shot(cli):
    out = cli("advise --agent ensemble --explain", POSITION).out
    assert any(all(f"{name}: weight" in line for name in GOOD) for line in out.splitlines())
    assert "blend" in out
    found = explain(POSITION, seed=3).to_json()
    assert found["blend"][advise(POSITION, "ensemble", seed=3).shots[0]] == 1
    assert [(max(each["heat"].values()), each["heat"]["C7"]) for each in found["sources"]] == [(1, 0)] * 4
    assert "A second opinion" in cli("advise --agent density --explain").out


def test_explain_leaves_out_a_pruned_source_that_cannot_load():
    found = explain(Position.parse("", "german"), "ensemble:weights=.5/0/.5/0")
    assert [(each.name, each.share) for each in found.sources] == [
        ("density", 0.25),
        ("montecarlo", 0.5),
        ("infogain", 0),
    ]


@given(FOUR_WEIGHTS)
def test_the_shown_shares_add_up_to_100(w):
    maps = [SourceMap("any", 0, share, MAPS[0]) for share in shares(w)]
    percents, total = Explanation(POSITION, maps, MAPS[0], {}).percents, sum(shares(w))
    assert sum(percents) == (100 if total else 0)
    assert not total or percents == pytest.approx([100 * (share / total) for share in shares(w)], abs=1)


@pytest.mark.parametrize("agent", ["", "--agent ensemble-hunt", "--agent ensemble-uniform:samples=8"])
def test_under_other_rules_explain_leaves_the_cnn_out_and_says_so(cli, agent):
    command = f"advise 'B2 hit' --size 6x6 --fleet 3,2 {agent}"
    shown, found = cli(f"{command} --explain").out, cli(f"{command} --explain --json").json
    assert "cnn is left out: it was trained for other rules" in shown
    assert sum(map(int, re.findall(r"share (\d+)%", shown))) == 100
    maps = found["explanation"]
    assert [each["name"] for each in maps["sources"]][:3] == ["density", "montecarlo", "infogain"]
    assert [each["name"] for each in maps["left_out"]] == ["cnn"]
    assert found["shots"][0] in ("A2", "B1", "B3", "C2")
    assert not agent or maps["blend"][found["shots"][0]] == 1
    assert cli(command if agent else f"{command} --agent ensemble").refuses("sunkcost train")


def test_monte_carlo_takes_the_share_of_a_cnn_that_is_left_out():
    found = explain(Position.parse("", Rules.load(size="6x6", fleet="3,2")), "ensemble:weights=1/0.75/0/0")
    assert found.percents == [25, 75, 0]


def test_the_hunt_source_comes_last_and_alone_plays_as_lattice():
    spec = "ensemble-hunt:weights=0/0/0/0/1"
    agent = make_agent(spec, CLASSIC)
    assert [part.name for part in agent.parts] == [*GOOD, "hunt"]
    assert [file.name for file in agent.files] == ["lattice.json"]
    one, other = bench("lattice", spec, placer="pool", games=30, workers=1).agents
    assert np.array_equal(one.shots, other.shots)


def test_a_map_of_the_wrong_shape_is_blamed_on_its_source():
    with pytest.raises(InputError, match=r"the source fixed must give numbers \[games, cells\]"):
        blended([0.5], [np.ones((2, 10, 10))])
