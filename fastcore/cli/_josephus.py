"""``fastcore josephus``."""

from typing import Annotated

from cyclopts import App, Parameter

from fastcore.cli._options import Integer, Json, MaybeInteger
from fastcore.cli._output import digits, report

app = App(name="josephus", help="N people stand in a circle, and every K-th leaves.")

N = Annotated[Integer, Parameter(help="The number of people.")]
K = Annotated[Integer, Parameter(help="The count on which one leaves: 2 is every second person.")]
Start = Annotated[
    MaybeInteger, Parameter(help='The seat that counts "one"; by default, the first.')
]
Base = Annotated[Integer, Parameter(help="The number of the first seat: 1 or 0.")]
MaxSteps = Annotated[Integer, Parameter(help="Refuse work that would take more steps than this.")]
_MAX_STEPS = 10**11


@app.command
def survivor(
    n: N,
    k: K,
    /,
    *,
    start: Start = None,
    base: Base = 1,
    max_steps: MaxSteps = _MAX_STEPS,
    json: Json = False,
) -> None:
    """Find the seat of the last person left."""
    from fastcore import josephus

    seat = josephus.survivor(n, k, start=start, base=base, max_steps=max_steps)
    facts = {"n": n, "k": k, "start": start, "base": base, "survivor": seat}
    report(json, facts, f"Seat {digits(seat)} survives (seats count from {base}).")


@app.command
def order(n: N, k: K, /, *, start: Start = None, base: Base = 1, json: Json = False) -> None:
    """List every seat in the order of leaving, the survivor last."""
    from fastcore import josephus

    seats = josephus.order(n, k, start=start, base=base)
    facts = {"n": n, "k": k, "start": start, "base": base, "order": seats}
    report(json, facts, f"Order of leaving (seats count from {base}):", " ".join(map(str, seats)))
