import json
import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from lab_agents import TINY

from sunkcost import Fleet, InputError, bench
from sunkcost.agents.registry import AGENTS
from sunkcost.arena import runner
from sunkcost.arena.seeds import game_seeds
from sunkcost.lab.gates import evidence, trial
from sunkcost.lab.gates.holdout import Holdout
from sunkcost.lab.gates.lab import Lab
from sunkcost.lab.gates.ledger import Ledger
from sunkcost.lab.studies import record, reproduce
from sunkcost.opponents.placers.uniform import Uniform
from sunkcost.support.files import write_text

PYTHON = shlex.quote(sys.executable)
BOT = """
class Bot:
    def shoot(self, position, rng):
        return rng.choice(position.unshot)
"""
PROGRAM = """
import sys
for line in sys.stdin:
    if line.startswith("newgame"):
        cells = (letter + number for letter in "ABC" for number in "123")
    print("ok", next(cells) if line.startswith("shoot") else "", flush=True)
"""


@pytest.fixture
def lab(tmp_path, monkeypatch):
    for name in ("scan", "loader", "restless", "search"):
        monkeypatch.setitem(AGENTS, name, f"lab_agents:{name.title()}")
    monkeypatch.chdir(tmp_path)
    lab = Lab()
    lab.freeze("tiny", rules=TINY, fleets=800, attempts=2, seed=0)
    return lab


def gate(lab, candidate="search", incumbent="scan", name="g", **terms):
    lab.declare(name, candidate, incumbent, holdout="tiny", **terms)
    return lab.run(name, workers=1)


def statuses(lab, **options):
    return [check.status for check in lab.verify(workers=1, **options)]


def forge(lab, change):
    """Change the entries and seal them afresh, as someone would who wanted to hide it."""
    ledger = Ledger(lab.folder)
    entries = ledger.read()
    change(entries)
    ledger.path.unlink()
    for entry in entries:
        ledger.append(entry)


@pytest.mark.parametrize(
    ("agents", "terms", "outcome", "reason"),
    [
        (("search", "scan"), {}, "promoted", "above"),
        (("scan", "search"), {}, "rejected", "below"),
        (("scan", "scan"), {"looks": 3}, "inconclusive", "includes"),
        (("random", "random"), {}, "inconclusive", "includes"),
        (("search", "scan"), {"least_gain": 3}, "rejected", "below"),
        (("search", "scan"), {"max_game_time": 1e-7}, "rejected", "time a game"),
        (("search", "scan"), {"games": 100, "max_move_time": 1e-7}, "rejected", "slowest move"),
        (("search", "scan"), {"games": 100, "max_move_time": 60, "max_game_time": 60}, "promoted", "above"),
        (("search:boast=2", "scan"), {"estimator": "advantage"}, "inconclusive", "disagrees"),
    ],
)
def test_every_verdict_is_entered_and_verifies(lab, agents, terms, outcome, reason):
    verdict = gate(lab, *agents, **terms)
    assert verdict.outcome == outcome and reason in verdict.reason
    assert verdict.games == terms.get("games", 800)
    assert Lab().read().verdicts == {"g": verdict}
    before = (lab.folder / "ledger.txt").read_bytes()
    assert statuses(lab) == ["ok"] and lab.run("g") == verdict
    assert (lab.folder / "ledger.txt").read_bytes() == before


def test_costs_are_each_sides_own(lab):
    costs = gate(lab, "scan:work=0.0005", "scan", games=100, max_move_time=60).costs
    assert costs.slowest_move >= 0.0005 and costs.candidate_game >= 2 * 0.0005


def test_both_estimators_find_the_true_gain(lab):
    every = [Fleet(TINY, (ship,)) for ship in Uniform(TINY).tables.placements(0)]
    base, search = bench("scan", "search", rules=TINY, fleets=every, games=len(every), workers=1).agents
    truth = base.minus(search).value
    verdict = gate(lab, "New=search", "Old=scan", estimator="advantage")
    assert verdict.outcome == "promoted"
    assert verdict.gain.low < truth < verdict.gain.high and verdict.paired.low < truth < verdict.paired.high
    assert verdict.disagreement.low < 0 < verdict.disagreement.high and verdict.gain.se < verdict.paired.se


def test_a_clear_gain_stops_at_the_first_look(lab):
    assert gate(lab, looks=4).games == 100


def test_attempts_are_counted_when_declared_and_play_different_fleets(lab):
    first, second = (lab.declare(name, "search", "scan", holdout="tiny") for name in "ab")
    assert first.terms.error_rate == second.terms.error_rate == 0.025
    with pytest.raises(InputError, match="retired"):
        lab.declare("c", "search", "scan", holdout="tiny")
    assert statuses(lab) == ["open", "open"]
    assert lab.run("a", workers=1).evidence != lab.run("b", workers=1).evidence


def test_a_killed_run_resumes_to_the_same_verdict(lab, monkeypatch):
    twin = Lab("twin")
    twin.freeze("tiny", rules=TINY, fleets=800, attempts=2, seed=0)
    whole = gate(twin, "random", "scan", looks=2, least_gain=0.1)
    lab.declare("g", "random", "scan", holdout="tiny", looks=2, least_gain=0.1)

    def kill(done, total):
        if done == 300:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lab.run("g", workers=1, progress=kill)
    next(lab.folder.glob("running/*/100-candidate.npy")).write_bytes(b"torn")
    played, play = {"random": [], "scan": []}, runner.play_chunk

    def watched(chunk):
        played[chunk.contest.agents[0]] += range(chunk.start, chunk.stop)
        return play(chunk)

    monkeypatch.setattr(runner, "play_chunk", watched)
    resumed = lab.run("g", workers=1)
    later = list(range(300, whole.games))
    assert played == {"random": [*range(100, 200), *later], "scan": later}
    assert {**resumed.to_json(), "costs": None} == {**whole.to_json(), "costs": None}
    assert not list(lab.folder.glob("running/*/"))


@pytest.mark.parametrize("stopped", ["random", "search"])
def test_games_in_a_folder_of_the_older_name_are_kept_only_if_they_are_this_gates(lab, stopped):
    other = Lab("other")
    other.freeze("tiny", rules=TINY, fleets=800, attempts=2, seed=0)
    other.declare("g", stopped, "scan", holdout="tiny")
    with pytest.raises(ZeroDivisionError):
        other.run("g", workers=1, progress=lambda done, total: 1 / (300 - done))
    lab.declare("g", "random", "scan", holdout="tiny")
    next(other.folder.glob("running/g.*")).rename(lab.folder / "running" / f"g-{'0' * 32}")
    done = []
    lab.run("g", workers=1, progress=lambda games, total: done.append(games))
    assert (done[0] > 300) == (stopped == "random") and statuses(lab, replay=800) == ["ok"]


@pytest.mark.parametrize("spec", ["scan:weights=w.json", "loader"])
def test_changed_weights_are_refused(lab, tmp_path, monkeypatch, spec):
    monkeypatch.setenv("LOADER_FILE", "w.json")
    (tmp_path / "w.json").write_text("1")
    gate(lab, "random", spec, name="judged", games=100)
    lab.declare("g", "random", spec, holdout="tiny")
    (tmp_path / "w.json").write_text("2")
    with pytest.raises(InputError, match=r"w\.json is not as it was declared"):
        lab.run("g", workers=1)
    assert statuses(lab) == ["outdated", "open"]


def test_changed_play_is_refused_even_if_no_game_is_replayed(lab, monkeypatch):
    gate(lab, "scan", "random", name="judged", games=100)
    lab.declare("g", "scan", "random", holdout="tiny")
    monkeypatch.setenv("SCAN_BACKWARDS", "1")
    with pytest.raises(InputError, match="signature games"):
        lab.run("g", workers=1)
    assert statuses(lab) == statuses(lab, replay=0) == ["outdated", "open"]


@pytest.mark.parametrize(
    ("spec", "files"),
    [
        ("bots/bot.py:Bot", ["bots/bot.py", "bots/kit/aim.py", "bots/kit/more.py", "bots/table.txt"]),
        (f"exec:{PYTHON} 'my bot.py' --weights=w.json log.txt", ["my bot.py", "w.json"]),
        (f"Robot=exec:{PYTHON} -m robot", ["robot/__main__.py"]),
    ],
    ids=["class", "program", "module"],
)
def test_verify_sees_a_change_in_any_file_of_a_bot_without_running_it(lab, monkeypatch, spec, files):
    monkeypatch.setattr(sys, "path", [*sys.path])
    logs = "open('log.txt', 'w').close()\n"
    sources = {
        "bots/bot.py": f"import kit.aim\n{logs}{BOT}",
        "bots/kit/aim.py": "from . import more",
        "bots/kit/more.py": "TABLE = 'table.txt'",
        "bots/table.txt": "1",
        "my bot.py": logs + PROGRAM,
        "w.json": "1",
        "robot/__main__.py": logs + PROGRAM,
    }
    for name, text in sources.items():
        write_text(name, text)
    gate(lab, "scan", spec, games=100)
    Path("log.txt").unlink()
    [check] = lab.verify()
    assert check.status == "ok" and {*files, "how scan plays"} <= set(check.checked)
    assert check.unchecked == (f"how {spec} plays", "the games", "the times")
    for name in files:
        write_text(name, sources[name] + " ")
        [check] = lab.verify()
        assert check.status == "outdated" and f"{name} is not as it was declared" in check.detail
        Path(name).unlink()
        assert f"{name} is missing" in lab.verify()[0].detail
        write_text(name, sources[name])
    assert not Path("log.txt").exists()


@pytest.mark.parametrize(("kept", "lacking"), [(["bot.py"], "aim.py"), ([], "the code of bot.py:Bot")])
def test_code_of_which_a_gate_has_no_hash_is_not_called_ok(lab, kept, lacking):
    write_text("aim.py", "")
    write_text("bot.py", f"{BOT}\nif False:\n    import aim")
    gate(lab, "bot.py:Bot", games=100)
    hashes = lab.read().gate("g").candidate.files
    forge(lab, lambda entries: entries[1]["candidate"].update(files={name: hashes[name] for name in kept}))
    [check] = lab.verify()
    assert check.status == "partial" and lacking in check.unchecked


def test_changed_fleets_are_refused(lab, monkeypatch):
    gate(lab, name="judged", games=100)
    lab.declare("g", "search", "scan", holdout="tiny")
    place = Uniform.place
    monkeypatch.setattr(Uniform, "place", lambda self, seeds, games: place(self, seeds + 1, games))
    with pytest.raises(InputError, match="holdout tiny has changed"):
        lab.run("g", workers=1)
    assert statuses(lab, replay=0) == ["failed", "open"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("least_gain: 3.0", "least_gain: 0.0", "seal does not match"),
        ("attempts: 2", "attempts: 9", "seal does not match"),
        ('"rejected"', '"promoted"', "seal does not match"),
        ("looks: 1", "looks one", "cannot read 'looks one'"),
        ("version: 1", "version: 2", "version 2"),
    ],
)
def test_an_edited_ledger_is_refused(lab, cli, old, new, words):
    gate(lab, games=100, least_gain=3.0)
    path = lab.folder / "ledger.txt"
    path.write_text(path.read_text().replace(old, new))
    verified = cli("lab verify --json")
    assert cli("lab run g").refuses(words) and words in verified.out + verified.err
    if words == "version 2":  # It may be sound, for all that this release can tell.
        assert verified.code == 2
    else:
        assert verified.code == 1 and not json.loads(verified.out)["ok"]


def test_a_failure_cannot_be_cut_out(lab):
    gate(lab, "scan", "search", name="failure", games=100)
    gate(lab, games=100)
    path = lab.folder / "ledger.txt"
    entries = path.read_text().split("\n\n")
    path.write_text("\n\n".join(entries[:2] + entries[4:]))
    with pytest.raises(InputError, match="seal does not match"):
        lab.read()
    path.write_text("\n\n".join(entries[:2]))
    assert statuses(lab) == ["failed", "failed"]


def test_a_ledger_saved_on_windows_still_reads_and_grows(lab):
    path = lab.folder / "ledger.txt"
    path.write_bytes(("# Our gates\n" + path.read_text()).replace("\n", "\r\n").encode("utf-16"))
    assert gate(lab, games=100).outcome == "promoted" and path.read_text().startswith("# Our gates\nversion")


def test_verify_catches_a_resealed_verdict(lab, cli):
    gate(lab, "scan", "search", games=100)
    forge(lab, lambda entries: entries[-1].update(outcome="promoted"))
    outcome = cli("lab verify --json")
    assert outcome.code == 1 and "outcome" in json.loads(outcome.out)["gates"][0]["detail"]
    forge(lab, lambda entries: entries[1].update(games=200))
    assert "does not stop" in lab.verify()[0].detail
    forge(lab, lambda entries: entries[1].update(error_rate=0.4))
    outcome = cli("lab verify")
    assert outcome.code == 1 and "entry 2: an attempt's error rate" in outcome.out


def test_verify_catches_games_that_were_not_played(lab):
    gate(lab, games=100)
    path, shuffled = lab.folder / "games" / "g.npz", lab.games("g")[::-1]
    hashed = evidence.save(path, shuffled)
    assert "not the file" in lab.verify()[0].detail
    forge(lab, lambda entries: entries[-1].update(evidence=hashed))
    assert statuses(lab, replay=0) == ["ok"] and statuses(lab) == ["failed"]


def test_late_games_are_stored_sorted_and_still_replay_in_full(lab, monkeypatch):
    monkeypatch.setattr(evidence, "IN_ORDER", 150)
    gate(lab, "scan", "scan", looks=3)
    shots = lab.games("g")["candidate"]
    rising = [(np.diff(shots[a:b]) >= 0).all() for a, b in [(0, 150), (150, 200), (200, 400), (150, 800)]]
    assert rising == [False, True, True, False]
    checks = [lab.verify(replay=count, workers=1)[0] for count in (500, 800)]
    assert [(check.status, check.replayed) for check in checks] == [("ok", 150), ("ok", 800)]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("declare g search random --holdout tiny --estimator advantage", "exact advantages over random"),
        ("declare g scan scan --holdout tiny --estimator advantage", "exact advantages"),
        ("declare g search scan --holdout edge --estimator advantage", "needs uniform fleets"),
        ("declare g search scan --holdout tiny --estimator pared", "did you mean 'paired'"),
        ("declare g search scan --holdout tiny --games 801", "from 100 to 800"),
        ("declare g search scan --holdout tiny --looks 5", "from 1 to 4"),
        ("declare g search scan --holdout tiny --error-rate 0.05", "0.025"),
        ("declare g search scan --holdout tiny --least-gain -1", "least gain"),
        ("declare g search scan --holdout tiny --max-move-time nan", "time limit"),
        ("declare g restless scan --holdout tiny", "differently each time"),
        ("declare ../g search scan --holdout tiny", "cannot name a gate"),
        ("declare g search scan --holdout tin", "did you mean 'tiny'"),
        ("freeze tiny", "cannot be changed"),
        ("freeze new --attempts 0", "attempts"),
        ("freeze new --folder record/ledger.txt", "cannot write"),
        ("run g", "no gate yet"),
        ("verify --folder elsewhere", "missing or empty"),
    ],
)
def test_refusals_use_no_attempt(lab, cli, command, words):
    lab.freeze("edge", rules=TINY, placer="edge", fleets=100, attempts=1)
    assert cli(f"lab {command}").refuses(words)
    assert not lab.read().gates


def test_no_ordinary_seed_reaches_a_holdout():
    holdout = Holdout("fleet 0", TINY, "uniform", 1000, 0.05, "0")
    frozen = set(holdout.seeds(1, "fleet").tolist())
    for role in ("fleet 0", "fleet 0/1/fleet"):
        assert frozen.isdisjoint(game_seeds(0, role, np.arange(1000)).tolist())


def test_a_users_class_goes_through_the_commands(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(BOT + "\nopen('loaded', 'w').close()")
    assert "for each of 1 attempts" in cli("lab freeze h --size 4x4 --fleet 3 --fleets 100 --attempts 1").out
    declared = cli("lab declare g bot.py:Bot density --holdout h --json").json
    assert list(declared["candidate"]["files"]) == ["bot.py"]
    rejected = cli("lab run g --workers 1")
    assert rejected.code == 1 and "Verdict: rejected, as the candidate falls short" in rejected.out
    assert "retired" in cli("lab ledger").out
    assert cli("lab ledger --json").json["gates"][0]["verdict"]["outcome"] == "rejected"
    (tmp_path / "loaded").unlink()
    assert cli("lab verify --json").json["gates"][0]["replayed"] == 0 and not (tmp_path / "loaded").exists()
    assert "Not checked: how bot.py:Bot plays; the games; the times." in cli("lab verify").out
    assert cli("lab verify --bots --workers 1 --json").json["gates"][0]["replayed"] == 10


def test_a_gate_shows_its_difference_with_the_sign_of_bench_and_draws_it(lab, cli, monkeypatch):
    drawn = []
    monkeypatch.setattr(
        "matplotlib.figure.Figure.savefig", lambda self, path: drawn.append(self) or path.touch()
    )
    verdict = gate(lab, "exact", "random", estimator="adjusted", looks=2)
    shown, stored = cli("lab run g --plot g.pdf"), cli("lab run g --json").json
    assert stored["gain"]["value"] == -stored["difference"]["mean"] > 0 and shown.code == 0
    assert bench("random", "exact", rules=TINY, workers=1).to_json()["differences"][0]["mean"] < 0
    for text in (shown.out, cli("lab ledger").out):
        assert f"{verdict.difference:+.3f}" in text and "below 0 is better" in text and "adjusted" in text
    assert "luck taken out" in shown.out and "as they fell" in shown.out
    running, spread = drawn[0].axes
    assert running.lines[0].get_xydata()[-1] == pytest.approx([verdict.games, -verdict.gain.value], abs=1e-5)
    assert sum(bar.get_height() for bar in spread.patches) == verdict.games
    assert cli("lab run g --plot g.doc").refuses(".png") and "difference" not in Ledger(lab.folder).read()[-1]


def test_a_gate_on_a_users_source_verifies_in_a_copy_of_its_folder(lab, tmp_path, monkeypatch):
    source = (
        "from sunkcost import Source\nclass Flat(Source):\n    def heat(self, batch): return batch.unshot"
    )
    write_text("flat.py", source)
    write_text("w.json", json.dumps({"sources": ["flat.py:Flat"], "weights": {"flat.py:Flat": 1}}))
    gate(lab, "ensemble:weights=w.json", games=100)
    # Earlier ledgers name a source by its whole path.
    files = {
        name.replace("flat", f"{tmp_path}/flat"): h
        for name, h in lab.read().gate("g").candidate.files.items()
    }
    shutil.copytree(".", "copy")
    forge(lab, lambda entries: entries[1]["candidate"].update(files=files))
    assert statuses(lab, bots=True) == ["ok"]
    Path("flat.py").unlink()
    monkeypatch.chdir("copy")
    assert statuses(lab, bots=True) == ["ok"]


def test_a_forfeit_never_promotes(lab, tmp_path):
    flaky = "        if rng.random() < 0.004:\n            raise RuntimeError\n        return"
    (tmp_path / "bot.py").write_text(BOT.replace("        return", flaky))
    verdict = gate(lab, "search", "bot.py:Bot", games=200)
    assert verdict.forfeits and verdict.gain.low > 0 and verdict.outcome == "inconclusive"


def test_giving_up_saves_no_time():
    records = np.rec.fromarrays([[2.0, 2.0, 0.0, 0.0], [False, False, True, True]], names="seconds,forfeit")
    assert trial._seconds_a_game(records) == 2


def test_an_outside_program_plays_a_gate_on_two_workers(lab, tmp_path):
    (tmp_path / "my bot.py").write_text(PROGRAM)
    program = f"exec:{shlex.join([sys.executable, 'my bot.py'])}"
    assert "my bot.py" in lab.declare("g", "density", program, holdout="tiny", games=100).incumbent.files
    verdict = lab.run("g", workers=2)
    assert verdict.outcome == "promoted" and statuses(lab, bots=True) == ["ok"]


def test_threads_that_share_a_worker_have_their_own_agents(lab, monkeypatch):
    def in_threads(function, tasks, *_):
        with ThreadPoolExecutor(4) as threads:
            yield from enumerate(threads.map(function, tasks))

    with monkeypatch.context() as patch:
        patch.setattr(runner, "run_tasks", in_threads)
        gate(lab, estimator="advantage")
    assert statuses(lab, replay=800) == ["ok"]


def test_the_report_and_the_table_come_from_the_ledger(lab, tmp_path, monkeypatch):
    for name, mock in {"lattice": "Scan", "champion": "Lookahead", "rollout": "Search"}.items():
        monkeypatch.setitem(AGENTS, name, f"lab_agents:{mock}")
    monkeypatch.setitem(record.PRESETS, "classic", TINY)
    monkeypatch.setattr(record, "PACKAGE", tmp_path / "src" / "sunkcost")
    lab.freeze("h", rules=TINY, fleets=400, seed=1)
    for candidate, incumbent in record.PAIRS.items():
        with pytest.raises(InputError, match=f"no verdict on {candidate}"):
            record.latest(lab.read(), candidate)
        estimator = "adjusted" if candidate == "champion" else "paired"
        lab.declare(candidate, candidate, incumbent, holdout="h", estimator=estimator)
        lab.run(candidate, workers=1)
    lab.run(lab.declare("search", "search", "scan", holdout="h", estimator="advantage").name, workers=1)
    shots = lab.games("champion")["candidate"] + lab.games("champion")["candidate_luck"]
    mean, se = shots.mean(), shots.std(ddof=1) / 20
    table = record.headline(lab.read())[1].markdown()
    assert f"| `champion` | {mean:.3f} ± {se:.3f} |" in table and "43.96 ± 0.13" in table
    report = reproduce("record", "out", workers=1)
    assert table in report.markdown() and (tmp_path / "out" / "forty-boards.png").exists()
    assert [check["replayed"] for check in report.results["checks"]] == [20] * 3
    assert report.results["estimators"]["agree"] and 0 < report.results["equal_agents"]["promoted"] < 0.05
    (lab.folder / "games" / "lattice.npz").write_bytes(b"")
    with pytest.raises(InputError, match="gate lattice fails"):
        reproduce("record", "out", workers=1)


def test_the_champions_base_is_its_quick_policy(lab):
    with pytest.raises(InputError, match="advantages over lattice"):
        lab.declare("g", "champion", "lattice", holdout="tiny", estimator="advantage")
    base = "champion:layouts=50,candidates=1"
    assert not lab.declare("g", "champion:layouts=50", base, holdout="tiny", estimator="advantage").forecast


def test_an_adjusted_gate_takes_the_luck_out_and_pins_its_estimate(lab, monkeypatch):
    verdict = gate(lab, "exact", "random", estimator="adjusted")
    assert verdict.outcome == "promoted" and verdict.gain.se < 0.9 * verdict.paired.se
    assert lab.games("g")["candidate_luck"].any() and statuses(lab) == ["ok"]
    monkeypatch.setattr(Holdout, "forecast", "another")
    assert statuses(lab) == ["outdated"]
    lab.freeze("edgy", rules=TINY, placer="edge", fleets=100)
    with pytest.raises(InputError, match="exact chance"):
        lab.declare("h", "exact", "random", holdout="edgy", estimator="adjusted")
