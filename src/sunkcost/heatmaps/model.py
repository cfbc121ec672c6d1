"""A trained CNN: an ONNX graph that gives `chances`, with a JSON card in its metadata.

A graph of version 1 reads `planes` alone. One of version 2 also takes a `prior` and its `cover`.
"""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet
from pydantic import Field

from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.heatmaps.planes import cover, with_odds
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array
from sunkcost.support.folders import DATA, local_path
from sunkcost.support.formats import Format

CARD_KEY = "sunkcost"
SHIPPED = DATA / "cnn.onnx"
_METADATA = 14
"""The number of the field `metadata_props` in an ONNX file."""
_AT_ONCE = 32
"""Positions in one run of the graph: few enough for its layers to stay in the processor's cache."""
_TIP = ": `sunkcost train --out FILE` makes one, and the agent's option model=FILE loads it"


class OtherRules(InputError):
    reason = "it was trained for other rules"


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


class CnnModel:
    """Opening one reads only its card. ONNX Runtime is loaded when the graph is first run."""

    def __init__(self, graph: bytes, name: str = "the model") -> None:
        self.graph, self.name = graph, name
        try:
            entries = (_fields(data) for number, data in _fields(graph) if number == _METADATA)
            card = {key: value for (_, key), (_, value) in entries}[CARD_KEY.encode()].decode()
        except (DecodeError, KeyError, TypeError, ValueError):
            raise InputError(f"{name} is not a sunkcost model", tip=_TIP) from None
        self.card = Card.parse(card, name)

    @staticmethod
    def load(path: str | Path | None, rules: Rules) -> "CnnModel":
        """The model in a file, by default the shipped one. It must have been trained for these rules."""
        name = f"the model {path}" if path else "the shipped model"
        try:
            with local_path(path or SHIPPED).open("rb") as file:
                model = CnnModel(file.read(Card.LIMIT), name)
        except OSError as error:
            raise InputError(f"cannot read {name} ({error.strerror})", tip=_TIP) from None
        if model.card.scope != scope(rules):
            cause = f"{name} was trained for {model.card.scope}, not for {scope(rules)}"
            raise OtherRules(cause, "not-trained", tip=_TIP)
        return model

    def chances(self, batch: Batch) -> Array:
        """[games, cells]: its estimate of each unshot cell's chance of holding a ship."""
        return self.run(batch.rules, *with_odds(batch))

    def run(self, rules: Rules, planes: Array, prior: Array) -> Array:
        """The same, from what `with_odds` gives."""
        out = np.empty((len(planes), rules.cells))
        for start in range(0, len(out), _AT_ONCE):
            # A lone position is run twice over, since one row alone is rounded differently.
            rows = np.arange(start, min(start + _AT_ONCE, len(out))).repeat(1 + (start + 1 == len(out)))
            inputs = {"planes": planes[rows], "prior": prior[rows], "cover": cover(rules)}
            if self.card.version == 1:
                inputs = {"planes": planes[rows, : -prior.shape[1]]}  # Without the planes of odds.
            out[rows] = self._session.run(["chances"], inputs)[0]
        return out

    @cached_property
    def _session(self) -> Any:
        # ONNX Runtime reports to Microsoft unless this is set before it loads (see its Privacy.md).
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # Builds that report through Windows ignore the variable.
        options = onnxruntime.SessionOptions()
        # Games are spread over processes, so each keeps to one thread.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            return onnxruntime.InferenceSession(self.graph, options, ["CPUExecutionProvider"])
        except Exception:  # ONNX Runtime's errors share no narrower base.
            raise InputError(f"{self.name} is damaged", tip=_TIP) from None


def _fields(message: bytes) -> list[tuple[int, Any]]:
    """The numbers and values in a message of protocol buffers, which is what an ONNX file is."""
    return [(field.field_number, field.data) for field in UnknownFieldSet(Empty.FromString(message))]
