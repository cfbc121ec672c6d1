"""A real Dask scheduler and two workers, on loopback only."""

import json
import os
import socket
import subprocess
import sys

import pytest
from bots import PATIENT, mock, pids, wait_until, wait_until_gone, without_speed

from sunkcost import bench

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


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, processes = tmp_path_factory.mktemp("cluster"), []

    def start(*arguments, role=""):
        env = {**os.environ, "ROLE": role, "DASK_TEMPORARY_DIRECTORY": str(folder)}
        env["DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED"] = "False"
        processes.append(subprocess.Popen([*DASK, *arguments, *LOOPBACK], env=env, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", file := folder / "scheduler.json")
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for role in ("survivor", "doomed"):
            start("worker", address, "--nthreads", "1", "--no-nanny", role=role)
        with distributed.Client(address, timeout=PATIENT, set_as_default=False) as client:
            client.wait_for_workers(2, PATIENT)
        yield address, processes[-1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.parametrize(
    "command", ["bench density random", "duel density random --match 3", "tournament density"]
)
def test_results_equal_the_local_ones(cli, cluster, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    remote, local = (
        cli(f"{command} --size 5x5 --fleet 3,2 --games 120 --json {where}").json
        for where in (f"--cluster {cluster[0]}", "--workers 1")
    )
    assert without_speed(remote) == without_speed(local)


def test_no_bot_outlives_the_run(cluster, tmp_path):
    bench(mock(tmp_path), games=4, workers=cluster[0], move_time=PATIENT)
    assert len(pids(tmp_path)) > 1
    wait_until_gone(pids(tmp_path))


def test_results_are_the_same_when_a_worker_is_killed_in_the_middle_of_a_task(cluster, tmp_path):
    (address, doomed), spec = cluster, f"{tmp_path}/bot.py:Bot"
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
