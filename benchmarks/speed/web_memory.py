"""The server's memory over whole games, advised and reviewed with the requests that the page makes."""

import os
import sys

import httpx
import psutil

from benchmarks.speed import Row
from benchmarks.speed.web import serving, until_idle
from sunkcost import Referee, compile, place

ADVICE, REVIEWS, MOST_MB, GROWTH_MB = 300, 3, 600, 100


def run():
    compile()
    with (
        serving() as (address, server),
        httpx.Client(base_url=f"{address}api/", timeout=600, trust_env=False) as client,
    ):
        until_idle(server)
        held, shots = [], 0
        while shots <= ADVICE or len(held) < REVIEWS:
            seed = len(held) + 1
            position = _advised_game(client, seed)
            if len(held) < REVIEWS:
                _review(client, position, seed)
            shots += len(position.shots)
            held.append(psutil.Process(server.pid).memory_info().rss / 2**20)
        server.terminate()
        peak = os.wait4(server.pid, 0)[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    what, growth = f"{shots} pieces of advice and {REVIEWS} reviews", max(held) - held[0]
    yield Row(f"{what}: peak", f"{peak:.0f} MB", f"{MOST_MB} MB", peak < MOST_MB)
    yield Row("held after each game", " ".join(f"{each:.0f}" for each in held))
    yield Row("most growth after the first game", f"{growth:.0f} MB", f"{GROWTH_MB} MB", growth < GROWTH_MB)


def _post(client, route, **body):
    return client.post(route, json=body).raise_for_status().json()


def _advised_game(client, seed):
    referee = Referee(place(seed=seed))
    while referee.afloat:
        position = _post(client, "position", position=str(referee.position))["worked_out"]
        for route in ("odds", "choose", "advise"):
            answer = _post(client, route, position=position, seed=seed, shots=1)
        referee.fire(answer["shots"][0])
    return referee.position


def _review(client, position, seed):
    start = 0
    while start is not None:
        start = _post(client, "review", position=str(position), seed=seed, start=start)["next"]
