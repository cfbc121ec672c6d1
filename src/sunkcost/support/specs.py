"""Specs such as `montecarlo:samples=500`: a registered name, then the class's keyword arguments."""

import inspect
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from sunkcost.errors import InputError, quoted, unknown

_KINDS: dict[type, str] = {bool: "true or false", int: "a whole number", float: "a number"}


def lookup(what: str, registry: Mapping[str, str], name: str) -> Any:
    """The class that `registry` lists under `name`, as `module:Class`."""
    if name not in registry:
        raise unknown(what, name, registry)
    module, _, attribute = registry[name].partition(":")
    return getattr(import_module(module), attribute)


def options_of(cls: type) -> dict[str, Any]:
    """The options that a spec may set, with their defaults: the keyword-only arguments."""
    parameters = inspect.signature(cls).parameters.values()
    return {each.name: each.default for each in parameters if each.kind is each.KEYWORD_ONLY}


def catalogue(what: str, registry: Mapping[str, str]) -> list[dict[str, Any]]:
    """Each entry's name, the first line of its docstring, and its options."""
    found = []
    for name in registry:
        cls = lookup(what, registry, name)
        description = (inspect.getdoc(cls) or "").partition("\n")[0]
        found.append({what: name, "description": description, "options": options_of(cls)})
    return found


def split(spec: str) -> tuple[str, list[tuple[str, str]]]:
    """The name, and each option's key and text."""
    name, _, settings = spec.strip().partition(":")
    pairs = (setting.partition("=") for setting in settings.split(",") if setting)
    return name, [(key.strip(), text.strip()) for key, _, text in pairs]


def build(what: str, registry: Mapping[str, str], spec: str, *arguments: object) -> Any:
    """Make what `spec` names. An option's value takes the type of its default."""
    name, settings = split(spec)
    cls = lookup(what, registry, name.lower())
    defaults = options_of(cls)
    for key, _ in settings:
        if not defaults:
            raise InputError(f"{what} {name} takes no options, but got {quoted(spec.partition(':')[2])}")
        if key not in defaults:
            raise unknown(f"option of {name}", key, defaults)
    return cls(*arguments, **{key: _convert(f"{name}:{key}", text, defaults[key]) for key, text in settings})


def _convert(option: str, text: str, default: object) -> object:
    from pydantic import TypeAdapter, ValidationError  # `sunkcost --help` must not wait for it.

    if type(default) not in _KINDS:
        return text
    try:
        return TypeAdapter(type(default), config={"allow_inf_nan": False}).validate_python(text)
    except ValidationError:
        raise InputError(f"{option} must be {_KINDS[type(default)]}, not {quoted(text)}") from None
