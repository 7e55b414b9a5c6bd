"""The exact length of a game alone: choosing the chain that a player's policy calls for."""

from fractions import Fraction
from typing import Literal, overload

from fastcore._core import checks
from fastcore._core.arrays import FloatArray
from fastcore._core.text import argument
from fastcore.memory._exact.chain import Chain
from fastcore.memory._exact.decoys import DecoyChain
from fastcore.memory._exact.forgetting import ForgettingChain
from fastcore.memory._exact.perfect import PerfectChain
from fastcore.memory._game.boards import MAX_PAIRS
from fastcore.memory._game.view import Player
from fastcore.memory._players import PLAYERS
from fastcore.memory._players.compiled import Compiled, Setup
from fastcore.memory._players.config import is_compiled, key_of, player_from
from fastcore.memory._players.optimal import Optimal


@overload
def expected_moves(
    pairs: int, *, player: str | Player = ..., decoys: int = ..., exact: Literal[False] = ...
) -> float: ...
@overload
def expected_moves(
    pairs: int, *, player: str | Player = ..., decoys: int = ..., exact: Literal[True]
) -> Fraction: ...
@overload
def expected_moves(
    pairs: int, *, player: str | Player = ..., decoys: int = ..., exact: bool
) -> float | Fraction: ...
def expected_moves(
    pairs: int, *, player: str | Player = "perfect", decoys: int = 0, exact: bool = False
) -> float | Fraction:
    """Return the expected number of moves that a player takes alone, on a fair board.

    Parameters
    ----------
    pairs : int
        From 1 to 100,000. For "limited:M", pairs · min(M, pairs)² may be up to 10⁹; "forgetful:H"
        takes 1,000 pairs; and pairs² · decoys may be up to 10⁹.
    player : str or Player
        "perfect", "memoryless", "limited:M" or "forgetful:H", by name or as an object.
    decoys : int
        Cards with no partner, for "perfect" only.
    exact : bool
        Return a fraction rather than a float. That takes 1,000 pairs of perfect play; pairs² ·
        decoys up to 10⁶; pairs · min(M, pairs) up to 1,000; and 20 pairs for a half-life whose
        chance of forgetting is rational, such as 1 or 0.5.

    References
    ----------
    Velleman and Warrington, "What to expect in a game of memory", arXiv:1208.4854.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.expected_moves(8, exact=True)
    Fraction(558242, 45045)
    >>> round(memory.expected_moves(8, player="limited:4"), 5)
    14.35109
    """
    chain = _checked_chain(pairs, player, decoys)
    if checks.flag("exact", exact):
        chain.limits.fraction.check(instead=f"drop {argument('exact')}")
        return chain.fraction()
    chain.limits.mean.check(instead="use simulate")
    return chain.mean()


def moves_distribution(
    pairs: int, *, player: str | Player = "perfect", decoys: int = 0
) -> FloatArray:
    """Return the probability of each number of moves that a player takes alone, on a fair board.

    Parameters
    ----------
    pairs : int
        From 1 to 2,000; to 500 for "memoryless" and "limited:M", and to 200 for "forgetful:H".
        With decoys, pairs · decoys · (pairs + decoys)² may be up to 2 · 10⁹.
    player : str or Player
        "perfect", "memoryless", "limited:M" or "forgetful:H", by name or as an object.
    decoys : int
        Cards with no partner, for "perfect" only.

    Returns
    -------
    ndarray
        Entry `m` is the probability of `m` moves, like a simulation's histogram. For perfect play,
        probabilities below 1e-290 lose their precision and those below 1e-300 are 0; with no decoys
        there are ``2 * pairs``. For a player who forgets, those below 1e-25 lose their precision,
        and the array ends where less than 1e-16 is left.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.moves_distribution(3).round(4)
    array([0.    , 0.    , 0.    , 0.0667, 0.5333, 0.4   ])
    >>> memory.moves_distribution(2, player="memoryless")[:5].round(4)
    array([0.    , 0.    , 0.3333, 0.2222, 0.1481])
    """
    chain = _checked_chain(pairs, player, decoys)
    chain.limits.distribution.check(instead="use simulate")
    return chain.distribution()


def quick_mean(pairs: int, *, player: str, decoys: int) -> float | None:
    """Return the exact mean for a result's player, or None if it is unknown or slow to compute."""
    chain = _chain_of_key(player, Setup(pairs, decoys, seats=1))
    return chain.mean() if chain and chain.limits.mean.is_quick else None


def quick_distribution(pairs: int, *, player: str, decoys: int) -> FloatArray | None:
    """Return the exact distribution, on the terms of `quick_mean`."""
    chain = _chain_of_key(player, Setup(pairs, decoys, seats=1))
    return chain.distribution() if chain and chain.limits.distribution.is_quick else None


def _checked_chain(pairs: int, player: object, decoys: int) -> Chain:
    pairs = checks.integer("pairs", pairs, limit=MAX_PAIRS)
    decoys = checks.integer("decoys", decoys, 0, limit=MAX_PAIRS)
    seated = player_from("player", player)
    if chain := _chain_of(seated, Setup(pairs, decoys, seats=1)):
        return chain
    raise ValueError(
        f"there is no exact result for the player {key_of(seated)}"
        f"{' with decoys' if decoys else ''}, only for perfect, and for memoryless, limited:M and "
        "forgetful:H with no decoys; use simulate"
    )


def _chain_of_key(key: str, setup: Setup) -> Chain | None:
    """Return the chain for the name in a result. That may be any text, so it opens no file."""
    name, colon, setting = key.partition(":")
    kind = PLAYERS.get(name)
    if kind is None or kind.policy is Compiled.policy:  # Parsing "lstm:..." would open a file.
        return None
    try:
        player = kind.parse(setting if colon else None)
    except ValueError:  # A user's own key, which only begins like one of ours.
        return None
    return _chain_of(player, setup) if player else None


def _chain_of(player: Player, setup: Setup) -> Chain | None:
    if isinstance(player, Optimal):  # It never plays alone, and its policy takes a duel to solve.
        return None
    policy = player.policy(setup) if is_compiled(player) else None
    if policy is None:
        return None
    if setup.decoys:
        return DecoyChain(setup.pairs, setup.decoys) if policy.in_order else None
    # Nobody holds more than a pair and one card of each other face.
    if not policy.loss and policy.capacity > setup.pairs:
        return PerfectChain(setup.pairs)
    return ForgettingChain(setup.pairs, policy.capacity, Fraction(policy.loss, 2**32))
