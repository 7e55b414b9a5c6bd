"""What a biased shuffle does to a game, and how riffles close in on a fair one."""

from common import Experiment

from fastcore import memory, shuffles

run = Experiment(__doc__)
left, right = run.axes(2)
games, fair = 10**4 if run.quick else 10**7, memory.expected_moves(8)

methods = ["fisher-yates", "naive", "sattolo", "random-sort", "riffle:2", "riffle:4", "riffle:7"]
results = [memory.simulate(8, games, shuffle=method, rng=run.seed) for method in methods]
rows = [
    (r.shuffle, f"{r.mean:.4f}", f"{r.mean - fair:+.4f} ± {r.standard_error:.4f}") for r in results
]
run.table(["Shuffle", "Moves at 8 pairs", "Against a fair shuffle"], rows)
left.bar_label(left.barh(methods, [r.mean - fair for r in results]), fmt="%+.3f", padding=3)
left.set(xlabel="moves gained or lost at 8 pairs", xmargin=0.2)
left.invert_yaxis()

decks, riffles = (16, 52, 104), range(1, 15)
distances = {n: [shuffles.riffle_distance(n, count) for count in riffles] for n in decks}
rows = [(count, *(f"{distances[n][count - 1]:.3f}" for n in decks)) for count in riffles]
run.table(["Riffles", *(f"{n} cards" for n in decks)], rows)
for n in decks:
    right.plot(riffles, distances[n], "o-", label=f"{n} cards")
right.set(xlabel="riffles", ylabel="total variation from uniform")
right.legend()
run.save()
