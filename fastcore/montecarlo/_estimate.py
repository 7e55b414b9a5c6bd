"""The mean of a float outcome, with its uncertainty."""

import math
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks, philox
from fastcore._core.arrays import Int64Array
from fastcore._core.moments import Moments, normal_interval
from fastcore._core.text import counted
from fastcore._run import ExecutorLike, Progress
from fastcore.montecarlo._accumulate import accumulate
from fastcore.montecarlo._record import Record
from fastcore.montecarlo._sums import MAX_FLOATS, moments_of, sums_of

_Params = TypeVar("_Params")
_Outcomes: TypeAlias = ArrayLike | Mapping[str, ArrayLike]
_KIND = "estimate"
_UNNAMED, _NAMED = "sums", "sums of "
"""The name of the counts of a task that returns an array, and how those of a dict begin."""


@dataclass(frozen=True, repr=False)
class Estimate:
    """The result of `estimate`. If the task returned a dict, each figure is a dict of those names.

    Attributes
    ----------
    record : Record
        The exact sums. ``Estimate(Record.load(path))`` opens a saved record, or a checkpoint.
    precision : float or None
        The standard error that the run was asked to reach.

    Examples
    --------
    >>> import numpy as np
    >>> from fastcore import montecarlo
    >>> def powers(_, seed, start, stop):
    ...     return {"x": np.arange(start, stop), "x²": np.arange(start, stop) ** 2}
    >>> montecarlo.estimate(powers, None, 10, chunk=4).mean
    {'x': 4.5, 'x²': 28.5}
    """

    record: Record
    precision: float | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        record = self.record
        if not isinstance(record, Record) or record.kind != _KIND or not record.samples:
            raise ValueError(f"record must come from estimate, not {checks.show(record)}")
        for name, sums in record.counts.items():
            if sums[0] != record.samples:
                raise ValueError(
                    f"task must return the same outcomes for every chunk, but gave {_called(name)} "
                    f"for {sums[0]:,} of {record.samples:,} samples"
                )

    @property
    def samples(self) -> int:
        """The number of samples."""
        return self.record.samples

    @property
    def seed(self) -> int:
        """Pass it as ``rng=`` to repeat the run."""
        return self.record.seed

    @property
    def mean(self) -> Any:
        """The exact mean of the outcomes, rounded once."""
        return self._for_each(lambda moments: moments.mean)

    @property
    def std(self) -> Any:
        """Their sample standard deviation. It is NaN for one sample."""
        return self._for_each(lambda moments: moments.std)

    @property
    def standard_error(self) -> Any:
        """That of the mean, if the samples are independent."""
        return self._for_each(self._error)

    @property
    def reached_precision(self) -> bool | None:
        """False if the run met its cap first. None without ``precision=``."""
        return None if self.precision is None else _tested_error(self.record) <= self.precision

    def confidence_interval(self, level: float = 0.95) -> Any:
        """Return the normal interval for the mean, as (low, high).

        Examples
        --------
        >>> from fastcore import montecarlo
        >>> result = montecarlo.estimate(lambda _, seed, a, b: range(a, b), None, 100, chunk=10)
        >>> [round(end, 1) for end in result.confidence_interval(0.99)]
        [42.0, 57.0]
        """
        return self._for_each(lambda each: normal_interval(each.mean, self._error(each), level))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write its record, which can also serve as the checkpoint of a longer run.

        Examples
        --------
        >>> from fastcore import montecarlo
        >>> result = montecarlo.estimate(lambda _, seed, a, b: range(a, b), None, 100, chunk=10)
        >>> result.save("mean.json")
        >>> montecarlo.Estimate(montecarlo.Record.load("mean.json")).mean
        49.5
        """
        self.record.save(path)

    def _error(self, moments: Moments) -> float:
        return moments.std / math.sqrt(self.samples)

    def _by_name(self, figure: Callable[[Moments], Any]) -> dict[str, Any]:
        counts = self.record.counts
        return {name.removeprefix(_NAMED): figure(moments_of(counts[name])) for name in counts}

    def _for_each(self, figure: Callable[[Moments], object]) -> Any:
        figures = self._by_name(figure)
        return figures[_UNNAMED] if _UNNAMED in self.record.counts else figures

    def __repr__(self) -> str:
        means = self._for_each(lambda each: _rounded(each.mean, self._error(each)))
        if isinstance(means, dict):
            means = ", ".join(f"{name!r} {mean}" for name, mean in means.items())
        if self.reached_precision is False:
            means += f", precision {self.precision:g} not reached"
        return f"Estimate({counted(self.samples, 'sample')}: {means}, seed {self.seed})"


def _rounded(mean: float, error: float) -> str:
    """Spell a mean down to the second digit of its error."""
    if not 0 < error < math.inf:
        return f"{mean!r} ± {error:g}"
    places = 1 - math.floor(math.log10(error))
    if 0 <= places <= 9:
        return f"{mean:.{places}f} ± {error:.{places}f}"
    digits = places + math.floor(math.log10(max(abs(mean), error)))
    return f"{mean:.{min(digits, 16)}e} ± {error:.1e}"


def _tested_error(record: Record) -> float:
    """Return the greatest standard error. Outcomes that were all alike may hide a rare exception.

    Beside others they count as if one differed by 1. Alone they meet no precision, since nothing
    shows their scale.
    """
    result = Estimate(record)
    errors = result._by_name(result._error).values()
    if not any(error > 0 for error in errors):
        return sys.float_info.max
    return float(max(error or 1 / record.samples for error in errors))


def estimate(
    task: Callable[[_Params, int, int, int], _Outcomes],
    params: _Params,
    samples: int,
    *,
    chunk: int,
    rng: philox.Rng = None,
    precision: float | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    executor: ExecutorLike | None = None,
    depends_on: Mapping[str, object] | None = None,
    check_repeats: bool = True,
    progress: Progress = False,
) -> Estimate:
    """Average ``task(params, seed, start, stop)`` over ``range(samples)``.

    The sums are exact. So if each outcome depends only on `params`, the seed and its sample's
    index, no bit of the result depends on `chunk`, on threads or on restarts.

    Parameters
    ----------
    task : callable
        It returns a finite number for each sample from `start` up to `stop`, as a flat array or a
        list, or a dict of such. They are taken as float64.
    samples : int
        Up to 10**12.
    precision : float, optional
        End the run once every standard error is at most this; `samples` is then a cap. Outcomes
        that are all alike meet no precision.
    params, chunk, rng, checkpoint, workers, executor, depends_on, check_repeats, progress
        See `accumulate`.

    Examples
    --------
    >>> from fastcore import kernels, montecarlo
    >>> def squares(_, seed, start, stop):
    ...     return [kernels.stream(seed, sample).normal() ** 2 for sample in range(start, stop)]
    >>> montecarlo.estimate(squares, None, 10**6, chunk=1000, precision=0.02, rng=1)
    Estimate(5,... samples: ... ± 0.0..., seed 1)
    """
    checks.function("task", task)
    record = accumulate(
        _sums,
        (task, params),
        checks.integer("samples", samples, limit=MAX_FLOATS),
        chunk=chunk,
        kind=_KIND,
        parameters={},
        precision=precision,
        error=_tested_error,
        rng=rng,
        workers=workers,
        executor=executor,
        checkpoint=checkpoint,
        depends_on={"task": task, "params": params} if depends_on is None else depends_on,
        check_repeats=check_repeats,
        progress=progress,
    )
    return Estimate(record, None if precision is None else float(precision))


def _sums(
    job: tuple[Callable[..., _Outcomes], object], seed: int, start: int, stop: int
) -> dict[str, Int64Array]:
    task, params = job
    returned = task(params, seed, start, stop)
    if not isinstance(returned, Mapping):
        return {_UNNAMED: _checked_sums(_UNNAMED, returned, start, stop)}
    if not returned or not all(isinstance(name, str) for name in returned):
        raise TypeError(f"task must name its outcomes by strings, not {checks.show(returned)}")
    named = {_NAMED + name: values for name, values in returned.items()}
    return {name: _checked_sums(name, values, start, stop) for name, values in named.items()}


def _checked_sums(name: str, given: object, start: int, stop: int) -> Int64Array:
    values = checks.flat_reals(f"what task returns as {_called(name)}", given)
    if len(values) != stop - start:
        raise ValueError(
            f"task must return a number for each of the {stop - start:,} samples from start up to "
            f"stop, but returned {len(values):,} as {_called(name)}"
        )
    if (sums := sums_of(values)) is None:
        bad = int(np.argmin(np.isfinite(values)))
        raise ValueError(
            f"task must return finite numbers, but gave {values[bad]} as {_called(name)} "
            f"for sample {start + bad}"
        )
    return sums


def _called(name: str) -> str:
    return "its outcome" if name == _UNNAMED else repr(name.removeprefix(_NAMED))
