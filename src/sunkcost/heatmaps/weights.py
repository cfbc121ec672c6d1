"""The four weights of a blend, as `0.49/0.6/0.97/0` or as a JSON file."""

import json
import re
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.files import MEGABYTE, read_text

VERSION = 1
SHIPPED = Path(str(files("sunkcost") / "data" / "ensemble.json"))
_INLINE = re.compile(r"\s*-?[0-9.]+\s*(/\s*-?[0-9.]+\s*)*")


class Weights(NamedTuple):
    """In the order of blending. Each is from 0 to 1, whatever the others are."""

    density: float
    cnn: float
    montecarlo: float
    infogain: float

    @staticmethod
    def load(source: str | Path) -> "Weights":
        """Four numbers between slashes, or else the name of a file."""
        if is_inline(source):
            try:
                return _checked(dict(zip(Weights._fields, map(float, str(source).split("/")), strict=True)))
            except InputError:
                raise
            except ValueError:
                order = "/".join(Weights._fields)
                raise InputError(f"{quoted(source)} is not four weights: write {order}") from None
        stored = read_document(source)
        try:
            return _checked(stored.get("weights"))
        except InputError as error:
            raise InputError(f"{source}: {error}") from None

    def __str__(self) -> str:
        return "/".join(f"{weight:.6f}".rstrip("0").rstrip(".") for weight in self)


EQUAL = Weights(0.25, 0.25, 0.25, 0.25)


def is_inline(source: str | Path) -> bool:
    return isinstance(source, str) and bool(_INLINE.fullmatch(source))


def read_document(path: str | Path) -> dict[str, Any]:
    """All of a weights file. Beside `weights`, `tune` writes there how it found them."""
    text = read_text(path, 64 * MEGABYTE)
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    if not isinstance(stored, dict):
        raise InputError(f'{path} must hold a JSON object with the key "weights"')
    if type(version := stored.get("version", 1)) is not int:
        raise InputError(f"{path}: the version must be a whole number without quotes, not {quoted(version)}")
    if version != VERSION:
        raise InputError(f"{path} is of version {version}, and this release reads {VERSION}: upgrade")
    return stored


def _checked(named: object) -> Weights:
    if not isinstance(named, dict):
        raise InputError(
            f'"weights" must be an object with a number for each of {", ".join(Weights._fields)}'
        )
    for name, weight in named.items():
        if name not in Weights._fields:
            raise unknown("source", name, Weights._fields)
        if type(weight) not in (int, float) or not 0 <= weight <= 1:
            raise InputError(f"the weight of {name} must be a number from 0 to 1, not {quoted(weight)}")
    if missing := [name for name in Weights._fields if name not in named]:
        raise InputError(f"there is no weight for {missing[0]}: give it 0 to leave it out")
    return Weights(*(float(named[name]) for name in Weights._fields))
