"""Telling which columns of a table in long form hold the key, the place and the value."""

import itertools
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self, TypeAlias

from fastcore._tables.cells import NUMBERED, is_running
from fastcore._tables.headings import PLACE_HEADING
from fastcore._tables.labels import is_mostly, packing_of

_Runs: TypeAlias = list[tuple[str, ...]]
"""A column's cells, cut where the key changes."""

_SHORTEST_RUN = 3


class Roles(NamedTuple):
    """Which column is which."""

    key: int
    place: int | None
    value: int

    @classmethod
    def find(
        cls, columns: Sequence[tuple[str, ...]], headings: Sequence[str], chosen: Sequence[int]
    ) -> Self | None:
        """Find the roles, if one `chosen` column is left that neither counts nor stays the same."""
        for key in chosen:
            if not (runs := _runs(columns[key])):
                continue
            cut = [[column[run] for run in runs] for column in columns]
            varying = {
                i: cut[i]
                for i in chosen
                if i != key and _varies(cut[i]) and not is_running(columns[i])
            }
            headed = [i for i, h in enumerate(headings[: len(cut)]) if _are_places(h, cut[i][0])]
            place = _place(varying, [i for i in headed if i in chosen] or headed)
            others = [i for i in varying if i != place]
            values = [i for i in others if not _counts(cut[i])] or others
            if len(values) == 1 and (place is not None or _are_rows(cut[values[0]])):
                return None if packing_of(columns[values[0]]) else cls(key, place, values[0])
        return None


def _runs(keys: Sequence[str]) -> list[slice]:
    """Return where each key stands, if that is in one run, and most runs are of one length."""
    sizes = [len(list(run)) for _, run in itertools.groupby(keys)]
    if not 1 < len(sizes) == len(set(keys)):
        return []
    whole = sizes[:-1]  # The last may be cut short.
    usual = statistics.median_high(whole)
    if usual < 2 or not is_mostly([abs(size - usual) <= 1 for size in whole]):
        return []
    return list(itertools.starmap(slice, itertools.pairwise([0, *itertools.accumulate(sizes)])))


def _varies(runs: _Runs) -> bool:
    return any(len(set(run)) > 1 for run in runs)


def _are_places(heading: str, run: tuple[str, ...]) -> bool:
    are_numbers = all(map(NUMBERED.fullmatch, run)) and len(set(run)) == len(run)
    return are_numbers and bool(PLACE_HEADING.fullmatch(heading))


def _place(varying: dict[int, _Runs], headed: list[int]) -> int | None:
    """Find the column of places: by its heading, or else the one that counts most regularly."""
    if len(headed) == 1 and varying.keys() - {*headed}:
        return headed[0]
    if len(varying) < 2:
        return None
    best = max(varying, key=lambda i: _regularity(varying[i]))
    return best if _regularity(varying[best]) > 0.5 else None


def _counts(runs: _Runs) -> bool:
    """Say whether a column counts the places, or batches of them."""
    steps = [cell for cell, _ in itertools.groupby(runs[0])]
    counts_batches = 2 * len(steps) <= len(runs[0]) and is_running(steps)
    return counts_batches or _regularity(runs) > 0.5


def _regularity(runs: _Runs) -> float:
    """Return the share of runs that count the same places, as 1, 2, 3 or p1, p2, p3 do."""
    [(usual, _)] = Counter(runs).most_common(1)
    if not is_running(usual, gaps=True):
        return 0
    return statistics.mean(_is_but_for_one(run, usual) for run in runs)


def _is_but_for_one(run: tuple[str, ...], usual: tuple[str, ...]) -> bool:
    """Say whether a run is the usual one, though it may be cut short or differ by a lost line."""
    differs_by_one = len(set(run) ^ set(usual)) == 1 and is_running(run, gaps=True)
    return differs_by_one or run == usual[: len(run)]


def _are_rows(runs: _Runs) -> bool:
    """Say whether values recur between runs, and not within them."""
    spread = Counter(value for run in runs for value in set(run))
    return is_mostly(
        [
            len(set(run)) == len(run) >= _SHORTEST_RUN and any(spread[value] > 1 for value in run)
            for run in runs[:-1]
        ]
    )
