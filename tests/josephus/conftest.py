import pytest

from fastcore.josephus._methods import small, small_arrays, small_rules


@pytest.fixture(scope="module", params=["with short cuts", "without"])
def either_way(request):
    """Run a module twice, or its small cases would never reach the methods for large ones."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "without":
            patch.setattr(small_arrays, "MAX_QUERIES", 0)
            patch.setattr(small, "MAX_ORDERED", 0)
            patch.setattr(small_rules, "MAX_N", 0)
        yield
