import pytest

from fastcore._core import registry


def test_two_things_cannot_have_one_name():
    players = "fastcore.memory._players"
    assert list(registry.load(players, ["lstm", "perfect"], "PLAYER", "kind")) == [
        "lstm",
        "perfect",
    ]
    with pytest.raises(TypeError, match="both name 'perfect'"):
        registry.load(players, ["perfect", "perfect"], "PLAYER", "kind")
