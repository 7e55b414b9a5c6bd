"""The ways to shuffle: a module for each, and their registry."""

from fastcore._core import checks, registry
from fastcore.shuffles._methods.method import Method

_MODULES = (
    "fisher_yates",
    "naive",
    "sattolo",
    "random_sort",
    "riffle",
)
METHODS: dict[str, type[Method]] = registry.load(__name__, _MODULES, "METHOD", named_by="usage")


def is_method(text: str) -> bool:
    """Say whether text is meant as the name of a method."""
    return any(method.is_named(text) for method in METHODS.values())


def check_method(argument: str, name: object) -> Method:
    """Return the method that the value of an argument names."""
    for method in METHODS.values():
        if isinstance(name, str) and method.is_named(name):
            return method(name, argument)
    raise checks.not_among(argument, name, METHODS)
