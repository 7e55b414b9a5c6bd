"""The n whose order of leaving is one cycle, and the constant K(3). Exits 1 on a surprise."""

import sys

from common import Experiment

from fastcore import josephus

J2_PRIMES = [2, 5, 6, 9, 14, 18, 26, 29, 30, 33, 41, 50]  # OEIS A163782
K3 = "1.62227050288476731595"
DIGITS, LAPS = 40, 400

run = Experiment(__doc__)
largest = 300 if run.quick else 10_000
primes = {
    k: [n for n in range(2, largest + 1) if len(josephus.cycles(n, k)) == 1] for k in range(2, 9)
}
rows = [(k, len(found), ", ".join(map(str, found[:12]))) for k, found in primes.items()]
run.table(["k", f"Josephus primes to {largest:,}", "The first"], rows)


def constant(laps):
    """Odlyzko and Wilf: the survivor is 3n + 1 - D, where D = floor(K(3) 1.5**t) first passes 2n.

    As 1.5 < K(3) < 2.25, that is t = laps + 1 when 2n is 1.5**(laps + 2).
    """
    n = 3 ** (laps + 2) // 2 ** (laps + 3)
    d = 3 * n + 1 - josephus.survivor(n, 3)
    digits = str(d * 10**DIGITS * 2 ** (laps + 1) // 3 ** (laps + 1))
    return f"{digits[0]}.{digits[1:]}"


run.table(["Laps", "K(3)"], [(laps, constant(laps)) for laps in (25, 100, LAPS, 2 * LAPS)])

ax = run.axes()
for k, found in primes.items():
    ax.step(
        [*found, largest], [*range(1, len(found) + 1), len(found)], where="post", label=f"k = {k}"
    )
ax.set(xscale="log", yscale="log", xlabel="n", ylabel="Josephus primes up to n")
ax.legend()
run.save()
agrees = primes[2][:12] == J2_PRIMES and constant(LAPS) == constant(2 * LAPS)
sys.exit(0 if agrees and constant(LAPS).startswith(K3) else "A result is not the published one.")
