"""Running `python -m sunkcost` in this process, with or without pytest."""

import io
import json
import os
import runpy
import shlex
import shutil
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import torch

import sunkcost

HERE = Path(__file__).parent.resolve()
SMALL = "--size 4x5 --fleet 3,2"
RULES = sunkcost.Rules.load(size="4x5", fleet="3,2")
SHIPS, SHOTS = "A1-A3 D4-D5", "B2 miss, A2 hit, C4 miss"


@contextmanager
def scratch(files=None):
    """Work in a copy of a release's files, which holds the user's data folders too."""
    torch.set_num_threads(1)
    folders = {f"SUNKCOST_{kind.upper()}": kind for kind in ("profiles", "games", "models")}
    with TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ, folders):
        if files:
            shutil.copytree(HERE / files, ".", dirs_exist_ok=True)
        shutil.copy(HERE / "user.py", ".")
        yield


def run(command, typed="", *, code=0):
    """What the command prints. `typed` is its input."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    stdin, argv = io.TextIOWrapper(io.BytesIO(typed.encode())), ["sunkcost", *shlex.split(command)]
    with patch("sys.argv", argv), patch("sys.stdin", stdin), redirect_stdout(out), redirect_stderr(err):
        try:
            runpy.run_module("sunkcost", run_name="__main__")
        except SystemExit as stop:
            status = stop.code or 0
    assert status == code, f"{command}: {err.getvalue()}"
    return out.getvalue()


def ask(command, typed=""):
    return json.loads(run(f"{command} --json", typed))


def load(name):
    return json.loads((HERE / name).read_text())


def save(name, entries):
    """A line for each entry, so that a change shows in a diff."""
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    (HERE / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")
