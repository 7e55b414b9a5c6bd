"""The time to build and to verify a projective plane on one thread, against its order."""

import timeit
from functools import partial

from common import Experiment

from fastcore import planes

run = Experiment(__doc__)
orders = [7, 16, 31] if run.quick else [7, 16, 31, 64, 101, 128, 181, 256, 509]
times = {"build": {}, "verify at random": {}, "verify exactly": {}}

for q in orders:
    plane = planes.projective_plane(q)
    verify = partial(planes.verify, plane, rng=run.seed, workers=1)
    works = [partial(planes.projective_plane, q, workers=1), partial(verify, method="random")]
    works += [partial(verify, method="exact")]
    for seconds, work in zip(times.values(), works, strict=True):
        seconds[q] = min(timeit.repeat(work, number=1, repeat=3))

rows = [(q, *(f"{1000 * t[q]:.3g}" for t in times.values())) for q in orders]
run.table(["Order", *(f"{name}, ms" for name in times)], rows)
ax = run.axes()
for name, seconds in times.items():
    ax.loglog(list(seconds), list(seconds.values()), "o-", label=name)
ax.set(xlabel="order", ylabel="seconds")
ax.legend()
run.save()
