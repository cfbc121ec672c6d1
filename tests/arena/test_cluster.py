"""A real Dask scheduler and two workers, on loopback only."""

import importlib
import json
import os
import socket
import subprocess
import sys

import pytest
from programs import PATIENT, mock, pids, wait_until, wait_until_gone, without_speed

from sunkcost import InputError, Profile, Rules, bench, place
from sunkcost.arena import cluster as module
from sunkcost.forecast.model import SHIPPED, Model, own_path

distributed = pytest.importorskip("distributed")

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
BOT = """
import os, pathlib, time

class Bot:
    def shoot(self, position, rng):
        if os.environ.get("ROLE") == "doomed":
            pathlib.Path(__file__).with_name("busy").touch()
            time.sleep(600)
        return rng.choice(position.unshot)
"""
SMALL = Rules.load(size="5x5", fleet="3,2")
SCAN = """
import end

class Scan:
    def shoot(self, position, rng):
        return position.unshot[end.END]

    def place(self, rules, rng):
        return "{}"
"""
SLOW = """
import time

class Sleeps:
    def shoot(self, position, rng):
        time.sleep(600)

class Spins:
    def shoot(self, position, rng):
        while True:
            pass
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, processes = tmp_path_factory.mktemp("cluster"), []

    def start(*arguments, role=""):
        env = {**os.environ, "ROLE": role, "DASK_TEMPORARY_DIRECTORY": str(folder)}
        env["DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED"] = "False"
        env["SUNKCOST_MODELS"] = env["SUNKCOST_PROFILES"] = str(folder)
        command = [*DASK, *arguments, *LOOPBACK]
        processes.append(subprocess.Popen(command, env=env, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", file := folder / "scheduler.json")
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for role in ("survivor", "doomed"):
            start("worker", address, "--nthreads", "1", "--no-nanny", role=role)
        with distributed.Client(address, timeout=PATIENT, set_as_default=False) as client:
            client.wait_for_workers(2, PATIENT)
        yield address, processes[-1], folder
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.parametrize("command", ["duel density random --match 3", "tournament density"])
def test_results_equal_the_local_ones(cli, cluster, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    remote, local = (
        cli(f"{command} --size 5x5 --fleet 3,2 --games 60 --json {where}").json
        for where in (f"--cluster {cluster[0]}", "--workers 1")
    )
    assert without_speed(remote) == without_speed(local)


def assert_same_as_local(address, *agents, rules=SMALL, **terms):
    remote, local = (bench(*agents, rules=rules, games=8, workers=each, **terms) for each in (address, 1))
    assert without_speed(remote.to_json()) == without_speed(local.to_json())


@pytest.mark.parametrize("theirs", ["another copy", "none"])
def test_workers_play_the_clients_classes(cluster, tmp_path, monkeypatch, theirs):
    address, _, folder = cluster
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("scan.py", "end.py"):
        (folder / name).unlink(missing_ok=True)
    if theirs != "none":
        (folder / "scan.py").write_text(SCAN.format("E1-E3 D1-D2"))
        (folder / "end.py").write_text("END = -1")
    (tmp_path / "scan.py").write_text(SCAN.format("A1-A3 B1-B2"))
    (tmp_path / "end.py").write_text(f"END = {int(theirs == 'none')}")
    try:
        assert_same_as_local(address, "scan.py:Scan", placer="scan.py:Scan+edge")
        imported = importlib.import_module("scan").Scan
        assert_same_as_local(address, imported, placer=imported)
    finally:
        for name in ("scan", "end"):
            sys.modules.pop(name, None)


def test_workers_play_the_clients_submissions(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class/ann").mkdir(parents=True)
    (tmp_path / "class/ann/scan.py").write_text(SCAN.format("A1-A3 B1-B2"))
    (tmp_path / "class/ann/end.py").write_text("END = -1")
    assert not bench("class", "random", rules=SMALL, games=2, workers=cluster[0], move_time=PATIENT).problems


def test_workers_run_the_clients_script(cluster, tmp_path, monkeypatch, root):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "script.py").write_bytes((root / "examples/bot.py").read_bytes())
    (cluster[2] / "script.py").write_text("raise SystemExit")
    assert_same_as_local(cluster[0], f"exec:{sys.executable} script.py", move_time=PATIENT)


def test_workers_read_the_clients_weights_models_and_profiles(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = Rules.load("classic")
    for name in ("lattice.json", "ensemble.json", "cnn.onnx"):
        (tmp_path / name).write_bytes((SHIPPED.parent / name).read_bytes())
    Profile.open("Ann", create=True).record(rules, place(seed=1))
    agents = ("lattice:weights=lattice.json", "ensemble:weights=ensemble.json,model=cnn.onnx")
    assert_same_as_local(cluster[0], *agents, rules=rules, placer="adaptive:profile=Ann")


@pytest.mark.parametrize("whose", ["client", "worker"])
def test_only_the_clients_estimate_of_the_shots_left_counts(cluster, whose):
    rules = Rules.load("sploosh-kaboom")
    halved = Model([layer / 2 for layer in Model.load(rules).layers]).stored(own_path(rules))
    path = own_path(rules) if whose == "client" else cluster[2] / own_path(rules).name
    path.parent.mkdir(exist_ok=True)
    path.write_text(halved.model_dump_json())
    assert_same_as_local(cluster[0], "density", rules=rules, adjusted=True)


def test_a_worker_with_other_code_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(module, "fingerprint", lambda: "another")
    with pytest.raises(InputError, match=r"the worker at .* lacks this very code"):
        bench("random", games=2, workers=cluster[0])


@pytest.mark.parametrize("name", ["Sleeps", "Spins"])
def test_a_class_is_held_to_its_move_time(cluster, tmp_path, name):
    (tmp_path / "slow.py").write_text(SLOW)
    result = bench(f"{tmp_path}/slow.py:{name}", games=2, move_time=0.05, workers=cluster[0])
    assert [fault["reason"] for fault in result.faults] == ["gave no answer within 0.05 s"] * 2


def test_no_bot_outlives_the_run(cluster, tmp_path):
    bench(mock(tmp_path), games=4, workers=cluster[0], move_time=PATIENT)
    assert len(pids(tmp_path)) > 1
    wait_until_gone(pids(tmp_path))


def test_results_are_the_same_when_a_worker_is_killed_in_the_middle_of_a_task(cluster, tmp_path):
    (address, doomed, _), spec = cluster, f"{tmp_path}/bot.py:Bot"
    (tmp_path / "bot.py").write_text(BOT)

    def kill(done, total):
        wait_until((tmp_path / "busy").exists)
        doomed.kill()

    remote, local = bench(spec, games=32, workers=address, progress=kill), bench(spec, games=32, workers=1)
    assert doomed.wait() == -9
    assert remote.agents[0].shots.tolist() == local.agents[0].shots.tolist()


def test_an_address_where_nobody_answers_is_refused(cli):
    import dask

    with socket.socket() as ours, dask.config.set({"distributed.comm.timeouts.connect": "200ms"}):
        ours.bind(("127.0.0.1", 0))
        assert cli("bench random --cluster", f"127.0.0.1:{ours.getsockname()[1]}").refuses(
            "no Dask scheduler"
        )
