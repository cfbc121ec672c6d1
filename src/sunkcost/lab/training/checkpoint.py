"""How every command that trains or tunes resumes: after each step it saves all it has to `OUT.partial`."""

import json
from base64 import b64decode, b64encode
from collections.abc import Collection
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, PlainSerializer

from sunkcost.errors import InputError
from sunkcost.support.files import MEGABYTE, replacing, write_text
from sunkcost.support.formats import Format

Record = dict[str, Any]
Binary = Annotated[
    bytes,
    BeforeValidator(lambda value: b64decode(value) if isinstance(value, str) else value),
    PlainSerializer(lambda value: b64encode(value).decode()),
]


def partial_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.partial")


class Checkpoint(Format):
    """A command adds the fields that it needs, with their values at the start of a run as defaults."""

    KIND = "a stopped run"
    LIMIT = 256 * MEGABYTE

    settings: Record
    checksum: str = ""

    @classmethod
    def open(cls, out: Path, settings: Record, may_change: Collection[str] = ()) -> Self:
        """The stopped run for `out`, if it began with these settings, or else a new one."""
        path = partial_path(out)
        run = cls.read(path) if path.is_file() else cls(version=cls.VERSION, settings=settings)
        if run.checksum and run.checksum != run._checksum():
            raise InputError(f"{path} is damaged", tip=": delete it to start the run again")
        run.check(path, settings, may_change)
        return run

    def check(self, path: Path, settings: Record, may_change: Collection[str] = ()) -> None:
        for key, value in settings.items():
            began_with = self.settings.get(key)
            if began_with != value and not (began_with and key in may_change):
                tip = ": repeat those, or delete it"
                raise InputError(f"{path} is from a stopped run with other settings ({key})", tip=tip)

    def save(self, out: Path) -> None:
        write_text(partial_path(out), json.dumps(self.model_dump() | {"checksum": self._checksum()}) + "\n")

    def _checksum(self) -> str:
        return sha256(json.dumps(self.model_dump(exclude={"checksum"})).encode()).hexdigest()


def finish(out: Path, result: bytes | Record) -> None:
    """Write a run's result. JSON has a line for each key, so that weights can be read and edited."""
    if isinstance(result, dict):
        lines = (f" {json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in result.items())
        result = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
    with replacing(out) as scratch:
        scratch.write_bytes(result)
    partial_path(out).unlink(missing_ok=True)
