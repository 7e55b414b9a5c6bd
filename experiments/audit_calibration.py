"""How often a fair shuffle fails an audit at alpha 0.01. Exits 1 if that is too often."""

import sys

import numpy as np
from common import Experiment
from scipy import stats

from fastcore import shuffles

ALPHA = 0.01

run = Experiment(__doc__)
audits = 200 if run.quick else 2000
seeds = np.random.default_rng(run.seed)
cases = [{"n": n, "samples": samples} for n in (2, 3, 5, 8, 52) for samples in (100, 1300)]
cases += [{"items": sorted([*range(8)] * 2), "samples": 500}]
cases += [
    {"n": n, "hand": hand, "ordered": ordered, "samples": samples}
    for n, hand, ordered, samples in [(2, 1, True, 100), (49, 6, False, 100), (52, 5, True, 500)]
]
cases += [{"n": n, "samples": samples} for n, samples in [(100, 1), (100, 5), (1000, 2)]]
cases += [
    {"n": n, "hand": hand, "samples": samples} for n, hand, samples in [(101, 100, 2), (2001, 1, 1)]
]
cases += [{"n": 20, "hand": 5, "groups": [*range(4)] * 5, "samples": 100}]
cases += [{"hand": 3, "weights": 0.7 ** np.arange(9), "samples": 200}]
if not run.quick:
    sizes = (4, 240), (6, 7200), (52, 20_000), (300, 200), (1000, 99), (2001, 100), (10**5, 1)
    cases += [{"n": n, "samples": samples} for n, samples in sizes]
    sizes = (4, 2, 100), (10, 9, 100), (80, 20, 100), (49, 6, 2000), (500, 2, 400)
    cases += [{"n": n, "hand": hand, "samples": samples} for n, hand, samples in sizes]
    sizes = (9, 1000), (64, 1344), (100, 20), (366, 1), (9, 150_000)
    cases += [{"n": n, "samples": samples} for n, samples in sizes]
    sizes = (
        (52, 2, 1000),
        (200, 100, 1),
        (1100, 1088, 3),
        (10**4, 100, 50),
        (2001, 2, 1000),
        (2001, 2000, 9),
    )
    cases += [{"n": n, "hand": hand, "samples": samples} for n, hand, samples in sizes]
    cases += [{"n": 10**4, "hand": 100, "ordered": False, "samples": 300}]
    cases += [{"items": ["land"] * 24 + ["spell"] * 36, "hand": 7, "samples": 300}]
    cases += [{"items": [*range(3)] * 1000, "hand": 10, "samples": 100}]
    cases += [{"groups": [*range(13)] * 4, "samples": 100}]
    cases += [
        {"weights": np.arange(1, 21), "samples": 100},
        {"weights": np.arange(1, 501), "samples": 2},
    ]


def fair_audit(weights=None, **case):
    if weights is None:
        return shuffles.audit("fisher-yates", alpha=ALPHA, rng=seeds, **case)
    times = seeds.exponential(size=(case["samples"], len(weights))) / weights
    rows = np.argsort(times)[:, : case.get("hand")]  # Each item is drawn when its clock rings.
    return shuffles.audit(
        rows, items=range(len(weights)), weights=weights, alpha=ALPHA, rng=seeds, **case
    )


ax, rows, sound = run.axes(), [], True
for case in cases:
    results = [fair_audit(**case) for _ in range(audits)]
    failures, names = sum(not result for result in results), list(results[0].tests)
    pvalues = np.array([[test.pvalue for test in result.tests.values()] for result in results])
    given = "".join(f", with {name}" for name in ("items", "groups", "weights") if name in case)
    row = [results[0].size + given, failures]
    sound &= failures <= max(0.02 * audits, stats.binom.ppf(0.9999, audits, ALPHA) * run.quick)
    for level in ALPHA / len(names), ALPHA:  # A test's level in the audit, and on its own.
        counts, most = (pvalues <= level).sum(axis=0), stats.binom.ppf(0.9999, audits, level)
        sound &= counts.max() <= most
        row.append(f"{counts.max()} of {most:.0f} ({names[counts.argmax()]})")
    rows.append(row)
    overall = np.sort([result.pvalue for result in results])
    ax.loglog(overall, np.arange(1, audits + 1) / audits, color="C0", alpha=0.5)

header = ["Audit", f"Failures in {audits:,}", "Worst test, of allowed", "At 0.01 alone"]
run.table(header, rows)
ax.plot([1e-4, 1], [1e-4, 1], "k--", label="the most that alpha allows")
ax.set(xlabel="alpha", ylabel="share of fair audits that fail", title="One curve for each case")
ax.legend()
run.save()
sys.exit(0 if sound else "Too many fair audits failed.")
