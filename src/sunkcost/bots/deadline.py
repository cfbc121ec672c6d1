"""Calling a user's code under a time limit, from any thread."""

import ctypes
import os
import signal
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any


class TimeUp(BaseException):
    """Not an Exception, so that a bot's own `except Exception` lets it through."""


class Caller:
    """A POSIX process's main thread is interrupted by an alarm. No other can be, so those use a deputy."""

    def __init__(self, seconds: float | None) -> None:
        self.seconds = seconds
        self._deputy: _Deputy | None = None

    def call(self, function: Callable[[], Any], timed: bool) -> Any:
        seconds = self.seconds if timed else None
        if not self.seconds or (os.name == "posix" and threading.current_thread() is threading.main_thread()):
            return _under_alarm(function, seconds) if seconds else function()
        from sunkcost.arena.pool import take

        deputy = self._deputy = self._deputy or _Deputy()
        answers: SimpleQueue[Any] = SimpleQueue()
        deputy.calls.put((partial(copy_context().run, function), answers))
        try:
            result, error = take(answers, seconds)
        except Empty:
            self._deputy = None
            deputy.interrupt()
            raise TimeUp from None
        if error:
            raise error
        return result


class _Deputy:
    """One thread for all of a bot's calls, as some objects serve only the thread that made them."""

    def __init__(self) -> None:
        self.calls: SimpleQueue[Any] = SimpleQueue()
        self._thread = threading.Thread(target=_serve, args=(self.calls,), daemon=True)
        self._thread.start()
        weakref.finalize(self, self.calls.put, None)

    def interrupt(self) -> None:
        """It takes effect at the thread's next line of Python, so a call that blocks is left behind."""
        thread = ctypes.c_ulong(self._thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TimeUp))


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
