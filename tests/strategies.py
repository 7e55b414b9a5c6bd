"""What the tests and benchmarks of strategies need from another module."""

import re

import numba

from fastcore import memory
from fastcore._core.compiler.jit import on_compile
from tests.processes import ROOT


def example_source():
    """Return the manual's strategy."""
    return re.search(r"```python\n(.*?)```", (ROOT / "docs/strategies.md").read_text(), re.S)[1]


@numba.njit
def overrun(mind):
    mind[len(mind)] = 1


def example():
    """Make the manual's strategy."""
    names = {"__name__": "recent"}
    exec(example_source(), names)
    return names["player"]


def compilations_in(strategy):
    events = []
    with on_compile(lambda: events.append(1)):
        memory.simulate(4, 9, player=strategy, workers=1)
    return len(events)
