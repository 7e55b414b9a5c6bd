"""Train an LSTM like the default, on simulated players with power-law forgetting. Needs PyTorch.

No person played these games. The default weights never change, since seeds keep their games.
"""

import tempfile
from pathlib import Path

import numpy as np
from common import Experiment

from fastcore import memory, plots

run = Experiment(__doc__)
player = memory.Fading((1 + np.arange(1, 10**4) / 2) ** -0.6)
player.key = "simulated players with power-law forgetting"
with tempfile.TemporaryDirectory() as folder:
    log = Path(folder, "games.jsonl")
    for pairs in 6, 8, 12:
        memory.simulate(
            pairs, 40 if run.quick else 3000, player=player, log=log, rng=run.seed + pairs
        )
    trained = memory.train(log, steps=20 if run.quick else 1500, rng=run.seed)
trained.player.save(run.stem.with_suffix(".npz"))

score = trained.held_out
losses = {"LSTM": score.loss, "One rate": score.constant_loss, "Table by lag": score.table_loss}
run.table(["Model", "Held-out log loss"], [(name, f"{loss:.4f}") for name, loss in losses.items()])

ax = plots.recall_by_lag(score, ax=run.axes())
lags = np.arange(1, int(ax.get_xlim()[1]) + 1)
ax.plot(lags, player.curve(len(lags)), "k--", label="the simulated players' forgetting curve")
ax.legend(frameon=False)
run.save()
