"""Limits on how much is computed at once, and so on its memory.

Each kind of `Work` has one queue for rules that are quick and one for the rest. Routes run in threads and
kernels release the GIL, so a request holds up only its own queue. One whose client has gone ends at the
engine's next checkpoint, so a route must compute before it saves.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache

from fastapi import HTTPException, Request

from sunkcost.compiling import FIRST_ADVICE
from sunkcost.game import Rules
from sunkcost.inference.cancelling import checking
from sunkcost.inference.effort import has_few_covers, is_crowded
from sunkcost.web.routes import COMPILING, store
from sunkcost.web.routes.bodies import Believing, Body, Ruled
from sunkcost.web.routes.games import GameBody
from sunkcost.web.routes.table import Work

_QUICK_CELLS, _QUICK_SHIPS = 100, 10
_LONG_BODY = 64 << 10
"""Bytes, several times any game's. Once read as JSON, a body can take thirty times its length."""


class Queue:
    def __init__(self, costly: bool) -> None:
        """`width` requests are computed at once, and `length` more may wait."""
        self.width, self.length, self._retry_seconds = (1, 8, 10) if costly else (4, 64, 1)
        self.held = 0
        self._turns = asyncio.Semaphore(self.width)

    @asynccontextmanager
    async def turn(self, request: Request) -> AsyncIterator[None]:
        if self.held >= self.width + self.length:
            cause = f"the server is busy with other requests like this: try again in {self._retry_seconds} s"
            raise HTTPException(503, cause, {"Retry-After": str(self._retry_seconds)})
        self.held += 1
        # The body has been read, so the only message still to come says that the client has gone.
        granted, gone = asyncio.create_task(self._turns.acquire()), asyncio.ensure_future(request.receive())

        def leave_if_gone() -> None:
            if gone.done():
                raise HTTPException(408, "the client has gone")

        try:
            await asyncio.wait([granted, gone], return_when=asyncio.FIRST_COMPLETED)
            # To compile the same kernels here as well would only slow both.
            while not gone.done() and any(part in COMPILING for part in FIRST_ADVICE):
                await asyncio.sleep(0.02)
            leave_if_gone()
            with checking(leave_if_gone):
                yield
        finally:
            self.held -= 1
            gone.cancel()
            if not granted.cancel():
                self._turns.release()


def queue_for(work: Work, body: Body, size: int) -> tuple[Work, bool]:
    """The kind of work, and whether it is costly, for a body of so many bytes."""
    if size > _LONG_BODY:
        return Work.SEARCH, True
    if isinstance(body, GameBody):
        return work, _is_costly_game(body.game)
    if isinstance(body, Believing) and body.profile:
        work = Work.SEARCH  # Learning its games takes as long as a search.
    return work, isinstance(body, Ruled) and is_costly(body.game_rules())


def is_costly(rules: Rules) -> bool:
    """Whether their odds can take many seconds. No preset's can."""
    quick_fleet = has_few_covers(rules) or (is_crowded(rules) and len(rules.fleet) <= _QUICK_SHIPS)
    return rules.cells > _QUICK_CELLS or not quick_fleet


@lru_cache(maxsize=store.MAX_GAMES)
def _is_costly_game(game: str) -> bool:
    return is_costly(store.load(game).game.rules)
