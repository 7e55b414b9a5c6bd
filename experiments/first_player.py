"""The first player's lead between equals, against the size of the board."""

from common import Experiment

from fastcore import memory

run = Experiment(__doc__)
games, sizes = (1000, range(2, 7)) if run.quick else (200_000, range(2, 21))
names, ax = ["optimal", "perfect", "limited:4", "forgetful:6"], run.axes()

exact = memory.solve_duel(sizes[-1]).value[:, 0]
matches = {
    name: [memory.simulate_match(n, games, players=[name] * 2, rng=run.seed) for n in sizes]
    for name in names
}
rows = [
    (n, f"{exact[n]:+.4f}", *(f"{m.lead:+.3f} ± {m.lead_error:.3f}" for m in row))
    for n, *row in zip(sizes, *matches.values(), strict=True)
]
run.table(["Pairs", "Exact duel", *names], rows)

for name, row in matches.items():
    ax.errorbar(sizes, [m.lead for m in row], [m.lead_error for m in row], marker=".", label=name)
ax.plot(sizes, exact[sizes], "ko", fillstyle="none", label="the exact duel")
ax.set(xlabel="pairs", ylabel="the first player's lead, in pairs")
ax.locator_params("x", integer=True)
ax.legend()
run.save()
