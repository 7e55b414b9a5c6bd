"""Registries: a folder lists its modules by name, and each module describes one thing."""

import importlib
from collections.abc import Iterable
from typing import Any


def load(package: str, modules: Iterable[str], attribute: str) -> list[Any]:
    """Import these modules of a package, and return the same attribute of each, in order."""
    return [getattr(importlib.import_module(f"{package}.{name}"), attribute) for name in modules]
