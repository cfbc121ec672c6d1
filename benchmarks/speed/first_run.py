"""A first run, with nothing compiled."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import httpx

from benchmarks.speed import Row

# The baseline is a fixed amount of compiling, so the ratio holds on a slower or a faster machine.
BASELINE = """import numba, numpy as np
for dtype in np.int32, np.int64, np.float32, np.float64:
    numba.njit(lambda a: np.sort(a)[np.argsort(a)].cumsum() + np.median(a))(np.ones(9, dtype))"""
MOST = 1.2
"""Half of what 0.1.0 takes for its first advice."""


@contextmanager
def cold(*arguments):
    with TemporaryDirectory() as folder:
        env, began = {**os.environ, "SUNKCOST_CACHE": folder}, time.perf_counter()
        with subprocess.Popen(
            [sys.executable, *arguments], env=env, stdout=subprocess.PIPE, text=True
        ) as process:
            yield process, lambda: time.perf_counter() - began


def seconds(*arguments):
    with cold(*arguments) as (process, elapsed):
        if process.wait():
            raise SystemExit(f"{arguments} failed")
        return elapsed()


def run():
    baseline, advise = seconds("-c", BASELINE), seconds("-m", "sunkcost", "advise", "E5 hit")
    yield Row("compiling a fixed NumPy function", f"{baseline:.1f} s")
    yield Row(
        "a first advise",
        f"{advise:.1f} s, {advise / baseline:.2f}x",
        f"at most {MOST}x",
        advise <= MOST * baseline,
    )
    with cold("-m", "sunkcost", "serve", "--port", "0") as (server, elapsed):
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            httpx.get(address, timeout=60).raise_for_status()
            page = elapsed()
            httpx.post(f"{address}api/advise", json={"position": "E5 hit"}, timeout=600).raise_for_status()
            advice = elapsed()
            while httpx.get(f"{address}api/status", timeout=60).json()["compiling"]:
                time.sleep(0.5)
            whole = elapsed()
        finally:
            server.terminate()
    yield Row("serve: its page", f"{page:.1f} s, {page / baseline:.2f}x", "5 s", page <= 5)
    yield Row(
        "serve: classic advice",
        f"{advice:.1f} s, {advice / baseline:.2f}x",
        f"at most {MOST}x",
        advice <= MOST * baseline,
    )
    yield Row("serve: every kernel", f"{whole:.1f} s, {whole / baseline:.2f}x")
