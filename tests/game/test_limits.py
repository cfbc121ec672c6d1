"""A limit of shots and a fixed volley, with shapes and islands, wherever games are played."""

import sys

import gymnasium
import numpy as np
import pytest

import sunkcost
from sunkcost import Fleet, InputError, Position, Profile, Rules, bench, duel, replay
from sunkcost.envs import duel as duel_env
from sunkcost.envs import observe
from sunkcost.game import Game
from sunkcost.session.play import PERSON, Session

TURNS = [{"turns": "single"}, {"turns": "again"}, {"turns": "salvo"}, {"volley": 3}]
ISLES = Rules.load(size="4x5", fleet="hook XX/X., 2", blocked="A2 C3", limit=14)


class InOrder:
    def shoot(self, position, rng):
        return position.unshot[0]


def in_order(game):
    return game.fire(game.position(game.mover).unshot[: game.guns])


def test_sploosh_kaboom_has_its_known_layouts():
    assert sunkcost.posterior(Position.parse("", "sploosh-kaboom")).layouts == 604_584


def test_a_bench_plays_on_and_counts_the_games_within_the_limit(cli):
    limited = cli("bench density --rules sploosh-kaboom --games 200 --workers 1 --json").json["agents"][0]
    free = bench("density", rules=Rules.load("sploosh-kaboom", limit="none"), games=200, workers=1).agents[0]
    assert (limited["mean"], limited["finish_rate"]) == (free.mean.value, (free.shots <= 24).mean())
    assert 0.2 < limited["finish_rate"] < 0.6 and "finish_rate" not in free.to_json()
    assert "sunk within 24 shots" in cli("bench density --rules sploosh-kaboom --games 9 --workers 1").out


def test_a_fixed_volley_ignores_sinkings_and_is_cut_short_by_the_limit():
    rules = Rules.load(size="3x4", fleet="1,1", volley=3, limit=7)
    game = Game((Fleet.parse("A1 C4", rules),) * 2)
    sizes = [len(in_order(game).cells) for _ in range(6)]
    assert (sizes, game.over, game.winner) == ([3, 3, 3, 3, 1, 1], True, None)
    with pytest.raises(InputError, match="over"):
        game.fire([10])


@pytest.mark.parametrize("turns", TURNS, ids=str)
def test_the_arena_a_replay_and_the_environment_duel_as_the_plain_game(turns):
    rules = Rules.load(ISLES, **turns)
    result, env = (
        duel(InOrder, InOrder, rules=rules, games=12, first="a", workers=1),
        duel_env.env(rules=rules),
    )
    assert 0 < result.draw_rate.value < 1
    assert result.a.win_rate.value + result.b.win_rate.value + result.draw_rate.value == pytest.approx(1)
    for number, record in enumerate(result.records):
        shown = replay(InOrder, InOrder, rules=rules, game=number, first="a")
        game = Game((shown.sides[1].fleet, shown.sides[0].fleet))
        while not game.over:
            in_order(game)
        assert record[["shots", "won"]].tolist() == [
            (len(game.position(i).shots), game.winner == i) for i in (0, 1)
        ]
        fired = [
            [(turn.side, shot) for turn in each for shot in turn.shots]
            for each in (shown.turns, game.volleys)
        ]
        assert fired[0] == fired[1] and ("A draw" in shown.text()) == (game.winner is None)

        env.reset(seed=number)
        game = Game(tuple(env.unwrapped._targets.referee(side).fleet for side in (1, 0)))
        while not game.over:
            volley = in_order(game)
            for cell in volley.cells:
                assert env.agent_selection == f"player_{volley.side}"
                env.step(cell)
        assert all(env.terminations.values())
        assert env.rewards["player_0"] == {0: 1, 1: -1, None: 0}[game.winner]


@pytest.mark.parametrize("turns", TURNS[::3], ids=str)
def test_solo_environments_mask_islands_and_end_at_the_limit(turns):
    rules = Rules.load(ISLES, feedback="reveal", **turns)
    pair = [
        gymnasium.make_vec("sunkcost/Battleship-v0", 3, mode, render_mode="ansi", rules=rules)
        for mode in ("sync", None)
    ]
    rng, outcomes = np.random.default_rng(0), [envs.reset(seed=5) for envs in pair]
    assert np.flatnonzero(outcomes[0][1]["action_mask"][0] == 0).tolist() == [1, 12]
    assert (outcomes[0][0][0] == observe(Position(rules))).all()
    steps, lengths = np.zeros(3, int), []
    for _ in range(150):
        actions = (rng.random((3, 20)) + 0.5 * outcomes[0][-1]["action_mask"]).argmax(axis=1)
        outcomes, steps = [envs.step(actions) for envs in pair], steps + 1
        np.testing.assert_equal(*outcomes)
        lengths += steps[outcomes[0][2]].tolist()
        steps[outcomes[0][2]] = -1
    assert min(lengths) < max(lengths) == 14 and pair[0].render() == pair[1].render()


def test_a_drawn_game_is_saved_resumed_and_recorded(tmp_path):
    rules = Rules.load(ISLES, size=12, limit=5, flip=True, volley=2)
    session = Session.start(Fleet.parse("E1+E2+F1 L1-L2", rules), "random", profile="Ann", seed=1)
    while not session.over:
        game = session.game
        session.fire(list(map(rules.cell_name, game.position(PERSON).unshot[: game.guns])))
        session.reply()
        session.save(tmp_path / "game.json")
        session = Session.load(tmp_path / "game.json")
    assert (session.winner, session.game.rules, session.race.volleys()) == (None, rules, [2, 2, 1])
    assert [len(Profile.open("Ann").games(Rules.load(rules, blocked=each))) for each in ("A2 C3", "A2")] == [
        1,
        0,
    ]


def test_a_bot_gets_the_new_rules_and_may_refuse_them(root, tmp_path):
    rules = Rules.load(ISLES, feedback="reveal", flip=True, volley=2)
    served = f"exec:{sys.executable} -m sunkcost engine density"
    runs = [duel(agent, "random", rules=rules, games=4, workers=1).records for agent in (served, "density")]
    assert (runs[0] == runs[1]).all()
    with pytest.raises(InputError, match="only straight ships"):
        bench(f"exec:{sys.executable} {root / 'examples/bot.py'}", rules=rules, games=1, workers=1)

    class Ashore:
        def shoot(self, position, rng):
            return "A2"

    assert bench(Ashore, rules=rules, games=1, workers=1).faults[0]["reason"] == "shot the island A2"


def test_a_stored_tournament_counts_a_draw_as_half_a_win(tmp_path):
    hopeless = Rules.load(ISLES, size=9, limit=5)
    played = sunkcost.tournament(
        "random", "density", rules=hopeless, games=8, store=tmp_path / "t.db", workers=1
    )
    assert [(each.rating.value, each.win_rate.value) for each in played.standings] == [(0, 0), (0, 0)]
    assert played.standings[0].rating.se < 100
    again = sunkcost.tournament(
        "random", "density", rules=hopeless, games=8, store=tmp_path / "t.db", workers=1
    )
    assert again.to_json()["yardstick"]["mean"] == played.to_json()["yardstick"]["mean"]


def test_habits_are_learned_among_shapes_and_islands():
    rules = Rules.load(ISLES, size=6, fleet="XXX/X.., X../XXX, 2", limit="none")
    for placer in ("edge", "spread", "human", "adaptive"):
        fleet = sunkcost.place(rules, placer, seed=1)
        assert Fleet.parse(str(fleet), rules) == fleet
    shots = bench("adaptive", rules=rules, fleets=[fleet], games=6, match=6, workers=1).agents[0].shots
    assert shots[-1] == rules.ship_cells < shots[0]


def test_a_pattern_hits_every_placement_of_a_shape():
    found = sunkcost.pattern(rules=Rules.load(size=5, fleet="XX/XX", blocked="B2"), optimal=True)
    assert (len(found.placements), len(found.cells), found.left[-1], found.proven) == (12, 3, 0, True)
