"""Where things are kept: this package, the data that comes with it, and the user's own."""

import os
from contextvars import ContextVar
from hashlib import sha256
from pathlib import Path

from platformdirs import user_data_dir

PACKAGE = Path(__file__).resolve().parents[1]
DATA = PACKAGE / "data"

uploads: ContextVar[Path | None] = ContextVar("uploads", default=None)
"""During a task on a cluster's worker: the folder with the files that its client sent."""


def data_folder(kind: str) -> Path:
    """Where the user's `games`, `models` or `profiles` are kept. A task never sees its worker's own."""
    if root := uploads.get():
        return root / kind
    return Path(os.environ.get(f"SUNKCOST_{kind.upper()}") or Path(user_data_dir("sunkcost"), kind))


def local_path(path: str | Path) -> Path:
    """Where to read a user's file: at `path`, unless this is a worker that was sent a copy."""
    root = uploads.get()
    return root / upload_name(path) if root and (root / upload_name(path)).exists() else Path(path)


def upload_name(path: str | Path) -> str:
    return f"{sha256(os.fsencode(Path(path).as_posix())).hexdigest()[:16]}/{Path(path).name}"
