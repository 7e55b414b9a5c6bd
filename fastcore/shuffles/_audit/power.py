"""What an audit that passed could have seen."""

import math

from fastcore._core.text import percentages
from fastcore.shuffles._audit.items import Kind

_POWER = 0.9


def detectable(kind: Kind, n: int, hand: int, samples: int, level: float) -> float:
    """Return the least bias that one test, held to `level`, catches 9 times in 10."""
    from scipy.special import chdtri, chndtrinc

    df = {"shuffles": (n - 1) ** 2, "hands": n - 1, "long": 1}[kind]
    shift = chndtrinc(chdtri(df, level), df, 1 - _POWER)
    if kind == "long":
        return math.sqrt(shift / ((n - 1) * samples))
    return math.sqrt(shift * hand * (n - hand) / samples) / n


def of_a_pass(kind: Kind, n: int, hand: int, bias: float) -> str:
    """Say that no bias was found, and what a `detectable` bias would look like."""
    if kind == "long":
        return (
            f"no bias found; this sample would show a rank correlation of {bias:.2g} between "
            "the places before and after"
        )
    fair = hand / n
    seen = fair + bias if fair <= 0.5 else fair - bias
    if not 0 <= seen <= 1:
        return "no bias found, but this sample is too small to show any but a gross one"
    share, usual = percentages(seen, fair)
    how = "is in" if kind == "hands" else "lands in one place in"
    shown = f"an item that {how} about {share} of {kind} instead of {usual}"
    return f"no bias found; this sample would show {shown}"
