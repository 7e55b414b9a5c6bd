"""``fastcore shuffle``."""

from dataclasses import asdict
from typing import Annotated

from cyclopts import App, Parameter

from fastcore._core.text import chance
from fastcore.cli._options import Integer, Json, MaybeInteger, Seed, Workers
from fastcore.cli._output import DEFECT, report, wants_progress

app = App(name="shuffle", help="Test whether a shuffle is uniform.")


@app.command
def audit(
    source: str,
    /,
    *,
    n: Annotated[Integer, Parameter(alias="-n")] = 52,
    samples: MaybeInteger = None,
    alpha: float = 1e-4,
    seed: Seed = None,
    workers: Workers = None,
    json: Json = False,
) -> int:
    """Audit a shuffle. Exits 1 if it is biased.

    Parameters
    ----------
    source
        A method: fisher-yates or naive.
    n
        The number of items.
    samples
        The number of shuffles; by default, a million.
    alpha
        The most that a fair shuffle may risk failing.
    """
    from fastcore import shuffles

    result = shuffles.audit(
        source,
        n=n,
        samples=samples,
        alpha=alpha,
        rng=seed,
        workers=workers,
        progress=wants_progress(),
    )
    report(
        json,
        {"ok": result.ok, "pvalue": result.pvalue, **asdict(result)},
        f"{'No bias found' if result else 'Biased'}: {chance(result.pvalue)} over "
        f"{result.samples:,} shuffles of {n} items (seed {result.seed}).",
        *(f"  {name:<10} {chance(test.pvalue)}" for name, test in result.tests.items()),
        *(f"  {name:<10} skipped: {why}" for name, why in result.skipped.items()),
    )
    return 0 if result else DEFECT
