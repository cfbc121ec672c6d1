"""Compiling ahead of use."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from sunkcost import compiling
from sunkcost.kernels.core.cache import cache_folder, receipt
from sunkcost.web.app import create_app
from sunkcost.web.routes import COMPILING

LISTING = """
import importlib, pkgutil, sunkcost, sunkcost.kernels as kernels
from sunkcost.compiling import FIRST_ADVICE, PARTS
every = {
    name: each
    for found in pkgutil.walk_packages(kernels.__path__, "sunkcost.kernels.")
    for name, each in vars(importlib.import_module(found.name)).items()
    if hasattr(each, "targetoptions") and not each.targetoptions.get("no_cpython_wrapper")
}
for call in CALLS:
    call()
print(*sorted(f"{name}:{len(each.signatures)}" for name, each in every.items()))
"""


def signatures_after(calls):
    """Each kernel as NAME:COUNT, in a process that made just these calls."""
    done = subprocess.run(
        [sys.executable, "-c", LISTING.replace("CALLS", calls)], capture_output=True, text=True
    )
    assert done.stdout, done.stderr
    return done.stdout.split()


def test_the_parts_reach_every_kernel():
    assert [each for each in signatures_after("PARTS.values()") if each.endswith(":0")] == []


def test_the_parts_of_a_first_advice_compile_just_what_it_needs():
    needed = signatures_after("[lambda: sunkcost.advise('E5 hit').to_json()]")
    assert signatures_after("map(PARTS.get, FIRST_ADVICE)") == needed


def test_the_command_compiles_what_is_missing(cli, monkeypatch, tmp_path):
    for folder in filter(lambda path: path.is_dir(), cache_folder().glob("*")):
        (tmp_path / folder.name).symlink_to(folder)
    monkeypatch.setenv("SUNKCOST_CACHE", str(tmp_path))
    for part in set(compiling.PARTS) - {"odds"}:
        receipt(part).touch()
    assert [cli("compile --json").json["compiled"] for _ in range(2)] == [["odds"], []]


def test_a_cache_from_another_processor_is_not_taken_for_compiled(monkeypatch, tmp_path):
    monkeypatch.setenv("SUNKCOST_CACHE", str(tmp_path))
    receipt("odds").touch()
    assert compiling.missing(["odds"]) == []
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_name", lambda: "another")
    assert compiling.missing(["odds"]) == ["odds"]


def test_the_server_answers_at_once_and_holds_advice_until_its_kernels_are_ready():
    COMPILING[:] = ["odds", "search"]
    with TestClient(create_app(), base_url="http://localhost") as client, ThreadPoolExecutor() as pool:
        advice = pool.submit(client.post, "/api/odds", json={"position": "E5 hit"})
        assert client.get("/").status_code == 200
        assert client.get("/api/status").json() == {"compiling": ["odds", "search"]}
        with pytest.raises(TimeoutError):
            advice.result(0.2)
        COMPILING.remove("odds")
        assert advice.result().json()["layouts"] > 0
    COMPILING.clear()
