"""Draw the time of a game against the size of its board: ``python -m benchmarks.sizes FIGURE``.

A step in a line is a switch between kernels. C, too, changes its method past 32 pairs, or past 64
for `perfect`.
"""

import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt

from benchmarks.in_c import compile_baselines, moves_in_c
from fastcore import memory

PAIRS = [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 127, 129, 200, 300, 500, 1000]
PLAYERS = ["perfect", "limited:4", "forgetful:6", "memoryless", "lstm"]
SECONDS, ROUNDS = 0.02, 15


def nanoseconds_a_game(play):
    """Find a number of games that take long enough to time, and take the best of some rounds."""
    play(1)
    games = 1
    while timeit.timeit(partial(play, games), number=1) < SECONDS:
        games *= 4
    return 1e9 * min(timeit.repeat(partial(play, games), number=1, repeat=ROUNDS)) / games


def draw(c, axes):
    for player in PLAYERS:
        simulate = partial(memory.simulate, player=player, workers=1)
        simulate(2, 100)  # It compiles the kernel for many games.
        times = [nanoseconds_a_game(partial(simulate, pairs)) for pairs in PAIRS]
        (line,) = axes.loglog(PAIRS, times, ".-", label=player)
        if player != "lstm":
            times = [nanoseconds_a_game(partial(moves_in_c, c, player, n)) for n in PAIRS]
            axes.loglog(PAIRS, times, "--", color=line.get_color(), linewidth=1)
    axes.plot([], [], "k--", linewidth=1, label="the same in C")
    axes.set(xlabel="Pairs", ylabel="Nanoseconds a game, on one thread")
    ticks = [2, 4, 8, 16, 32, 64, 128, 300, 1000]
    axes.set_xticks(ticks, map(str, ticks))
    axes.grid(alpha=0.3)
    axes.legend()


if __name__ == "__main__":
    matplotlib.use("agg")
    figure, axes = plt.subplots(figsize=(7, 5), layout="constrained")
    with tempfile.TemporaryDirectory() as folder:
        draw(compile_baselines(Path(folder)), axes)
    figure.savefig(sys.argv[1], dpi=110)
