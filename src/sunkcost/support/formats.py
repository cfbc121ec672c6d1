"""The one reader of versioned JSON. A format is a subclass of `Format` that declares its fields.

Importing Pydantic takes about 50 ms, so nothing that `sunkcost --help` loads may import this module.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from sunkcost.errors import InputError, quoted
from sunkcost.support.files import MEGABYTE, read_text
from sunkcost.support.folders import local_path

T = TypeVar("T")
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


class Fields(BaseModel):
    """A JSON object. Nothing is converted, and keys that are not declared are kept."""

    model_config = ConfigDict(strict=True, extra="allow", defer_build=True)


class Format(Fields):
    KIND: ClassVar[str]
    """What such a file is, to a user: `a profile`."""
    VERSION: ClassVar[int] = 1
    LIMIT: ClassVar[int] = 64 * MEGABYTE

    version: int = Field(strict=False)
    """Some programs that edit JSON write 1 as 1.0."""

    @classmethod
    def read(cls, path: str | Path) -> Self:
        return cls.parse(read_text(local_path(path), cls.LIMIT), path)

    @classmethod
    def parse(cls, text: str, source: str | Path) -> Self:
        with opening(source, cls.KIND):
            try:
                stored = json.loads(text)
            except (ValueError, RecursionError) as error:
                raise InputError("it is damaged, or not JSON", tip=f": {error}") from None
            # Another version may have other fields, so this comes before them.
            if isinstance(stored, dict) and "version" in stored:
                check_version(stored["version"], cls.VERSION)
            return cls.model_validate(stored)


def validated(kind: type[T], stored: object) -> T:
    """A dataclass, or any other type that Pydantic knows, from its JSON value."""
    return cast(T, _adapter(kind).validate_python(stored))


def check_version(found: object, latest: int) -> None:
    if not isinstance(found, int | float) or isinstance(found, bool) or found < 1:
        raise InputError(f"the version must be a whole number from 1, without quotes, not {quoted(found)}")
    if found > latest:
        raise InputError(f"it has version {found}, and this release reads up to {latest}: upgrade sunkcost")


@contextmanager
def opening(source: str | Path, kind: str) -> Iterator[None]:
    """Turn whatever the block finds wrong with a file into one message that names it."""
    try:
        yield
    except ValidationError as error:
        raise InputError(f"cannot open {source} as {kind}: {_cause(error.errors()[0])}") from None
    except InputError as error:
        raise InputError(f"cannot open {source} as {kind}: {error.cause}", tip=error.tip) from None


def _cause(fault: ErrorDetails) -> str:
    where = quoted(".".join(map(str, fault["loc"]))) if fault["loc"] else "it"
    match fault["type"]:
        case "missing":
            return f"it lacks {where}"
        case "model_type" | "dataclass_type" | "dict_type":
            return f"{where} must be a JSON object"
        case "value_error":
            return str(fault["ctx"]["error"])
    return f"{where} is {quoted(fault['input'])}: {fault['msg'].lower()}"
