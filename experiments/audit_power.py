"""How many samples it takes to catch each fault, 9 times in 10."""

from collections import Counter

import numpy as np
from common import Experiment
from common.faults import CASES, FAULTS, Case

run = Experiment(__doc__)
rng = np.random.default_rng(run.seed)
trials = 2 if run.quick else 20
sizes = [step * 10**power for power in range(2, 4 if run.quick else 6) for step in (1, 2, 5)]
sizes += [] if run.quick else [10**6]


def samples_needed(case):
    for size in [1] if case.samples == 1 else sizes:
        catchers, misses = Counter(), 0
        while misses <= trials // 10 and catchers.total() + misses < trials:
            failed = case.audit(size, rng).failed
            catchers.update(failed[:1])
            misses += not failed
        if misses <= trials // 10:
            return size, catchers.most_common(1)[0][0]
    return None, "none"


cases = {name: Case(shuffle, 52, sizes[-1]) for name, shuffle in FAULTS.items()} | CASES
needed = {name: samples_needed(case) for name, case in cases.items()}
rows = [
    (name, cases[name].n, size or f"over {sizes[-1]:,}", test)
    for name, (size, test) in needed.items()
]
run.table(["Fault", "Items", "Samples", "Strongest test"], rows)

ax = run.axes()
ax.barh(list(needed), [size or 0 for size, _ in needed.values()])
ax.set(xscale="log", xlim=(0.5, 2e6), xlabel="samples needed")
ax.invert_yaxis()
run.save()
