"""Leaving some of a test's cases to `make test-all`."""

import pytest


def slow(*values, id=None):
    """Mark one case of a parametrized test as slow. Other cases must cover its feature."""
    return pytest.param(*values, marks=pytest.mark.slow, id=id)
