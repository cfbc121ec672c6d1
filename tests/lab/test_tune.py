"""The genetic algorithm, its fitness, and the ensemble's report."""

import json
import re
import shutil
from functools import partial
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from sunkcost import Ensemble, InputError, Rules, Source, StoredRun, bench, duel, stats
from sunkcost.agents.registry import make_agent
from sunkcost.arena.contest import Contest
from sunkcost.arena.runner import run_contests
from sunkcost.heatmaps import model, weights
from sunkcost.lab import training
from sunkcost.lab.tuning import ensemble as tuning
from sunkcost.lab.tuning import panel
from sunkcost.lab.tuning.ensemble import tune
from sunkcost.lab.tuning.evolution import smoothed_fitness
from sunkcost.lab.tuning.fitness import Duels, chance_to_win, fitness, wins
from sunkcost.lab.tuning.genes import mixes, next_generation, places, ranked, strangers
from sunkcost.lab.tuning.panel import Panel, blended
from sunkcost.support.files import write_text

TESTS = Path(__file__).parents[1]
SMALL = Rules.load(size="5x5", fleet="3,2")
QUICK = {"opponents": ["density@edge"], "population": 4, "generations": 2, "games": 2, "workers": 1}
TINY = QUICK | {"rules": SMALL, "sources": ["density", "montecarlo"]}
BEST = np.array([0.2, 0.5, 0.3, 0])
EXAMPLE = re.search(r"```python\n(.*?)```", (TESTS.parent / "docs/reference/ensemble.md").read_text(), re.S)[
    1
]


@pytest.fixture(autouse=True)
def chart_only_where_it_is_checked(request, monkeypatch):
    """Drawing takes longer than these small runs do."""
    if "resumes" not in request.node.name:
        monkeypatch.setattr(tuning, "plot_history", lambda *_: None)


def hill(points):
    return -10 * np.square(points - np.sqrt(BEST)).sum(axis=1)


def test_the_algorithm_finds_an_optimum_with_a_weight_of_exactly_zero_and_stays_varied():
    genes = strangers(20, 4, seed=0)
    for seed in range(20):
        genes = next_generation(genes, hill(places(genes)), seed)
    best = mixes(ranked(genes, hill(places(genes))))[0]
    assert best == pytest.approx(BEST, abs=0.06) and best[3] == 0
    assert pdist(places(genes)).min() >= 0.1


def test_the_surface_ranks_blends_far_better_than_their_own_games():
    rng, genes = np.random.default_rng(0), strangers(400, 4, seed=0)
    points = places(genes)
    measured = hill(points) + rng.normal(0, 2, 400) + rng.normal(0, 2, 20).repeat(20)
    history = [{"genes": genes[i : i + 20], "measured": measured[i : i + 20]} for i in range(0, 400, 20)]
    smoothed = smoothed_fitness(history, genes, games=20)  # So few games are about that noisy.
    assert np.std(smoothed - hill(points)) < np.std(measured - hill(points)) / 4
    assert hill(points)[smoothed.argmax()] > hill(points).max() - 0.3


def test_the_chance_to_win_is_the_share_of_all_replies():
    ours, theirs = np.arange(35, 46), np.random.default_rng(0).integers(36, 45, 30)
    both_ways = wins(ours, np.tile(theirs.repeat(2), (len(ours), 1)))
    assert chance_to_win(ours, theirs.reshape(-1, 2)) == pytest.approx(both_ways.mean(axis=1, keepdims=True))


def test_opponents_who_hide_alike_share_their_fleets():
    opponents = Panel(
        SMALL, ["density@edge+centre", "parity@spread", "parity@edge+centre"], None, 0, workers=1
    )
    ((one, other, third),) = opponents.face(["density"], 400, "test")
    assert np.array_equal(one.shots, third.shots) and not np.array_equal(one.shots, other.shots)
    mixed, plain = opponents.who_hid(400, "test")
    assert one.shots[mixed == "edge"].mean() > one.shots[mixed == "centre"].mean() + 2
    assert set(plain) == {"spread"}


def test_fitness_is_the_published_formula_with_an_honest_error():
    def sample(seed):
        rng = np.random.default_rng(seed)
        shots = rng.integers(30, 60, 300)
        return Duels(wins(shots, rng.integers(30, 60, (300, 4))), 100, shots)

    one = sample(0)
    assert fitness([one]).mean() == pytest.approx(100 * one.win_rate.value - one.shots_in_wins.value)
    spread = np.std([fitness([sample(seed)]).mean() for seed in range(300)])
    assert stats.mean(fitness([one])).se == pytest.approx(spread, rel=0.15)
    assert fitness([Duels(np.zeros((2, 4), bool), 100, np.array([90, 100]))]).mean() == -95


def test_a_tie_goes_to_whoever_starts():
    assert wins(np.array([39, 40, 41]), np.full((3, 2), 40)).tolist() == [[1, 1], [1, 0], [0, 0]]


@pytest.mark.parametrize("turns", ["single", "again", "salvo"])
def test_reused_solo_games_agree_with_real_duels(turns):
    rules = Rules.load(size="5x5", fleet="3,2", turns=turns)
    ((ours,),) = Panel(rules, ["memory"], None, 0, workers=1).face(["density"], 3000, "test")
    real = duel("density", "memory", rules=rules, games=3000, workers=1).a
    assert ours.win_rate.value == pytest.approx(real.win_rate.value, abs=0.035)
    assert ours.shots_in_wins.value == pytest.approx(real.mean_shots_in_wins.value, abs=0.25)


def test_candidates_share_fleets_that_no_other_stage_sees(tmp_path, monkeypatch):
    stages = []

    def spy(command, contests: list[Contest], store, workers, progress):
        stages.append({contest.seed for contest in contests})
        return run_contests(contests, workers)

    monkeypatch.setattr(panel, "run_stored", spy)
    tune(tmp_path / "weights.json", **TINY)
    assert [len(seeds) for seeds in stages] == [1] * 6  # Two generations, the play-off and three tests.
    assert len(set.union(*stages)) == 6


def test_a_stopped_run_resumes_to_the_same_weights(cli, tmp_path):
    def stop(entry):
        raise KeyboardInterrupt

    whole, out = tune(tmp_path / "whole.json", **TINY), tmp_path / "resumed.json"
    with pytest.raises(KeyboardInterrupt):
        tune(out, **TINY | {"generations": 9}, on_generation=stop)
    with pytest.raises(InputError, match="other settings"):
        tune(out, **TINY, seed=1)
    sizes = "--size 5x5 --fleet 3,2 --population 4 --generations 2 --games 2 --workers 1"
    done = cli(f"tune {sizes} --source density,montecarlo --opponent density@edge --out", out)
    assert "Generation 2 of 2" in done.err and "Generation 1" not in done.err
    assert "Gain over equal weights" in done.out and "so the start is kept" in done.out
    assert json.loads(out.read_text()) == whole
    assert weights.Weights.load(out) == whole["weights"]
    assert sorted(path.name for path in tmp_path.glob("resumed*")) == ["resumed-history.png", "resumed.json"]


def test_bad_requests_are_refused(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("tune --opponent density@egde").refuses("did you mean 'edge'")
    assert cli("tune --opponent desnity --workers 1").refuses("did you mean 'density'")
    assert cli("tune --rules russian").refuses("sunkcost train")
    assert cli("tune --source cnn --source hnut").refuses("did you mean 'hunt'")
    assert cli("tune --source cnn,hunt --start", weights.SHIPPED).refuses("also blends density and")
    assert cli("tune --start absent.json").refuses("cannot read")
    assert cli("tune --source cnn,cnn").refuses("named twice")
    assert cli("tune --source cnn").refuses("at least two")
    assert cli("tune --source cnn --source absent.py:Mine").refuses("cannot read")
    assert cli("tune --fitness shot").refuses("did you mean 'shots'")
    assert cli("tune --population 2").refuses("population")
    assert cli("tune --plot chart.doc").refuses(".png")
    monkeypatch.setattr(training, "find_spec", lambda name: None)
    assert cli("tune").refuses('".[lab]"')
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("path", [weights.SHIPPED, weights.SHIPPED_HUNT])
def test_the_shipped_weights_come_from_a_whole_run_with_the_shipped_model(path):
    run = tuning.Tuning.read(path)
    assert run.settings["model_sha256"] == sha256(model.SHIPPED.read_bytes()).hexdigest()
    assert len(run.history) == run.settings["generations"]
    card = model.CnnModel.load(None, Rules.load()).card
    assert len(card.history) == card.settings["epochs"] + 1


def test_a_run_stopped_with_the_released_model_goes_on_with_todays(tmp_path):
    released = json.loads((TESTS / "released/files/shipped-ensemble.json").read_text())
    settings = released["settings"] | {"games": 2, "opponents": ["density@edge"]}
    stopped = {"version": 1, "settings": settings, "history": released["history"][:1]}
    (tmp_path / "old.json.partial").write_text(json.dumps(stopped))
    record = tune(tmp_path / "old.json", **QUICK | {"population": 12, "generations": 1})
    assert record["history"][0].items() >= released["history"][0].items()


def test_a_users_source_is_tuned_and_played_from_the_command_line(cli, tmp_path, monkeypatch):
    def stop(done, total):
        raise KeyboardInterrupt

    monkeypatch.chdir(tmp_path)
    Path("project").mkdir()
    Path("project/mine.py").write_text(EXAMPLE)
    small = "--size 5x5 --fleet 3,2 --workers 1"
    sizes = "--population 6 --generations 2 --games 30 --opponent density --placer spread --start 1/0.2"
    found = cli(f"tune {small} {sizes} --source hunt,project/mine.py:Apart --out project/w.json --json").json
    assert found["sources"] == ["hunt", "mine.py:Apart"] and found["weights"]["mine.py:Apart"] > 0
    assert found["settings"]["opponents"] == ["density@spread"]
    assert sum(found["shares"].values()) == pytest.approx(1)
    shutil.move("project", "moved")
    assert Path("moved/mine.py") in make_agent("ensemble:weights=moved/w.json", SMALL).files
    with pytest.raises(KeyboardInterrupt):
        bench(
            "ensemble:weights=moved/w.json", rules=SMALL, games=200, workers=1, store="run.db", progress=stop
        )
    with pytest.raises(InputError, match="--trust"):
        StoredRun("run.db").resume()
    Path("moved/mine.py").write_text(EXAMPLE.replace("batch.unshot", "batch.unshut"))
    assert cli(f"bench ensemble:weights=moved/w.json {small}").refuses("the source Apart raised", "line")


def test_the_tuner_prunes_a_users_harmful_source_in_python(tmp_path):
    class Corner(Source):
        def heat(self, batch):
            return np.tile(0.5 ** np.arange(25), (len(batch), 1))

    sizes = QUICK | {"population": 8, "generations": 3, "games": 60, "fitness": "shots"}
    sizes |= {"sources": [Corner(), "density"], "start": "1/0.1", "placer": "centre"}
    found = tune(tmp_path / "w.json", rules=SMALL, **sizes)
    assert found["against_start"]["interval"][1] < 0 < found["without"]["density"]["interval"][0]
    assert found["start"] == {"Corner": 1, "density": 0.1} and not found["kept_start"]
    assert all(-25 <= shots <= -5 for shots in found["history"][0]["measured"])
    assert found["shares"]["Corner"] < 0.15 and found["holdout"]["gain_interval"][0] > 0
    assert [part.name for part in Ensemble(SMALL, [Corner], weights=tmp_path / "w.json").parts] == found[
        "sources"
    ]
    with pytest.raises(InputError, match="unknown source 'Corner'"):
        Ensemble(SMALL, weights=tmp_path / "w.json")


class Noise(Source):
    def heat(self, batch):
        return np.array(
            [np.random.default_rng(seed % 2**63).random(25) for seed in batch.move_seeds().tolist()]
        )


@pytest.mark.parametrize("seed", range(5))
def test_a_source_of_pure_noise_leaves_the_start_no_worse(tmp_path, seed):
    found = tune(tmp_path / "w.json", rules=SMALL, sources=["density", Noise], **QUICK | {"seed": seed})
    assert found["start"] == {"density": 1, "Noise": 0}
    panel = Panel(SMALL, ["density@edge"], partial(blended, SMALL, [Noise], "", tmp_path), 99, workers=1)
    start, tuned = panel.shots([weights.Weights(found[key]) for key in ("start", "weights")], 300, "test")
    assert stats.mean((tuned - start).ravel()).low <= 0
    assert not found["kept_start"] or found["without"]["Noise"]["mean"] == 0


def test_the_start_is_the_shipped_blend_or_a_file_from_anywhere(tmp_path, monkeypatch):
    def first(sources, start=None):
        return tuning._first_weights(sources, start, Path("new"))

    monkeypatch.chdir(tmp_path)
    shipped = weights.Weights.load(weights.SHIPPED)
    assert first(None) == shipped and first([*shipped, Noise]) == shipped | {"Noise": 0}
    assert first(weights.FIVE) == weights.Weights.load(weights.SHIPPED_HUNT)
    assert first(list(reversed(shipped))).shares == pytest.approx(shipped.shares, abs=0.002)
    assert first(["a.py:A", "b.py:B"]) == {"../a.py:A": 0.5, "../b.py:B": 0.5}
    stored = {"sources": ["cnn", "my.py:A"], "weights": {"cnn": 0.5, "my.py:A": 0.2}}
    write_text("old/w.json", json.dumps(stored))
    assert first(None, "old/w.json") == {"cnn": 0.5, "../old/my.py:A": 0.2}
    assert first(["cnn", "old/my.py:A", "hunt"], "old/w.json") == first(None, "old/w.json") | {"hunt": 0}


def test_the_weights_may_go_to_a_new_folder(tmp_path):
    (tmp_path / "mine.py").write_text(EXAMPLE)
    found = tune(tmp_path / "new/w.json", **TINY | {"sources": ["density", f"{tmp_path}/mine.py:Apart"]})
    assert found["sources"] == ["density", "../mine.py:Apart"]


def test_under_salvo_shots_are_those_that_sink_a_whole_fleet():
    rules = Rules.load(SMALL, turns="salvo")
    shots = Panel(rules, ["density"], None, 0, workers=1).shots(["random"], 300, "test")
    assert shots.mean() == pytest.approx(
        bench("random", rules=rules, workers=1).agents[0].mean.value, abs=0.7
    )
