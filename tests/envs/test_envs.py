import runpy
import sys

import gymnasium
import numpy as np
import pyspiel
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from sunkcost import Fleet, InputError, Position, Rules, bench
from sunkcost.envs import duel, observe
from sunkcost.envs.openspiel import OpenSpielBot

ID = "sunkcost/Battleship-v0"
KINDS = ["classic", "salvo", "hasbro", "gamepigeon-8", "sploosh-kaboom"]
"""Between them, every kind of turn, and a limit."""


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("preset", KINDS)
def test_gymnasium_accepts_the_solo_environment(preset):
    check_env(gymnasium.make(ID, rules=preset).unwrapped)


@pytest.mark.parametrize("preset", KINDS)
def test_pettingzoo_accepts_the_duel(preset):
    api_test(duel.env(rules=preset), num_cycles=200)
    seed_test(lambda: duel.env(rules=preset), num_cycles=50)


@pytest.mark.parametrize("turns", ["single", "salvo"])
def test_the_vector_plays_as_gymnasiums_own_over_single_games(turns):
    settings = {
        "rules": Rules.load(size="3x4", fleet="tug 2,2,2,1", turns=turns),
        "max_steps": 17,
    }
    pair = [gymnasium.make_vec(ID, 3, mode, render_mode="ansi", **settings) for mode in ("sync", None)]
    assert (
        type(pair[1]).__name__ == "SoloVectorEnv" and pair[0].observation_space == pair[1].observation_space
    )
    rng, outcomes, ends = np.random.default_rng(0), [envs.reset(seed=5) for envs in pair], np.zeros(2)
    for _ in range(150):
        np.testing.assert_equal(*outcomes)
        actions = (rng.random((3, 12)) + 0.15 * outcomes[0][-1]["action_mask"]).argmax(axis=1)
        outcomes = [envs.step(actions) for envs in pair]
        ends += np.sum(outcomes[0][2:4], axis=1)
    assert ends.all() and pair[0].render() == pair[1].render()
    np.testing.assert_equal(*(envs.reset() for envs in pair))


def both(games=3, **settings):
    small = Rules.load(size="3x4", fleet="2,1")
    return [
        gymnasium.make_vec(ID, games, mode, rules=small, render_mode="ansi", **settings)
        for mode in ("sync", None)
    ]


def test_gymnasiums_own_limit_of_steps():
    pair, ends = both(12, max_episode_steps=7), []
    for envs in pair:
        envs.reset(seed=1)
    for step in range(40):
        plain, compiled = (envs.step(np.full(12, step % 12)) for envs in pair)
        np.testing.assert_equal(plain, compiled)
        ends.append(compiled[2] & compiled[3])
    assert np.any(ends)


def test_a_masked_reset_leaves_the_other_games_their_seeds():
    pair = both()
    for envs in pair:
        envs.reset(seed=1)
        envs.reset(seed=7, options={"reset_mask": np.array([False, True, False])})
        envs.reset()
    assert pair[0].render() == pair[1].render()


MAKERS = {
    "solo": lambda: gymnasium.make(ID, render_mode="ansi"),
    "vector": lambda: gymnasium.make_vec(ID, 2, render_mode="ansi"),
    "duel": lambda: duel.env(render_mode="ansi"),
}


@pytest.mark.parametrize("kind", MAKERS)
def test_setting_the_generator_fixes_the_fleets(kind):
    env, drawn = MAKERS[kind](), []
    env.reset()
    for seed in (1, 2, 1):
        env.unwrapped.np_random = np.random.default_rng(seed)
        env.reset()
        drawn.append(env.render())
    assert drawn[0] == drawn[2] != drawn[1]


@pytest.mark.parametrize("kind", MAKERS)
def test_reset_hides_the_fleet_that_it_is_given(kind):
    env, text, drawn = MAKERS[kind](), "A1-A5 B1-B4 C1-C3 D1-D3 E1-E2", []
    for options in ({"fleet": text}, {"fleet": Fleet.parse(text, "classic")}, None):
        env.reset(options=options)
        drawn.append(env.render())
    assert drawn[0] == drawn[1] != drawn[2]
    for wrong in ("A1-A5", 3, [text] * 3):
        with pytest.raises(InputError):
            env.reset(options={"fleet": wrong})
    with pytest.warns(UserWarning, match="fleets"):
        env.reset(options={"fleets": text})


def test_a_list_gives_each_game_or_player_a_fleet():
    fleets, envs = ["A1-A2 C4", "B1-B2 C1"], both(2)[1]
    envs.reset(options={"fleet": fleets})
    assert envs.step(np.array([0, 0]))[0][:, 1, 0, 0].tolist() == [1, 0]
    env = duel.env(rules=envs.rules)
    env.reset(options={"fleet": fleets})
    assert np.flatnonzero(env.observe("player_0")[-2]).tolist() == [0, 1, 11]


def test_the_stable_baselines_recipe_learns(root, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["train_sb3.py"])
    pytest.importorskip("sb3_contrib")
    runpy.run_path(str(root / "examples/train_sb3.py"), run_name="__main__")
    learnt, random = (float(line.split()[1]) for line in capsys.readouterr().out.splitlines())
    assert learnt < random - 1


def test_a_repeat_wastes_a_turn():
    env = gymnasium.make(ID).unwrapped
    env.reset(seed=0)
    (before, *_), (after, reward, over, cut, info) = env.step(7), env.step(7)
    assert (reward, over, cut) == (-1, False, False) and (before == after).all()
    assert info["action_mask"].dtype == np.int8 and np.flatnonzero(env.action_masks() == 0).tolist() == [7]
    for action in (100, -1, 1.5):
        with pytest.raises(InputError, match="from 0 to 99"):
            env.step(action)
    with pytest.raises(InputError, match="from 0 to 99"):
        gymnasium.make_vec(ID, 2).step(np.array([0, 100]))


@pytest.mark.parametrize("turns", ["single", "salvo"])
@pytest.mark.parametrize("feedback", ["silent", "sunk", "name", "reveal", "name-hits"])
def test_an_episode_scores_as_bench_and_shows_what_the_plain_referee_says(feedback, turns):
    rules = Rules.load(size="3x5", fleet="tug 2,2,2,1", feedback=feedback, turns=turns, blocked="B2")
    env, rng = gymnasium.make(ID, rules=rules).unwrapped, np.random.default_rng(0)
    for seed in range(4):
        (_, info), total, over, chosen = env.reset(seed=seed), 0, False, []
        while not over:
            chosen.append(rng.choice(np.flatnonzero(info["action_mask"])))
            observation, reward, over, _, info = env.step(chosen[-1])
            total += reward
            pending = tuple(np.flatnonzero(observation[3]))
            assert (observation == observe(Position(rules, env.position.shots, pending=pending))).all()
        assert env.position.finished and [shot.cell for shot in env.position.shots] == chosen[: -int(total)]


def test_the_planes():
    found = observe(Position.parse("A1 miss, A2 hit, A3 sunk destroyer"))
    assert found.shape == (9, 10, 10) and np.argwhere(found[:, 0]).tolist() == [
        [0, 0],
        [1, 1],
        [2, 2],
        [8, 2],
    ]


@pytest.mark.parametrize(
    ("turns", "movers"), [("single", "010101010"), ("again", "000011110"), ("salvo", "000010")]
)
def test_the_duel_follows_the_turn_rules(turns, movers):
    """Ships fill the board, so every first shot at a cell hits. Each side repeats one."""
    env = duel.env(rules=Rules.load(size="1x4", fleet="1,1,1,1", turns=turns))
    env.reset(seed=0)
    plans, seen = {name: iter([0, 1, 2, 2, 3]) for name in env.agents}, ""
    for agent in env.agent_iter():
        _, reward, over, _, _ = env.last()
        if over:
            assert reward == (1 if agent == f"player_{seen[-1]}" else -1)
        else:
            seen += agent[-1]
        env.step(None if over else next(plans[agent]))
    assert seen == movers


def test_rendering(capsys):
    drawn = {}
    for mode in ("ansi", "human", "rgb_array"):
        env = duel.env(render_mode=mode)
        env.reset(seed=0)
        env.step(0)
        drawn[mode] = env.render()
    assert drawn["ansi"] in capsys.readouterr().out and " J " in drawn["ansi"]
    assert (drawn["rgb_array"].shape, drawn["rgb_array"].dtype) == ((240, 480, 3), np.uint8)


def test_the_example_trains_a_policy_and_benches_it(root, capsys):
    runpy.run_path(str(root / "examples/train_policy.py"), run_name="__main__")
    assert float(capsys.readouterr().out.split()[1]) < 60


def test_the_openspiel_example_wins(root, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["openspiel_match.py", "10"])
    runpy.run_path(str(root / "examples/openspiel_match.py"))
    assert "Won 10 of 10" in capsys.readouterr().out


class OwnView:
    """A state that gives away one player's information state, and nothing else."""

    def __init__(self, state, player):
        self.information_state_string = lambda asked: {player: state.information_state_string(player)}[asked]


def test_the_openspiel_bot_fires_as_many_shots_as_under_our_referee():
    board = {"board_height": 5, "board_width": 7, "ship_sizes": "[1;3;3;4]", "ship_values": "[1;1;1;1]"}
    game = pyspiel.load_game("battleship", {**board, "num_shots": 35, "allow_repeated_shots": False})
    ours, theirs = OpenSpielBot(game, 0, "density"), OpenSpielBot(game, 1, "random")
    fleets, shots = [], []
    for _ in range(12):
        state, ships = game.new_initial_state(), []
        while not state.is_terminal():
            player = state.current_player()
            state.apply_action((ours, theirs)[player].step(OwnView(state, player)))
        for action, length in zip(state.history()[1:8:2], (1, 3, 3, 4), strict=True):
            ends = action % 35, action % 35 + (length - 1) * (1 if action < 70 else 7)
            ships.append("-".join(map(ours.rules.cell_name, ends)))
        fleets.append(Fleet.parse(" ".join(ships), ours.rules))
        shots.append((state.information_state_string(0).count("/shot_"), state.returns()[0] > 0))
    own = bench("density", rules=ours.rules, fleets=fleets, games=12, workers=1).agents[0].shots
    assert sum(won for _, won in shots) >= 10
    assert all(
        count == needed if won else count < needed for (count, won), needed in zip(shots, own, strict=True)
    )
