"""Showing users the public home of a class, and not the private module that defines it."""

import sys


def publish(package: str) -> None:
    """Set `__module__` on each class in a package's `__all__`. Call it last in `__init__.py`."""
    module = sys.modules[package]
    for name in module.__all__:
        if isinstance(exported := getattr(module, name), type):
            exported.__module__ = package
