"""Settings shared by the tests."""

import gc
import os
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

matplotlib.use("agg")
matplotlib.rcParams["figure.max_open_warning"] = 0
settings.register_profile("quick", deadline=None, derandomize=True, database=None, max_examples=60)
settings.load_profile("quick")
gc.set_threshold(50_000, 20, 20)  # Numba makes millions of objects as it compiles.

SHARED = Path(os.environ["FASTCORE_SHARED"]).resolve() if "FASTCORE_SHARED" in os.environ else None


def pytest_collection_finish():
    """Spare the garbage collector the modules and the tests, which all live to the end."""
    gc.freeze()


@pytest.fixture
def shared():
    """The folder of files that other people made, which are not part of this project."""
    return SHARED or pytest.skip("FASTCORE_SHARED is not set")
