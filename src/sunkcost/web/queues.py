"""Limits on how much is computed at once, and so on its memory.

A route says what kind of work it does, with `dependencies=READ`, `ODDS` or `SEARCH`. Each kind has one
queue for rules that are quick and one for the rest. Routes run in threads and kernels release the GIL, so a
request holds up only its own queue. One whose client has gone ends at the engine's next checkpoint, so a
route must compute before it saves.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import Depends, HTTPException, Request

from sunkcost.compiling import FIRST_ADVICE
from sunkcost.inference.cancelling import checking
from sunkcost.web.sorting import Kind, sort


class Queue:
    def __init__(self, width: int, length: int, retry_seconds: int) -> None:
        """So many requests are computed at once, and so many more may wait."""
        self.width, self.length, self._retry_seconds = width, length, retry_seconds
        self.held = 0
        self._turns = asyncio.Semaphore(width)

    @asynccontextmanager
    async def turn(self, gone: asyncio.Task[None]) -> AsyncIterator[None]:
        if self.held >= self.width + self.length:
            cause = f"the server is busy with other requests like this: try again in {self._retry_seconds} s"
            raise HTTPException(503, cause, {"Retry-After": str(self._retry_seconds)})
        self.held += 1
        granted = asyncio.create_task(self._turns.acquire())
        try:
            await asyncio.wait([granted, gone], return_when=asyncio.FIRST_COMPLETED)
            _leave_if(gone)
            yield
        finally:
            self.held -= 1
            if not granted.cancel():
                self._turns.release()


def new_queues() -> dict[tuple[Kind, bool], Queue]:
    """By kind, and by whether the request is costly. Together they hold fewer than the connections."""
    return {
        (kind, costly): Queue(1, 8, retry_seconds=10) if costly else Queue(4, 64, retry_seconds=1)
        for kind in Kind
        for costly in (False, True)
    }


def _leave_if(gone: asyncio.Task[None]) -> None:
    if gone.done():
        raise HTTPException(408, "the client has gone")


async def _departure(request: Request) -> None:
    """Returns once the client has gone, as a page does at the player's next tap."""
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _queue(kind: Kind) -> list[Any]:
    async def wait_for_turn(request: Request) -> AsyncIterator[None]:
        state = request.app.state
        queue = state.queues[await sort(request, kind)]
        gone = asyncio.create_task(_departure(request))
        try:
            async with queue.turn(gone):
                # To compile the same kernels here as well would only slow both.
                while any(part in state.compiling for part in FIRST_ADVICE):
                    await asyncio.sleep(0.02)
                    _leave_if(gone)
                with checking(lambda: _leave_if(gone)):
                    yield
        finally:
            gone.cancel()

    return [Depends(wait_for_turn)]


READ, ODDS, SEARCH = _queue(Kind.READ), _queue(Kind.ODDS), _queue(Kind.SEARCH)
