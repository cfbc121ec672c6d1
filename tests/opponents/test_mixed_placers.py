"""Mixes of placers, the pool, and a user's own class."""

import gymnasium
import numpy as np
import pytest
from scipy.stats import chisquare

import sunkcost.envs  # noqa: F401
from sunkcost import InputError, Lab, Profile, Rules, StoredRun, bench, place
from sunkcost.opponents.placers.mixed import POOL
from sunkcost.opponents.placers.registry import make_placer

SMALL = Rules.load(size="4x5", fleet="3,2")
GAMES = np.arange(600)
HIDE = """
from pathlib import Path
Path(__file__).with_suffix(".ran").touch()

class Top:
    def place(self, rules, rng):
        print("noise")
        return f"A1-A3 {rng.choice(['B1-B2', 'B4-B5'])}"

class Bottom:
    def place(self, rules, rng):
        return "D1-D3 C1-C2"

class Overlapping:
    def place(self, rules, rng):
        return "A1-A3 A1-B1"

class Broken:
    def place(self, rules, rng):
        return 1 / 0
"""


class Corner:
    def place(self, rules, rng):
        return "A1-A3 B1-B2"


@pytest.fixture
def hide(tmp_path):
    (tmp_path / "c++").mkdir()
    (path := tmp_path / "c++" / "hide.py").write_text(HIDE)
    return path


def test_the_pool_is_an_even_mix_of_six_habits():
    pool = make_placer("pool", Rules.load())
    fleets, chosen = pool.place(GAMES, GAMES), pool.chosen(GAMES)
    assert chisquare(np.bincount(chosen, minlength=6)).pvalue > 0.01
    assert np.array_equal(fleets, make_placer("+".join(POOL), Rules.load()).place(GAMES, GAMES))
    assert np.array_equal(fleets[7:9], pool.place(GAMES[7:9], GAMES[7:9]))
    rows = np.array([sum(pool.tables.decode(fleet).ships, ()) for fleet in fleets]) // 10
    rim = {name: np.isin(rows[chosen == i], (0, 9)).mean() for i, name in enumerate(POOL)}
    assert rim["centre"] + 0.05 < rim["uniform"] < rim["edge"] - 0.05


def test_a_mix_within_a_mix_still_reaches_every_part(hide):
    placer = make_placer(f"pool+{hide}:Bottom", SMALL)
    reached, inner = set(), placer.parts[0]
    for i, part in enumerate(inner.parts):
        part.place = lambda seeds, games, i=i: reached.add(i) or np.zeros((len(seeds), 2))
    placer.begin_match(len(GAMES))
    placer.place(GAMES, GAMES)
    assert reached == set(range(6))


def test_a_repeated_option_mixes(cli):
    command = "bench density --games 40 --workers 1 --json"
    repeated, joined, last = (
        cli(f"{command} --placer {spec}").json for spec in ("edge --placer spread", "edge+spread", "spread")
    )
    assert repeated["fleets"] == "edge+spread"
    assert repeated["agents"][0]["mean"] == joined["agents"][0]["mean"] != last["agents"][0]["mean"]
    assert cli("place --json --placer edge --placer human").json["placer"] == "edge+human"


def test_a_learning_part_keeps_its_lanes():
    mixed, plain = (
        bench("density", rules=SMALL, placer=spec, games=300, match=30, workers=1).agents[0].mean.value
        for spec in ("adaptive+uniform", "uniform")
    )
    assert mixed > plain + 0.3


def test_a_plus_may_stand_in_a_profiles_name():
    Profile.open("ann+bob", create=True).record(SMALL, place(SMALL, seed=0))
    assert len(make_placer("adaptive:profile=ann+bob+edge", SMALL).parts) == 2


def test_a_users_class_hides_in_runs_and_environments(cli, hide):
    spec = f"{hide}:Top+{hide}:Bottom"
    assert {str(place(SMALL, spec, seed=seed)) for seed in range(30)} == {
        *("A1-A3 B1-B2", "A1-A3 B4-B5", "D1-D3 C1-C2")
    }
    assert cli("bench density --size 4x5 --fleet 3,2 --games 4 --workers 1 --json --placer", spec).json
    assert bench("density", rules=SMALL, placer=Corner, games=2, workers=1).to_json()["fleets"] == "Corner"
    env = gymnasium.make("sunkcost/Battleship-v0", rules=SMALL, placer=Corner)
    env.reset(seed=0)
    assert [env.step(cell)[2] for cell in (0, 1, 2, 5, 6)] == [False] * 4 + [True]


def test_someone_elses_placer_runs_only_when_trusted(hide, tmp_path):
    def stop(done, total):
        raise KeyboardInterrupt

    store, lab, ran = tmp_path / "run.db", Lab(tmp_path / "lab"), hide.with_suffix(".ran")
    with pytest.raises(KeyboardInterrupt):
        bench("density", rules=SMALL, placer=f"{hide}:Top", games=300, store=store, workers=1, progress=stop)
    lab.freeze("mine", rules=SMALL, placer=f"edge+{hide}:Top", fleets=100, attempts=1)
    lab.declare("gate", "density", "random", holdout="mine")
    lab.run("gate", workers=1)
    ran.unlink()
    with pytest.raises(InputError, match="--trust"):
        StoredRun(store).resume(workers=1)
    assert [(check.status, check.replayed) for check in lab.verify(workers=1)] == [("ok", 0)]
    assert not ran.exists()
    assert lab.verify(bots=True, workers=1)[0].replayed == 10
    hide.write_text(f"{HIDE}\n# Edited.")
    with pytest.raises(InputError, match=r"hide\.py has changed"):
        StoredRun(store).resume(trust=True, workers=1)
    hide.write_text(HIDE)
    assert StoredRun(store).resume(trust=True, workers=1).agents[0].mean.value > 5


def test_bad_placers_are_refused(cli, hide):
    def refused(spec, *words, rules="--size 4x5 --fleet 3,2"):
        return cli(f"bench density {rules} --games 2 --workers 1 --placer", spec).refuses(*words)

    assert refused("edge+sprad", "did you mean 'spread'")
    assert refused("edge+", "unknown placer ''")
    assert refused(f"{hide}:Tpo", "Top, Bottom")
    assert refused(hide, "name one")
    assert refused(f"{hide}:Overlapping", "illegal fleet", "overlap")
    assert refused(f"{hide}:Broken", "ZeroDivisionError", "line 20")
    assert refused(f"{hide}:Path", "no method place")
    assert refused("pool", "uniform+edge+centre+clustered+human", rules="--size 2x3 --fleet 3,2")
