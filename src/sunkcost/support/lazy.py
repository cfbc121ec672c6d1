"""An attribute that is worked out when it is first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Value = TypeVar("_Value")


class lazy(Generic[_Value]):
    """As `functools.cached_property`, which on Python 3.11 makes all instances wait for one lock."""

    def __init__(self, method: Callable[[Any], _Value]) -> None:
        self._method, self.__doc__ = method, method.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> _Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value: _Value = vars(instance).setdefault(self._method.__name__, self._method(instance))
        return value
