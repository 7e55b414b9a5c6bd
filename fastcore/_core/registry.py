"""Registries: a folder lists its modules by name, and each module describes one thing."""

import importlib
from collections.abc import Iterable
from typing import Any


def load(package: str, modules: Iterable[str], attribute: str, named_by: str) -> dict[str, Any]:
    """Import these modules of a package, and return the same attribute of each, by its name."""
    things: dict[str, Any] = {}
    for module in modules:
        thing = getattr(importlib.import_module(f"{package}.{module}"), attribute)
        if (name := getattr(thing, named_by)) in things:
            raise TypeError(f"{thing.__module__} and {things[name].__module__} both name {name!r}")
        things[name] = thing
    return things
