"""``fastcore compile``: make each engine's usual calls on small inputs, to fill the cache."""

import time
from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal, TypeAlias, get_args

from cyclopts import Parameter

from fastcore.cli._options import Json, split_names
from fastcore.cli._output import report, say

_Engine: TypeAlias = Literal["josephus", "planes", "decks", "shuffles", "memory"]
_Players = Annotated[str | None, Parameter(metavar="NAMES")]


def compile(*engines: _Engine, players: _Players = None, json: Json = False) -> None:
    """Compile ahead of time, so that later calls on this kind of processor start at once.

    Parameters
    ----------
    engines
        By default all of them, or none if --players is given.
    players
        Your own strategies, with commas, such as mine.py:player. Each is compiled, on small boards
        and on large, for games alone, against itself, and against the built-in players other than
        lstm and powerlaw.
    """
    from fastcore._core.compiler.cache import cache_folder

    if (folder := cache_folder()) is None:
        raise ValueError("no cache folder can be written; set NUMBA_CACHE_DIR to one that can")
    names = [] if players is None else split_names(players)
    steps: dict[str, Callable[[], None]] = {name: partial(_player, name) for name in names}
    steps |= {name: _ENGINES[name] for name in engines or (() if names else get_args(_Engine))}
    seconds = {}
    for name, step in steps.items():
        started = time.perf_counter()
        step()
        seconds[name] = time.perf_counter() - started
        if not json:
            say(f"{name}: {seconds[name]:.1f} s")
    report(json, {"folder": str(folder), "seconds": seconds}, f"The cache is in {folder}")


def _josephus() -> None:
    import numpy as np

    from fastcore import josephus

    many = np.arange(1, 10**5)
    for k in 3, 1000, josephus.Steps([2, 3]), josephus.Steps([2, -3]), josephus.Line(3):
        for n in 41, 10**5, [10, 41]:
            josephus.survivor(n, k), josephus.eliminated(n, k, 5)
            josephus.elimination_index(n, k, 5)
        josephus.order(41, k), josephus.order(10**5, k), josephus.order(10**5, k, dtype=np.int32)
    for k in 3, 1000, josephus.Steps([2, 3]):
        for vast in 10**18, 10**30, many, 10**13 * many:
            josephus.survivor(vast, k)
        josephus.elimination_index(10**18, k, 5)
    josephus.survivor(1000, many), josephus.survivor(many, many % 7 + 1)
    josephus.survivor(10**18, 10**5), josephus.order(41, josephus.Lives(3, 2))
    josephus.least_k(10, last=range(1, 6)), josephus.cycles(41, 3), josephus.fixed_points(41, 3)


def _planes() -> None:
    from fastcore import planes

    built = planes.projective_plane(9), planes.projective_plane(16), planes.affine_plane(7)
    for plane in *built, planes.hall_plane(9), planes.hughes_plane(9):
        planes.verify(plane, method="exact"), planes.verify(plane, method="random")
        plane.join(0, 1), plane.join([0], [1]), planes.p_rank(plane)
        planes.is_desarguesian(plane), planes.automorphisms(plane)
        planes.isomorphism(plane, plane)
    planes.verify(built[0].lines), planes.verify(built[0].lines[:, ::-1] // 2)
    planes.verify(planes.projective_plane(256), method="exact")
    planes.count_subplanes(planes.hall_plane(9), 2), planes.derivation_sets(planes.hall_plane(9))
    planes.difference_set(9), planes.greedy_lines(5)


def _decks() -> None:
    from fastcore import decks

    for cards in 55, 20:
        deck = decks.make_deck(8, n_cards=cards)
        decks.check(deck), decks.missing_cards(deck)


def _shuffles() -> None:
    from fastcore import shuffles

    for method in "fisher-yates", "naive", "sattolo", "riffle:7", "random-sort":
        for n in 8, 52, 300:
            shuffles.audit(method, n=n, samples=2000, rng=1)
            shuffles.permutations(n, 200, method=method, rng=1)
    for n in 8, 52:
        rows = shuffles.permutations(n, 2000, rng=1)
        shuffles.audit(rows), shuffles.audit(rows[:, :5], n=n, hand=5)
        shuffles.audit(rows, weights=range(1, n + 1))
        shuffles.audit(rows, groups=[item % 4 for item in range(n)])
    shuffles.audit(shuffles.permutations(10**4, 1, rng=1)[0])


def _memory() -> None:
    from fastcore import memory

    for player in "perfect", "limited:4", "forgetful:6", "powerlaw:6", "lstm":
        _player(player)
        for games in 1, 30:
            memory.play(memory.deal(8, games), player=player)
    memory.simulate_match(8, 30, players=["optimal", "perfect"])
    memory.fit(memory.transcripts(8, 30, players="limited:4", rng=1), "limited")
    memory.expected_moves_table(8), memory.expected_moves(8, decoys=1)
    for player in "perfect", "limited:4", "forgetful:6":
        memory.expected_moves(4, player=player), memory.moves_distribution(4, player=player)


def _player(name: str) -> None:
    """Small and large boards have kernels of their own, and so have a few games and many."""
    from fastcore import memory

    for pairs, games in (8, 1), (8, 30), (100, 30), (200, 1):
        memory.simulate(pairs, games, player=name, max_moves=1)
        memory.simulate_match(pairs, games, players=[name, "perfect"], max_moves=1)
        memory.simulate_match(pairs, games, players=[name, name], max_moves=1)


_ENGINES = {
    "josephus": _josephus,
    "planes": _planes,
    "decks": _decks,
    "shuffles": _shuffles,
    "memory": _memory,
}
