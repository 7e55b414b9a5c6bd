"""Each function twice: checking values in Python, and types while Numba compiles a call to it."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numpy as np
from numba import TypingError, extending, types
from numpy.typing import NDArray

from fastcore import josephus
from fastcore._core import checks
from fastcore._core.arrays import IntArray
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._core.words import MAX_BOUND, Stream, new_stream
from fastcore.errors import LimitError
from fastcore.josephus._compiled import MAX_STEPS, is_affordable, last_seat
from fastcore.shuffles._dealing import plan_for_any_length, shuffle_in_place

_NumbaType: TypeAlias = Any
_Implementation: TypeAlias = Callable[..., Any]
_Typer = TypeVar("_Typer", bound=Callable[..., _Implementation])
_PLAN = plan_for_any_length()  # Numba compiles it in as a constant.
_TOO_LONG = (
    f"this n and k take more than {checks.roughly(MAX_STEPS)} steps; "
    "to wait for it, call josephus.survivor and raise max_steps"
)


def _when_compiled(function: Callable[..., Any]) -> Callable[[_Typer], _Typer]:
    """Decorate what Numba calls with the types of a call to `function`, to get its code."""
    overload = extending.overload(function, jit_options={"forceinline": True}, strict=False)
    return cast(Callable[[_Typer], _Typer], overload)


def _seed_from_python(seed: object) -> int:
    """Return a seed from Python as a uint64."""
    return uint64(checks.integer("seed", seed, 0, 2**64 - 1))


@kernel
def _seed_in_kernel(seed: int) -> int:
    """Return a machine integer of any type as a uint64."""
    if seed < 0:
        raise ValueError("seed must be from 0 to 2**64 - 1; pass a large one as numpy.uint64")
    return uint64(seed)


@kernel
def _is_int64_from(low: int, value: int) -> bool:
    """Say whether a machine integer is from `low`, which is not negative, to 2**63 - 1."""
    return int64(value) >= low  # A larger uint64 turns negative.


def _require_integers(**given: _NumbaType) -> None:
    """Refuse to compile a call unless these arguments are integers."""
    for name, kind in given.items():
        if not isinstance(kind, types.Integer):
            raise TypingError(f"{name} must be an integer, not {kind}")


class _Row(NamedTuple):
    """An argument that must be a writable 1-D array."""

    name: str
    holds: str
    """Its elements, in words."""
    typecodes: str
    """The same, as NumPy spells them."""

    def check(self, value: object) -> None:
        """Refuse any other value from Python."""
        if not isinstance(value, np.ndarray) or isinstance(value, np.ma.MaskedArray):
            raise TypeError(self._refusal(f"a {type(value).__name__}"))
        if value.dtype.char not in self.typecodes or not value.dtype.isnative:
            raise TypeError(self._refusal(f"one of {value.dtype}"))
        if value.ndim != 1:
            raise ValueError(self._refusal(f"one of shape {value.shape}"))
        if not value.flags.writeable:
            raise ValueError(self._refusal("a read-only one"))

    def require(self, kind: _NumbaType) -> None:
        """Refuse to compile a call with any other type."""
        is_row = isinstance(kind, types.Array) and kind.ndim == 1 and kind.mutable
        elements = {np.dtype(code).name for code in self.typecodes}
        if not is_row or str(kind.dtype) not in elements:
            raise TypingError(self._refusal(str(kind)))

    def _refusal(self, given: str) -> str:
        return f"{self.name} must be a writable 1-D array of {self.holds}, not {given}"


_ROW = _Row("row", "numbers or booleans", np.typecodes["AllInteger"] + "fdFD?")
_BOARD = _Row("board", "integers", np.typecodes["AllInteger"])


def stream(seed: int, sample: int) -> Stream:
    """Start the random numbers of one sample.

    They depend on the two arguments alone, and are independent of all that fastcore draws for
    itself from the same seed, such as the boards of `deal`.

    Parameters
    ----------
    seed : int
        From 0 to ``2**64 - 1``.
    sample : int
        From 0 to ``2**63 - 1``.

    Examples
    --------
    >>> from fastcore import kernels
    >>> rng = kernels.stream(1, 0)
    >>> [rng.below(6) for _ in range(5)]
    [4, 4, 1, 0, 5]
    """
    seed, sample = _seed_from_python(seed), checks.integer("sample", sample, 0, checks.INT64_MAX)
    return cast(Stream, new_stream(seed, sample))


@_when_compiled(stream)
def _compile_stream(seed: _NumbaType, sample: _NumbaType) -> _Implementation:
    _require_integers(seed=seed, sample=sample)

    def compiled(seed: int, sample: int) -> Any:
        if not _is_int64_from(0, sample):
            raise ValueError("sample must be from 0 to 2**63 - 1")
        return new_stream(_seed_in_kernel(seed), int64(sample))

    return compiled


def shuffle(rng: Stream, row: NDArray[Any]) -> None:
    """Shuffle an array in place, by Fisher-Yates, so that every ordering is equally likely.

    Parameters
    ----------
    rng : Stream
        It gives one draw for each item but the first.
    row : ndarray
        A 1-D array of at most ``2**32`` numbers or booleans.

    Examples
    --------
    >>> import numpy as np
    >>> from fastcore import kernels
    >>> row = np.arange(5)
    >>> kernels.shuffle(kernels.stream(1, 0), row)
    >>> row
    array([1, 4, 0, 2, 3])
    """
    if not isinstance(rng, Stream):
        raise TypeError(f"rng must come from kernels.stream, not {checks.show(rng)}")
    _ROW.check(row)
    _shuffle(rng, row)


@_when_compiled(shuffle)
def _compile_shuffle(rng: _NumbaType, row: _NumbaType) -> _Implementation:
    if getattr(rng, "instance_class", None) is not Stream:
        raise TypingError(f"rng must come from kernels.stream, not {rng}")
    _ROW.require(row)
    return lambda rng, row: _shuffle(rng, row)


@kernel
def _shuffle(rng: Stream, row: NDArray[Any]) -> None:
    if len(row) > MAX_BOUND:
        raise LimitError("row is past the limit of 2**32 items")
    for place in range(len(row) - 1, 0, -1):
        i, j = uint64(place), uint64(rng.words.below(place + 1))
        row[i], row[j] = row[j], row[i]


def deal(seed: int, game: int, board: IntArray) -> None:
    """Fill `board` with row `game` of ``memory.deal(len(board) // 2, ..., rng=seed)``.

    That is the board which `fastcore.memory.simulate` plays as that game.

    Parameters
    ----------
    seed : int
        From 0 to ``2**64 - 1``.
    game : int
        From 0 to ``2**63 - 1``.
    board : ndarray
        A 1-D array of an even length from 2 to ``2**32``, of any integer type that holds the faces.

    Examples
    --------
    >>> import numpy as np
    >>> from fastcore import kernels
    >>> board = np.empty(6, np.int64)
    >>> kernels.deal(1, 0, board)
    >>> board
    array([0, 1, 1, 2, 0, 2])
    """
    seed, game = _seed_from_python(seed), checks.integer("game", game, 0, checks.INT64_MAX)
    _BOARD.check(board)
    _deal(seed, game, board)


@_when_compiled(deal)
def _compile_deal(seed: _NumbaType, game: _NumbaType, board: _NumbaType) -> _Implementation:
    _require_integers(seed=seed, game=game)
    _BOARD.require(board)

    def compiled(seed: int, game: int, board: IntArray) -> None:
        if not _is_int64_from(0, game):
            raise ValueError("game must be from 0 to 2**63 - 1")
        _deal(_seed_in_kernel(seed), int64(game), board)

    return compiled


@kernel
def _deal(seed: int, game: int, board: IntArray) -> None:
    cards = len(board)
    if cards == 0 or cards % 2:
        raise ValueError("board must have an even length of at least 2")
    if cards > MAX_BOUND:
        raise LimitError("board is past the limit of 2**32 cards")
    if uint64(cards // 2 - 1) > uint64(np.iinfo(board.dtype).max):
        raise ValueError("board has a dtype too small for its faces, up to len(board) // 2 - 1")
    for place in range(cards):
        board[place] = place >> 1
    shuffle_in_place(_PLAN, seed, game, board)


def survivor(n: int, k: int) -> int:
    """Return the seat, from 1, of the last of `n` people when every `k`-th leaves.

    It takes about ``min(n, k * (1 + ln(n / k)))`` steps, and raises `LimitError` at once if they
    would pass 1e11.

    Parameters
    ----------
    n, k : int
        From 1 to ``2**63 - 1``. `fastcore.josephus.survivor` takes any size.

    Examples
    --------
    >>> from fastcore import kernels
    >>> kernels.survivor(41, 3)
    31
    """
    n, k = checks.integer("n", n, 1, checks.INT64_MAX), checks.integer("k", k, 1, checks.INT64_MAX)
    _require_affordable(n, k)
    return josephus.survivor(n, k, max_steps=checks.INT64_MAX)  # Ctrl-C can stop this one.


@_when_compiled(survivor)
def _compile_survivor(n: _NumbaType, k: _NumbaType) -> _Implementation:
    _require_integers(n=n, k=k)

    def compiled(n: int, k: int) -> int:
        if not _is_int64_from(1, n):
            raise ValueError("n must be from 1 to 2**63 - 1")
        if not _is_int64_from(1, k):
            raise ValueError("k must be from 1 to 2**63 - 1")
        _require_affordable(int64(n), int64(k))
        return last_seat(int64(n), int64(k))

    return compiled


@kernel
def _require_affordable(n: int, k: int) -> None:
    if not is_affordable(n, k):
        raise LimitError(_TOO_LONG)
