"""The web app under costly requests: how long a trivial one takes meanwhile, and the server's memory."""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import numpy as np

from benchmarks.speed import Row
from benchmarks.speed.large_boards import KNOWN, rules_from
from benchmarks.speed.web import serving, until_idle
from sunkcost import compile

SECONDS, CLIENTS, SLOWER, MEGABYTES = 20, 8, 20, 1500
TRIVIAL = {"rules": {"size": "5x5", "fleet": "3,2"}, "position": "C3 hit"}
LARGE = {"rules": rules_from(KNOWN[3]["flags"]).to_json(), "position": KNOWN[3]["position"]}
CROWDED = {"rules": {"preset": "russian", "size": "11x11"}}
LOADS = {
    "8 odds on 26x26": [("odds", LARGE)] * CLIENTS,
    "8 odds on 11x11, no touching": [("odds", CROWDED)] * CLIENTS,
    "16 of both, half for advice": [
        (route, body) for route in ("odds", "advise") for body in (CROWDED, LARGE)
    ]
    * (CLIENTS // 2),
}


def run(seconds=SECONDS):
    """Each load lasts so many seconds."""
    compile()
    with serving() as (address, server), _client(address) as client:
        until_idle(server)
        quiet = np.median(_trivial_times(client, 2))
        yield Row("a trivial request on a quiet server, median", f"{quiet:.1f} ms")
        for name, load in LOADS.items():
            with ThreadPoolExecutor(len(load)) as pool:
                asking = [pool.submit(_ask, _client(address), *each, seconds) for each in load]
                times = _trivial_times(client, seconds)
            answered, (median, worst) = sum(each.result() for each in asking), np.percentile(times, [50, 100])
            measured = f"{worst:.0f} ms, {worst / quiet:.1f}x (median {median / quiet:.1f}x)"
            yield Row(f"{name}: slowest of {len(times)}", measured, f"{SLOWER}x", worst <= SLOWER * quiet)
            yield Row(f"  {answered} answered; idle after the clients left", f"{until_idle(server):.1f} s")
        server.terminate()
        peak = os.wait4(server.pid, 0)[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        yield Row("the server's peak memory", f"{peak:.0f} MB", f"{MEGABYTES:,} MB", peak < MEGABYTES)


def _client(address):
    """The server is plain HTTP, and loading certificates for each client would be part of the load."""
    return httpx.Client(base_url=f"{address}api/", timeout=120, trust_env=False, verify=False)


def _trivial_times(client, seconds):
    """In milliseconds."""
    times, end = [], time.perf_counter() + seconds
    while (began := time.perf_counter()) < end:
        client.post("odds", json=TRIVIAL).raise_for_status()
        times.append(1000 * (time.perf_counter() - began))
        time.sleep(0.05)
    return times


def _ask(client, route, body, seconds):
    """Ask again and again, and hang up when the time is over. Returns how many answers came."""
    answered, end = 0, time.perf_counter() + seconds
    with client, suppress(httpx.TimeoutException):
        while (left := end - time.perf_counter()) > 0:
            client.post(route, json=body, timeout=left).raise_for_status()
            answered += 1
    return answered
