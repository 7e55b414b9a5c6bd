"""The result of an audit, and its statistical power: what an audit that passed could have seen."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from fastcore._core import philox
from fastcore._core.arrays import Int64Array
from fastcore._core.text import chance, counted, percentages
from fastcore.shuffles._audit.battery.long_hands.ranges import BINS
from fastcore.shuffles._audit.items import Kind
from fastcore.shuffles._chi_square import TestResult

_POWER = 0.9


@dataclass(frozen=True, repr=False)
class Audit:
    """The verdict on a shuffle. It is true when no fault was found.

    Attributes
    ----------
    tests : dict
        The `TestResult` of each test that ran, by name.
    skipped : dict
        Why each other test did not run.
    items : tuple
        The labels in their order before shuffling. For long permutations, a range or an array.
    samples : int
        The shuffles that were counted.
    alpha : float
    positions : ndarray
        How often each place held each item. Unordered hands have one row, of totals. For long
        permutations and long hands, places and items are grouped in up to 100 equal bins.
    flaw : str or None
        The first row that is no shuffle of the items, in words. It ends the audit.
    seed : int
        Pass it as ``rng=`` to repeat a method's shuffles, and the breaking of ties.
    stream : int
        The version of the random stream.
    notes : tuple of str
        How a log was read, and what was assumed.
    kind : str
        Which tests ran: those for "shuffles", "hands", "long" permutations or "long_hands".
    hand : int or None
    advice : str
        What else could explain a failure, or how to read the finding. `reason` ends with it.
    rank_correlation : float or None
        For long permutations, Spearman's between the places before and after: 1 if nothing moved,
        and about 0 if well mixed.
    neighbour_distance : float or None
        For those, how far apart neighbours were before, over that in a fair shuffle: near 0 if
        they still come in their old blocks, and about 1 if well mixed.

    Examples
    --------
    >>> from fastcore import shuffles
    >>> shuffles.audit("naive", n=10, rng=1).tests["positions"].finding
    'item 1 lands in place 1 in 12.9% of shuffles; 10% expected'
    """

    tests: Mapping[str, TestResult]
    skipped: Mapping[str, str]
    items: Sequence[Hashable] = field(compare=False)
    samples: int
    alpha: float
    positions: Int64Array = field(compare=False)
    flaw: str | None
    seed: int
    stream: int = philox.STREAM
    notes: tuple[str, ...] = field(default=(), compare=False)
    kind: Kind = "shuffles"
    hand: int | None = None
    advice: str = ""
    rank_correlation: float | None = None
    neighbour_distance: float | None = None

    @property
    def n(self) -> int:
        """The number of items."""
        return len(self.items)

    @property
    def pvalue(self) -> float:
        """The least p-value times the number of tests (Bonferroni), at most 1; 0 after a flaw."""
        least = min((test.pvalue for test in self.tests.values()), default=0.0)
        return min(1.0, len(self.tests) * least)

    @property
    def ok(self) -> bool:
        """Whether the shuffle passed."""
        return self.pvalue > self.alpha

    @property
    def failed(self) -> list[str]:
        """The tests that fail at ``alpha / len(tests)``, the strongest evidence first."""
        pvalues = {name: len(self.tests) * test.pvalue for name, test in self.tests.items()}
        return [
            name for name in sorted(pvalues, key=pvalues.__getitem__) if pvalues[name] <= self.alpha
        ]

    @property
    def detectable(self) -> float:
        """The least bias that would be caught 9 times in 10.

        It is how far one item's chance of one place, or of being in a hand, is from the fair one.
        For long permutations it is a rank correlation, and for long hands how far the share of the
        draws from the first half of the items is from a half.
        """
        if not self.tests:
            return math.nan
        level = self.alpha / len(self.tests)
        return _detectable_bias(self.kind, self.n, self.hand or 1, self.samples, level)

    @property
    def size(self) -> str:
        """What was audited, in words."""
        if self.hand:
            return f"{counted(self.samples, 'hand')} of {self.hand:,} from {self.n:,} items"
        return f"{counted(self.samples, 'shuffle')} of {self.n:,} items"

    @property
    def reason(self) -> str:
        """The verdict in words. Places and shuffles count from 1."""
        if self.flaw:
            return self.flaw
        advice = f"; {self.advice}" if self.advice else ""
        if failed := self.failed:
            strongest, *others = failed
            also = f" (so did {', '.join(others)})" if others else ""
            return f"the {strongest} test failed{also}: {self.tests[strongest].finding}{advice}"
        return _describe_pass(self.kind, self.n, self.hand or 1, self.detectable) + advice

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        if self.flaw:
            return f"Audit({self.flaw})"
        return f"Audit({self.reason}; {chance(self.pvalue)}, {self.size}, seed {self.seed})"


def _detectable_bias(kind: Kind, n: int, hand: int, samples: int, level: float) -> float:
    """Return the least bias that one test, held to `level`, catches 9 times in 10."""
    from scipy.special import chdtri, chndtrinc

    df = {"shuffles": (n - 1) ** 2, "hands": n - 1, "long": 1, "long_hands": 1}[kind]
    if kind == "long_hands":
        level /= 2 * len(BINS)  # As the ranges test shares it out.
    noncentrality = chndtrinc(chdtri(df, level), df, 1 - _POWER)
    if kind == "long":
        return math.sqrt(noncentrality / ((n - 1) * samples))
    if kind == "long_hands":
        return math.sqrt(noncentrality * (n - hand) / ((n - 1) * hand * samples)) / 2
    return math.sqrt(noncentrality * hand * (n - hand) / samples) / n


def _describe_pass(kind: Kind, n: int, hand: int, bias: float) -> str:
    """Say that no bias was found, and what the least detectable bias would look like."""
    if kind == "long":
        return (
            f"no bias found; this sample would show a rank correlation of {bias:.2g} between "
            "the places before and after"
        )
    fair = 0.5 if kind == "long_hands" else hand / n
    seen = fair + bias if fair <= 0.5 else fair - bias
    if not 0 <= seen <= 1:
        return "no bias found, but this sample is too small to show any but a gross one"
    share, usual = percentages(seen, fair)
    if kind == "long_hands":
        return (
            f"no bias found; this sample would show half of the items making {share} of the draws"
        )
    how = "is in" if kind == "hands" else "lands in one place in"
    shown = f"an item that {how} about {share} of {kind} instead of {usual}"
    return f"no bias found; this sample would show {shown}"
