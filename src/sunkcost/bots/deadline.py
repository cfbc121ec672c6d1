"""Calling a user's code under a time limit, from any thread."""

import ctypes
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any


class TimeUp(BaseException):
    """Not an Exception, so that a bot's own `except Exception` lets it through."""


class Caller:
    """A POSIX process's main thread is interrupted by an alarm. No other can be, so those use a deputy.

    One deputy makes all of a bot's calls, as some objects serve only the thread that made them.
    """

    def __init__(self, seconds: float | None) -> None:
        self.seconds, self._deputy, self._calls = seconds, 0, SimpleQueue[Any]()

    def __del__(self) -> None:
        self._calls.put(None)

    def call(self, function: Callable[[], Any], timed: bool) -> Any:
        seconds = self.seconds if timed else None
        if not self.seconds or (os.name == "posix" and threading.current_thread() is threading.main_thread()):
            return _under_alarm(function, seconds) if seconds else function()
        from sunkcost.arena.pool import take

        if not self._deputy:
            thread = threading.Thread(target=_serve, args=(self._calls,), daemon=True)
            thread.start()
            self._deputy = thread.ident or 0
        answers = SimpleQueue[Any]()
        self._calls.put((partial(copy_context().run, function), answers))
        try:
            result, error = take(answers, seconds)
        except Empty:
            # This takes effect at the deputy's next line of Python, so a call that blocks is left behind.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._deputy), ctypes.py_object(TimeUp))
            self._calls.put(None)
            self._deputy, self._calls = 0, SimpleQueue()
            raise TimeUp from None
        if error:
            raise error
        return result


def _serve(calls: SimpleQueue[Any]) -> None:
    with suppress(TimeUp):
        for function, answers in iter(calls.get, None):
            try:
                answers.put((function(), None))
            except BaseException as error:
                answers.put((None, error))


def _under_alarm(function: Callable[[], Any], seconds: float) -> Any:
    def ring(*_: object) -> None:
        raise TimeUp

    before = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        return function()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
