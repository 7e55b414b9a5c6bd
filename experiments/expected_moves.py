"""Expected moves against their asymptote, and Monte Carlo error against the number of games."""

import math

import numpy as np
from common import Experiment

from fastcore import memory

run = Experiment(__doc__)
left, right = run.axes(2)

sizes = [2**power for power in range(1, 9 if run.quick else 15)]
exact = np.array([memory.expected_moves(pairs) for pairs in sizes])
gaps = exact - ((3 - 2 * math.log(2)) * np.array(sizes) + 7 / 8 - 2 * math.log(2))
rows = [(n, f"{moves:.6f}", f"{gap:.2e}") for n, moves, gap in zip(sizes, exact, gaps, strict=True)]
run.table(["Pairs", "Expected moves", "Minus (3 - 2 ln 2)n + 7/8 - 2 ln 2"], rows)
left.loglog(sizes, abs(gaps), "o-")
left.set(xlabel="pairs", ylabel="moves from the asymptote")

mean, rng = memory.expected_moves(8), np.random.default_rng(run.seed)
lengths = [10**power for power in range(2, 6 if run.quick else 9)]
repeats = [[memory.simulate(8, games, rng=rng) for _ in range(20)] for games in lengths]
errors = [math.sqrt(np.mean([(result.mean - mean) ** 2 for result in runs])) for runs in repeats]
reported = [np.mean([result.standard_error for result in runs]) for runs in repeats]
rows = [(n, f"{a:.2e}", f"{b:.2e}") for n, a, b in zip(lengths, errors, reported, strict=True)]
run.table(["Games of 8 pairs", "RMS error of 20 runs", "Reported standard error"], rows)
right.loglog(lengths, errors, "o", label="RMS error of 20 runs")
right.loglog(lengths, reported, label="reported standard error")
right.set(xlabel="games of 8 pairs", ylabel="moves")
right.legend()
run.save()
