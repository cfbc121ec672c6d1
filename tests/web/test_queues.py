"""The server's queues. Events order each test, and the timeouts only keep a failure from hanging."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import wraps

import numpy as np
import pytest

import sunkcost
from sunkcost.game import PRESETS
from sunkcost.inference import methods, sweep, tempering
from sunkcost.inference.batch import Batch
from sunkcost.inference.cancelling import checking, checkpoint
from sunkcost.inference.effort import ADVICE_BYTES, Budget
from sunkcost.inference.odds import odds
from sunkcost.web.app import create_app
from sunkcost.web.queues import is_costly
from sunkcost.web.routes import COMPILING
from sunkcost.web.routes.table import ROUTES, Work

PATIENCE = 300
SMALL, LARGE = {"size": "5x5", "fleet": "3,2"}, {"size": "11x11", "fleet": "3,2"}


class Call:
    """One request, made straight to the app so that its client can leave at any point."""

    def __init__(self, app, route, body=None):
        self.sent, self._inbox = [], asyncio.Queue()
        self._inbox.put_nowait({"type": "http.request", "body": json.dumps(body).encode() if body else b""})
        headers = [(b"host", b"localhost"), (b"content-type", b"application/json")]
        method = "GET" if body is None else "POST"
        scope = {"type": "http", "method": method, "path": f"/api/{route}", "query_string": b""}
        self.task = asyncio.create_task(app({**scope, "headers": headers}, self._inbox.get, self._send))

    async def _send(self, message):
        self.sent.append(message)

    def leave(self):
        self._inbox.put_nowait({"type": "http.disconnect"})

    async def status(self):
        await self.task
        return self.sent[0]["status"]


async def until(condition):
    while not condition():
        await asyncio.sleep(0.001)


class Server:
    """An app in which the odds and the search of seed 1 last until `release` is set."""

    def __init__(self, monkeypatch):
        self.app, self.release, self.begun = create_app(), threading.Event(), []
        self.queues = self.app.state.queues
        for name in ("odds", "choose"):
            monkeypatch.setitem(ROUTES, name, ROUTES[name]._replace(answer=self._slowed(ROUTES[name].answer)))

    def _slowed(self, answer):
        @wraps(answer)
        def slowed(body):
            if body.seed == 1:
                self.begun.append(body)
                while not self.release.wait(0.001):
                    checkpoint()
            return answer(body)

        return slowed

    def call(self, route, body=None):
        return Call(self.app, route, body)

    async def fill(self, route, kind, rules, **more):
        """Those that are computed come first."""
        queue, calls = self.queues[kind, rules is LARGE], []
        while queue.held < queue.width + queue.length:
            calls.append(self.call(route, {"rules": rules, "seed": 1, **more}))
            await until(lambda: queue.held == len(calls))
        await until(lambda: len(self.begun) >= queue.width)
        return calls

    @asynccontextmanager
    async def running(self):
        try:
            async with asyncio.timeout(PATIENCE):
                yield
        finally:
            self.release.set()


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def server(monkeypatch):
    return Server(monkeypatch)


@pytest.mark.anyio
async def test_costly_requests_hold_up_no_cheap_one(server):
    async with server.running():
        game = server.call("games", {"rules": LARGE, "fleet": "A1-A3 C1-C2"})
        await game.task
        game = f"games/{json.loads(game.sent[1]['body'])['id']}"
        slow = await server.fill("odds", Work.ODDS, LARGE) + await server.fill("choose", Work.SEARCH, LARGE)
        cheap = [server.call(route, {"rules": SMALL}) for route in ("odds", "choose", "position", "place")]
        cheap += [server.call("position", {"rules": LARGE}), server.call(game), server.call("options")]
        assert [await each.status() for each in cheap] == [200] * 7
        # A stored game is as costly as its rules.
        assert await server.call(f"{game}/thoughts").status() == 503
        assert not any(each.task.done() for each in slow)


@pytest.mark.anyio
@pytest.mark.parametrize(("route", "profile"), [("choose", None), ("odds", "Ann")])
async def test_searches_and_odds_under_a_profile_hold_up_no_plain_odds(server, route, profile):
    async with server.running():
        server.queues[Work.SEARCH, False].length = 1
        await server.fill(route, Work.SEARCH, SMALL, profile=profile)
        assert await server.call("odds", {"rules": SMALL}).status() == 200


@pytest.mark.anyio
async def test_a_full_queue_says_when_to_try_again(server):
    async with server.running():
        taken = await server.fill("odds", Work.ODDS, LARGE)
        refused = server.call("odds", {"rules": LARGE})
        assert await refused.status() == 503
        assert (b"retry-after", b"10") in refused.sent[0]["headers"]
        assert "try again in 10 s" in json.loads(refused.sent[1]["body"])["detail"]
        assert len(server.begun) == 1
        server.release.set()
        assert {await each.status() for each in taken} == {200}
        assert await server.call("odds", {"rules": LARGE}).status() == 200


@pytest.mark.anyio
async def test_work_is_dropped_when_its_client_goes(server):
    async with server.running():
        running, *waiting, last = await server.fill("odds", Work.ODDS, LARGE)
        for each in waiting:
            each.leave()
        assert {await each.status() for each in waiting} == {408}
        assert (server.queues[Work.ODDS, True].held, len(server.begun)) == (2, 1)
        running.leave()
        assert await running.status() == 408
        await until(lambda: len(server.begun) == 2)
        server.release.set()
        assert await last.status() == 200


@pytest.mark.anyio
async def test_refusals_and_departures_give_back_their_turns(server):
    async with server.running():
        COMPILING.append("odds")
        early = server.call("odds", {"rules": LARGE})
        await until(lambda: server.queues[Work.ODDS, True].held)
        early.leave()
        assert await early.status() == 408
        COMPILING.clear()
        calls = [server.call("odds", {"rules": LARGE, "position": text}) for text in ("Z9 hit", "", "", "")]
        calls[1].leave()
        assert [await each.status() for each in calls] == [422, 408, 200, 200]
        assert {queue.held for queue in server.queues.values()} == {0}


@pytest.mark.anyio
async def test_few_long_bodies_are_held_at_once(server):
    async with server.running():
        await server.fill("choose", Work.SEARCH, LARGE)
        assert await server.call("position", {"position": " " * 100_000}).status() == 503


@pytest.mark.parametrize(
    "changes",
    [
        {"size": "26x26"},
        {"size": "11x11", "preset": "russian"},
        {"feedback": "silent"},
        {"fleet": "4,3,3,2,2,2"},
        {"fleet": [2] * 11, "touch": "none"},
    ],
)
def test_which_rules_are_costly(changes):
    assert is_costly(sunkcost.Rules.from_json(changes))
    assert not any(map(is_costly, PRESETS.values()))


@pytest.mark.parametrize(
    ("module", "kernel", "budget"),
    [
        (methods, "sample_each", Budget(sample=50, populations=4)),
        (tempering, "climb", Budget(temper=10**6, populations=4)),
        (methods, "count_each", Budget(count=1, sample=50)),
    ],
)
def test_long_odds_stop_after_the_kernel_in_hand(module, kernel, budget, monkeypatch):
    calls, real = [], getattr(module, kernel)
    monkeypatch.setattr(module, kernel, lambda *given: (calls.append(1), real(*given))[1])

    def check():
        if calls:
            raise TimeoutError

    with checking(check), pytest.raises(TimeoutError):
        odds(Batch.of([sunkcost.Position.parse("E5 hit")]), effort=budget)
    assert len(calls) == 1


def test_large_sweeps_take_turns_and_small_ones_pass(monkeypatch):
    rules = sunkcost.Rules.load("russian")
    early = Batch.of([sunkcost.Position(rules)])
    late = sunkcost.Position.parse(" ".join(f"{row}{n} miss" for row in "BDFH" for n in range(1, 11)), rules)
    expected, real = sunkcost.posterior(late), sweep.sweep_each
    large, small, release = threading.Semaphore(0), threading.Semaphore(0), threading.Event()

    def sweep_each(*given):
        if given[-1].nbytes > sweep.SMALL_BYTES:
            large.release()
            release.wait(PATIENCE)
        found = real(*given[:-1], given[-1][: sweep.SMALL_BYTES // 8])
        small.release()
        return found

    monkeypatch.setattr(sweep, "sweep_each", sweep_each)
    with ThreadPoolExecutor(2) as pool:
        try:
            pool.submit(sweep.swept, early, methods.NO_WEIGHTS, ADVICE_BYTES)
            assert large.acquire(timeout=PATIENCE) and small.acquire(timeout=PATIENCE)
            pool.submit(sweep.swept, early, methods.NO_WEIGHTS, ADVICE_BYTES)
            assert small.acquire(timeout=PATIENCE)
            found = sunkcost.posterior(late)
            assert found.layouts == expected.layouts and np.array_equal(found.grid, expected.grid)
            assert not large.acquire(blocking=False)
        finally:
            release.set()
    assert large.acquire(blocking=False)
