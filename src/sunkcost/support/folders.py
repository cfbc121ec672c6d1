"""Where things are kept: this package, the data that comes with it, and the user's own."""

import os
from contextvars import ContextVar
from pathlib import Path

from platformdirs import user_data_dir

PACKAGE = Path(__file__).resolve().parents[1]
DATA = PACKAGE / "data"

sent_data: ContextVar[Path | None] = ContextVar("sent_data", default=None)


def data_folder(kind: str) -> Path:
    """Where the user's `games`, `models` or `profiles` are kept. A task never sees its worker's own."""
    if root := sent_data.get():
        return root / kind
    return Path(os.environ.get(f"SUNKCOST_{kind.upper()}") or Path(user_data_dir("sunkcost"), kind))
