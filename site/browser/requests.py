"""What the worker asks of Python: the routes of `serve`, and those for the games and profiles kept here."""

import json
import os
from functools import cache, partial

import numpy as np

from sunkcost.inference import effort

SWEEP_BYTES = 90 << 20
"""A phone closes a page that takes too much. Odds that need more are sampled. `russian` needs 86 MB."""
effort.ADVICE_BYTES = SWEEP_BYTES  # Before any module copies it.
os.environ.update(SUNKCOST_GAMES="/data/games", SUNKCOST_PROFILES="/data/profiles")

from browser import transfer
from sunkcost.agents import basic, search
from sunkcost.errors import InputError
from sunkcost.inference import sweep
from sunkcost.web.routes.table import ask, refusal

# The heap never shrinks, and a block that was freed is soon split. So all sweeps share one, and keep it.
_room = cache(lambda: np.empty(SWEEP_BYTES // 8))
sweep.new_room = lambda size: _room()[: size // 8]
search.MEMO_MEGABYTES = 8
basic.new_cache = partial(basic.new_cache, megabytes=1)  # One game meets no position twice.

_OWN = {"stored": transfer.stored, "export": transfer.export, "import": transfer.take_in}
_NEED_THE_CNN = ("cnn", "ensemble")


def answer(route, text):
    """The status and the answer, as JSON."""
    body = json.loads(text)
    try:
        found = _OWN[route](**body) if route in _OWN else ask(route, body)
    except InputError as error:
        return json.dumps(refusal(error))
    except MemoryError:
        return json.dumps(
            [507, {"detail": "this device has too little memory for that", "code": "too-large"}]
        )
    if route == "options":
        found["agents"] = [name for name in found["agents"] if not name.startswith(_NEED_THE_CNN)]
        found["levels"] = {name: text for name, text in found["levels"].items() if name in found["agents"]}
    return json.dumps([200, found])
