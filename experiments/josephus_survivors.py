"""Where the survivor sits, as a share of the circle, over n and k. Nothing here is random."""

import numpy as np
from common import Experiment

from fastcore import josephus

run = Experiment(__doc__)

sizes, steps = [41, 10**3, 10**6, 10**12, 10**18], [2, 3, 7, 1000]
seats = josephus.survivor(np.array(sizes)[:, None], steps).tolist()
run.table(
    ["n", *(f"k = {k}" for k in steps)], [(n, *row) for n, row in zip(sizes, seats, strict=True)]
)

side = np.arange(1, 61 if run.quick else 301)
ax = run.axes()
edges = [0.5, len(side) + 0.5] * 2
shares = josephus.survivor(side, side[:, None]) / side
image = ax.imshow(shares, "twilight", origin="lower", extent=edges, aspect="auto")
ax.figure.colorbar(image, label="the survivor's seat / n")
ax.set(xlabel="people, n", ylabel="step, k")
run.save()
