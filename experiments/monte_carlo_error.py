"""How a simulated mean closes in on the exact one as the games multiply."""

import argparse

from fastcore import memory

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--quick", action="store_true", help="stop at 100,000 games")
options = parser.parse_args()

exact = memory.expected_moves(8)
print(f"{'games':>14} {'mean':>10} {'error':>10} {'standard error':>15}")
for power in range(2, 6 if options.quick else 10):
    run = memory.simulate(8, 10**power, rng=options.seed)
    print(f"{run.games:14,} {run.mean:10.5f} {run.mean - exact:10.5f} {run.standard_error:15.5f}")
