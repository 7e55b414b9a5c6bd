"""Every public function refuses every kind of bad number, by name."""

import numpy as np
import pytest

from fastcore import decks, josephus, memory, planes, shuffles
from fastcore.errors import LimitError

FANO = [[i, (i + 1) % 7, (i + 3) % 7] for i in range(7)]
CALLS = {
    josephus.survivor: {"n": 5, "k": 2, "start": 1, "base": 1, "max_steps": 99, "workers": 1},
    josephus.order: {"n": 5, "k": 2, "start": 1, "base": 1},
    josephus.eliminated: {"n": 5, "k": 2, "j": 1, "start": 1, "base": 1, "workers": 1},
    josephus.elimination_index: {"n": 5, "k": 2, "seat": 1, "start": 1, "max_steps": 99},
    josephus.least_k: {"n": 5, "seat": 1, "k_min": 1, "start": 1, "base": 1, "max_steps": 9999},
    josephus.fixed_points: {"k": 2, "limit": 9, "max_steps": 99},
    planes.projective_plane: {"q": 2, "workers": 1},
    planes.affine_plane: {"q": 2, "workers": 1},
    planes.exists: {"n": 2},
    planes.greedy_lines: {"n": 2},
    decks.make_deck: {"symbols_per_card": 3, "n_cards": 2, "rng": 1},
    decks.missing_cards: {"deck": FANO, "budget": 99},
    planes.verify: {"plane": FANO, "method": "auto", "rng": 1, "workers": 1},
    shuffles.permutations: {"n": 3, "count": 2, "method": "naive", "dtype": int, "rng": 1},
    shuffles.audit: {
        "source": "naive",
        "n": 3,
        "samples": 999,
        "alpha": 0.1,
        "require": "totals",
        "hand": 2,
        "workers": 1,
    },
    shuffles.exact_distribution: {"n": 3, "method": "naive"},
    shuffles.riffle_distance: {"n": 3, "riffles": 1},
    memory.expected_moves: {"pairs": 2, "player": "perfect", "decoys": 1},
    memory.expected_moves_table: {"pairs": 2},
    memory.moves_distribution: {"pairs": 2, "player": "perfect", "decoys": 1},
    memory.deal: {"pairs": 2, "games": 2, "decoys": 1, "first": 1, "shuffle": "naive", "rng": 1},
    memory.solve_duel: {"pairs": 2, "capacity": 1},
    memory.transcripts: {"pairs": 2, "games": 2, "players": "perfect", "decoys": 1, "rng": 1},
    memory.Game: {"pairs": 2, "decoys": 1, "seats": 2, "rng": 1},
    memory.simulate_match: {"pairs": 2, "games": 2, "players": ["perfect"] * 2, "max_moves": 9},
    memory.compare: {"pairs": 2, "games": 2, "players": ["perfect"] * 2, "decoys": 1, "rng": 1},
    memory.sweep: {"pairs": [2], "games": 2, "players": ["perfect"], "rng": 1},
    memory.play: {"boards": [0, 0], "player": "perfect", "rng": 1},
    memory.simulate: {
        "pairs": 2,
        "games": 2,
        "player": "perfect",
        "decoys": 1,
        "max_moves": 9,
        "rng": 1,
        "workers": 1,
    },
}
MAY_BE_ZERO = {"base", "rng", "decoys", "first", "riffles", "capacity"}
ANY_SIZE = {"n", "k", "k_min", "limit", "max_steps"}
CASES = [(function, name) for function, good in CALLS.items() for name in good]


@pytest.mark.parametrize(("function", "name"), CASES)
def test_bad_values_are_refused_by_name(function, name):
    good = CALLS[function]
    function(**good)
    bad = [-7, 2.5, float("nan"), float("inf"), True, np.True_, "3", 3j, -(10**5000)]
    bad += [] if name in MAY_BE_ZERO else [0]
    if name != "budget" and ("josephus" not in function.__module__ or name not in ANY_SIZE):
        bad += [10**18 + 1] * (name != "rng") + [10**5000, 1e300]
    for value in bad:
        with pytest.raises((TypeError, ValueError), match=rf"\b{name}\b"):
            function(**{**good, name: value})


@pytest.mark.parametrize(
    "call",
    [
        lambda: josephus.order(10**14, 3),
        lambda: josephus.order(10**5000, 3),
        lambda: josephus.fixed_points(1, 10**14),
        lambda: josephus.survivor(range(1, 10**14), 3),
        lambda: josephus.survivor(range(1, 10**30), 3),
        lambda: planes.projective_plane(40_009),
        lambda: shuffles.permutations(1000, 10**12),
        lambda: memory.deal(1000, 10**12),
        lambda: memory.simulate(100_001, 1),
        lambda: memory.expected_moves(1001, exact=True),
        lambda: memory.expected_moves_table(10_001),
        lambda: memory.moves_distribution(2001),
    ],
)
def test_work_past_a_limit_is_refused(call):
    with pytest.raises(LimitError):
        call()


def test_whole_floats_count_while_they_are_exact():
    assert josephus.survivor(41.0, np.float32(3)) == 31
    assert josephus.survivor(2.0**53, 2) == 1
    for n in 2.0**53 + 2, np.float32(1e9):
        with pytest.raises(ValueError, match="too large to be exact"):
            josephus.survivor(n, 2)
