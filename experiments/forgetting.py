"""The moves that 8 pairs take, against the size of memory and the speed of forgetting."""

from common import Experiment

from fastcore import memory

run = Experiment(__doc__)
games = 1000 if run.quick else 10**6
panels = {
    "limited": ("cards kept", range(11)),
    "forgetful": ("half-life in moves", [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64]),
}
for ax, (kind, (meaning, settings)) in zip(run.axes(2), panels.items(), strict=True):
    results = memory.sweep([8], games, players=[f"{kind}:{s}" for s in settings], rng=run.seed)
    rows = [(r.player, f"{r.mean:.3f} ± {r.standard_error:.3f}") for r in results]
    run.table(["Player", "Moves"], rows)
    ax.plot(settings, [result.mean for result in results], "o-", label=kind)
    ax.axhline(memory.expected_moves(8), color="k", linestyle="--", label="perfect")
    ax.set(xlabel=meaning, ylabel="moves at 8 pairs", ylim=(0, 68))
    ax.set_xscale("log" if kind == "forgetful" else "linear")
    ax.legend()
run.save()
