"""Rewrite the tables in a page from pytest-benchmark's JSON: ``report RESULTS PAGE``."""

import json
import sys
from importlib.metadata import version
from pathlib import Path

START, END = "<!-- make bench: start -->", "<!-- make bench: end -->"


def duration(seconds, per=None):
    count, noun = per or (1, None)
    seconds /= count
    scale, unit = next(
        (scale, unit)
        for scale, unit in [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")]
        if seconds >= scale or unit == "ns"
    )
    return f"{seconds / scale:.3g} {unit}" + (f" a {noun}" if noun else "")


def speed_row(seconds, *, work, baseline, baseline_time, target, per):
    ratio = baseline_time / seconds
    goal = "" if target is None else f"{target:.3g}×" + (" **missed**" if ratio < target else "")
    theirs = duration(baseline_time, per and (per[0], None))
    return (
        work,
        duration(seconds, per),
        baseline,
        theirs,
        f"**{ratio:{',.0f' if ratio >= 100 else '.3g'}}×**",
        goal,
    )


def memory_row(seconds, *, work, growth, peak, limit):
    goal = f"{limit / 1e6:,.0f} MB" + (" **missed**" if growth > limit else "")
    return work, f"{growth / 1e6:,.0f} MB", goal, f"{peak / 1e6:,.0f} MB", f"{seconds:.1f} s"


def other_row(*, work, figure, target, met):
    return work, figure, target + ("" if met else " **missed**")


def table(header, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def tables(results):
    runs = [(run["stats"]["min"], run["extra_info"]) for run in results["benchmarks"]]
    speed = [speed_row(seconds, **info) for seconds, info in runs if "baseline" in info]
    memory = [memory_row(seconds, **info) for seconds, info in runs if "growth" in info]
    other = [other_row(**info) for _, info in runs if "figure" in info]
    machine = results["machine_info"]
    cpu = machine["cpu"]
    vectors = next((name for name in ("avx512f", "avx2", "asimd") if name in cpu["flags"]), "")
    return "\n\n".join(
        [
            f"{cpu['brand_raw']} (family {cpu.get('family')}, model {cpu.get('model')}, "
            f"{vectors.upper()}), {cpu['count']} cores; Python {machine['python_version']}, "
            f"NumPy {version('numpy')}, Numba {version('numba')}, SciPy {version('scipy')}.",
            table(["Work", "fastcore", "Baseline", "Its time", "Speed-up", "Target"], speed),
            table(
                ["Work", "Peak memory rises by", "Target", "Process peak", "Process time"], memory
            ),
            table(["Work", "Measured", "Target"], other),
        ]
    )


if __name__ == "__main__":
    results, page = map(Path, sys.argv[1:])
    before, _, rest = page.read_text(encoding="utf-8").partition(START)
    text = tables(json.loads(results.read_text()))
    page.write_text(f"{before}{START}\n{text}\n{END}{rest.partition(END)[2]}", encoding="utf-8")
    print(text)
