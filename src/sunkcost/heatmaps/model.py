"""A trained CNN: an ONNX graph that gives `chances`, with a JSON card in its metadata.

A graph of version 1 reads `planes` alone. One of version 2 also takes a `prior` and its `cover`.
"""

from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.heatmaps.planes import cover, planes, with_odds
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array
from sunkcost.support.folders import DATA
from sunkcost.support.formats import Format
from sunkcost.support.overwrites import note_inputs
from sunkcost.support.parcel import here

CARD_KEY = "sunkcost"
SHIPPED = DATA / "cnn.onnx"
_AT_ONCE = 32
"""Positions in one run of the graph: few enough for its layers to stay in the processor's cache."""
_REMEDY = "`sunkcost train --out FILE` makes one, and the agent's option model=FILE loads it"


class OtherRules(InputError):
    """A model was not trained for the rules."""


def scope(rules: Rules) -> str:
    """The rules as far as a model depends on them: not on ships' names or order, nor on turns or a limit."""
    lengths = ",".join(map(str, sorted((ship.length for ship in rules.fleet), reverse=True)))
    plain = f"{rules.size_name}, fleet {lengths}, touch {rules.touch}, feedback {rules.feedback}"
    return ", ".join([plain, *rules.quirks])


class Card(Format):
    """The `scope` of a model's rules, and how it was trained."""

    KIND = "a sunkcost model"
    VERSION = 2

    scope: str | None = None
    settings: dict[str, Any] = Field({})
    history: list[dict[str, Any]] = Field([])


class Model:
    def __init__(self, graph: bytes, name: str = "the model") -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Games are spread over processes, so each keeps to one thread.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            card = self._session.get_modelmeta().custom_metadata_map[CARD_KEY]
        except Exception:  # ONNX Runtime's errors share no narrower base.
            raise InputError(f"{name} is not a sunkcost model: {_REMEDY}") from None
        self.graph, self.card = graph, Card.parse(card, name)

    @staticmethod
    def load(path: str | Path | None, rules: Rules) -> "Model":
        """The model in a file, by default the shipped one. It must have been trained for these rules."""
        name = f"the model {path}" if path else "the shipped model"
        try:
            with Path(here(path or SHIPPED)).open("rb") as file:
                model = Model(file.read(Card.LIMIT), name)
        except OSError as error:
            raise InputError(f"cannot read {name} ({error.strerror}): {_REMEDY}") from None
        note_inputs(path or SHIPPED)
        if model.card.scope != scope(rules):
            mismatch = f"was trained for {model.card.scope}, not for {scope(rules)}"
            raise OtherRules(f"{name} {mismatch}: given these rules, {_REMEDY}")
        return model

    def chances(self, batch: Batch) -> Array:
        """[games, cells]: its estimate of each unshot cell's chance of holding a ship."""
        if self.card.version == 1:
            each, shared = {"planes": planes(batch).astype(np.float32)}, {}
        else:
            each = dict(zip(("planes", "prior"), with_odds(batch), strict=True))
            shared = {"cover": cover(batch.rules)}
        out = np.empty(batch.boards.marks.shape)
        for start in range(0, len(batch), _AT_ONCE):
            # A lone position is run twice over, since one row alone is rounded differently.
            rows = np.arange(start, min(start + _AT_ONCE, len(batch))).repeat(1 + (start + 1 == len(batch)))
            some = {name: values[rows] for name, values in each.items()}
            out[rows] = self._session.run(["chances"], some | shared)[0]
        return out
