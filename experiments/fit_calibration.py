"""Can `fit` be trusted on as few games as a person plays? All the games here are simulated.

For each model and seed, it fits every model to 30 games of 8 pairs. It is set beside what the
lengths of those games tell: the parameters whose simulated distribution of lengths makes
them nearly as likely as the best does.
"""

import numpy as np
from common import Experiment
from scipy.stats import chi2

from fastcore import memory

PAIRS, GAMES, LONGEST = 8, 30, 400
TRUTH = {"forgetful": 6, "limited": 4, "powerlaw": 3}
run = Experiment(__doc__)
seeds = range(run.seed, run.seed + (10 if run.quick else 200))


def log_chances_of_lengths(player):
    """A length that no simulated game had counts as half a game."""
    games = 10**4 if run.quick else 10**6
    counts = memory.simulate(PAIRS, games, player=player, rng=0).histogram[:LONGEST]
    return np.log((np.pad(counts, (0, LONGEST - len(counts))) + 0.5) / games)


def interval_from_lengths(values, log_chances, lengths):
    heights = log_chances[:, lengths].sum(axis=1)
    return values[heights >= heights.max() - chi2.ppf(0.95, 1) / 2][[0, -1]]


def describe(intervals, truth):
    low, high = np.transpose(intervals)
    return f"{np.mean((low <= truth) & (truth <= high)):.1%}", f"{np.mean(high - low):.2f}"


rows = []
for ax, (model, truth) in zip(run.axes(3), TRUTH.items(), strict=True):
    values = np.arange(10) if model == "limited" else truth * np.geomspace(1 / 4, 4, 201).round(4)
    log_chances = np.array([log_chances_of_lengths(f"{model}:{value}") for value in values])
    from_turns, from_lengths, wins = [], [], 0
    for seed in seeds:
        games = memory.transcripts(PAIRS, GAMES, players=f"{model}:{truth}", rng=seed)
        fits = {each: memory.fit(games, each) for each in TRUTH}
        wins += max(fits, key=lambda each: fits[each].log_likelihood) == model
        from_turns.append(fits[model].confidence_interval())
        from_lengths.append(interval_from_lengths(values, log_chances, games.lengths))
    figures = *describe(from_turns, truth), *describe(from_lengths, truth)
    rows.append((f"{model}:{truth}", *figures, f"{wins / len(seeds):.1%}"))

    for intervals, name, shift in (from_turns, "fit", 0), (from_lengths, "lengths alone", 0.4):
        low, high = np.transpose(intervals[:30])
        ax.errorbar(
            np.arange(len(low)) + shift,
            low,
            [0 * low, high - low],
            fmt="none",
            capsize=2,
            color=f"C{shift > 0:d}",
            label=name,
        )
    ax.axhline(truth, color="k", linewidth=1)
    ax.set(title=f"{model}:{truth}", xlabel="sets of 30 games", ylabel="95% interval")
    ax.legend()
header = ["Player", "Covered", "Mean width", "Covered, from lengths", "Mean width, from lengths"]
run.table([*header, "The right model is likeliest"], rows)
run.save()
