"""How long should a player trust a fading memory? SciPy tunes the parameter of a `Strategy`.

This player recalls where a card lies with a chance that halves every few moves. It looks only at
cards that it does not hold, and lets go of a card once that is older than its *patience*. With too
little it wastes what it knows, and with too much it never refreshes what has faded.

Every run has the same seed, and so the same boards. No value of the parameter compiles anything.
"""

import numpy as np
from common import Experiment
from scipy.optimize import minimize_scalar

from fastcore import memory

PAIRS, HALF_LIFE, MOST_PATIENCE = 18, 4, 20


def choose(mind, view, rng):
    """`mind` holds the move at which each card was seen, and last the present move."""
    patience, half_life = view.parameters
    held, now = view.held, mind[-1]
    if view.first < 0:
        limit = patience + rng.uniform()  # So that a fraction of a move counts.
        while held and now - mind[held[0]] >= limit:
            held.discard(held[0])
    card = held.sure_card()
    if card >= 0 and rng.uniform() < 2 ** ((mind[card] - now) / half_life):
        return card
    unknown = view.hidden - held
    return rng.choice(unknown) if unknown else rng.choice(view.hidden)


def observe(mind, view, position, face):
    if position != view.first:
        mind[-1] += 1
        for card in view.first, position:
            view.held.add(card)
            mind[card] = mind[-1]


player = memory.Strategy(choose, observe, key="patient", mind=lambda cards: cards + 1)
run = Experiment(__doc__)
games = 2_000 if run.quick else 100_000
tried = {}


def with_patience(patience):
    return player.with_parameters([patience, HALF_LIFE])


def mean_moves(patience):
    tried[patience] = memory.simulate(PAIRS, games, player=with_patience(patience), rng=run.seed)
    return tried[patience].mean


best = minimize_scalar(mean_moves, bounds=(1, MOST_PATIENCE), options={"xatol": 0.05}).x

# The least of many noisy means is too low, so the comparisons are on fresh boards.
rows = []
for other in 1, best / 2, 2 * best, MOST_PATIENCE:
    players = [with_patience(other), with_patience(best)]
    result = memory.compare(PAIRS, games, players=players, rng=run.seed + 1)
    more = f"{result.difference:+.2f} ± {result.standard_error:.2f}"
    rows.append((f"{other:.2f}", f"{result.means[0]:.2f}", more))
rows.insert(2, (f"{best:.2f}, the best of {len(tried)} tried", f"{result.means[1]:.2f}", ""))
run.table(["Patience", f"Mean moves at {PAIRS} pairs", "More than the best"], rows)

grid = np.linspace(1, MOST_PATIENCE, 20)
curve = memory.sweep([PAIRS], games, players=map(with_patience, grid), rng=run.seed)
ax = run.axes()
ax.plot(grid, [each.mean for each in curve], label=f"mean of {games:,} games")
ax.plot(list(tried), [each.mean for each in tried.values()], "o", label="tried by SciPy")
ax.axvline(best, color="C1", linewidth=1)
ax.set(xlabel=f"patience in moves, with a half-life of {HALF_LIFE}", ylabel="moves in a game")
ax.legend()
run.save()
