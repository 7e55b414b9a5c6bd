"""``fastcore shuffle``."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, Parameter

from fastcore import shuffles
from fastcore._core import user_code
from fastcore._core.checks import show
from fastcore._core.text import chance
from fastcore._tables.cells import whole_number
from fastcore.cli._cluster import Scheduler, cluster
from fastcore.cli._files import code_file, declare_files, named
from fastcore.cli._names import names_file, names_from
from fastcore.cli._options import Json, MaybeInteger, Plot, Seed, Workers, version
from fastcore.cli._output import DEFECT, report, wants_progress
from fastcore.cli._pictures import check_plot, save_plot
from fastcore.cli._reading import READING, Reading, noted
from fastcore.errors import FormatError
from fastcore.shuffles._dealing import METHODS, is_method

_METHODS = ", ".join(METHODS)
app = App(
    name="shuffle",
    version=version,
    help_epilogue=f"Methods: {_METHODS}.\n\nTests: {', '.join(shuffles.TEST_NAMES)}.",
)

_FUNCTION = re.compile(r"(.+\.py|[\w.]+):([\w.]+)")
_CARDS = 52


@app.command
def audit(
    source: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    n: Annotated[MaybeInteger, Parameter(alias="-n")] = None,
    items: str | None = None,
    samples: MaybeInteger = None,
    alpha: float = 1e-4,
    require: str | None = None,
    hand: MaybeInteger = None,
    unordered: bool = False,
    groups: str | None = None,
    weights: str | None = None,
    reading: Reading = READING,
    plot: Plot = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> int:
    """Audit a shuffle. Exits 1 if it is biased, or loses or duplicates an item.

    Parameters
    ----------
    source
        A log of shuffles, - for standard input, module:function, file.py:function or a method.
    n
        The number of items; by default a log's own, else 52.
    items
        The labels before shuffling: A,B,C or a file with one a line. By default, sorted.
    samples
        The number of shuffles; by default a whole log, else a million, or fewer of many items.
    alpha
        The most that a fair shuffle may risk failing.
    require
        Tests that must run, with commas.
    hand
        Each row is this many of the items, drawn without replacement. It needs -n or --items.
    unordered
        The order within a hand means nothing, as in sorted lottery draws.
    groups
        A label for each item, such as its suit, with commas or one a line in a file. Hands are
        also tested for how they fall among these.
    weights
        A number for each item, likewise. Each next item should be drawn in proportion to it.
    plot
        Draw place against item, in this .png, .svg or .pdf file.
    """
    from fastcore import plots

    check_plot(plot)
    reads = named("the log", names_file("/dev/stdin" if source == "-" else source))
    for option, text in ("--items", items), ("--groups", groups), ("--weights", weights):
        reads += named(option, names_file(text))
    declare_files({"--plot": plot}, reads + code_file(source))
    given, labels = _resolve(source), None if items is None else _labels(items)
    if (n, items, groups, weights) == (None,) * 4 and (isinstance(given, str) or callable(given)):
        n = _CARDS
    with cluster(scheduler) as executor:
        result = shuffles.audit(
            given,
            n=n,
            items=labels,
            samples=samples,
            alpha=alpha,
            require=[name.strip() for name in require.split(",")] if require else (),
            hand=hand,
            ordered=not unordered,
            groups=None if groups is None else _listed("--groups", groups),
            weights=None if weights is None else _weights(weights),
            rng=seed,
            workers=workers,
            executor=executor,
            progress=wants_progress(),
            **asdict(reading),
        )
    if result.samples:
        save_plot(plot, lambda: plots.position_bias(result))
    facts = {name: getattr(result, name) for name in ("ok", "pvalue", "reason", "failed", "n")}
    listed = replace(result, items=()) if result.kind.startswith("long") else result
    facts |= {name: value for name, value in asdict(listed).items() if name != "positions"}
    report(json, facts, *noted(source, result.notes), *_lines(result))
    return 0 if result else DEFECT


def _labels(items: str) -> list[Any]:
    """Read labels as a log would: as numbers, if all are."""
    names = _listed("--items", items)
    numbers = list(map(whole_number, names))
    return names if None in numbers else numbers


def _listed(option: str, text: str) -> list[str]:
    """The reader's advice names options that here apply only to the log."""
    try:
        return names_from(option, text)
    except FormatError as error:
        cause, _, _ = str(error).partition(";")
        raise ValueError(
            f"{cause}; save {option} as UTF-8, with one value a line and no header"
        ) from None


def _weights(text: str) -> list[float]:
    names = _listed("--weights", text)
    try:
        return list(map(float, names))
    except ValueError as error:
        raise ValueError(f"--weights must be numbers, with no header ({error})") from None


def _resolve(source: str) -> Any:
    if source == "-":
        return sys.stdin.buffer
    if is_method(source):
        return source
    if os.path.lexists(source):
        return Path(source)
    if match := _FUNCTION.fullmatch(source):
        return _load(source, *match.groups())
    raise ValueError(
        f"there is no file {source}; the source must be a log, -, module:function, "
        f"or one of {_METHODS}"
    )


def _load(source: str, module: str, name: str) -> Callable[[list[Any]], Any]:
    """Import a user's function. What it raises is bad input, and must not pass for a bias."""
    function = user_code.load(module, name)

    def shuffle(row: list[Any]) -> Any:
        try:
            with redirect_stdout(sys.stderr):  # Standard output is for the verdict.
                result = function(row)
        except Exception as error:
            raise ValueError(f"{source} raised {type(error).__name__}: {error}") from None
        return _checked_row(source, row if result is None else result)

    return shuffle


def _checked_row(source: str, row: Any) -> list[Any]:
    """Refuse what a user's function gave, unless it is a list of labels."""
    if isinstance(row, str) and re.search(r"[\s,]", row):
        raise ValueError(f"{source} must give a list, not the text {show(row)}")
    try:
        labels = list(row.tolist() if hasattr(row, "tolist") else row)
        hash(tuple(labels))
    except TypeError:
        raise ValueError(f"{source} must give a list of numbers or text, not {show(row)}") from None
    return labels


def _lines(result: shuffles.Audit) -> Iterator[str]:
    yield f"{'Passed' if result else 'Failed'}: {result.reason}."
    if result.flaw:
        return
    ties = result.n if result.kind.startswith("long") else len(set(result.items))
    yield (
        result.size
        + (f" with {ties} different labels" if ties < result.n else "")
        + f", {chance(result.pvalue)} overall, alpha {result.alpha:g}, seed {result.seed}."
    )
    if result.rank_correlation is not None:
        yield (
            f"Rank correlation {result.rank_correlation:.3f} and neighbour distance "
            f"{result.neighbour_distance:.3f}; well mixed is 0 and 1."
        )
    for name, test in result.tests.items():
        failure = f"FAILED: {test.finding}" if name in result.failed else ""
        yield f"  {name:<17}{chance(test.pvalue):<14}{failure}".rstrip()
    for name, why in result.skipped.items():
        yield f"  {name:<17}skipped: {why}"
