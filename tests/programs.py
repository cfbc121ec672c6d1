"""Starting mock bots and real `sunkcost` processes, and waiting for them however slow the machine is."""

import shlex
import sys
import time
from pathlib import Path

import psutil

SUNKCOST = [sys.executable, "-m", "sunkcost"]
PATIENT = 600
"""Seconds to allow where the time limit is not what is tested. Kernels may be compiling."""


def python_bot(script, *arguments):
    return f"exec:{shlex.join([sys.executable, '-IS', str(script), *map(str, arguments)])}"


def mock(folder, *arguments):
    return python_bot(Path(__file__).with_name("mock_bot.py"), folder, *arguments)


def pids(folder):
    return [int(pid) for pid in (folder / "pids").read_text().split()]


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition, seconds=PATIENT):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


def wait_until_gone(processes):
    wait_until(lambda: not any(map(alive, processes)), 60)


def without_speed(value):
    """A result's JSON, less the one figure that differs between equal runs."""
    if isinstance(value, dict):
        return {key: without_speed(each) for key, each in value.items() if key != "games_per_second"}
    return list(map(without_speed, value)) if isinstance(value, list) else value
